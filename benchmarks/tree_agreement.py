"""How far the rule table gives the same verdicts on different trees of the same text, and how fast treebanks are read.

Usage: python -m benchmarks.tree_agreement DATA

DATA holds wiktionary/phrasal-verbs.txt, gum-5.1/{stanford,ud}, gum/{brackets,ud}, streusle and ud-ewt.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from annotator.errors import GoldsiftError
from annotator.formats.files import input_files
from annotator.formats.treebanks import read_treebank
from annotator.layers.phrasal_verbs.lexicon import Lexicon, parse_phrase
from annotator.layers.phrasal_verbs.matching import find_matches
from annotator.layers.phrasal_verbs.rules import ROWS
from annotator.text.sentence import PHRASAL_VERBS, Sentence


def sentences(*paths: Path) -> Iterator[Sentence]:
    for file in input_files(paths):
        yield from read_treebank(file)


def wiktionary(data: Path) -> Lexicon:
    lexicon = Lexicon()
    for line in (data / "wiktionary" / "phrasal-verbs.txt").read_text("utf-8").splitlines():
        with suppress(GoldsiftError):
            lexicon.add(parse_phrase(line))
    return lexicon


def verdicts(folder: Path, lexicon: Lexicon) -> dict[tuple, str]:
    """Each instance's verdict, keyed so that another analysis of the same words gives the same key."""
    found = {}
    seen: Counter[tuple] = Counter()
    for sentence in sentences(folder):
        seen[words := (sentence.document, *sentence.tokens)] += 1
        for match in find_matches(sentence, lexicon):
            found[words, seen[words], match.tokens] = ROWS[match.rule].verdict
    return found


def print_agreement(corpus: Path, other: str, lexicon: Lexicon) -> None:
    ours, theirs = verdicts(corpus / "ud", lexicon), verdicts(corpus / other, lexicon)
    shared, either = ours.keys() & theirs.keys(), ours.keys() | theirs.keys()
    same = sum(ours[key] == theirs[key] for key in shared)
    print(
        f"{corpus.name}, {other} and UD: {same / len(shared):.2%} of the {len(shared):,} instances found in both,"
        f" {same / len(either):.2%} of the {len(either):,} found in either"
    )


def print_rows(corpus: Path, lexicon: Lexicon) -> None:
    instances: Counter[int] = Counter()
    positives: Counter[int] = Counter()
    labelled = 0
    for sentence in sentences(corpus):
        gold = {span.tokens for span in sentence.labels[PHRASAL_VERBS]}
        labelled += len(gold)
        for match in find_matches(sentence, lexicon):
            instances[match.rule] += 1
            positives[match.rule] += match.tokens in gold
    print(f"{corpus.name}: {instances.total():,} instances hold {positives.total()} of {labelled} phrasal verbs")
    for row in ROWS:
        print(f"  row {row}: {positives[row]} of {instances[row]:,}")


def print_speed(name: str, paths: list[Path], lexicon: Lexicon) -> None:
    start, matching, count = time.process_time(), 0.0, 0
    for sentence in sentences(*paths):
        before = time.process_time()
        find_matches(sentence, lexicon)
        matching += time.process_time() - before
        count += 1
    reading = time.process_time() - start - matching
    print(f"{name}: {count:,} sentences read in {reading:.2f} s and matched in {matching:.2f} s of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    lexicon = wiktionary(data)
    print(f"{len(lexicon):,} candidates")
    print_agreement(data / "gum-5.1", "stanford", lexicon)
    print_agreement(data / "gum", "brackets", lexicon)
    print_rows(data / "streusle", lexicon)
    print_speed("CoNLL-U", [data / "gum" / "ud", data / "ud-ewt"], lexicon)
    print_speed("CoNLL-X", [data / "gum-5.1" / "stanford"], lexicon)
    print_speed("brackets", [data / "gum" / "brackets"], lexicon)


if __name__ == "__main__":
    main()
