"""`pack` and the workbook: what is handed in gets the mark that `check` promised."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from harness import RIGHT, STUB, eigengrade, records, write
from workspace.planted import PROOF, UV

HALF_DONE = STUB.replace("def centre(X):\n    raise NotImplementedError", "from my.tools import centre")
RUN_CELLS = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell

for cell in json.load(open("workbook.ipynb", encoding="utf-8"))["cells"]:
    if cell["cell_type"] == "code":
        InteractiveShell.instance().run_cell("".join(cell["source"])).raise_error()
"""


def scores(folder, course, out):
    eigengrade("grade", folder, "--course", course, "--assignment", "week1", "--out", out, "--jobs", 1)
    return {name: [each["score"] for each in record["exercises"]] for name, record in records(out).items()}


def test_pack_takes_the_answers_and_warns_of_the_rest(workspace, course, tmp_path):
    assert "nothing to hand in" in eigengrade("pack", cwd=workspace, code=2).stderr
    write(
        workspace,
        {
            "spread.py": HALF_DONE,
            "my/tools.py": RIGHT.partition("def variances")[0],
            "lemma.proof": PROOF.encode("utf-16"),
        },
    )
    eigengrade("pack", cwd=workspace)
    printed = eigengrade("pack", cwd=workspace).stdout  # the first zip now lies in the workspace
    assert [line for line in printed.splitlines() if line.startswith("Warning")] == [
        "Warning: spread.py has no code yet for variances.",
        "Warning: No answer yet in lucky.yaml.",
    ]
    with zipfile.ZipFile(workspace / "submission.zip") as archive:
        assert sorted(archive.namelist()) == ["eigengrade.json", "lemma.proof", "my/tools.py", "spread.py"]
        assert json.loads(archive.read("eigengrade.json"))["assignment"] == "week1"
    handed_in = write(tmp_path / "class", {"ana.zip": (workspace / "submission.zip").read_bytes()})
    assert scores(handed_in, course, tmp_path / "out") == {"ana": [5, 0, 1]}


@pytest.mark.parametrize(
    "code",
    ["from tools import *\n", RIGHT + "def long():\n    return " + "1 + " * 600 + "1\n"],
    ids=["star import", "deep expression"],
)
def test_pack_has_no_complaint_about_code_that_check_accepts(workspace, code):
    write(workspace, {"spread.py": code, "tools.py": RIGHT})
    eigengrade("check", cwd=workspace)
    assert "no code yet" not in eigengrade("pack", cwd=workspace).stdout


def test_a_restart_on_colab_keeps_the_work(handout, tmp_path):
    shutil.make_archive(tmp_path / "week1", "zip", handout.parent, handout.name)
    write(tmp_path, {"google/colab.py": "class files:\n    upload = lambda: {'week1.zip': b''}\n"})
    cell = json.loads((handout / "workbook.ipynb").read_bytes())["cells"][1]["source"]
    set_up = [sys.executable, "-c", "".join(line for line in cell if not line.startswith("%")) + "print(Path.cwd())"]
    folder = Path(subprocess.check_output(set_up, cwd=tmp_path, text=True).splitlines()[-1])
    assert (folder / "eigengrade.py").is_file()
    write(folder, {"spread.py": "mine"})
    assert subprocess.check_output(set_up, cwd=tmp_path, text=True).splitlines()[-1] == str(folder)
    assert (folder / "spread.py").read_text() == "mine"


def test_the_workbook_installs_saves_checks_and_packs_and_loses_no_work(workspace, course, shared_home, tmp_path):
    notebook = json.loads((workspace / "workbook.ipynb").read_bytes())
    for cell in notebook["cells"]:
        for name, answer in {"spread.py": RIGHT, "lucky.yaml": "student: Ana Pop\ndouble: 2\n"}.items():
            if cell["source"][0] == f"%%writefile {name}\n":
                cell["source"][1:] = [answer]
    write(workspace, {"workbook.ipynb": json.dumps(notebook), "lemma.proof": PROOF, "spread.py": "# first try\n"})
    with (workspace / ".eigengrade/exercises/lemma/lemma.proof").open("a") as stub:
        stub.write("# as an update of the handout leaves it\n")

    variables = {"EIGENGRADE_HOME": str(shared_home), "IPYTHONDIR": str(tmp_path / "ipython")}
    variables["PATH"] = f"{UV.parent}{os.pathsep}{os.defpath}"
    printed = subprocess.check_output(
        [sys.executable, "-c", RUN_CELLS], cwd=workspace, env=os.environ | variables, encoding="utf-8"
    )

    assert "✓ Columns are centred" in printed and "Your number is" in printed and "%eigengrade check" in printed
    assert (workspace / "lemma.proof").read_text() == PROOF
    assert [path.read_text() for path in workspace.glob(".eigengrade/backups/*")] == ["# first try\n"]
    handed_in = {"ana.zip": "submission.zip", "dan/workbook.ipynb": "workbook.ipynb"}
    write(tmp_path / "class", {name: (workspace / source).read_bytes() for name, source in handed_in.items()})
    assert scores(tmp_path / "class", course, tmp_path / "out") == {"ana": [10, 1, 1], "dan": [10, 1, 0]}
