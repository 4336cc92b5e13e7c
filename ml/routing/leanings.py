"""What grammar suggests about an instance beyond its rule row, before any label. Answers can overturn each cue."""

from collections.abc import Sequence

from annotator.layers.phrasal_verbs.attachment import PREP, PRT
from ml.detectors.phrasal_verbs.features import VERB_CLASSES, is_hyphenated, is_remote, noun_phrase
from ml.detectors.phrasal_verbs.instances import Instance

PLAIN_PREPOSITIONS = {"about", "at", "for", "from", "in", "of", "on", "to"}  # those that mostly just mark a complement
LITERAL_VERBS = {"be", "have", "go", "motion", "carry", "position"}


def leanings(instance: Instance, others: Sequence[Instance]) -> dict[str, float]:
    """The cues that hold, each with its log odds. `others` are all the instances of its sentence."""
    if is_remote(instance):
        return {}
    text, match = instance
    verb, _, particles = match.phrase.partition(" ")
    after = match.tokens[-1] + 1
    attached = (other for _, other in others if other.direct or other.adjacent)
    cues = {
        "extends another": (1.5, any(set(other.tokens) < set(match.tokens) for other in attached)),  # put up with
        "cut short": (-1.2, match.label == PRT and text.tags[after:][:1] in (["IN"], ["TO"])),  # its "put up"
        "hyphenated": (-2.0, is_hyphenated(instance)),  # a pop-up banner
        "literal verb": (-0.5, VERB_CLASSES.get(verb) in LITERAL_VERBS),
    }
    if match.label == PREP:  # Definitions differ most over these.
        complement = noun_phrase(text, after)[0]
        cues |= {
            "preposition": (-0.8, True),
            "plain": (-1.2, particles in PLAIN_PREPOSITIONS),
            "locative": (-1.0, particles in ("at", "in")),
            "adjunct": (-1.2, complement in ("place", "time", "name", "number")),  # stay for days
            "stranded": (1.0, complement in ("stop", "preposition", "CC")),  # someone to count on
            "before a gerund": (1.2, complement == "gerund"),  # talk her into going
        }
    return {name: log_odds for name, (log_odds, holds) in cues.items() if holds}
