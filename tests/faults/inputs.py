"""Inputs of any size, made from the demo."""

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


def upload(client, path, kind="treebank"):
    files = {"files": (path.name, path.read_bytes())}
    return client.post(f"corpora/{client.corpus}/imports/", data={"kind": kind}, files=files)
