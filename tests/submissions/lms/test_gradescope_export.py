"""The index of a Gradescope export, which is not always one YAML document."""

from harness import DIVIDES_BY_N, RIGHT, eigengrade, records, small_course, write


def entry(number, name):
    return (
        f"submission_{number}:\n  :submitters:\n  - &1\n    :name: {name}\n    :sid: '{number}'\n"
        "  :created_at: 2026-03-02 10:00:00\n  :results:\n    output: |+\n      ...\n\n"
    )


def export(folder, index):
    work = {f"submission_{number}/spread.py": code for number, code in enumerate([RIGHT, DIVIDES_BY_N, RIGHT], 1)}
    write(folder / "export", work | {"submission_metadata.yml": index.encode()})
    return ["grade", folder / "export", "--course", small_course(folder / "course"), "--out", folder / "out"]


def test_lines_of_dots_between_submissions(tmp_path):
    index = f"---\n{entry(1, 'Ana Pop')}...\n{entry(2, 'Bo Li')}...\r\n---\n{entry(3, 'Cy Oh')}...\n"
    eigengrade(*export(tmp_path, index), "--jobs", 1)
    scores = {student: record["score"] for student, record in records(tmp_path / "out").items()}
    assert scores == {"ana-pop-1": 4, "bo-li-2": 2, "cy-oh-3": 4}


def test_a_damaged_part_is_not_passed_over(tmp_path):
    done = eigengrade(*export(tmp_path, f"{entry(1, 'Ana Pop')}...\nsubmissi"), code=2)
    assert "submission_metadata.yml is damaged" in done.stderr
