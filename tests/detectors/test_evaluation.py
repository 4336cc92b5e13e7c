import shutil
import subprocess
import sys

import pytest

from annotator.errors import GoldsiftError
from annotator.text.sentence import PHRASAL_VERBS, Sentence, Span
from ml.detectors.base import Context, Example, Prediction
from ml.detectors.catalogue import DETECTORS, detector_class, load_detector, save_detector
from ml.detectors.evaluation import cross_validate, score_on
from ml.detectors.folds import split
from ml.detectors.scoring import Counts, count, gain_interval, interval
from tests.detectors import verb_sentences as verbs

SVM = detector_class(PHRASAL_VERBS, "svm")
CONTEXT = Context(lexicon=verbs.LEXICON)


def example(text, document="", spans=(), **options):
    return Example(Sentence(text, document, text, text.split(), []), list(spans), **options)


def distinct(size, documents):
    return [example(f"sentence {index}", str(index * documents // size)) for index in range(size)]


def fold_of(folds):
    return {index: number for number, fold in enumerate(folds) for index in fold}


def test_counts_are_exact_matches():
    gold = example("", spans=[Span((0, 1), "A"), Span((3,), "A"), Span((5,), "A")])
    prediction = Prediction([Span((0, 1), "B"), Span((3, 4), "A")])
    counts = count(gold, prediction)
    assert (counts, counts.precision, counts.recall, counts.f) == (Counts(1, 2, 3), 1 / 2, 1 / 3, 0.4)
    assert count(gold, prediction, typed=True) + counts == Counts(1, 4, 6)
    assert Counts().f == 0


def test_only_what_people_decided_counts_in_an_incomplete_example():
    gold = example("", spans=[Span((0, 1), "")], complete=False, negatives=frozenset({(2, 3)}), by_rule={(4, 5): False})
    assert count(gold, Prediction([Span((0, 1), ""), Span((2, 3), ""), Span((4, 5), "")])) == Counts(1, 2, 1)


def test_intervals_match_the_binomial_and_pair_up():
    groups = [Counts(1, 1, 1)] * 320 + [Counts(0, 1, 1)] * 80
    assert interval(groups) == pytest.approx((0.8 - 1.96 * 0.02, 0.8 + 1.96 * 0.02), abs=0.005)
    assert gain_interval(groups, groups) == (0, 0)
    assert gain_interval([*groups[:-10], *groups[:10]], groups)[0] > 0


def test_documents_stay_whole():
    examples = distinct(200, 23)
    folds = split(examples, 5)
    assert sorted(index for fold in folds for index in fold) == list(range(200))
    assert len({(examples[index].sentence.document, number) for index, number in fold_of(folds).items()}) == 23
    assert folds == split(examples, 5) != split(examples, 5, seed=1)


def test_one_document_is_cut_into_runs():
    folds = split(distinct(1000, 1), 5)
    assert [len(fold) for fold in folds] == [200] * 5
    assert len({(index // 10, number) for index, number in fold_of(folds).items()}) == 100


@pytest.mark.parametrize("seed", range(5))
def test_near_duplicates_share_a_fold(seed):
    text = "the old bridge over the river is closed until further notice"
    copies = [text, f"RT @bob : {text} http://t.co/x", text.upper() + " wow", text.replace("old", "new")]
    examples = [*distinct(60, 60), *(example(copy, copy) for copy in copies)]
    assert len({fold_of(split(examples, 5, seed))[index] for index in range(60, 64)}) == 1


def test_a_line_in_every_document_leaves_no_fold_empty():
    footers = [example("this message may contain confidential information", str(number)) for number in range(20)]
    assert min(map(len, split(distinct(200, 20) + footers, 5))) > 20


def test_impossible_folds_are_explained():
    with pytest.raises(GoldsiftError, match="at least 5 different sentences"):
        split(distinct(3, 3), 5)
    with pytest.raises(GoldsiftError, match="at least 2 folds"):
        split(distinct(3, 3), 1)


def test_cross_validation_misses_a_verb_that_only_the_held_out_fold_has():
    rare = Example(verbs.sentence(verbs.LOOK_AT.replace("look", "peer"), "He", "moon"), [Span((1, 2), "PV")])
    examples = [*verbs.annotated(4, [verbs.JOINED, verbs.LOOK_AT, verbs.GO_TO]), rare]
    result = cross_validate(SVM, examples, CONTEXT)
    assert result.counts == Counts(32, 32, 33) and result.predictions[-1].spans == []
    assert result.interval[0] < result.counts.f <= result.interval[1]
    assert score_on(SVM.train(examples, CONTEXT), [rare]).counts == Counts(1, 1, 1)


def test_rule_labels_never_judge():
    with pytest.raises(GoldsiftError, match="no human or imported decisions"):
        cross_validate(SVM, verbs.triaged(), CONTEXT)


def test_the_catalogue_names_its_detectors_and_imports_none():
    for layer, names in DETECTORS.items():
        for name in names:
            kind = detector_class(layer, name)
            assert (kind.layer, kind.name) == (layer, name)
    with pytest.raises(GoldsiftError, match=r"'best'.*gap, tagger, svm"):
        detector_class(PHRASAL_VERBS, "best")
    script = "import sys, ml.detectors.catalogue, ml.detectors.evaluation; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_detector_loads_from_a_zip_file_and_a_broken_one_is_explained(tmp_path):
    detector, folder = SVM.train(verbs.annotated(), CONTEXT), tmp_path / "outer" / "model"
    sentences = [verbs.sentence(template) for template in verbs.GOLD]
    save_detector(detector, folder)
    for root in (folder, folder.parent):
        archive = shutil.make_archive(tmp_path / "model", "zip", root)
        assert load_detector(archive).predict(sentences) == detector.predict(sentences)
    (folder / "verbs.json").write_text("{")
    for broken in (folder, folder / "verbs.json", tmp_path / "absent.zip", tmp_path):
        with pytest.raises(GoldsiftError, match="not a whole Goldsift detector"):
            load_detector(broken)
