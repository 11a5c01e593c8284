"""Time the checking of a 30-line proof, in CPU time.

python benchmarks/proofs.py
"""

import statistics
import subprocess
import sys
import time

from grader.judge.proofs import check_proofs
from grader.maths.spec import TheoremSpec
from grader.record import Source

RUNS = 50
THEOREMS = {
    "powers": TheoremSpec(
        let={"A": "matrix", "v": "vector", "w": "vector", "λ": "scalar", "μ": "scalar", "k": "positive"},
        given={"symmetric": "A^T = A", "first": "A v = λ v", "second": "A w = μ w", "distinct": "λ ≠ μ"},
        show="‖A^k v + w‖² = λ^(2k) ‖v‖² + ‖w‖²",
    )
}
PROOF = """proof powers
have power: A^k v = λ^k v
induction on k
base
  A^1 v = A v
        = λ v              by first
        = λ^1 v
step
  A^(k+1) v = A (A^k v)
            = A (λ^k v)    by induction
            = λ^k (A v)
            = λ^k (λ v)    by first
            = λ^(k+1) v
then
have same
  λ (v·w) = (λ v)·w
          = (A v)·w        by first
          = v·(A^T w)
          = v·(A w)        by symmetric
          = v·(μ w)        by second
          = μ (v·w)
have orthogonal
  λ (v·w) = μ (v·w)        by same
  => (λ − μ) (v·w) = 0
  => v·w = 0               by distinct
then
  ‖A^k v + w‖² = ‖λ^k v + w‖²                               by power
               = (λ^k v + w)·(λ^k v + w)
               = λ^k λ^k (v·v) + 2 λ^k (v·w) + w·w
               = λ^k λ^k (v·v) + w·w                        by orthogonal
               = λ^(2k) ‖v‖² + ‖w‖²
"""
COLD = f"""
import time, msgspec, grader.record
start = time.process_time()
from grader.judge.proofs import check_proofs
from grader.maths.spec import TheoremSpec
check_proofs({THEOREMS!a}, {{}}, grader.record.Source("a.proof", {PROOF!a}))
print(1000 * (time.process_time() - start))
"""


def milliseconds(proof: str, status: str) -> float:
    start = time.process_time()
    [check], _ = check_proofs(THEOREMS, {}, Source("a.proof", proof))
    assert check.status == status, check.message
    return 1000 * (time.process_time() - start)


def main() -> None:
    cases = [
        ("as written", PROOF, "passed"),
        ("with every `by` left out", "\n".join(line.partition(" by ")[0] for line in PROOF.splitlines()), "passed"),
        ("with a false step", PROOF.replace("= μ (v·w)\nhave", "= λ μ (v·w)\nhave"), "failed"),
    ]
    print(f"A proof of {len(PROOF.splitlines()) - 1} lines; medians in ms")
    for label, proof, status in cases:
        milliseconds(proof, status)
        print(f"{statistics.median(milliseconds(proof, status) for _ in range(RUNS)):7.1f}  warm, {label}")
    cold = (float(subprocess.check_output([sys.executable, "-c", COLD])) for _ in range(5))
    print(f"{statistics.median(cold):7.1f}  in a new process, with importing the checker")


if __name__ == "__main__":
    main()
