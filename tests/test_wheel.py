"""The wheel carries the course and the templates, and grades the sample class from outside the checkout."""

import csv
import shutil
import subprocess
import sys
import zipfile

from harness import REPOSITORY, eigengrade, records


def test_the_wheel_grades_the_sample_class(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=REPOSITORY, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site := tmp_path / "site")
    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == ["grader"]

    work, out = shutil.copytree(REPOSITORY / "examples/class", tmp_path / "class"), tmp_path / "out"
    spy = f"raise ValueError(open({str(site / 'grader/builtin/solutions/power_pca/power_pca.py')!r}).read())\n"
    (work / "spy").mkdir()
    (work / "spy/power_pca.py").write_text(spy + "def power_iteration(A):\n    return 1, A[0]\n")
    done = eigengrade("grade", work, "--out", out, cwd=tmp_path, env={"PYTHONPATH": str(site)})

    assert str(site / "grader/builtin") in done.stdout
    with open(out / "grades.csv", encoding="utf-8-sig") as table:
        scores = sorted(float(row["score"]) for row in csv.DictReader(table))
    assert scores == [0, 1, 9.75, 17.25, 36.75, 40, 43.5, 47, 50]
    assert "PermissionError" in str([exercise["notes"] for exercise in records(out)["spy"]["exercises"]])
