"""Put together the feedback on the failed cases of one run."""

from msgspec import Struct

from grader.judge.case_names import CaseName, check_of
from grader.judge.checks.context import CheckContext
from grader.judge.checks.mismatch import Mismatch
from grader.judge.feedback import places
from grader.judge.feedback.blame import Blame, blame
from grader.judge.feedback.evidence import evidence
from grader.judge.feedback.mentions import mentioned
from grader.judge.feedback.outline import Binding, Outline
from grader.judge.feedback.overwriting import overwritten, reads
from grader.judge.feedback.patterns import pattern_in
from grader.judge.feedback.private_data import PrivateData
from grader.judge.verdicts import FinishedCase, lines_in
from grader.record import Evidence, Place
from grader.sandbox import Remote
from grader.script_run import CaseScript


class Feedback(Struct):
    """What a check gets from its first failed case. All but `evidence` and `script` is safe even if it is hidden."""

    evidence: Evidence
    place: Place | None = None
    pattern: str = ""
    remarks: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    script: CaseScript | None = None


class Explainer:
    """Is told of each case in the order in which they ran, so that no hidden case bears on a public one."""

    def __init__(self, remote: Remote, context: CheckContext, folder: str) -> None:
        self._remote = remote
        self._context = context
        self._folder = folder
        self._outline = Outline(remote.programs)
        self._journal = None
        if context.wants_scripts:
            from grader.judge.feedback.rerun import Journal

            self._journal = Journal(remote, context, self._outline, folder)
        self._data = PrivateData(context, self._outline)
        self._failing_alone: dict[str, str] = {}  # the globals that fail a case which uses no other, with its check
        self._passing_alone: set[str] = set()
        self._allowed: set[str] = set()  # the names of those that ran alone, and used nothing forbidden
        self._cleared: dict[str, set[str]] = {}  # by name, the globals that had only passed when it first failed

    def note(self, name: CaseName, case: FinishedCase) -> None:
        """Take account of a case, passed or not, after any feedback on it."""
        self._data.note(name, case)
        if len(case.trace.used) != 1 or case.status not in ("passed", "failed", "error"):
            return
        (root,) = case.trace.used
        self._allowed.add(_name_in(root))
        if case.status == "passed":
            self._passing_alone.add(root)
        elif root not in self._failing_alone:
            self._cleared[_name_in(root)] = self._passing_alone.difference(self._failing_alone)
            self._failing_alone[root] = check_of(name)

    def feedback(self, name: CaseName, case: FinishedCase, *, hidden: bool) -> Feedback:
        """The feedback on a case that did not pass."""
        self._outline.runs_before = case.trace.runs_before
        found = blame(case, self._failing_alone)
        shown, binding = found.shown if found else None, self._binding(name, case, found)
        feedback = Feedback(evidence(case, shown), self._place(name, case, found, binding, hidden))
        if binding and case.status != "blocked":
            loaded = self._remote.globals.loaded
            failed = [(module, index) for module, index, _ in loaded.failures] if loaded else []
            feedback.remarks = tuple(overwritten(self._outline, binding, failed))
        if found and binding and found.blamed is not found.shown:
            feedback.remarks += (f"This check uses the result of `{binding.name}`, which fails an earlier check too.",)
        elif binding and not case.incident and (helper := self._failing_helper(binding)):
            feedback.remarks += (
                f"`{binding.name}` uses `{_name_in(helper)}`, which fails its own check. Mend that first.",
            )
            feedback.needs = (self._failing_alone[helper],)
        if is_private := self._data.may_be_in(name, case):
            feedback.evidence = Evidence(feedback.evidence.case, traceback=feedback.evidence.traceback)
        if isinstance(case.error, Mismatch) and not case.incident:
            feedback.pattern = pattern_in(case.error, with_numbers=not (hidden or is_private))
        if self._journal and feedback.evidence.call:
            feedback.script = self._journal.script(name, case, shown, compares_a_part=bool(feedback.evidence.compared))
        return feedback

    def _failing_helper(self, binding: Binding) -> str:
        """The first global to have failed alone, of those that a function uses.

        One that was still passing when the function first failed doesn't account for that.
        """
        own = binding.name.partition(".")[0]
        if all(_name_in(root) == own for root in self._failing_alone):
            return ""
        used, cleared = {name for _, name in reads(self._outline, [binding])} - {own}, self._cleared.get(own, ())
        return next((root for root in self._failing_alone if _name_in(root) in used and root not in cleared), "")

    def _binding(self, name: CaseName, case: FinishedCase, found: Blame | None) -> Binding | None:
        """The function or variable that the failure is put down to."""
        trace = case.trace
        if trace.stop or trace.absent:  # it may have been stopped before anything was sent
            untried = trace.used - {each.root for each in trace.operations}
            if case.incident and (root := min(untried, default=trace.lacking)):
                return self._outline.find(root, is_called=bool(untried))
        if found:
            return places.binding_of(self._outline, found.blamed, trace)
        is_about_a_file = name in self._context.answers_read or name in self._context.data_readers
        return None if case.incident or is_about_a_file else mentioned(self._outline, lines_in(case, self._folder))

    def _place(
        self, name: CaseName, case: FinishedCase, found: Blame | None, binding: Binding | None, hidden: bool
    ) -> Place | None:
        if case.incident and case.incident.traceback:
            allowed = self._allowed if case.status == "forbidden" else ()
            return places.place_of_traceback(self._outline, case.incident.traceback, allowed)
        is_about_arguments = isinstance(case.error, Mismatch) and case.error.kind == "changed"
        if binding and found and not (hidden or case.incident or is_about_arguments):
            return places.place_of_value(binding, found.blamed, case.trace)
        if binding:
            return binding.place()
        if (source := self._context.answers_file) and (asked := self._context.answers_read.get(name)):
            return places.place_of_answer(source, asked, case.message, check_of(name))
        return None


def _name_in(root: str) -> str:
    """A global's name, without the module that it has in a package."""
    return root.rpartition(".")[2]
