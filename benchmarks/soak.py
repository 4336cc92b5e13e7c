"""Kill Goldsift's processes at random moments, and check after each kill that nothing was lost.

python -m benchmarks.soak [--postgres] [--kills 50] [--seed 0]
"""

import argparse
import tempfile
import time
from contextlib import ExitStack, closing
from itertools import cycle, islice
from pathlib import Path

from tests.faults.drill import KILLS, Drill
from tests.support.servers import Postgres
from tests.support.site import Site


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--postgres", action="store_true", help="start PostgreSQL and Redis, and use them")
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sentences", type=int, default=300, help="in each imported file")
    options = parser.parse_args()

    began = time.monotonic()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="goldsift-soak-")))
        postgres = stack.enter_context(closing(Postgres())) if options.postgres else None
        site = stack.enter_context(closing(Site(folder / "home", postgres)))
        drill = Drill(site, folder, options.seed, options.sentences)
        for number, (work, victim) in enumerate(islice(cycle(KILLS), options.kills), 1):
            drill.kill(work, victim)
            print(f"{number}: killed the {victim} during {work}", flush=True)
        labels = len(drill.team.acknowledged) if drill.team else 0
    print(
        f"{drill.landed.total()} kills landed during work, and {drill.rounds - drill.landed.total()} just after it. "
        f"Every job ended as its clean twin did, and all {labels:,} acknowledged labels were stored once. "
        f"It took {time.monotonic() - began:.0f} s."
    )


if __name__ == "__main__":
    main()
