"""The loop of an outside script: lease, answer from known labels, train, export and score."""

from ml.detectors.scoring import Counts


def gold_spans(records, layer):
    """For each exported record, its spans by their tokens."""
    return [{tuple(span["tokens"]): span for span in record["spans"] if span["layer"] == layer} for record in records]


def answer_batch(client, layer, count, gold, tag=None):
    """Returns the items that were answered."""
    items = client.lease(layer, count)
    for item in items:
        true = gold[item["sentence"]["position"]]
        if item["options"]:
            spans = [span for span in item["options"] if tuple(span["tokens"]) in true]
        else:
            spans = [span | {"tag": tag or span["tag"]} for span in true.values()]
        assert client.answer(item, spans)
    return items


def train(client, layer):
    job = client.finish(client.post(f"corpora/{client.corpus}/train/", json={"layer": layer}))
    assert job["state"] == "done", job["message"]


def corpus_f(records, layer, gold):
    pairs = zip(gold_spans(records, layer), gold, strict=True)
    return sum((Counts(len(marked.keys() & true), len(marked), len(true)) for marked, true in pairs), Counts()).f
