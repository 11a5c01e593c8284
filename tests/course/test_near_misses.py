"""Work that is nearly right loses points, and work that is right in another style loses none."""

from collections import Counter
from pathlib import Path

import yaml
from harness import REPOSITORY, eigengrade, records, write

EDITS = yaml.safe_load(Path(__file__).with_name("near_misses.yaml").read_text(encoding="utf-8"))


def edited(text, replacements):
    for old, new in zip(replacements[::2], replacements[1::2], strict=True):
        assert old in text, old
        text = text.replace(old, new, 1)
    return text


def deal():
    """Return the files of a class, and the label of each (student, exercise). Students share out the edits."""
    files, labels, counts = {}, {}, Counter()
    for verdict, by_file in EDITS.items():
        for name, edits in by_file.items():
            exercise = Path(name).stem
            references = (REPOSITORY / "solutions" / exercise).glob(f"{exercise}.*")
            texts = {path.name: path.read_text(encoding="utf-8") for path in references if path.suffix != ".proof"}
            for note, replacements in edits.items():
                counts[exercise] += 1
                student = f"student{counts[exercise]}"
                work = texts | {name: edited(texts[name], replacements)}
                files |= {f"{student}/{file}": text for file, text in work.items()}
                labels[student, exercise] = verdict, f"{name}: {note}"
    return files, labels


def test_only_right_work_passes_every_check(tmp_path):
    files, labels = deal()
    chosen = sorted({f"--exercise={exercise}" for _, exercise in labels})
    out = tmp_path / "out"
    eigengrade("grade", write(tmp_path / "class", files), "--out", out, "--jobs", 1, *chosen, cwd=REPOSITORY)
    results = {(student, each["id"]): each for student, record in records(out).items() for each in record["exercises"]}

    misjudged = []
    for key, (verdict, label) in labels.items():
        # No proofs are handed in, so theorems are missing.
        faults = {check["status"] for check in results[key]["checks"]} - {"passed", "missing"}
        if bool(faults) != (verdict == "wrong") or "fault" in faults or not results[key]["score"]:
            misjudged.append(f"{verdict}: {label}")
    assert misjudged == []
