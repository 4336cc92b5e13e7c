"""Inputs of any size, made from the demo."""

import json
import re
from pathlib import Path

DEMO = Path(__file__).parents[2] / "fixtures/demo"


def treebank(path, size):
    """Files of different names differ, so that none is skipped as a repeat."""
    trees = (DEMO / "treebank.conllu").read_text(encoding="utf-8").strip().split("\n\n")
    copies = (
        re.sub(r"(?m)^# (sent_id|newdoc id) = ", rf"\g<0>{path.stem}-{n}-", trees[n % len(trees)]) for n in range(size)
    )
    path.write_text("\n\n".join(copies) + "\n\n", encoding="utf-8")
    return path


def tweets(path, size):
    """Labelled ones. Each ends in a hashtag of the file's name, so that none is a repeat."""
    with path.open("w", encoding="utf-8") as file:
        for line in (DEMO / "tweets.jsonl").read_text(encoding="utf-8").split("\n")[:size]:
            tweet, tag = json.loads(line), f"#{path.stem}"
            start = len(tweet["text"]) + 1
            tweet["offsets"].append([start, start + len(tag)])
            tweet["tokens"].append(tag)
            print(json.dumps(tweet | {"id": tweet["id"] + tag, "text": f"{tweet['text']} {tag}"}), file=file)
    return path


def upload(client, path, kind="treebank"):
    files = {"files": (path.name, path.read_bytes())}
    return client.post(f"corpora/{client.corpus}/imports/", data={"kind": kind}, files=files)
