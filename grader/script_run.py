"""What came of running a student's file as a script, and the script that reruns a failing case."""

from msgspec import Struct

from grader.record import Place


class ScriptRun(Struct):
    """What a script printed and plotted, and how it ended. It saw nothing hidden, so its author may see all of it."""

    printed: str = ""  # stdout and stderr, in order; its last lines say what was left out, if anything was
    plots: list[bytes] = []  # matplotlib's figures, as PNG
    error: str = ""  # empty if it ran to its end
    traceback: list[Place] = []  # the student's own frames, outermost first


class CaseScript(Struct):
    """A failing case of a public check, as Python that builds its input and makes its calls."""

    text: str = ""  # defines the function `rerun`
    names: list[str] = []  # the student's globals that it uses; in a package, each as `module.name`
    refusal: str = ""  # why there is none

    def as_program(self) -> str:
        """The text to run, once the main module's names are there."""
        imports = ["from {0} import {2}".format(*name.rpartition(".")) for name in self.names if "." in name]
        return "\n".join([*imports, "", "", self.text, "", "rerun()", ""]) if self.text else ""
