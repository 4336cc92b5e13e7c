"""Plants errors in public corpora, and counts how many of the 40 most suspicious decisions are planted ones."""

import argparse
import random
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import mean

from annotator.layers.phrasal_verbs.matching import find_matches
from annotator.text.sentence import ENTITIES, NONSTANDARD, PHRASAL_VERBS, Sentence, Span, Tokens
from benchmarks.detectors.phrasal_verbs import streusle, wiktionary
from ml.consistency.suspects import find_suspects, out_of_fold
from ml.detectors.base import Context, Example
from ml.inputs import Inputs

FLIPPED, TOP = 0.05, 40
TWEETS = {NONSTANDARD: "lexnorm/lexnorm2015-train.norm", ENTITIES: "ritter/ner.txt"}

Candidates = Callable[[Sentence], Iterable[Tokens]]


def plant(examples: list[Example], candidates: Candidates, seed: int) -> tuple[list[Example], set[tuple[int, Tokens]]]:
    """Unmark a share of the positives, and mark as many candidates that touch no positive."""
    positives = [(number, span) for number, example in enumerate(examples) for span in example.spans]
    negatives = [
        (number, tokens)
        for number, example in enumerate(examples)
        for tokens in candidates(example.sentence)
        if all(set(tokens).isdisjoint(span.tokens) for span in example.spans)
    ]
    draw, count = random.Random(seed), round(FLIPPED * len(positives))
    noisy, planted = [Example(example.sentence, list(example.spans)) for example in examples], set()
    for (number, span), (other, tokens) in zip(
        draw.sample(positives, count), draw.sample(negatives, count), strict=True
    ):
        noisy[number].spans.remove(span)
        noisy[other].spans.append(Span(tokens, span.tag))
        planted |= {(number, span.tokens), (other, tokens)}
    return noisy, planted


def corpus(data: Path, layer: str) -> tuple[list[Example], Context, Candidates]:
    if layer == PHRASAL_VERBS:
        lexicon = wiktionary(data)
        context = Context(lexicon=dict.fromkeys(lexicon))
        return streusle(data), context, lambda sentence: [match.tokens for match in find_matches(sentence, lexicon)]
    examples = [Example(tweet, tweet.labels[layer]) for tweet in Inputs([str(data / TWEETS[layer])]).read()]
    return examples, Context(), lambda tweet: [(index,) for index, word in enumerate(tweet.tokens) if word.isalpha()]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.consistency", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the corpora")
    parser.add_argument("--layer", choices=[PHRASAL_VERBS, *TWEETS], default=PHRASAL_VERBS)
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    examples, context, candidates = corpus(arguments.data, arguments.layer)
    hits = []
    for seed in range(arguments.seeds):
        noisy, planted = plant(examples, candidates, seed)
        top = find_suspects(arguments.layer, noisy, out_of_fold(arguments.layer, noisy, context), TOP)
        hits.append(sum((suspect.occurrence.example, suspect.occurrence.tokens) in planted for suspect in top))
        print(f"seed {seed}: {hits[-1]} of the top {len(top)} are among the {len(planted)} planted errors", flush=True)
    print(f"mean: {mean(hits):.1f} of {TOP}")


if __name__ == "__main__":
    main()
