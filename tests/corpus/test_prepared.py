import pytest

from annotator.models import Candidate
from annotator.models.prepared import prepared


def among(ids, phrase):
    return Candidate.objects.filter(id__in=ids, retired=False).exclude(phrase=phrase).order_by("id")


@pytest.mark.parametrize("build", [among, lambda ids, phrase: among(ids, phrase).values_list("phrase", "separable")])
def test_a_prepared_query_gives_what_the_plain_one_does(demo, build):
    fetch, ids = prepared(build), list(Candidate.objects.order_by("id").values_list("id", flat=True))
    for size in (0, 1, 2, 3, 4, 500, 513, 3):
        for phrase in ("abide by", "' OR 1=1 --"):
            rows = [tuple(row) if isinstance(row, list) else row for row in fetch(ids[:size], phrase)]
            assert rows == list(build(ids[:size], phrase))
    assert len(rows) == 3
