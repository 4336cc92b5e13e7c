"""Adaptive routing on a real server: whether it gives what `simulate` gives, and how long an update takes."""

import argparse
import json
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from statistics import median
from zlib import crc32

from annotator.layers.entities import UNTYPED
from annotator.text.sentence import ENTITIES, PHRASAL_VERBS
from benchmarks.routing import CORPORA
from tests.support.routing import answer_batch, corpus_f, gold_spans, train
from tests.support.site import Site

PAPER_SIZE = 37_015
BATCH = 25
LEXICON = "wiktionary/phrasal-verbs.txt"
STREUSLE = ("streusle/train.cupt", "streusle/dev.conllulex", "streusle/test.conllulex")


def agreement(site: Site, data: Path) -> Iterator[str]:
    yield "| Corpus | Decisions | F on the server | F in `simulate` |\n|---|---|---|---|"
    for scheme in ("broad", "parseme"):
        files = [data / name for name in STREUSLE]
        yield _compare(site, f"STREUSLE-{scheme}", PHRASAL_VERBS, files, BATCH, 12, data / LEXICON, f"scheme={scheme}")
    for name, (layer, file, _) in CORPORA.items():
        yield _compare(site, name, layer, [data / file], 2 * BATCH, 2)


def _compare(
    site: Site,
    name: str,
    layer: str,
    files: Sequence[Path],
    batch: int,
    batches: int,
    lexicon: Path | None = None,
    *settings: str,
) -> str:
    labelled = f"{name}-labelled"
    for corpus, routing, options in ((labelled, "rules", ()), (name, "adaptive", ["--ignore-labels"])):
        site.run("configure", corpus, "auto_train=no", f"routing={routing}", *settings)
        if lexicon:
            site.run("import_lexicon", corpus, lexicon)
        site.run("import_treebank" if lexicon else "import_tweets", corpus, *files, *options)
    gold, admin = gold_spans(site.records(labelled), layer), site.client("admin", name, "admin")
    for _ in range(batches):
        answer_batch(admin, layer, batch, gold, UNTYPED if layer == ENTITIES else None)
        train(admin, layer)
    plan = ["--layer", layer, "--seeds", 1, "--batch", batch, "--decisions", batch * batches, "--untyped", "--json"]
    simulated = json.loads(site.run("simulate", labelled, *plan))["layers"][0]["strategies"]["adaptive"]["curve"][-1]
    served = corpus_f(site.records(name), layer, gold)
    return f"| {name} | {batch * batches} | {100 * served:.1f} | {100 * simulated['f']:.1f} |"


def speed(site: Site, data: Path) -> Iterator[str]:
    """The text is EWT and GUM, repeated. It has no labels, so a third of the phrases are called phrasal verbs."""
    sources = [*sorted((data / "ud-ewt").glob("*.conllu")), *sorted((data / "gum/ud").glob("*.conllu"))]
    blocks = [block for path in sources for block in path.read_text(encoding="utf-8").split("\n\n") if block.strip()]
    (text := site.home / "large.conllu").write_text("\n\n".join((blocks * 2)[:PAPER_SIZE]) + "\n\n", encoding="utf-8")
    site.run("configure", "large", "auto_train=no", "routing=adaptive")
    site.run("import_lexicon", "large", data / LEXICON)
    site.run("import_treebank", "large", text, "--ignore-labels")
    admin, worker, cpu, wall = site.client("admin", "large", "admin"), site.worker(), [], []
    for _ in range(20):
        for item in admin.lease(PHRASAL_VERBS, BATCH):
            admin.answer(item, [span for span in item["options"] if crc32(span["phrase"].encode()) % 3 == 0])
        used, began = sum(worker.cpu_times()[:2]), time.monotonic()
        train(admin, PHRASAL_VERBS)
        cpu.append(sum(worker.cpu_times()[:2]) - used)
        wall.append(time.monotonic() - began)
    instances = json.loads(site.run("status", "large", "--json"))["layers"][PHRASAL_VERBS]["instances"]
    yield f"{PAPER_SIZE:,} sentences, {instances:,} instances; 20 updates, each after {BATCH} answers."
    for name, times in (("The worker's CPU time", cpu), ("From the request to its end", wall)):
        yield f"{name}: first {times[0]:.2f} s; then median {median(times[1:]):.2f} s, slowest {max(times[1:]):.2f} s."


def main() -> None:
    parts = {"agreement": agreement, "speed": speed}
    parser = argparse.ArgumentParser(prog="python -m benchmarks.routing_server", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the corpora")
    parser.add_argument("--part", action="append", choices=parts, help="may be repeated; all by default")
    arguments = parser.parse_args()
    for part in arguments.part or parts:
        with tempfile.TemporaryDirectory() as home, closing(Site(home)) as site:
            for line in parts[part](site.serve(), arguments.data):
                print(line, flush=True)


if __name__ == "__main__":
    main()
