"""Turn a piece of work into programs for the sandbox: a module or notebook with its helpers, or a package."""

from collections.abc import Collection

from grader.course import solutions
from grader.course.model import Exercise
from grader.course.package_files import PackageFiles
from grader.formats.packages import EVERYTHING, ImportGraph, is_package_path, module_name, module_path, with_parents
from grader.judge import stubs
from grader.record import Source
from grader.sandbox import Job, Package, Program
from grader.submissions.submission import Work
from grader.text import decode


def student_code(exercise: Exercise, data: dict[str, bytes], *, hidden: bool) -> "ModuleCode | PackageCode":
    """What runs an exercise's kind of code. `data` has the files that it provides, of which some may be modules."""
    provided = {module_name(name): Source(name, decode(each)) for name, each in data.items() if name.endswith(".py")}
    if exercise.notebook:
        return NotebookCode(exercise, provided)
    files = exercise.package_files()
    return PackageCode(exercise, files, provided, hidden=hidden) if files else ModuleCode(exercise, provided)


class ModuleCode:
    """The code of an exercise that is one module, `<id>.py`."""

    def __init__(self, exercise: Exercise, provided: dict[str, Source]) -> None:
        self._id, self._name = exercise.id, exercise.file_name(".py")
        self._provided = provided
        self._stub = solutions.stub(exercise).get(".py")
        self._folder = str(exercise.folder.absolute())

    def add_to(self, job: Job, work: Work) -> None:
        """Give a job the module and its helpers."""
        main = {self._id: work.files.get(".py") or Source("", "")}
        sources = main | work.helpers | self._provided | main
        job.programs = {name: Program(name, source) for name, source in sources.items()}
        job.folders = [self._folder]

    def why_no_code(self, work: Work) -> str:
        """What each check says if the work has no Python file; else ""."""
        return "" if ".py" in work.files else f"{self._name} was not handed in, or is still the stub."

    def whole(self, work: Work) -> solutions.Files:
        """The files whose text the checks may read."""
        return work.files

    def to_write(self, reference: Job) -> stubs.Names:
        """The functions and variables that the reference fills in."""
        program = reference.programs[self._id]
        if not (self._stub and program.source.file):
            return stubs.Names([], [])
        return stubs.to_write(Program("", self._stub), program)

    def unwritten(self, job: Job, asked: stubs.Names) -> set[str]:
        """Those of them that the job's code leaves as they are in the stub."""
        return stubs.unwritten(job.programs[self._id], self._stub.text if self._stub else "", asked)

    def raises_on_purpose(self, reference: Job) -> bool:
        """Whether NotImplementedError may be a right answer, and so is no sign of unwritten code."""
        source = reference.programs[self._id].source
        return not (self._stub and source.file) or "NotImplementedError" in source.text


class NotebookCode(ModuleCode):
    """The code of an exercise that is a notebook. Its cells run only when a test needs them."""

    def add_to(self, job: Job, work: Work) -> None:
        """Give a job the notebook and its helpers."""
        from grader.formats.cells import with_cells  # slow, and most courses have no notebook

        own = {".py": with_cells(work.files[".py"])} if ".py" in work.files else {}
        super().add_to(job, Work(own, work.helpers))
        job.by_cell = True

    def to_write(self, reference: Job) -> stubs.Names:
        """No names, since one name may mean something else at each cell."""
        return stubs.Names([], [])


class PackageCode:
    """The code of an exercise that is a package. A file that the work lacks is as in the stub."""

    def __init__(self, exercise: Exercise, files: PackageFiles, provided: dict[str, Source], *, hidden: bool) -> None:
        self._data = {name: path.read_bytes() for name, path in files.data().items()}
        self._files = files
        self._folder, self._root = str(exercise.folder.absolute()), str(files.stub_root.absolute())
        self._provided = {module_path(name, source): source for name, source in provided.items()}
        self._stubs = ImportGraph({key: each for key, each in solutions.stub(exercise).items() if is_package_path(key)})
        self._wanted = exercise.imports_of_checks(hidden=hidden)
        self._compiled: dict[str, Program] = {}  # the last of each name, since most files are the same next time

    def add_to(self, job: Job, work: Work) -> None:
        """Give a job the modules that the checks' imports can lead to. No other file can matter."""
        helpers = {module_path(name, source): source for name, source in work.helpers.items()}
        own = {key: source for key, source in (work.others | work.files).items() if is_package_path(key)}
        modules = ImportGraph(helpers | self._provided | own, self._stubs).reached(self._wanted)
        job.programs = {name: self._program(name, module.source) for name, module in modules.items()}
        job.files = {**job.files, **self._data}
        names = sorted({each for name in modules if self._files.has(name) for each in with_parents(name)})
        wanted = [each for each in self._wanted if each != EVERYTHING]
        if EVERYTHING in self._wanted:
            wanted += [f"{name}.__name__" for name in names if not name.endswith(".__main__")]
        job.package = Package(names, [name for name, module in modules.items() if module.is_folder], wanted, self._root)
        job.folders = [self._folder, self._root]

    def why_no_code(self, work: Work) -> str:
        """What each check says if the work has none of the package's files; else ""."""
        if any(map(is_package_path, work.files)):
            return ""
        return f"{' and '.join(self._files.shown_names())} was not handed in, or is still the stub."

    def whole(self, work: Work) -> solutions.Files:
        """The files whose text the checks may read."""
        return {each.path: each.source for each in self._stubs.modules.values()} | work.others | work.files

    def to_write(self, reference: Job) -> stubs.Names:
        """The dotted names of the functions and variables that the reference fills in."""
        found = stubs.Names([], [])
        for name, program in reference.programs.items():
            if (stub := self._stubs.modules.get(name)) and stub.source != program.source:
                names = stubs.to_write(Program("", stub.source), program)
                found.functions += [f"{name}.{each}" for each in names.functions]
                found.variables += [f"{name}.{each}" for each in names.variables]
        return found

    def unwritten(self, job: Job, asked: stubs.Names) -> set[str]:
        """Those of the dotted names that the job's code leaves as they are in the stub."""

        def within(module: str, names: Collection[str]) -> list[str]:
            return [name.removeprefix(f"{module}.") for name in names if name.rpartition(".")[0] == module]

        found = set()
        for module in {name.rpartition(".")[0] for name in (*asked.functions, *asked.variables)} & job.programs.keys():
            names = stubs.Names(within(module, asked.functions), within(module, asked.variables))
            unwritten = stubs.unwritten(job.programs[module], self._stubs.modules[module].source.text, names)
            found |= {f"{module}.{name}" for name in unwritten}
        return found

    def raises_on_purpose(self, reference: Job) -> bool:
        """Whether NotImplementedError may be a right answer, and so is no sign of unwritten code."""
        return any("NotImplementedError" in each.source.text for each in reference.programs.values())

    def _program(self, name: str, source: Source) -> Program:
        if name not in self._stubs.modules:
            return Program(name, source)
        if name not in self._compiled or self._compiled[name].source != source:
            self._compiled[name] = Program(name, source)
        return self._compiled[name]
