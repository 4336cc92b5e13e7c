"""Goldsift's own speed figures: python -m benchmarks.speed DATA [PART...]

features  every feature by command, REST and page, on 300 and on 37,015 sentences or tweets
sqlite    the paper's size against ten times that
postgres  the paper's size against a million sentences, on PostgreSQL and Redis
workers   two workers against one, on PostgreSQL and Redis
screen    from a key press to the next item, in Chromium
"""

import argparse
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from benchmarks.speed import features, scale
from benchmarks.speed.inputs import Inputs
from benchmarks.speed.meter import Table
from tests.support.servers import Postgres
from tests.support.site import Site

PAPER = 37_015
SIZES = {
    "features": [300, PAPER],
    "sqlite": [PAPER, 10 * PAPER],
    "postgres": [PAPER, 1_000_000],
    "workers": [4 * PAPER],
}
PARTS = [*SIZES, "screen"]


def measure(part: str, data: Path, sizes: list[int]) -> Table:
    """Each size gets an installation of its own."""
    table = Table()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="goldsift-speed-")))
        postgres = stack.enter_context(closing(Postgres())) if part in ("postgres", "workers") else None
        sites = {size: stack.enter_context(closing(Site(folder / f"home{size}", postgres))) for size in sizes}
        run = {"features": features.measure, "workers": scale.share_work}.get(part, scale.measure)
        run(sites, Inputs(data, folder), table)
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of public corpora that docs/speed.md describes")
    parser.add_argument("parts", nargs="*", choices=[*PARTS, []], metavar="part", help="by default, all")
    parser.add_argument("--sizes", type=int, nargs="+", help="instead of the part's own")
    options = parser.parse_args()
    for part in options.parts or PARTS:
        if part == "screen":
            subprocess.run([sys.executable, "-m", "benchmarks.key_press", options.data], check=True)
        else:
            print(measure(part, options.data, options.sizes or SIZES[part]), flush=True)


if __name__ == "__main__":
    main()
