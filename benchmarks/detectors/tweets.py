"""Reading the corpora of tweets."""

from pathlib import Path

from annotator.formats.files import input_files
from annotator.formats.tweets import read_tweets
from ml.detectors.base import Example


def read(path: Path, layer: str) -> list[Example]:
    return [Example(tweet, tweet.labels[layer]) for file in input_files([path]) for tweet in read_tweets(file)]
