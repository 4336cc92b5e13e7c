"""Reading speed, and how good the suggestions are before any model exists: python -m benchmarks.tweet_basics DATA"""

import argparse
import csv
import io
import json
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

from annotator.formats.files import InputFile, input_files
from annotator.formats.tweets import read_tweets
from annotator.layers.entities import suggest as entities
from annotator.layers.nonstandard import suggest as nonstandard
from annotator.layers.nonstandard.normalisers import normal_forms
from annotator.layers.settings import Settings
from annotator.text.sentence import ENTITIES, NONSTANDARD, Sentence, Span

TWEETS = 37_000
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


def raw_files(texts: list[str]) -> dict[str, str]:
    """Each tweet gets a mention and a URL of its own, so that the tokeniser's cache does not flatter it."""
    rows = [
        (str(15 * 10**17 + n), f"@user_{n} {text} 😂 https://t.co/a{n}")
        for n, text in enumerate(islice(cycle(texts), TWEETS))
    ]
    table = io.StringIO()
    csv.writer(table).writerows([("id", "text"), *rows])
    return {
        "tweets.txt": "\n".join(text for _, text in rows),
        "tweets.csv": table.getvalue(),
        "tweets.jsonl": "\n".join(json.dumps({"id": id, "text": text}) for id, text in rows),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help=f"a folder with {', '.join(CORPORA)}")
    data, texts = parser.parse_args().data, []
    for name, (layer, settings) in CORPORA.items():
        tweets = [tweet for file in input_files([data / name]) for tweet in read_tweets(file)]
        texts += [tweet.text for tweet in tweets]
        print(f"{name}: {suggestion_scores(tweets, layer, settings)}")
    for name, content in raw_files(texts).items():
        start = time.process_time()
        count = sum(1 for _ in read_tweets(InputFile.from_bytes(name, content.encode())))
        print(f"{name}: {count:,} tweets read and tokenised in {time.process_time() - start:.1f} s of CPU")


if __name__ == "__main__":
    main()
