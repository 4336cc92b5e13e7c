"""A few of the kills that benchmarks/soak.py makes by the dozen."""

from tests.faults.drill import Drill


def test_work_that_is_killed_ends_as_a_clean_run_would(site, tmp_path):
    drill = Drill(site, tmp_path, seed=1, size=1500)
    drill.kill("import", "command")
    drill.kill("import", "worker")
    drill.kill("triage", "web server" if site.postgres else "worker")
    drill.kill("training", "worker")
    drill.kill("labelling", "web server")
