"""Feed damaged input to the product, and list each distinct fault with the first input that shows it.

    python benchmarks/fuzz.py proofs --count 2000 --seed 1
    python benchmarks/fuzz.py site --count 2000 --postgres

Each target's function in fuzzing/ says what counts as a fault. The exit code is 1 if any is found.
"""

import argparse
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from fuzzing import importing, mathematics, requests
from fuzzing.findings import Findings

TARGETS = {
    "proofs": mathematics.proofs,
    "answers": mathematics.answers,
    "nbgrader": importing.nbgrader,
    "project": importing.project,
    "site": requests.site,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--count", type=int, default=1000, help="of inputs")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--postgres", action="store_true", help="keep the site in PostgreSQL")
    args = parser.parse_args()
    findings, start = Findings(args.count), time.monotonic()
    with tempfile.TemporaryDirectory() as folder, suppress(KeyboardInterrupt):
        options = {"postgres": args.postgres} if args.target == "site" else {}
        TARGETS[args.target](Random(args.seed), findings, Path(folder), **options)
    print(findings.summary(), f"in {time.monotonic() - start:.0f} s")
    return int(bool(findings.faults))


if __name__ == "__main__":
    sys.exit(main())
