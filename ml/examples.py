"""What detectors learn from: the decisions of people and files, never a model's."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from annotator.layers.base import REST, TRUSTED, Finding
from annotator.models import Corpus, Instance
from annotator.services import sentences
from annotator.text.sentence import ENTITIES, NONSTANDARD, PHRASAL_VERBS
from annotator.text.sentence import Sentence as Text
from ml.detectors.base import Context, Example
from ml.models import Version, models_folder
from ml.training.versions import live_version, open_version

MOST_RULED = 5000
"""Sentences that only the rule table speaks of. More would slow training and teach nothing new."""

_CONVENTIONS = {
    PHRASAL_VERBS: ["scheme"],
    NONSTANDARD: ["slang_is_nonstandard", "words"],
    ENTITIES: ["entity_types", "mentions_are_entities", "hashtags_are_entities"],
}


def read_examples(corpus: Corpus, layer: str) -> list[Example]:
    return list(examples_by_id(corpus, layer).values())


def examples_by_id(corpus: Corpus, layer: str) -> dict[int, Example]:
    """By sentence id, in corpus order. Identical tweets with the same labels count once."""
    instances = corpus.instances.filter(layer=layer).values_list("sentence_id", flat=True)
    wanted = set(instances.filter(origin__in=TRUSTED))
    if layer == PHRASAL_VERBS:
        ruled = sorted(set(instances.filter(by_rule__isnull=False)) - wanted)
        wanted.update(ruled[:: len(ruled) // MOST_RULED + 1])
    ids, examples, seen = sorted(wanted), {}, set()
    for start in range(0, len(ids), sentences.BATCH):
        batch = ids[start : start + sentences.BATCH]
        findings = findings_by_id(batch, layer)
        words = findings_by_id(batch, NONSTANDARD) if layer == ENTITIES else {}
        for stored in sentences.by_id(batch):
            example = as_example(stored.sentence, findings[stored.id])
            if stored.id in words and (known := as_example(stored.sentence, words[stored.id])).complete:
                example.sentence.labels = {NONSTANDARD: known.spans}  # for the pipeline's out-of-fold predictions
            key = stored.fingerprint or stored.id, *((span.tokens, span.tag, span.normal) for span in example.spans)
            if key not in seen:
                seen.add(key)
                examples[stored.id] = example
    return examples


def findings_by_id(sentence_ids: Sequence[int], layer: str) -> dict[int, list[Finding]]:
    found = defaultdict(list)
    rows = Instance.objects.filter(sentence_id__in=sentence_ids, layer=layer)
    for row in sorted(rows.values_list("sentence_id", *Finding._fields), key=lambda row: row[1]):
        found[row[0]].append(Finding._make(row[1:]))
    return found


def as_example(sentence: Text, findings: Sequence[Finding]) -> Example:
    trusted = [finding for finding in findings if finding.origin in TRUSTED]
    complete = len(trusted) == len(findings) and any(finding.tokens == REST for finding in trusted)
    sentence.labels = {}
    return Example(
        sentence,
        [finding.span() for finding in trusted if finding.decision],
        complete,
        frozenset(finding.tokens for finding in trusted if finding.tokens and not finding.decision),
        {finding.tokens: finding.by_rule for finding in findings if finding.by_rule is not None},
    )


def context_for(corpus: Corpus, layer: str) -> Context:
    context = Context(corpus.settings, cache=models_folder(corpus.id) / "embeddings")
    if layer == PHRASAL_VERBS:
        context.lexicon = dict(
            corpus.candidates.filter(retired=False).order_by("id").values_list("phrase", "separable")
        )
    elif layer == ENTITIES and (version := nonstandard_version(corpus)):
        context.nonstandard = open_version(version)
    return context


def conventions(corpus: Corpus, layer: str) -> dict[str, Any]:
    """The settings that change what the layer's detectors should say."""
    return {key: getattr(corpus.settings, key) for key in _CONVENTIONS[layer]}


def nonstandard_version(corpus: Corpus) -> Version | None:
    """The detector of non-standard words that the corpus's entity detectors use. None stands for the dictionary."""
    lender = Corpus.objects.filter(name=corpus.settings.nsw_from).first()
    return (lender and live_version(lender, NONSTANDARD)) or live_version(corpus, NONSTANDARD)
