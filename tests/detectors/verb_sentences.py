"""Small sentences with Stanford trees. A token is written form/tag/head/relation."""

from itertools import product

from annotator.layers.phrasal_verbs.lexicon import Lexicon
from annotator.layers.phrasal_verbs.matching import find_matches
from annotator.layers.phrasal_verbs.rules import ACCEPT, ASK, ROWS
from annotator.text.penn import universal_tag
from annotator.text.sentence import Sentence, Span, Syntax
from ml.detectors.base import Example

LEXICON = dict.fromkeys(["pick up", "give up", "look at", "go to", "come back", "come over", "put up", "put up with"])
SUBJECTS = ["We", "They", "I", "You"]
NOUNS = ["box", "car", "plan", "house", "letter", "horse", "dog", "shop", "bill", "table", "road", "bag"]

SPLIT = "{}/PRP/2/nsubj pick/VBP/0/root the/DT/4/det {}/NN/2/dobj up/RP/2/prt"  # row 1
JOINED = "{}/PRP/2/nsubj give/VBP/0/root up/RP/2/prt the/DT/5/det {}/NN/2/dobj"  # row 1
LOOK_AT = "{}/PRP/2/nsubj look/VBP/0/root at/IN/2/prep the/DT/5/det {}/NN/3/pobj"  # row 3
GO_TO = "{}/PRP/2/nsubj go/VBP/0/root to/TO/2/prep the/DT/5/det {}/NN/3/pobj"  # row 3
ELSEWHERE = "{}/PRP/2/nsubj pick/VBP/0/root a/DT/4/det {}/NN/2/dobj and/CC/2/cc walk/VBP/2/conj up/IN/6/prep"  # row 6
COME_BACK = "{}/PRP/2/nsubj come/VBP/0/root back/RB/2/advmod every/DT/5/det {}/NN/2/tmod"  # row 7
COME_OVER = "{}/PRP/2/nsubj come/VBP/0/root over/RB/2/advmod every/DT/5/det {}/NN/2/tmod"  # row 7
PUT_UP_WITH = "{}/PRP/2/nsubj put/VBP/0/root up/RP/2/prt with/IN/2/prep the/DT/6/det {}/NN/4/pobj"  # rows 1 and 3

GOLD = {
    SPLIT: [Span((1, 4), "VPC.full", phrase="pick up")],
    JOINED: [Span((1, 2), "VPC.semi", phrase="give up")],
    LOOK_AT: [Span((1, 2), "IAV", phrase="look at")],
    GO_TO: [],
    ELSEWHERE: [],
    COME_BACK: [],
    COME_OVER: [Span((1, 2), "VPC.full", phrase="come over")],
    PUT_UP_WITH: [Span((1, 2, 3), "IAV", phrase="put up with")],
}


def sentence(template, subject="We", noun="kettle"):
    cells = (token.split("/") for token in template.format(subject, noun).split())
    forms, tags, heads, relations = map(list, zip(*cells, strict=True))
    lemmas, upos = [form.lower() for form in forms], [universal_tag(tag) for tag in tags]
    text = " ".join(forms)
    syntax = Syntax("stanford", lemmas, upos, tags, [int(head) - 1 for head in heads], relations)
    return Sentence(text, text, text, forms, [], syntax=syntax)


def annotated(nouns=2, templates=GOLD):
    return [Example(sentence(*parts), GOLD[parts[0]]) for parts in product(templates, SUBJECTS, NOUNS[:nouns])]


def triaged(nouns=2, templates=(SPLIT, JOINED, LOOK_AT, GO_TO, ELSEWHERE, COME_BACK, COME_OVER)):
    """As a corpus stands before anyone has answered."""
    examples = []
    for example in annotated(nouns, templates):
        verdicts = {
            match.tokens: ROWS[match.rule].verdict for match in find_matches(example.sentence, Lexicon(LEXICON))
        }
        by_rule = {tokens: verdict == ACCEPT for tokens, verdict in verdicts.items() if verdict != ASK}
        examples.append(Example(example.sentence, [], complete=False, by_rule=by_rule))
    return examples


def answer(template, positive, noun):
    spans, negatives = ([Span((1, 2), "PV")], frozenset()) if positive else ([], frozenset({(1, 2)}))
    return Example(sentence(template, noun=noun), spans, complete=False, negatives=negatives)
