"""Hostile and damaged input: links, bombs, and a seeded fuzz."""

import os
import random
import stat
import time
import zipfile

import msgspec
import pytest
from harness import RIGHT, STUB, write

from grader.errors import UserError
from grader.submissions.classes import read_class
from grader.submissions.sources import entries
from grader.submissions.students import read_student

SECRET = f"# canary-5813\n{RIGHT}"


def leaks(submissions):
    return b"canary-5813" in msgspec.json.encode(submissions)


def test_links_and_pipes_are_never_opened(tmp_path, course):
    outside = write(tmp_path / "outside", {"spread.py": SECRET})
    folder = write(tmp_path / "class", {f"{name}/README.md": "" for name in ("ana", "bob", "cy")})
    (folder / "ana/spread.py").symlink_to(outside / "spread.py")
    (folder / "bob/src").symlink_to(outside)
    os.mkfifo(folder / "cy/spread.py")
    (folder / "dan").symlink_to(outside)
    submissions = read_class(folder, course)
    assert not leaks(submissions)
    assert [each.id for each in submissions if each.held or each.work["spread"].held] == ["ana", "bob", "cy", "dan"]


def test_zip_entries_stay_with_their_student(tmp_path, course, zipped):
    link = zipfile.ZipInfo("cy/spread.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    files = {"ana/../bob/spread.py": SECRET, "bob/spread.py": STUB, "../spread.py": SECRET, link: "../bob/spread.py"}
    archive = write(tmp_path, {"class.zip": zipped(files | {"/dan\\src\\spread.py": RIGHT})}) / "class.zip"
    ana, bob, cy, dan = submissions = read_class(archive, course)
    assert not leaks(submissions)
    assert ana.notes == ["../bob/spread.py points outside the archive."] and ana.work["spread"].held
    assert bob.work == {}
    assert "link" in cy.notes[0]
    assert dan.work["spread"].files[".py"].file == "src/spread.py"
    assert list(tmp_path.iterdir()) == [archive]


def test_a_file_that_inflates_past_its_limit_is_refused(hand_in, zipped):
    bomb = zipped({"spread.py": " " * 3_000_000})
    assert "larger than the limit of 1 MB" in hand_in({"a.zip": bomb}).work["spread"].held
    liar = bomb.replace((3_000_000).to_bytes(4, "little"), (3000).to_bytes(4, "little"))
    assert "damaged" in hand_in({"a.zip": liar}).work["spread"].held
    assert "unusual" in hand_in({"a.zip": zipped({"spread.py": RIGHT}, zipfile.ZIP_BZIP2)}).work["spread"].held


def test_a_text_file_counts_once_towards_the_limit(hand_in):
    submission = hand_in({"spread.py": RIGHT} | {f"{n}.txt": "1" * 900_000 for n in range(5)})
    assert not submission.held and submission.work["spread"].files


def test_a_notebook_with_too_much_code_is_refused(hand_in, notebook):
    assert "5 MB of code" in hand_in({"spread.ipynb": notebook("#" * 5_000_001)}).work["spread"].held


def test_exported_cells_are_read_in_linear_time(hand_in):
    script = "get_ipython().run_cell_magic('time', '', 'x')\n" * 21_000 + RIGHT
    start = time.process_time()
    assert hand_in({"spread.py": script.encode()}).work["spread"].files
    assert time.process_time() - start < 1.5


def test_limits_on_a_whole_submission(hand_in, zipped, monkeypatch):
    nested = zipped({"spread.py": RIGHT})
    for _ in range(4):
        nested = zipped({"a.zip": nested})
    assert "inside 4 other zips" in hand_in({"a.zip": nested}).held
    assert "30 folders deep" in hand_in({"a.zip": zipped({"a/" * 2000 + "spread.py": RIGHT})}).held
    assert "5 MB of code" in hand_in({"a.zip": zipped({f"{n}.py": "#" * 900_000 for n in range(6)})}).held
    many = zipped(dict.fromkeys(map(str, range(101)), ""))
    assert "10,000 files" in hand_in({"a.zip": zipped({f"{n}.zip": many for n in range(100)})}).held
    monkeypatch.setattr("grader.submissions.sources.files.MAX_TOTAL_BYTES", 2 * entries.MB)
    assert "unpacks to more" in hand_in({"a.zip": zipped({f"{n}.py": "#" * 900_000 for n in range(3)})}).held
    monkeypatch.setattr(entries, "MAX_ZIP_INDEX", 1000)
    assert "too many files" in hand_in({"a.zip": many}).held


@pytest.mark.parametrize("name", ["more.zip", "more.rar", "more.tar.gz"])
def test_an_unreadable_archive_holds_the_mark(hand_in, name):
    assert hand_in({"spread.py": RIGHT, name: "PK broken"}).held.startswith(name)


def test_names_that_are_not_utf8_give_valid_text(tmp_path, course):
    write(tmp_path, {os.fsdecode(b"Jos\xe9/caf\xe9.py"): RIGHT})
    [jose] = read_class(tmp_path, course)
    assert (jose.id, jose.work["spread"].files[".py"].file) == ("José", "café.py")


NAMES = [
    *("spread.py", "hw.py", "axes.proof", "axes.yaml", "shadows.csv", "a.ipynb", "a.txt", "a.zip", "__init__.py", "x"),
    *(
        "eigengrade.json",
        "..",
        "",
        "é²",
        "A B_1_assignsubmission_file_",
        "pop_4_9_hw.py",
        "submission_1",
        "a\nb (٣).py",
    ),
    "submission_metadata.yml",
]
PIECES = [
    *(
        RIGHT,
        STUB,
        "\n",
        "\n",
        "\r",
        "\f",
        "\\",
        "'",
        '"""',
        "(",
        ")",
        "#",
        "\t",
        "@x\n",
        "\u2028",
        "λ",
        "def scale(X):",
    ),
    *("%%time\n", "%%writefile ", "%%writefile -a hw.py\n", "%time ", "!", "?", "import ", "from . import *", "hw"),
    *("# Commented out IPython magic\n# %%time", "get_ipython().run_cell_magic(", "proof power", "submission_1: "),
]


def test_random_input_gives_submissions_or_a_clear_error(tmp_path, course, zipped, notebook):
    rng = random.Random(7)

    def text():
        return "".join(rng.choices(PIECES, k=rng.randrange(12)))

    def content(name, depth):
        if name == "a.zip" and depth < 2:
            data = archive(depth + 1)
        else:
            data = notebook(text(), text() + "\ud800") if name == "a.ipynb" else text().encode()
        damaged = bytearray(data)
        for _ in range(rng.choice([0, 0, 0, 3]) if data else 0):
            damaged[rng.randrange(len(data))] = rng.randrange(256)
        return bytes(damaged)

    def archive(depth):
        paths = [rng.choices(NAMES, k=rng.randint(1, 3)) for _ in range(rng.randint(1, 6))]
        return zipped({"/".join(parts) or "y": content(parts[-1], depth) for parts in paths})

    path, answers = tmp_path / "in.zip", 0
    for _ in range(int(os.environ.get("FUZZ_RUNS", 300))):
        path.write_bytes(content("a.zip", 0))
        submissions = [read_student(path, course)]
        try:
            submissions += read_class(path, course)
        except UserError as error:
            assert str(path) in str(error) or "submission_metadata.yml" in str(error)
        ids = [each.id.casefold() for each in submissions[1:]]
        assert len(set(ids)) == len(ids) and not any("/" in each or each[0] == "." for each in ids)
        assert msgspec.json.encode(submissions[0]) == msgspec.json.encode(read_student(path, course))
        answers += sum(bool(work.files) for each in submissions for work in each.work.values())
    assert answers > 30
