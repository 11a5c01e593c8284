"""From a platform's download to the files that its importer takes, through the real command."""

import csv
import io
import re
import textwrap
import zipfile

import pytest
from harness import DIVIDES_BY_N, RIGHT, STUB, eigengrade, records, small_course, write


@pytest.fixture
def grade(tmp_path):
    """Grade `tmp_path/name` on the small course, and return the output folder."""

    def grade(name, *options):
        course, out = small_course(tmp_path / "course"), tmp_path / "out"
        eigengrade("grade", tmp_path / name, "--course", course, "--out", out, "--jobs", 1, *options)
        return out

    return grade


def rows_of(path):
    return list(csv.reader(io.StringIO(path.read_bytes().decode("utf-8-sig"))))


def test_moodle_download_to_worksheet_and_feedback_zip(grade, tmp_path, zipped, notebook):
    download = {
        "Niccolò Bianchi_11_assignsubmission_file/Untitled3.ipynb": notebook("!pip install numpy", f"%%time\n{RIGHT}"),
        "Ana Pop_12_assignsubmission_file/compito.zip": zipped({"compito/spread.py": DIVIDES_BY_N}),
        "Ana Pop_13_assignsubmission_file/spread.py": STUB,
        "Ion Ene_14_assignsubmission_file/scan.pdf": "%PDF",
    }
    header = "Identificativo;Nome;Valutazione;Valutazione massima;Ultima modifica (valutazione);Commenti"
    names = {11: "Niccolò Bianchi", 12: "Ana Pop", 13: "Ana Pop", 14: "Ion Ene", 15: "Eva Rus"}
    worksheet = "\r\n".join([header, *(f"Partecipante {number};{name};;30,00;-;" for number, name in names.items())])
    write(tmp_path, {"AL-Compito-55.zip": zipped(download, raw="utf-8"), "voti.csv": worksheet.encode("utf-8-sig")})
    out = grade("AL-Compito-55.zip", "--roster", tmp_path / "voti.csv")

    # Moodle wants commas, UTF-8 and its own headings, and cuts the identifier's prefix by length.
    headings, *rows = rows_of(out / "moodle-worksheet.csv")
    assert headings == header.split(";")[:-1]
    marks = {int(row[0][len("Partecipante ") :]): row[2] for row in rows}
    assert marks == {11: "30,00", 12: "15,00", 13: "0,00", 14: "", 15: ""}
    assert "Eva Rus" in (out / "index.html").read_text("utf-8")

    pages = {}
    with zipfile.ZipFile(out / "moodle-feedback.zip") as archive:
        for path in archive.namelist():
            folder, file = path.split("/")
            _, participant, *plugin = folder.split("_")[:4]
            assert plugin == ["assignsubmission", "file"] and file[0] not in ".~"
            pages[int(participant)] = archive.read(path)
    ids = {11: "niccolo-bianchi-11", 12: "ana-pop-12", 13: "ana-pop-13"}
    assert pages == {number: (out / "feedback" / f"{name}.html").read_bytes() for number, name in ids.items()}


def test_canvas_download_to_gradebook(grade, tmp_path, zipped):
    download = {
        "popana_41_9001_spread.py": DIVIDES_BY_N,
        "popana_LATE_41_9005_spread-1.py": RIGHT,
        "owls_42_9002_hw.py": DIVIDES_BY_N,
        "eneion_43_9003_hw.zip": "damaged",
        "guest_99_9004_spread.py": RIGHT,
    }
    gradebook = """
        Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (555),Final Score
        Points Possible,,,,,15,(read only)
        "Pop, Ana",41,,,A,,
        "=Pop, Ana",42,,,A,,
        "Ene, Ion",43,,,A,,
        "Rus, Eva",44,,,B,,
        """
    write(tmp_path, {"submissions.zip": zipped(download), "gradebook.csv": gradebook})
    out = grade("submissions.zip", "--roster", tmp_path / "gradebook.csv")

    headings, points, *rows = rows_of(out / "canvas-gradebook.csv")
    assert (headings[-1], points[-1]) == ("Lab 1 (555)", "15")
    assert rows == [["Pop, Ana", "41", "A", "15.00"], ["'=Pop, Ana", "42", "A", "7.50"]]
    flags = {student: " ".join(record["flags"]) for student, record in records(out).items()}
    assert "Not on the roster." in flags["guest-99"]
    assert [student for student in flags if "seems to be a group" in flags[student]] == ["owls-42"]


def test_every_way_of_handing_in_gets_the_clean_files_mark(grade, tmp_path, zipped, notebook):
    work = DIVIDES_BY_N
    imports, centre, variances = re.split(r"\n\n\n", work)
    as_colab = textwrap.indent(f"%%time\n{work}", "# ", bool)
    colab_cells = ["from google.colab import drive\ndrive.mount('/content/drive')", "!pip install -q numpy", imports]
    write(
        tmp_path / "class",
        {
            "clean/spread.py": work,
            "notepad/Spread (1).py.txt": work.replace("\n", "\r\n").encode("utf-16"),
            "bom/spread.py": work.encode("utf-8-sig"),
            "zips.zip": zipped({"spread.py": STUB, "a.zip": zipped({"src/homework.py": work})}),
            "cells/Untitled3.ipynb": notebook(*colab_cells, "x = (", f"%%time\n{centre}", centre, variances, STUB),
            "workbook/workbook.ipynb": notebook(f"%%writefile spread.py\n{work}", "%eigengrade check spread"),
            "colab/hw.py": f"!pip install x\n# Commented out IPython magic to ensure Python compatibility.\n{as_colab}",
            "broken/hw.py": f"def plot(:\n    pass\n{work}",
            "modules/spread.py": f"{imports}\nfrom lib.steps import centre\n{variances}",
            "modules/lib/steps.py": f"{imports}\n{centre}",
            "modules/numpy.py": "raise SystemExit",
        },
    )
    results = records(grade("class"))
    outcomes = {
        student: (record["score"], record["held"], [each["id"] for each in record["exercises"][0]["mistakes"]])
        for student, record in results.items()
    }
    assert len(outcomes) == 9
    assert outcomes == dict.fromkeys(outcomes, (2, "", ["divides_by_n"]))


def test_both_reports_say_which_file_was_graded_and_name_the_cell(grade, tmp_path, notebook):
    failing = notebook(RIGHT, "def centre(X):\n    return X.nothing")
    write(tmp_path / "class/ana", {"spread.ipynb": failing, "old.py": RIGHT, "scan.pdf": ""})
    out = grade("class")
    for page in ("results/ana.html", "feedback/ana.html"):
        text = (out / page).read_text("utf-8")
        assert "spread.ipynb was graded, not old.py" in text
        assert "scan.pdf" in text and "cell 3, line 2" in text
