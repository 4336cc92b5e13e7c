import pytest

from tests.ml.texts import LEXICON, treebank


@pytest.fixture
def verbs(project):
    """A corpus with the four phrases and no text."""
    project.load("lexicon", LEXICON, "lexicon.txt")
    return project


@pytest.fixture
def labelled(verbs):
    verbs.load("treebank", treebank(0, 200), "labelled.cupt")
    return verbs


@pytest.fixture
def ask(project):
    """An admin's POST that starts a job. Returns the job once it is done."""
    from annotator.models import Job

    admin = project.member("boss", "admin")

    def post(call, form="json", **body):
        response = admin.post(f"/api/corpora/{project.name}/{call}/", body, format=form)
        assert response.status_code == 202, response.content
        project.work()
        return Job.objects.get(id=response.json()["id"])

    post.admin = admin
    return post
