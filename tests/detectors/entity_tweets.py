"""Made-up tweets with typed entities. The names of the test tweets never occur in training."""

import random

from annotator.text.sentence import Sentence, Span
from ml.detectors.base import Example

TRAINING_NAMES = {
    "person": ["Sarah", "John Smith", "Maria Lopez", "Kevin", "Emma Jane Watson", "David"],
    "place": ["London", "New York", "Texas", "Berlin", "San Diego", "Canada"],
}
TEST_NAMES = {"person": ["Michael", "Laura Wilson", "Jessica"], "place": ["Chicago", "Los Angeles", "France"]}
PATTERNS = [
    "just had lunch with person and it was gr8",
    "flying to place on Monday !",
    "I think person is moving to place soon",
    "u should ask person about it lol",
    "the weather in place is sooo bad 2day",
    "Nothing to do today , so bored",
    "Why is my phone so slow ?",
]


def sentence(text):
    return Sentence(text, text, text, text.split(), [])


def tweets(count, names=TRAINING_NAMES, typed=True):
    choose = random.Random(0).choice
    examples = []
    for number in range(count):
        tokens, spans = [], []
        for word in PATTERNS[number % len(PATTERNS)].split():
            filler = choose(names[word]).split() if word in names else [word]
            if word in names:
                spans.append(Span(tuple(range(len(tokens), len(tokens) + len(filler))), word if typed else "ENT"))
            tokens += filler
        examples.append(Example(sentence(" ".join(tokens)), spans))
    return examples


def marked(detector, text):
    (prediction,) = detector.predict([sentence(text)])
    return [" ".join(text.split()[index] for index in span.tokens) for span in prediction.spans]
