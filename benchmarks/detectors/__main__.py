"""Scores every detector on public corpora."""

import argparse
import gc
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from annotator.errors import GoldsiftError
from benchmarks.detectors.table import HEADER
from ml.detectors.catalogue import DETECTORS


def main() -> None:
    known = sorted({name for names in DETECTORS.values() for name in names})
    parser = argparse.ArgumentParser(prog="python -m benchmarks.detectors", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the corpora")
    parser.add_argument("--layer", action="append", choices=list(DETECTORS), help="may be repeated; all by default")
    parser.add_argument("--detector", action="append", choices=known, help="may be repeated; all by default")
    arguments = parser.parse_args()
    if not arguments.data.is_dir():
        parser.error(f"{arguments.data} is not a folder")
    wanted = arguments.detector or known
    if not arguments.detector and not find_spec("transformers"):
        wanted.remove("encoder")
        print("Leaving out the encoder detectors: they need goldsift[encoder].\n")

    gc.set_threshold(100_000)  # as in every goldsift command
    print(HEADER)
    try:
        for layer in arguments.layer or DETECTORS:
            if names := [name for name in DETECTORS[layer] if name in wanted]:
                for row in import_module(f"benchmarks.detectors.{layer}").rows(arguments.data, names):
                    print(row, flush=True)
    except (GoldsiftError, FileNotFoundError) as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
