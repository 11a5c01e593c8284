"""Classroom 50 runs this in the student's checkout. It uses the public checks in checks.zip, not the student's copy."""

import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

result = Path("result.json")
for written_here in (result, Path("release-body.md")):
    written_here.unlink(missing_ok=True)  # a student may have committed one
with tempfile.TemporaryDirectory() as folder:
    with zipfile.ZipFile(Path(__file__).with_name("checks.zip")) as archive:
        archive.extractall(folder)
    launcher = Path(folder, "eigengrade.py")
    done = subprocess.run([sys.executable, launcher, "check", "--course", folder, "--classroom50"])
# Failed checks are a result. Any other exit code tells Classroom 50 that there is no mark.
sys.exit(0 if done.returncode in (0, 1) and result.is_file() else done.returncode or 1)
