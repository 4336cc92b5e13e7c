"""Phrasal verbs on STREUSLE (Schneider et al.), by 5-fold cross-validation over its documents."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations
from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import crc32

from annotator.formats.files import input_files
from annotator.formats.treebanks import read_treebank
from annotator.layers.phrasal_verbs.lexicon import Lexicon, is_phrase
from annotator.layers.phrasal_verbs.matching import find_matches
from annotator.layers.phrasal_verbs.rules import ACCEPT, ASK, rule_table
from annotator.layers.settings import Settings
from annotator.text.sentence import PHRASAL_VERBS, Sentence, Span
from benchmarks.detectors.notes import gain, speed
from benchmarks.detectors.table import Row
from ml.detectors.base import Context, Example
from ml.detectors.catalogue import DEFAULT, detector_class
from ml.detectors.evaluation import Result, cross_validate, score
from ml.detectors.phrasal_verbs.instances import TAGS, read

BUILDS_ON = {DEFAULT: "svm", "encoder": DEFAULT}


def rows(data: Path, names: list[str]) -> Iterator[Row]:
    gold, lexicon = streusle(data), wiktionary(data)
    paper, stricter = ([in_papers_setting(example, lexicon, keep) for example in gold] for keep in (False, True))
    with TemporaryDirectory() as cache:
        context = Context(lexicon=dict.fromkeys(lexicon), cache=Path(cache))
        for task, examples in (("STREUSLE gold", gold), ("the paper's setting", paper)):
            yield from _rows(task, examples, names, context)
            if DEFAULT in names:
                tagged = [replace(one, sentence=read(one.sentence, TAGS, lexicon).sentence) for one in examples]
                yield from _rows(f"{task}, no trees", tagged, [DEFAULT], context)
                raw = [replace(one, sentence=replace(one.sentence, syntax=None)) for one in examples]
                yield from _rows(f"{task}, no trees or tags", raw, [DEFAULT], context)
        if DEFAULT in names:
            (row,) = _rows("the paper's setting plus unlisted gold", stricter, [DEFAULT], context)
            unseen = [one for file in input_files([data / "ud-ewt" / "weblog.conllu"]) for one in read_treebank(file)]
            yield row._replace(note=f"{row.note}; {speed(detector_class(PHRASAL_VERBS), gold, context, unseen)}")


def _rows(task: str, examples: Sequence[Example], names: list[str], context: Context) -> Iterator[Row]:
    results: dict[str, Result] = {}
    for name in names:
        result = results[name] = cross_validate(detector_class(PHRASAL_VERBS, name), examples, context)
        other = [index for index, example in enumerate(examples) if not is_development(example.sentence)]
        half = score([examples[index] for index in other], [result.predictions[index] for index in other])
        note = "other half {:.1f} ({:.1f} to {:.1f})".format(*(100 * f for f in (half.counts.f, *half.interval)))
        if (base := BUILDS_ON.get(name)) in results:
            note += f"; {gain(result, results[base], base)}"
        yield Row(f"Phrasal verbs, {task}", name, result, note)


def streusle(data: Path) -> list[Example]:
    paths = [data / "streusle" / name for name in ("train.cupt", "dev.conllulex", "test.conllulex")]
    sentences = (sentence for file in input_files(paths) for sentence in read_treebank(file))
    return [Example(replace(sentence, labels={}), sentence.labels[PHRASAL_VERBS]) for sentence in sentences]


def wiktionary(data: Path) -> Lexicon:
    titles = (data / "wiktionary" / "phrasal-verbs.txt").read_text(encoding="utf-8").lower().splitlines()
    return Lexicon(filter(is_phrase, titles))


def is_development(sentence: Sentence) -> bool:
    """The half of the documents on which features and settings are chosen."""
    return crc32(sentence.document.encode()) % 2 == 0


def in_papers_setting(example: Example, lexicon: Lexicon, keep_unlisted: bool) -> Example:
    """Labelled as the paper would: by its rule table, with gold where it asks and where accepted instances nest."""
    table, gold = rule_table(Settings()), {span.tokens for span in example.spans}
    verdicts = {match.tokens: table[match.rule] for match in find_matches(example.sentence, lexicon)}
    accepted = {tokens for tokens, verdict in verdicts.items() if verdict == ACCEPT}
    asked = {tokens for tokens, verdict in verdicts.items() if verdict == ASK}
    asked.update(*(pair for pair in permutations(accepted, 2) if set(pair[0]) < set(pair[1])))
    positives = (accepted - asked) | (asked & gold) | (gold - verdicts.keys() if keep_unlisted else set())
    return Example(example.sentence, [Span(tokens, "PV") for tokens in sorted(positives)])
