"""The lexicon, with what the corpus says about each verb."""

from collections import Counter, defaultdict
from typing import NamedTuple

from annotator.layers.phrasal_verbs.lexicon import infer_separable
from annotator.models import Corpus
from annotator.services import tallies


class Verb(NamedTuple):
    phrase: str
    instances: int
    joined: int  # positives without a gap
    split: int

    @property
    def frequency(self) -> int:
        return self.joined + self.split


class LexiconRow(NamedTuple):
    id: int
    verb: Verb
    separable: bool
    inferred: bool
    retired: bool


def verbs(corpus: Corpus) -> list[Verb]:
    """Each phrase that has an instance, the most frequent first."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for (phrase, shape), count in tallies.read(corpus, "verbs").items():
        counts[phrase][shape] = count
    found = [Verb(phrase, shapes.total(), shapes["joined"], shapes["split"]) for phrase, shapes in counts.items()]
    return sorted(found, key=lambda verb: (-verb.frequency, verb.phrase))


def lexicon_rows(corpus: Corpus) -> list[LexiconRow]:
    """In order of first import."""
    seen = {verb.phrase: verb for verb in verbs(corpus)}
    rows = []
    for pk, phrase, given, retired in corpus.candidates.order_by("id").values_list(
        "id", "phrase", "separable", "retired"
    ):
        verb = seen.get(phrase) or Verb(phrase, 0, 0, 0)
        separable = infer_separable(phrase, verb.joined, verb.split) if given is None else given
        rows.append(LexiconRow(pk, verb, separable, given is None, retired))
    return rows


class Offer(NamedTuple):
    phrase: str
    in_trees: int  # times that the trees mark it `prt`
    marked: int  # times that people marked it


def offers(corpus: Corpus) -> list[Offer]:
    """Phrases that the trees or people found and the lexicon lacks."""
    pairs: Counter[str] = Counter()
    for counts in corpus.sources.values_list("particle_pairs", flat=True):
        pairs.update(counts)
    marked = Counter({verb.phrase: verb.frequency for verb in verbs(corpus) if verb.frequency})
    missing = (pairs.keys() | marked.keys()) - set(corpus.candidates.values_list("phrase", flat=True))
    found = [Offer(phrase, pairs[phrase], marked[phrase]) for phrase in missing]
    return sorted(found, key=lambda offer: (-offer.marked, -offer.in_trees, offer.phrase))
