"""How time and memory grow with the corpus, and what a second worker gains."""

from collections.abc import Mapping
from statistics import median

from benchmarks.speed.inputs import LEXICON, Inputs
from benchmarks.speed.meter import Table, command, cycle, fetch, job, signed_in
from tests.support.servers import wait_for
from tests.support.site import Client, Site

TURNS = 15


def measure(sites: Mapping[int, Site], inputs: Inputs, table: Table) -> None:
    for size, site in sites.items():
        table.columns.append(f"{size:,}")
        _start_corpus(site, inputs)
        path = inputs.treebank("conllu", size)
        table.add("Import and triage", command(site, "import_treebank", "trees", path))
        path.unlink()
        table.add("Database", f"{_database_bytes(site) / 10**6:,.0f} MB")
        table.add("Triage again", command(site, "configure", "trees", "scheme=parseme"))
        table.add("Export `jsonl`", command(site, "export", "trees"))
        if not site.postgres:
            table.add("Import as many raw tweets", command(site, "import_tweets", "tweets", inputs.tweets("csv", size)))
    _waits([site.serve() for site in sites.values()], table)


def _waits(sites: list[Site], table: Table) -> None:
    """The sites take turns, so that the machine's moods touch all alike."""
    people = [(site.url, site.client("one", "trees"), signed_in(site, "trees")) for site in sites]
    turns = [
        [(cycle(client, "phrasal_verbs", 5), fetch(admin, f"{url}/c/trees/")) for url, client, admin in people]
        for _ in range(TURNS)
    ]
    for column, times in enumerate(zip(*turns, strict=True)):
        cycles, dashboards = zip(*times, strict=True)
        table.add("Save a label and get the next item", median(cycles), column)
        table.add("Dashboard", median(dashboards), column)


def share_work(sites: Mapping[int, Site], inputs: Inputs, table: Table) -> None:
    """Each set-up has a corpus of its own. STREUSLE's labels train the model that scores the rest."""
    ((size, site),) = sites.items()
    files = inputs.data / "streusle/train.cupt", inputs.treebank("conllu", size)
    for name in ("one", "two"):
        _start_corpus(site, inputs, name)
        site.run("import_treebank", name, *files)
    site.sql("VACUUM ANALYZE")  # or PostgreSQL would do it during the first timing
    site.serve()
    for name in ("one", "two"):
        table.columns.append(f"With {name}")
        admin = site.client("admin", name, "admin")
        if name == "two":
            site.start("worker")
            wait_for(lambda: len(site.sql("SELECT id FROM annotator_worker")) == 2)
        table.add("Triage", _configure(admin, scheme="parseme"))
        table.add("Switch to adaptive routing: triage, train and score", _configure(admin, routing="adaptive"))


def _start_corpus(site: Site, inputs: Inputs, name: str = "trees") -> None:
    site.run("configure", name, "auto_train=no")
    site.run("import_lexicon", name, inputs.data / LEXICON)


def _database_bytes(site: Site) -> int:
    if site.postgres:
        return site.sql("SELECT pg_database_size(current_database())")[0][0]
    return (site.home / "goldsift.sqlite3").stat().st_size


def _configure(admin: Client, **changes: str) -> float:
    return job(admin, "PATCH", "settings/", json=changes)
