"""A teacher brings a project with its tests, and validates packages and variables."""

import pytest
from harness import eigengrade, write
from shop_course import PROJECT, shop_course

from grader.authoring.projects.adding import add_project
from grader.authoring.projects.stubbing import stub_of
from grader.course.loading import load_course, select
from grader.digests import exercise_digests
from grader.errors import UserError
from grader.sandbox.host.paths import GivenFiles
from grader.workspace.public import public_paths

LAX = {
    "exercises/lax/exercise.yaml": "title: Lax\nhints: {total: [Add them up.]}\n",
    "exercises/lax/lax.py": "total = None\n",
    "exercises/lax/test_public.py": "from lax import total\n\ndef test_set():\n    assert total is not None\n",
    "solutions/lax/lax.py": "total = len('abc')\n",
}


def test_a_project_becomes_an_exercise_that_validates(tmp_path):
    course = write(tmp_path / "course", {"exercises/course.yaml": "title: T\nseed: 1\nlibraries: []\n"} | LAX)
    said = eigengrade("new", "hw", "--from", write(tmp_path / "project", PROJECT), cwd=course).stdout
    assert "exercises/hw_core, from src/stack/tests/test_core.py" in said and "tests/test_style.py" in said
    stub = (course / "exercises/src/stack/core.py").read_text()
    assert stub.startswith('def top(items):\n    """The last item."""\n    raise NotImplementedError\n\n')
    assert not (course / "exercises/src/stack/tests").exists()  # a helper there would be the student's to change
    loaded = load_course(course)
    public = {path.name for path in public_paths(loaded, loaded.exercises["hw_core"])}
    assert {"conftest_1.py", "conftest_2.py", "helpers.py", "one.txt", "METADATA"} <= public
    assert not [*course.rglob("answers.txt")]

    said = " ".join(eigengrade("validate", "--seeds", 1, "--mutate", cwd=course, code=1).stdout.split())
    assert "stack/core.py, top: len(items) > 0 -> len(items) >= 0" in said
    assert "setting each variable to `object()` earns points from test_set" in said
    assert (
        "reference" not in said
        and "plain pytest" not in said
        and "stub earns" not in said
        and "always returning" not in said
    )


def test_code_that_is_named_like_a_test_stays_in_the_package(tmp_path):
    files = {
        "stats/__init__.py": "from .t_test import test_statistic\n",
        "stats/t_test.py": "def test_statistic(x):\n    return 4242\n",
        "stats/prime_test.py": "def is_prime(n):\n    return 4242\n",
        "stats/all_test.py": "from stats.prime_test import is_prime\nfrom . import t_test\n\ndef test_a():\n    pass\n",
    }
    course = write(tmp_path / "course", {"exercises/course.yaml": "title: T\nseed: 1\n"})
    added = add_project(load_course(course), "hw", write(tmp_path / "project", files))
    assert added.exercises == {"hw_all": "stats/all_test.py"}
    solved = sorted(path.relative_to(course).as_posix() for path in course.rglob("*.py") if "4242" in path.read_text())
    assert solved == ["solutions/stats/prime_test.py", "solutions/stats/t_test.py"]
    assert "from stats.prime_test import" in (course / "exercises/hw_all/test_public.py").read_text()


def test_copies_of_code_and_odd_names_are_left_out_of_a_project(tmp_path):
    odd = ["core.py.bak", "old.PY", "draft.ipynb", "a\\b.txt", "a\nb.py"]
    files = {f"stack/{name}": "return 4242" for name in odd} | {"stack/deep.py": "-" * 100_000 + "4242"}
    tests = dict.fromkeys(["test_x².py", f"test_{'a' * 247}.py"], "import stack\ndef test_a(): pass\n")
    course = write(tmp_path / "course", {"exercises/course.yaml": "title: T\nseed: 1\n"})
    project = write(tmp_path / "project", files | tests)
    with pytest.raises(UserError, match="Nothing of stack is left"):
        add_project(load_course(course), "hw", project)
    added = add_project(load_course(course), "hw", write(project, {"stack/core.py": "", "stack/core.pyi": ""}))
    assert sorted(load_course(course).exercises) == ["hw_" + "a" * 59, "hw_x"]
    assert sorted(path.name for path in (course / "exercises/stack").iterdir()) == ["core.py", "core.pyi"]
    assert all(ascii(name)[1:-1] in "".join(added.remarks) for name in [*odd, "deep.py"])


def test_a_project_that_can_not_be_written_whole_leaves_nothing(tmp_path):
    name = "a" * 250  # too long for the folder of the tests' helpers
    files = {f"{name}/core.py": "", f"{name}/tests/helpers.py": ""}
    files[f"{name}/tests/test_a.py"] = "from . import helpers\nfrom .. import core\ndef test_a(): pass\n"
    course = write(tmp_path / "course", {"exercises/course.yaml": "title: T\nseed: 1\n"})
    with pytest.raises(UserError, match="nothing was changed"):
        add_project(load_course(course), "hw", write(tmp_path / "project", files))
    assert sorted(path.name for path in course.rglob("*")) == ["course.yaml", "exercises"]


def test_a_stub_keeps_signatures_and_nothing_of_the_bodies():
    code = "class A:\n    é = 1\n    def f(self): return 'é'\n    @property\n    def g(\n        self,\n    ):\n"
    body = "        # so\n        @wraps\n        def inner(): ...\n        return 1\n        # and so\n"
    assert stub_of(f"{code}{body}# next\n") == (
        code.replace("return 'é'", "raise NotImplementedError") + "        raise NotImplementedError\n# next\n"
    )


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ({"exercises/tax/exercise.yaml": "title: T\npackage: json\n"}, "`json` can't be a package's name"),
        ({"exercises/tax/exercise.yaml": "title: T\npackage: shops\n"}, "no stub for the package shops"),
        ({"exercises/tax/shop/cart.py": "\n"}, "cart uses the name `shop` too"),
    ],
)
def test_a_package_that_is_unclear_is_refused(tmp_path, files, complaint):
    with pytest.raises(UserError, match=complaint):
        load_course(shop_course(tmp_path, files))


def test_a_change_of_a_shared_reference_is_no_change_of_the_checks(tmp_path):
    def digests(extra=None):
        return exercise_digests(select(load_course(shop_course(tmp_path, extra))), sandboxed=True)["tax"]

    before, after = digests(), digests({"solutions/src/shop/cart.py": "x = 1\n"})
    assert [name for name in before if before[name] != after[name]] == ["reference"]


def test_only_a_public_file_is_found_in_the_childs_folder(tmp_path):
    given = GivenFiles([str(tmp_path)], ["data/a.txt"])
    moved = [given.for_the_child(f"{tmp_path}/{name}", lambda: "/scratch") for name in ("x/../data/a.txt", "data/")]
    assert moved == ["/scratch/data/a.txt", "/scratch/data/"]
    for name in ("/test_hidden.py", "/data/a.txt.bak", "/../course.yaml", "2/data/a.txt"):
        assert given.for_the_child(f"{tmp_path}{name}", str) == f"{tmp_path}{name}"
