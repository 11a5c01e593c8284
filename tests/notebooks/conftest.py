import pytest
from harness import eigengrade
from nbgrader_course import nbgrader_course


@pytest.fixture(scope="session")
def imported(tmp_path_factory):
    """The small nbgrader course as one of ours. Tests only read it."""
    folder = tmp_path_factory.mktemp("imported")
    eigengrade("import", nbgrader_course(folder / "old"), "--into", folder / "course")
    return folder / "course"
