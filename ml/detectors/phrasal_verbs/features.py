"""The default detector's features. A feature's name begins with its family, which sets how freely it is weighted."""

from collections.abc import Container, Iterator, Sequence

from annotator.layers.phrasal_verbs.attachment import PREP, PRT
from annotator.layers.phrasal_verbs.lexicon import ADVERBS, PARTICLES
from ml.detectors.phrasal_verbs.instances import Instance, Text

STRUCTURE, PHRASE, WORD, CONTEXT = "SPWC"


def _classes(**members: str) -> dict[str, str]:
    return {word: name for name, words in members.items() for word in words.split()}


# Verbs of motion and position tend to take a particle in its literal sense; light verbs, in an idiom.
VERB_CLASSES = _classes(
    be="be",
    have="have do",
    go="go come",
    motion="walk drive run fly ride move travel head rush hurry climb swim crawl step jump fall return arrive wander",
    carry="bring send carry push pull throw drag ship tow lead invite deliver lift",
    position="sit stand stay live lie wait remain sleep park leave eat",
    light="get take put make give keep turn set let hold",
    speech="say tell talk speak ask call write complain explain",
)
WORD_CLASSES = _classes(
    person="me you him her us them i he she we they someone anyone everyone people",
    thing="it this that these those something anything everything nothing things",
    reflexive="myself yourself himself herself itself ourselves themselves",
    place="here there home town somewhere anywhere everywhere upstairs downstairs",
    time="""time times minute minutes hour hours day days week weeks month months year years morning afternoon evening
    night weekend while moment today tomorrow yesterday monday tuesday wednesday thursday friday saturday sunday""",
    degree="right straight all way far",
)
TAG_CLASSES = _classes(
    name="NNP NNPS",
    noun="NN NNS",
    number="CD $",
    gerund="VBG",
    verb="VB VBD VBN VBP VBZ MD",
    wh="WP WDT WRB WP$",
    stop=". , : -RRB- '' NFP",
    adverb="RB RBR RBS RP",
    preposition="IN TO",
    adjective="JJ JJR JJS",
    determiner="DT PDT PRP$ POS",
)
IN_NOUN_PHRASE = ("determiner", "adjective", "number", "noun", "name")
AUXILIARIES = ("be", "been", "being", "is", "are", "was", "were", "am", "'m", "'re", "get", "gets", "got", "getting")
OBJECTS = ("obj", "dobj")
DEPENDENCIES = ("ud", "stanford")


def features(instance: Instance, others: Sequence[Instance], listed: Container[str]) -> list[str]:
    """`others` are all the instances of its sentence, and `listed` the phrases that the corpus gave as candidates."""
    text, match, gap = instance.text, instance.match, instance.gap
    verb, last, phrase = match.tokens[0], match.tokens[-1], match.phrase
    lemma, _, particles = phrase.partition(" ")
    has_tree = text.syntax.kind != "tags"
    role = " ".join(text.tags[index] for index in match.tokens[1:])
    filling = _filling(text, gap)
    # The rule table's row, or the nearest thing to it that tags can give.
    row = str(match.rule) if has_tree else f"{role} {filling if len(gap) < 2 or filling == 'object' else 'far'}"
    names = [f"S row {row}", f"S gap {min(len(gap), 7)}", f"S filling {filling}", f"S role {role} {not gap}"]
    names += [f"C gap tag {text.tags[index]}" for index in gap[:8]]
    if is_remote(instance):
        return list(dict.fromkeys([*names, f"S remote {role}"]))

    kind = match.label if has_tree else role
    verb_class = VERB_CLASSES.get(lemma, "other")
    is_listed = phrase in listed or match.label == PRT
    following, (complement, noun) = _word_class(text, last + 1), noun_phrase(text, last + 1)
    voice = _voice(text, verb)
    names += [
        f"S listed {is_listed}",
        f"S listed {is_listed} {row}",
        f"S row {row} {role}",
        f"S row {row} adjacent {match.adjacent}",
        f"S row {row} adverbial {particles in ADVERBS}",
        f"S size {len(match.tokens)} {match.adjacent}",
        f"S adverbial {particles in ADVERBS} {kind}",
        f"S verb class {verb_class} {kind}",
        f"S voice {voice} {kind}",
        f"S following {following} {kind}",
        f"S complement {complement} {kind}",
        f"S filling {filling} {kind}",
        f"S verb tag {text.tags[verb][:2]}",
        f"P {phrase}",
        f"P {phrase} / {row}",
        f"P {phrase} / {kind}",
        f"W particle {particles}",
        f"W particle {particles} / {row}",
        f"W particle {particles} / {verb_class}",
        f"W verb {lemma}",
        f"W verb {lemma} / {kind}",
        f"C {phrase} / next {_word(text, last + 1)}",
        f"C {phrase} / complement {complement}",
        f"C {phrase} / noun {noun}",
        f"C {phrase} / {voice} {filling}",
        f"C {particles} / next {_word(text, last + 1)}",
        f"C {particles} / complement {complement}",
        f"C {particles} / noun {noun}",
        f"C {particles} / after {_word(text, last - 1) if gap else ''}",
        f"C next {_word(text, last + 1)}",
        f"C before {_word(text, verb - 1)}",
        f"C before {_word_class(text, verb - 1)} {text.tags[verb]}",
        *(f"S {name} {kind}" for name in _rivals(instance, others)),
    ]
    if text.syntax.kind in DEPENDENCIES:
        names += [f"S {name} {match.label == PREP}" for name in _dependencies(text, verb, last)]
    return list(dict.fromkeys(names))


def usage(instance: Instance) -> list[str]:
    """How the verb is used: as a modifier ("a run-down yard"), and with what object. These need many labels."""
    text, match = instance
    if is_remote(instance):
        return []
    verb, heads, relations = match.tokens[0], text.syntax.heads, text.syntax.relations
    names = [f"S hyphen {is_hyphenated(instance)}"]
    if text.syntax.kind in DEPENDENCIES:
        lemma, _, particles = match.phrase.partition(" ")
        objects = [text.words[i] for i, head in enumerate(heads) if head == verb and relations[i] in OBJECTS]
        names += [
            f"S verb relation {relations[verb]}",
            f"S transitive {bool(objects)} {VERB_CLASSES.get(lemma)} {match.rule}",
            f"P {match.phrase} / transitive {bool(objects)}",
            f"C {particles} / transitive {bool(objects)} {match.label}",
            *(f"C object {word}" for word in dict.fromkeys(objects)),
        ]
    return names


def is_remote(instance: Instance) -> bool:
    """Whether the particle stands apart and belongs to another word. Most instances do, and need few features."""
    text, match, gap = instance.text, instance.match, instance.gap
    if match.direct or match.adjacent:
        return False
    return text.syntax.kind != "tags" or (len(gap) > 3 and _filling(text, gap) == "clause")


def is_hyphenated(instance: Instance) -> bool:
    return _word(instance.text, instance.match.tokens[0] + 1) == "-"


def _word(text: Text, index: int) -> str:
    return text.words[index] if 0 <= index < len(text.words) else ""


def _word_class(text: Text, index: int) -> str:
    if not 0 <= index < len(text.words):
        return "stop"
    tag = text.tags[index]
    tag_class = TAG_CLASSES.get(tag, tag)
    return tag_class if tag == "PRP$" else WORD_CLASSES.get(text.words[index], tag_class)


def noun_phrase(text: Text, start: int) -> tuple[str, str]:
    """The class and the last word of the simple noun phrase that starts here, or else of the word here."""
    end = start
    while end < len(text.tags) and TAG_CLASSES.get(text.tags[end]) in IN_NOUN_PHRASE:
        if end > start and text.tags[end] in ("DT", "PRP$") and text.tags[end - 1].startswith("NN"):
            break
        end += 1
    head = max(start, end - 1)
    return _word_class(text, head), _word(text, head)


def _filling(text: Text, gap: list[int]) -> str:
    """What stands in the gap."""
    if not gap:
        return "nothing"
    classes = {TAG_CLASSES.get(text.tags[index], text.tags[index]) for index in gap}
    if not classes.isdisjoint(("verb", "stop", "wh", "CC")):
        return "clause"
    if "preposition" in classes or any(text.words[index] in PARTICLES for index in gap):
        return "particle"
    if classes == {"adverb"}:
        return "adverb"
    return "pronoun" if len(gap) == 1 and text.tags[gap[0]] in ("PRP", "DT") else "object"


def _voice(text: Text, verb: int) -> str:
    if text.tags[verb] != "VBN":
        return "active"
    before = text.words[max(0, verb - 3) : verb]
    if any(word in AUXILIARIES for word in before):
        return "passive"
    return "active" if any(word in ("have", "has", "had", "'ve") for word in before) else "participle"


def _rivals(instance: Instance, others: Sequence[Instance]) -> Iterator[str]:
    """How the attached or adjacent instances that share its words stand to it."""
    own = instance.match.tokens
    for _, other in others:
        tokens = other.tokens
        if (other.direct or other.adjacent) and tokens != own and (tokens[0] == own[0] or tokens[-1] == own[-1]):
            if len(tokens) != len(own):
                yield "rival longer" if len(tokens) > len(own) else "rival shorter"
            elif tokens[0] == own[0]:
                yield f"rival {'earlier' if tokens < own else 'later'} {other.label}"
            else:
                yield f"rival verb {'nearer' if tokens > own else 'further'}"


def _dependencies(text: Text, verb: int, particle: int) -> Iterator[str]:
    heads, relations = text.syntax.heads, text.syntax.relations
    yield f"relation {relations[particle]}"
    head = heads[particle]
    if head >= 0 and head != verb:
        yield f"phrase {relations[head]} {'stranded' if head < verb else 'in place'}"
    for index, parent in enumerate(heads):
        if parent == particle:
            yield f"particle governs {relations[index]}"
        elif parent == verb and relations[index] in OBJECTS:
            yield f"object {'fronted' if index < verb else 'inside' if index < particle else 'after'}"
        elif parent == verb and relations[index].startswith("nsubj"):
            yield f"subject {relations[index]} {_word_class(text, index) == 'person'}"
