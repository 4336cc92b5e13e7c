"""What an installation of the demo holds, as its users see it."""

import csv
import hashlib
import io
import json
from pathlib import Path

STORED = Path(__file__).parent / "stored"

_TWEETS = "c u 2moro at the game\nomg thx m8 ur the best\n"


def contents(site):
    """It starts a server, and stops it again."""
    (tweets := site.home / "tweets.txt").write_text(_TWEETS)
    detected = [json.loads(line) for line in site.run("detect", "demo", tweets).splitlines()]
    admin = site.serve().client("admin", "demo", "admin")

    def get(path):
        response = admin.get(path)
        assert response.ok, response.text
        return response

    def table(name):
        return list(csv.DictReader(io.StringIO(get(f"corpora/demo/export/{name}/").text)))

    def history(item_id):
        item = get(f"items/{item_id}/review/").json()
        return {key: item[key] for key in ("layer", "purpose", "state", "answer", "origin", "votes", "history")}

    labelled = [item_id for (item_id,) in site.sql("SELECT DISTINCT item_id FROM annotator_label ORDER BY 1")]
    layers = get("corpora/demo/status/").json()["layers"]
    found = {
        "records": [json.loads(line) for line in get("corpora/demo/export/jsonl/").iter_lines()],
        "instances": table("instances"),
        "lexicon": table("lexicon"),
        "settings": get("corpora/demo/settings/").json(),
        "queues": {name: layer["queue"] for name, layer in layers.items()},
        "people": [list(row) for row in site.sql("SELECT user_id, role FROM annotator_membership ORDER BY id")],
        "histories": list(map(history, labelled)),
        "spot checks": layers["phrasal_verbs"]["estimate"]["checks_answered"],
        "versions": get("corpora/demo/versions/").json(),
        "detected": [[s["tokens"] for s in record["spans"] if s["layer"] == "nonstandard"] for record in detected],
        "release": hashlib.sha256(get("corpora/demo/releases/v1/full/").content).hexdigest(),
    }
    site.stop()
    return found


def as_far_as(found, expected):
    """`found` without the keys that later versions have added."""
    if isinstance(found, dict) and isinstance(expected, dict):
        return {key: as_far_as(value, expected[key]) for key, value in found.items() if key in expected}
    if isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        return list(map(as_far_as, found, expected))
    return found
