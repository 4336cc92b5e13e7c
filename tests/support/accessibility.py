"""axe-core's verdict on a page as it stands."""

from pathlib import Path

from tests.support.servers import missing

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"


def violations(page, schemes=("dark", "light")):
    """As (rule, element), in each colour scheme."""
    if not AXE.exists():
        missing("axe-core (`make node_modules`)")
    page.evaluate(AXE.read_text(encoding="utf-8"))
    found = []
    for scheme in schemes:
        page.emulate_media(color_scheme=scheme)
        found += page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    return [(rule["id"], node["html"]) for rule in found for node in rule["nodes"]]
