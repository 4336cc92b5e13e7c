"""The docs' examples run as they are written, and their links lead somewhere."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.management import get_commands

from annotator.layers.options import OPTIONS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "fixtures/README.md", *sorted(ROOT.glob("docs/*.md"))]


def code(page, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL))


def run(site, folder, *command, **variables):
    (folder / "fixtures").symlink_to(ROOT / "fixtures")
    path = f"{Path(sys.executable).parent}:{site.env['PATH']}"
    done = subprocess.run(
        command, cwd=folder, env=site.env | variables | {"PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_tutorial(site, tmp_path):
    if site.postgres:
        pytest.skip("The tutorial uses the embedded database.")
    printed = run(site, tmp_path, "sh", "-ec", code("tutorial.md", "sh"))
    for told in ("156 instances", "rule 79", "47 open", "170 tweets", "120 sentences", "standoff.zip", "u\tyou"):
        assert told in printed


def test_the_rest_example(site, tmp_path):
    script = f'{code("rest.md", "sh")}TOKEN=$TOKEN python -c "$EXAMPLE"'
    api = f"{site.serve().url}/api"
    printed = run(site, tmp_path, "sh", "-ec", script, API=api, EXAMPLE=code("rest.md", "python"), no_proxy="*")
    assert [json.loads(line)["undecided"] for line in printed.splitlines()] == [[]] * 98


def test_every_command_and_setting_is_listed():
    page = (ROOT / "docs/commands.md").read_text()
    names = [name for name, app in get_commands().items() if not app.startswith("django.")]
    names += [key for key in OPTIONS if not re.fullmatch("rule[2-7]", key)]
    assert [name for name in names if not re.search(rf"`{name}[` ]", page)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
