"""Hold whatever the checker accepts against the oracle. The tests run a few trials and the benchmark many."""

import re
from collections import Counter
from dataclasses import dataclass, field
from random import Random
from unittest.mock import patch

import numpy as np
from maths import oracle, worlds
from maths.combined_steps import CombiningGenerator
from maths.proving import ROOT, exercise
from maths.random_steps import fits

from grader.maths import limits
from grader.maths.errors import Unreadable
from grader.maths.proof.checker import check
from grader.maths.proof.known.scopes import Scope
from grader.maths.proof.lines.stack import ScopeStack
from grader.maths.proof.script import read_scripts
from grader.maths.proof.steps.reasons import Refusal, check_step
from grader.maths.proof.theorems import compile_theorem
from grader.maths.reading.parser import read_statement
from grader.maths.reasoning.definedness import undefined
from grader.maths.reasoning.logic import tidy
from grader.maths.reasoning.rules import Step
from grader.maths.terms import subterms
from grader.record import ProofLine

EXERCISES = ["matrix_powers", "variance_reconstruction", "spectral_theorem", "svd_from_eigen", "lagrange_components"]
_SLIPS = [
    ["+", "-", "−"],
    ["=", "≠", "<=", ">=", "≥", "≤", "!=", "<", ">"],
    ["=>", "<=>"],
    ["0", "1", "2", "k", "(k+1)", "n"],
    ["v", "w", "u", "x", "v1", "v2", "w1", "w2", "x_i"],
    ["λ", "μ", "λ1", "λ2", "c1", "c2", "α", "β", "lambda", "mu", "λ_i"],
    ["A", "X", "U", "V", "Σ", "C", "I"],
    ["^T", "", "²", "^2", "not"],
    ["base", "step", "then", "forward", "backward", "contradiction", "assume"],
]
_MOST_WORK = 12_000  # for a random step. The few that take more would take most of the time.
_WORD = re.compile(r"<=>|=>|[<>!]=|\^[T2]|\(k\+1\)|[^\W\d²]+\d?|\S")


@dataclass
class Tally:
    """What a run found."""

    counts: Counter = field(default_factory=Counter)
    false_accepts: list = field(default_factory=list)


def compiled(theorems, facts):
    done = {name: compile_theorem(name, spec) for name, spec in facts.items()}
    for name, spec in theorems.items():
        done[name] = compile_theorem(
            name, spec, tuple(done[other] for other in (done if spec.uses is None else spec.uses))
        )
    return done


def _as_a_proof(theorem, generator, step):
    """Whether a step's lines are accepted. Wording a refusal, or advice on the goal, would take as long again."""
    with (
        patch("grader.maths.proof.steps.chains.explain_refusal", lambda step, *_: Refusal("", step)),
        patch.object(ScopeStack, "conclude", return_value=(0, [])),
    ):
        lines = check(theorem, read_scripts(generator.typed(step))[0], counterexamples=False).lines
    if any(line.verdict in ("ill-typed", "unreadable") for line in lines):
        raise Unreadable
    return all(line.verdict in ("ok", "incomplete") for line in lines)


def _as_one_step(theorem, generator, step):
    """Whether a step is accepted, without the reader and its tries at other readings."""
    with limits.fresh_budget():
        scope = Scope.of(theorem, ProofLine(1, ""))
        *premise, claim = (
            tidy(read_statement(generator.write(part), scope.letters))
            for part in (step.args if step.op in "⇒⇔" else [step])
        )
        if premise and undefined(premise[0], scope.knowledge().sure):
            raise Unreadable
        return check_step(Step(claim, *premise, step.op) if premise else Step(claim), scope).follows


def random_steps(count, seed):
    """Check random steps, and evaluate the accepted ones as they were generated, not as they were parsed."""
    tally = Tally()
    for world in worlds.GIVENS:
        theorem = compiled(*worlds.setting(world))["it"]
        assert all(oracle.is_true(given, at) for given in theorem.givens.values() for at in worlds.instances(world))
        generator = CombiningGenerator(world, Random(f"{world} {seed}"))
        goal = tally.counts["steps"] + count // len(worlds.GIVENS)
        while tally.counts["steps"] < goal:
            step = generator.step()
            is_accepted = _as_one_step if tally.counts["steps"] % 10 else _as_a_proof
            try:
                if not fits(step):
                    raise Unreadable
                with patch.object(limits, "LINE_WORK", _MOST_WORK):
                    accepted = is_accepted(theorem, generator, step)
            except Unreadable:
                tally.counts["not well formed, or too long to check"] += 1
                continue
            true = all(oracle.is_true(step, at) for at in worlds.instances(world))
            tally.counts.update(["steps", f"{'true' if true else 'false'}, {'accepted' if accepted else 'refused'}"])
            if accepted and not true:
                tally.false_accepts.append(f"{world}: {generator.typed(step)}")
    return tally


def mutant(script, random):
    entries = [line.strip() for line in script.text.splitlines() if line.strip()]
    for _ in range(random.choice([1, 1, 2])):
        at, kind = random.randrange(len(entries)), random.random()
        if kind < 0.15 and len(entries) > 1:
            del entries[at]
        elif kind < 0.25:
            entries.insert(random.randrange(len(entries)), entries[at])
        else:
            text = entries[at].partition(" by ")[0] if random.random() < 0.5 else entries[at]
            used = set(_WORD.findall(" ".join(entries)))
            slips = [(word, others) for word in _WORD.finditer(text) for others in _SLIPS if word[0] in others]
            if slips:
                word, others = random.choice(slips)
                other = random.choice([other for other in others if not other.isalpha() or other in used])
                text = text[: word.start()] + other + text[word.end() :]
            entries[at] = text
    return read_scripts("\n".join(entries))[0]


def _with_new_letters(at, terms):
    """An instance with values for the letters that the proof brought in, which stand for any."""
    new = {part for term in terms for part in subterms(term) if part.op == "letter" and part.name not in at}
    random, length = np.random.default_rng(0), oracle.Oracle(at).length
    sizes = {part.name: [*(index.runs_to for index in part.args), *part.shape] for part in new}
    return at | {name: random.normal(size=list(map(length, sizes[name]))) for name in sorted(sizes)}


def holds_under(hypotheses, claim, at):
    at = _with_new_letters(at, [claim, *hypotheses])
    return oracle.is_true(claim, at) or not all(oracle.is_true(each, at, strictly=True) for each in hypotheses)


def course_proofs():
    """Each reference and alternative proof of the course, with its theorem."""
    proofs = []
    for name in EXERCISES:
        theorems = compiled(*exercise(name))
        for path in sorted((ROOT / "solutions" / name).rglob("*.proof")):
            proofs += [(theorems[script.name], script) for script in read_scripts(path.read_text("utf-8"))[1:]]
    return proofs


def recording(noted):
    """A context in which each sure result is added to `noted`, with its hypotheses."""
    note = Scope.note

    def record(scope, claim, doubtful):
        if not doubtful and not scope.doubtful:
            noted.append((tuple(scope.hypotheses), claim))
        note(scope, claim, doubtful)

    return patch.object(Scope, "note", record)


def mutated_proofs(count, seed):
    """Mutate the course's proofs, and evaluate all that the checker notes as established, in any scope."""
    tally, random, proofs, noted, seen = Tally(), Random(seed), course_proofs(), [], set()
    for theorem, _ in proofs:
        instances = worlds.course_instances(theorem.name)
        assert all(oracle.is_true(given, at) for given in theorem.givens.values() for at in instances), theorem.name
    with recording(noted):
        for _ in range(count):
            theorem, script = random.choice(proofs)
            changed = mutant(script, random)
            noted.clear()
            outcome = check(theorem, changed, counterexamples=False)
            tally.counts.update(["mutants", "still a proof" if outcome.share == 1 else "no longer a proof"])
            for hypotheses, claim in set(noted) - seen:
                seen.add((hypotheses, claim))
                tally.counts["distinct results evaluated"] += 1
                assumed = hypotheses[len(theorem.givens) :]
                if not all(holds_under(assumed, claim, at) for at in worlds.course_instances(theorem.name)):
                    tally.false_accepts.append(f"{theorem.name}\n{changed.text}")
    return tally
