"""The calls that people wait for make a fixed number of queries, however many items they handle."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext


def queries(action):
    with CaptureQueriesContext(connection) as made:
        action()
    return sum("SAVEPOINT" not in query["sql"] for query in made)


@pytest.mark.parametrize(
    ("layer", "to_lease", "to_label"), [("phrasal_verbs", 15, 17), ("nonstandard", 16, 18), ("entities", 16, 18)]
)
def test_leasing_and_labelling(demo, layer, to_lease, to_label):
    one, other = demo.member("one"), demo.member("other")
    counts = [queries(lambda: one.lease(layer, 2)), queries(lambda: other.lease(layer, 20))]
    item = one.lease(layer, 1)[0]
    counts.append(queries(lambda: one.answer(item, item["options"][:1])))
    assert counts == [to_lease, to_lease, to_label]


@pytest.mark.parametrize(
    ("path", "count"),
    [
        ("/c/test/", 26),
        ("/c/test/annotate/phrasal_verbs/", 16),
        ("/c/test/search/", 14),
        ("/api/corpora/test/status/", 22),
        ("/api/corpora/test/concordance/", 9),
        ("/api/corpora/test/export/jsonl/", 9),
    ],
)
def test_reading(demo, path, count):
    admin = demo.member("admin", "admin")
    assert queries(lambda: admin.get(path).getvalue()) == count
