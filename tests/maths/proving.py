"""Grade a proof as the judge does."""

from pathlib import Path

import msgspec
import yaml

from grader.judge.proofs import check_proofs
from grader.maths.spec import FactSpec, TheoremSpec
from grader.record import Source

ROOT = Path(__file__).parents[2]


def specs(text):
    """The theorems and facts in some YAML."""
    data = yaml.load(text, yaml.BaseLoader)
    theorems = msgspec.convert(data["theorems"], dict[str, TheoremSpec], strict=False)
    return theorems, msgspec.convert(data.get("facts", {}), dict[str, FactSpec])


def exercise(name):
    """The theorems and facts of a built-in exercise."""
    return specs((ROOT / "exercises" / name / "exercise.yaml").read_text(encoding="utf-8"))


def theorem(let, show, **given):
    """One theorem, called `it`. `let` is written like `A B: matrix; v: vector`."""
    groups = (group.split(":") for group in let.split(";"))
    types = {name: kind.strip() for names, kind in groups for name in names.split()}
    return {"it": TheoremSpec(let=types, given=given, show=show)}, {}


def grade(setting, proof, name="it"):
    """The check of one proof, whose first line is line 1 + 1 of the file."""
    checks, _ = check_proofs(*setting, Source("a.proof", f"proof {name}\n{proof}"))
    return next(check for check in checks if check.id == f"proof_{name}")


def faults(check):
    """The refused lines, counted from the first after the heading."""
    assert check.status != "fault", check.message
    return [(line.number - 1, line.verdict) for line in check.proof.lines if line.verdict != "ok"]


def verdict(setting, proof):
    """The verdict on the first refused step, or `ok`. The goal need not be reached, and a chain may start anywhere."""
    check = grade(setting, proof)
    steps = [line for line in check.proof.lines if "only if its first is known" not in line.message]
    assert check.status != "fault", check.message
    return next((line.verdict for line in steps if line.verdict not in ("ok", "incomplete")), "ok")
