"""How good the suggestions are before any model exists: python -m benchmarks.tweet_basics DATA"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

from annotator.formats.files import input_files
from annotator.formats.tweets import read_tweets
from annotator.layers.entities import suggest as entities
from annotator.layers.nonstandard import suggest as nonstandard
from annotator.layers.nonstandard.normalisers import normal_forms
from annotator.layers.settings import Settings
from annotator.text.sentence import ENTITIES, NONSTANDARD, Sentence, Span

CORPORA = {
    "lexnorm/lexnorm2015-train.norm": (NONSTANDARD, Settings()),
    "lexnorm/lexnorm-1.2.norm": (NONSTANDARD, Settings(slang_is_nonstandard=False)),
    "wnut16/dev.conll": (ENTITIES, Settings()),
    "ritter/ner.txt": (ENTITIES, Settings()),
    "wnut17/dev.conll": (ENTITIES, Settings()),
}
SUGGESTERS: dict[str, Callable[[list[str], Settings], list[Span]]] = {
    NONSTANDARD: nonstandard.suggest,
    ENTITIES: entities.suggest,
}


def suggestion_scores(tweets: list[Sentence], layer: str, settings: Settings) -> str:
    gold = {(at, span.tokens): span for at, tweet in enumerate(tweets) for span in tweet.labels[layer]}
    start = time.process_time()
    found = {(at, s.tokens): s for at, tweet in enumerate(tweets) for s in SUGGESTERS[layer](tweet.tokens, settings)}
    speed = len(tweets) / (time.process_time() - start)
    right = found.keys() & gold.keys()
    scores = f"P {len(right) / len(found):.1%}, R {len(right) / len(gold):.1%}, {speed:,.0f} tweets a CPU second"
    if layer == ENTITIES:
        return scores
    given = [found[key].normal == (gold[key].normal or "").lower() for key in right if found[key].normal]
    ranked = [((span.normal or "").lower(), normal_forms(tweets[at].tokens[i])) for (at, (i,)), span in gold.items()]
    first = sum(normal in forms[:1] for normal, forms in ranked) / len(ranked)
    listed = sum(normal in forms for normal, forms in ranked) / len(ranked)
    return f"{scores}; normal form right {sum(given) / len(given):.1%}, first {first:.1%}, in the list {listed:.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help=f"a folder with {', '.join(CORPORA)}")
    data = parser.parse_args().data
    for name, (layer, settings) in CORPORA.items():
        tweets = [tweet for file in input_files([data / name]) for tweet in read_tweets(file)]
        print(f"{name}: {suggestion_scores(tweets, layer, settings)}")


if __name__ == "__main__":
    main()
