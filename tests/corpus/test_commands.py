import json

from tests.support.samples import BRING_UP, COME_BACK, treebank


def test_commands_work_on_an_empty_home(site, tmp_path):
    (tmp_path / "a.conllx").write_text(treebank(BRING_UP, COME_BACK))
    assert "Imported 2 sentences" in site.run("import_treebank", "mine", tmp_path / "a.conllx")
    omitting = site.attempt("export", "mine", "--format", "cupt", "-o", tmp_path / "out.cupt")
    assert (omitting.stdout, omitting.stderr) == ("", "Left out 1 sentence: 1 undecided.\n")
    assert "1:VPC.full" in (tmp_path / "out.cupt").read_text()
    assert "rule7=accept" in site.run("configure", "mine", "rule7=accept")
    assert json.loads(site.run("status", "mine", "--json"))["layers"]["phrasal_verbs"]["positive"] == 2

    (tmp_path / "b.mrg").write_text("( (S (NP (PRP We)) (VP (VBD left))) )\n( (S (NP (PRP We)")
    refused = site.attempt("import_treebank", "mine", tmp_path / "b.mrg")
    assert (refused.returncode, refused.stdout, "b.mrg, line 2" in refused.stderr) == (1, "", True)
    assert "votes must be a whole number" in site.attempt("configure", "mine", "votes=many").stderr
