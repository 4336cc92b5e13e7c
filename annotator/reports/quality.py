"""How well people agree, and how each of them works."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter
from statistics import median
from typing import Any

from annotator import agreement
from annotator.agreement import Unit
from annotator.layers.base import TRUSTED
from annotator.models import Corpus, Instance, Item, Label, Sentence
from annotator.text.sentence import PHRASAL_VERBS, Tokens

Marks = dict[Tokens, str]
"""An answer: tokens -> tag."""


@dataclass
class _Units:
    """`judged` gives alpha and kappa: options for phrasal verbs, tokens for tweets. `spans` gives span F."""

    judged: Counter[Unit] = field(default_factory=Counter)
    spans: Counter[Unit] = field(default_factory=Counter)

    def scores(self, *people: str) -> dict[str, Any]:
        """Over everyone, or over the pairs that include all of these people."""
        judged = Counter({u: n for u, n in self.judged.items() if {name for name, _ in u}.issuperset(people)})
        judged_by_pair, spans_by_pair = (
            [table for pair, table in agreement.confusions(units).items() if set(pair).issuperset(people)]
            for units in (judged, self.spans)
        )
        return {
            "units": judged.total(),
            "alpha": agreement.alpha(judged),
            "kappa": agreement.mean_kappa(judged_by_pair),
            "span_f": agreement.span_f(spans_by_pair),
        }


@dataclass
class _Habits:
    answers: int = 0
    seconds: list[float] = field(default_factory=list)
    unchanged: list[bool] = field(default_factory=list)  # for each suggestion
    gold: list[bool] = field(default_factory=list)


def _marks(spans: list[dict[str, Any]]) -> Marks:
    return {tuple(span["tokens"]): span["tag"] for span in spans}


def _independent(labels: Iterable[Any]) -> dict[str, Any]:
    """Each person's last answer before any reviewer stepped in."""
    answers: dict[str, Any] = {}
    for label in labels:
        if label.kind in (Label.RULING, Label.REOPEN) and answers:
            break
        if label.kind == Label.ANSWER:
            answers[label.user__username] = label
    return dict(sorted(answers.items()))


def _answered(corpus: Corpus, layer: str) -> Iterator[dict[str, Any]]:
    labels = Label.objects.filter(item__corpus=corpus, item__layer=layer, undone_by=None).order_by("item_id", "id")
    fields = "item_id kind user__username spans suggestion seconds item__purpose item__options item__sentence_id"
    for _, group in groupby(labels.values_list(*fields.split(), named=True).iterator(), attrgetter("item_id")):
        if answers := _independent(group):
            yield answers


def quality(corpus: Corpus, layer: str) -> dict[str, Any]:
    habits: dict[str, _Habits] = defaultdict(_Habits)
    truth, shared = _gold_answers(corpus, layer), []
    for answers in _answered(corpus, layer):
        for name, label in answers.items():
            _note_habits(habits[name], label, truth)
        if len(answers) > 1 and label.item__purpose != Item.GOLD:
            marks = {name: _marks(each.spans) for name, each in answers.items()}
            shared.append((label.item__sentence_id, list(map(tuple, label.item__options)), marks))
    overall, by_verb = _units(corpus, layer, shared)
    return {
        "layer": layer,
        "shared_items": len(shared),
        "gold_questions": len(truth),
        "overall": overall.scores(),
        "annotators": [{"name": name, **_summed(habits[name]), **overall.scores(name)} for name in sorted(habits)],
        "pairs": [{"names": pair, **overall.scores(*pair)} for pair in sorted(agreement.confusions(overall.judged))],
        "verbs": sorted(({"phrase": verb, **units.scores()} for verb, units in by_verb.items()), key=_most_disputed),
    }


def _most_disputed(verb: dict[str, Any]) -> tuple[float, int]:
    return verb["units"] * ((1 if verb["span_f"] is None else verb["span_f"]) - 1), -verb["units"]


def _units(
    corpus: Corpus, layer: str, shared: list[tuple[int, list[Tokens], dict[str, Marks]]]
) -> tuple[_Units, dict[str, _Units]]:
    overall, by_verb = _Units(), defaultdict[str, _Units](_Units)
    asked = Label.objects.filter(item__corpus=corpus, item__layer=layer).values("item__sentence_id")
    phrases, lengths = {}, {}
    if shared and layer == PHRASAL_VERBS:
        rows = Instance.objects.filter(sentence_id__in=asked).values_list("sentence_id", "tokens", "phrase")
        phrases = {(sentence_id, tokens): phrase for sentence_id, tokens, phrase in rows}
    elif shared:
        lengths = {pk: len(tokens) for pk, tokens in Sentence.objects.filter(id__in=asked).values_list("id", "tokens")}
    for sentence_id, options, answers in shared:
        for tokens in {*options, *(tokens for marks in answers.values() for tokens in marks)}:
            unit = tuple((name, marks.get(tokens)) for name, marks in answers.items())
            overall.spans[unit] += 1
            if phrase := phrases.get((sentence_id, tokens)):
                by_verb[phrase].spans[unit] += 1
                by_verb[phrase].judged[unit] += 1
            if layer == PHRASAL_VERBS:
                overall.judged[unit] += 1
        if layer != PHRASAL_VERBS:
            tags = {
                name: {i: (i == t[0], tag) for t, tag in marks.items() for i in t} for name, marks in answers.items()
            }
            marked = {index for each in tags.values() for index in each}
            overall.judged.update(tuple((name, each.get(index)) for name, each in tags.items()) for index in marked)
            overall.judged[tuple((name, None) for name in answers)] += lengths[sentence_id] - len(marked)
    overall.judged = +overall.judged
    return overall, by_verb


def _gold_answers(corpus: Corpus, layer: str) -> dict[int, Marks]:
    """By item, for the gold questions whose decisions still stand."""
    gold = corpus.items.filter(layer=layer, purpose=Item.GOLD)
    found = defaultdict(list)
    for instance in Instance.objects.filter(layer=layer, sentence_id__in=gold.values("sentence_id")):
        found[instance.sentence_id].append(instance)
    truth = {}
    for item in gold:
        asked = [each for each in found[item.sentence_id] if item.whole or each.tokens in item.option_tokens]
        if asked and all(each.origin in TRUSTED for each in asked):
            truth[item.id] = {each.tokens: each.tag for each in asked if each.decision}
    return truth


def _note_habits(habits: _Habits, label: Any, truth: dict[int, Marks]) -> None:
    marks = _marks(label.spans)
    habits.answers += 1
    if label.seconds is not None:
        habits.seconds.append(label.seconds)
    if label.suggestion is not None:
        habits.unchanged.append(marks == _marks(label.suggestion))
    if label.item_id in truth:
        options, right = set(map(tuple, label.item__options)), truth[label.item_id]
        given = {tokens: tag for tokens, tag in marks.items() if not options or tokens in options}
        # An imported category is finer than the broad scheme's one tag.
        habits.gold.append(given.keys() == right.keys() and all(tag in ("PV", right[t]) for t, tag in given.items()))


def _summed(habits: _Habits) -> dict[str, Any]:
    def share(outcomes: list[bool]) -> float | None:
        return sum(outcomes) / len(outcomes) if outcomes else None

    return {
        "answers": habits.answers,
        "median_seconds": median(habits.seconds) if habits.seconds else None,
        "suggestions_unchanged": share(habits.unchanged),
        "gold_answered": len(habits.gold),
        "gold_accuracy": share(habits.gold),
    }
