"""An exercise's theorems as checks: their marks, their stub, their statement and their validation."""

from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache

import msgspec

from grader.errors import UserError
from grader.marking import proof_check_id, written_answer
from grader.maths import limits
from grader.maths.errors import Unreadable
from grader.maths.printing import tex
from grader.maths.proof import statements
from grader.maths.proof.checker import ProofResult, check
from grader.maths.proof.script import Script, read_scripts
from grader.maths.proof.theorems import Theorem, compile_theorem
from grader.maths.reasoning.logic import tidy
from grader.maths.spec import FactSpec, TheoremSpec
from grader.record import Check, Proof, Source, points

Theorems = dict[str, TheoremSpec]
Facts = dict[str, FactSpec]


def check_proofs(
    theorems: Theorems, facts: Facts, source: Source | None, *, to_human: bool = False
) -> tuple[list[Check], list[str]]:
    """Grade a `.proof` file. Gives one check for each theorem, and notes on what in the file was not graded.

    With `to_human`, a proof that may be right but can't be verified is pending, with the checker's score so far.
    """
    compiled = _compile(theorems, facts)
    too_long = source is not None and len(source.text) > limits.FILE_CHARACTERS
    scripts, notes = _assign(source, list(theorems)) if source and not too_long else ({}, [])
    checks = []
    for name, spec in theorems.items():
        theorem = compiled[name]
        result = Check(
            proof_check_id(name),
            spec.title or f"Proof of {name}",
            hidden=False,
            status="missing",
            score=0,
            max_score=spec.points,
        )
        result.proof = Proof(tex(theorem.goal), {label: tex(given) for label, given in theorem.givens.items()}, [])
        if source and name in scripts:
            _grade(result, result.proof, theorem, scripts[name], source, to_human)
        elif too_long:
            result.status = "failed"
            result.message = f"The file is longer than the limit of {limits.FILE_CHARACTERS:,} characters."
        else:
            result.message = f"No proof yet. Write it under the line `proof {name}`."
        checks.append(result)
    return checks, notes


def _grade(result: Check, proof: Proof, theorem: Theorem, script: Script, source: Source, to_human: bool) -> None:
    result.answer = written_answer(script.text.strip())
    try:
        outcome = check(theorem, script)
    except Exception as error:  # ours, so the mark is held and not made a zero
        result.status, result.message = "fault", f"The proof checker failed with {type(error).__name__}."
        return
    proof.lines, proof.remaining, proof.pieces = outcome.lines, outcome.remaining, outcome.pieces
    result.score = points(outcome.share * result.max_score)
    result.status, result.cases_passed = ("passed", 1) if outcome.share == 1 else ("failed", 0)
    if to_human and outcome.is_unverified:
        result.status = "pending"
    if outcome.fault:
        result.place, result.message = source.place(outcome.fault.number, theorem.name), _message(outcome)
    elif result.status != "passed":
        result.place = source.place(script.first_written, theorem.name)


def _message(outcome: ProofResult) -> str:
    assert outcome.fault is not None
    line = outcome.fault
    return f"Line {line.number}, {line.verdict}: {line.message} {outcome.counterexample}".rstrip()


def _assign(source: Source, names: list[str]) -> tuple[dict[str, Script], list[str]]:
    """Give each theorem the proof that was written for it."""
    by_case = {name.casefold(): name for name in names}
    written = [script for script in read_scripts(source.text, names) if script.is_written]
    headed = {script.name.casefold() for script in written}
    unproved = [name for name in names if name.casefold() not in headed]
    strays = [script for script in written if script.name and script.name.casefold() not in by_case]
    scripts: dict[str, Script] = {}
    notes = []
    for script in written:
        name = script.name if script.name in names else by_case.get(script.name.casefold())
        if not script.name and len(names) == len(written) == 1:
            name = names[0]
        elif strays == [script] and len(unproved) == 1:  # its heading is misspelt, or the theorem was renamed
            name = unproved[0]
            notes.append(f"{source.place(script.number)}: `{script.name}` was taken for the proof of `{name}`.")
        if name in scripts:
            notes.append(f"{source.place(script.number)}: `{name}` is proved twice. This, the later proof, was graded.")
        if name:
            scripts[name] = script
        elif script.name:
            close = get_close_matches(script.name[:100], names, 1)
            advice = f"Did you mean `{close[0]}`?" if close else f"The theorems are {', '.join(names)}."
            notes.append(f"{source.place(script.number)}: no theorem is called `{script.name}`. {advice}")
        else:
            place = source.place(script.first_written)
            notes.append(f"{place}: this stands before the first `proof NAME` heading, so it was not checked.")
    return scripts, notes[:10]


def proof_stub(theorems: Theorems, facts: Facts) -> str:
    """The text of the `.proof` file that students fill in."""
    compiled = _compile(theorems, facts)
    return statements.stub([(compiled[name], spec.title) for name, spec in theorems.items()])


def theorems_markdown(theorems: Theorems, facts: Facts) -> str:
    """The theorems and facts as Markdown with TeX, to follow an exercise's statement."""
    if not theorems:
        return ""
    compiled = _compile(theorems, facts)
    return statements.markdown(
        [(compiled[name], spec.title) for name, spec in theorems.items()],
        [(compiled[name], spec.title) for name, spec in facts.items()],
    )


def theorem_faults(theorems: Theorems, facts: Facts) -> list[str]:
    """List what makes any theorem or fact unfit to be set."""
    compiled, errors = _compile_encoded(msgspec.json.encode((theorems, facts)))
    faults = list(errors)
    for name, theorem in compiled.items():
        spec = theorems.get(name)
        faults += [f"{'theorem' if spec else 'fact'} {name}: {fault}" for fault in _faults(theorem, spec)]
    return faults


def _faults(theorem: Theorem, spec: TheoremSpec | None) -> Iterator[str]:
    from grader.maths.numeric import counterexample

    givens, goal = [tidy(given) for given in theorem.givens.values()], tidy(theorem.goal)
    if not counterexample.has_instance(givens, goal):
        yield "no values were found that satisfy the givens. Do they contradict each other?"
    elif found := counterexample.find(givens, goal):
        yield f"it is false. {found.sentence()}".rstrip()
    elif spec and _passes_in_one_line(theorem, spec.show):
        yield "the goal passes as a one-line proof. Ask for more, or allow fewer facts with `uses`."


def _passes_in_one_line(theorem: Theorem, goal: str) -> bool:
    script = Script(theorem.name, 0, goal)
    return check(theorem, script, counterexamples=False).share == 1


def _compile(theorems: Theorems, facts: Facts) -> dict[str, Theorem]:
    compiled, errors = _compile_encoded(msgspec.json.encode((theorems, facts)))
    if errors:
        raise UserError(errors[0])
    return compiled


@lru_cache(maxsize=64)
def _compile_encoded(encoded: bytes) -> tuple[dict[str, Theorem], tuple[str, ...]]:
    """Compile what can be compiled, and list what can't. The specs come as JSON, which can be a cache's key."""
    theorems, facts = msgspec.json.decode(encoded, type=tuple[Theorems, Facts])
    compiled: dict[str, Theorem] = {}
    errors = [f"theorem {name}: a fact has this name too. Rename one." for name in theorems if name in facts]
    earlier: list[str] = []
    specs: list[tuple[str, FactSpec | TheoremSpec]] = [*facts.items(), *theorems.items()]
    for name, spec in specs:
        try:
            if isinstance(spec, FactSpec):
                compiled[name] = compile_theorem(name, spec)
            else:
                allowed = _allowed(spec, earlier)
                uncitable = dict.fromkeys(theorems, "only earlier theorems can.")
                uncitable |= dict.fromkeys(earlier, "this theorem is to be proved without it.")
                uncitable[name] = "it is the theorem that you are proving."
                citable = tuple(compiled[other] for other in allowed if other in compiled)
                compiled[name] = compile_theorem(name, spec, citable, uncitable)
        except Unreadable as error:
            errors.append(f"{'fact' if isinstance(spec, FactSpec) else 'theorem'} {name}: {error}")
        earlier.append(name)
    return compiled, tuple(errors)


def _allowed(spec: TheoremSpec, earlier: list[str]) -> list[str]:
    for name in spec.uses or ():
        if name not in earlier:
            raise Unreadable(f"uses: `{name}` is neither a fact nor an earlier theorem.")
    return list(earlier if spec.uses is None else spec.uses)
