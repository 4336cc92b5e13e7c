"""How time and memory grow with the corpus, and what a second worker gains."""

from benchmarks.speed.inputs import LEXICON, Inputs
from benchmarks.speed.meter import Table, command, cycle, fetch, job, signed_in
from tests.support.servers import wait_for
from tests.support.site import Client, Site


def measure(site: Site, inputs: Inputs, size: int, table: Table) -> None:
    site.run("configure", "trees", "auto_train=no")
    site.run("import_lexicon", "trees", inputs.data / LEXICON)
    path = inputs.treebank("conllu", size)
    table.add("Import and triage", command(site, "import_treebank", "trees", path))
    path.unlink()
    table.add("Triage again", command(site, "configure", "trees", "scheme=parseme"))
    table.add("Export `jsonl`", command(site, "export", "trees"))
    admin = site.serve().client("admin", "trees", "admin")
    table.add("Save a label and get the next item", cycle(admin, "phrasal_verbs"))
    table.add("Dashboard", fetch(signed_in(site, "trees"), f"{site.url}/c/trees/", 21))
    if not site.postgres:
        path = inputs.tweets("csv", size)
        table.add("Import as many raw tweets", command(site, "import_tweets", "tweets", path))


def share_work(site: Site, inputs: Inputs, size: int, table: Table) -> None:
    """STREUSLE's labels train the model that scores the rest."""
    site.run("configure", "trees", "auto_train=no")
    site.run("import_lexicon", "trees", inputs.data / LEXICON)
    site.run("import_treebank", "trees", inputs.data / "streusle/train.cupt", inputs.treebank("conllu", size))
    admin = site.serve().client("admin", "trees", "admin")
    for workers, scheme in enumerate(("parseme", "broad"), 1):
        table.columns.append(f"{workers} worker{'s' * (workers > 1)}")
        if workers > 1:
            site.start("worker")
            wait_for(lambda: len(site.sql("SELECT id FROM annotator_worker")) == 2)
        table.add("Triage", _configure(admin, scheme=scheme))
        table.add("Train, and score every instance", _configure(admin, routing="adaptive"))
        _configure(admin, routing="rules")


def _configure(admin: Client, **changes: str) -> str:
    return job(admin, "PATCH", "settings/", json=changes)
