"""The files that a student starts from."""

from grader.course.model import Exercise


def stub_files(exercise: Exercise) -> dict[str, bytes]:
    """An exercise's stubs, by file name, apart from a package's. For theorems and questions, one is made if need be."""
    files = {path.name: path.read_bytes() for path in exercise.stubs().values()}
    if exercise.theorems and ".proof" not in exercise.stubs():
        from grader.judge.proofs import proof_stub

        files[f"{exercise.id}.proof"] = proof_stub(exercise.theorems, exercise.facts).encode()
    if exercise.has_sheet and ".md" not in exercise.stubs():
        files[f"{exercise.id}.md"] = exercise.sheet().stub.encode()
    return files


def data_files(exercise: Exercise) -> dict[str, bytes]:
    """The files that an exercise lists under `files`."""
    return {name: (exercise.folder / name).read_bytes() for name in exercise.files}


def package_stub_files(exercise: Exercise, *, with_data: bool = False) -> dict[str, bytes]:
    """The files of an exercise's package, by their paths in a workspace."""
    if not (package := exercise.package_files()):
        return {}
    paths = package.stubs() | (package.data() if with_data else {})
    return {package.prefix + name: path.read_bytes() for name, path in paths.items()}
