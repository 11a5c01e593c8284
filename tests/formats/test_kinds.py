"""One entry in `KINDS` is all that a new kind of answer needs."""

import shutil

from harness import REPOSITORY, course_of, eigengrade, records, write

STUB = "-- Fill in both.\nfirst:\nsecond:\n"
ANSWER = STUB + "select 1\n"


def test_a_new_kind_is_handed_out_packed_matched_and_checked(tmp_path):
    kinds = shutil.copytree(REPOSITORY / "grader", tmp_path / "engine/grader") / "formats/kinds.py"
    for name in ("reports", "docs"):
        shutil.copytree(REPOSITORY / name, tmp_path / "engine" / name)
    first = 'AnswerKind(".py", "code"),'
    kinds.write_text(kinds.read_text("utf-8").replace(first, f'{first} AnswerKind(".sql", "typed"),'), "utf-8")
    env = {"PYTHONPATH": str(tmp_path / "engine")}
    hidden = 'def test_query(handed_in):\n    assert "select" in handed_in[".sql"]\n'
    course = course_of(tmp_path, hidden, {"exercises/work/work.sql": STUB, "solutions/work/work.sql": ANSWER})

    eigengrade("handout", tmp_path / "work", "--course", course, env=env)
    assert (tmp_path / "work/work.sql").read_text() == STUB
    eigengrade("pack", cwd=write(tmp_path / "work", {"work.sql": ANSWER}), env=env)
    files = {"copy/Work (1).SQL": ANSWER, "text/mine.txt": ANSWER, "stub/work.sql": STUB}
    shutil.copy(tmp_path / "work/submission.zip", write(tmp_path / "class", files) / "packed.zip")
    eigengrade("grade", tmp_path / "class", "--course", course, "--out", tmp_path / "out", "--jobs", 1, env=env)
    scores = {name: record["score"] for name, record in records(tmp_path / "out").items()}
    assert scores == {"copy": 1, "packed": 1, "stub": 0, "text": 1}
