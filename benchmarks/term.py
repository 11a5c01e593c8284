"""A site at the end of a term, for `gradebook.py`: ten assignments, each of two exercises and a written question.

A few dozen hand-ins are really graded. The class's attempts are copies of those, each with a written answer of its own.
"""

import random
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import msgspec
import served
import workload
import yaml

from grader.marking import written_answer
from grader.site.store import schema

ASSIGNMENTS = [f"week{number}" for number in range(1, 11)]
EXERCISES = {"pca_lab": 6, "pca_report": 4}
GRADED = 24  # of each exercise
QUESTION = {
    "prompt": "Did PCA pay on your data?",
    "rubric": {
        "compares": {"points": 2, "text": "Compares the errors."},
        "cost": {"points": 1, "text": "Gives the cost."},
    },
}
ESSAY = "With {} components the error rose a little, by less than its spread across the splits, and it ran faster. " * 4
FIRST_DUE = datetime.now(UTC).replace(microsecond=0) - timedelta(weeks=9, days=-2)  # so the last is still open


def write_exercises(root: Path) -> None:
    """Write `pca_lab`, and `pca_report`, which is the same with a written question."""
    workload.write_course(root, sklearn=False)
    for part in ("exercises", "solutions"):
        for path in list((root / part / "pca_lab").iterdir()):
            copy = root / part / "pca_report" / path.name.replace("pca_lab", "pca_report")
            copy.parent.mkdir(exist_ok=True)
            copy.write_text(path.read_text().replace("pca_lab", "pca_report"))
    report = {"title": "PCA report", "statement": "Try it.", "questions": {"why": QUESTION}}
    (root / "exercises/pca_report/exercise.yaml").write_text(yaml.safe_dump(report))


def write_course(root: Path) -> Path:
    write_exercises(root)
    assignments = {
        name: {
            "title": f"Week {week + 1}",
            "exercises": EXERCISES,
            "opens": "2020-01-01",
            "due": f"{FIRST_DUE + timedelta(weeks=week):%Y-%m-%d %H:%M}",
            "time_zone": "UTC",
            "late": {"percent_per_day": 25},
            "weight": 1 + week % 2,
        }
        for week, name in enumerate(ASSIGNMENTS)
    }
    (root / "exercises/course.yaml").write_text(
        yaml.safe_dump({"title": "Benchmark", "seed": 1, "assignments": assignments}, sort_keys=False)
    )
    return root


def build(course: Path, folder: Path, size: int) -> str:
    """Make the site, and return a line that says what is in it. This process then uses its database."""
    folders = workload.write_class(folder / "class", GRADED, sklearn=False)
    with served.serving(course, folder) as site, site.connection() as connection:
        tokens = site.invite([f"student{number:04}" for number in range(size)])
        for token, student in zip(tokens, folders, strict=False):
            code = (student / "pca_lab.py").read_text()
            served.send(connection, token, f"{ASSIGNMENTS[-1]}/pca_lab/hand-in", {"pca_lab.py": code})
            files = {"pca_report.py": code, "pca_report.md": f"## why\n\n{ESSAY.format(1, 2, 3, 4)}"}
            served.send(connection, token, f"{ASSIGNMENTS[-1]}/pca_report/hand-in", files)
    shutil.rmtree(folder / "class")
    schema.open_site(folder / "data")
    return _copy_attempts()


def _copy_attempts() -> str:
    from grader.site.coursework import changes
    from grader.site.coursework.attempts import copied_fields
    from grader.site.coursework.people import students
    from grader.site.store.models import Attempt, Change, Marking, Person
    from grader.site.store.packing import unpack_result

    chance, teacher = random.Random(1), Person.objects.get(key="teacher")
    graded = {name: list(Attempt.objects.filter(exercise=name).order_by("received")) for name in EXERCISES}
    Attempt.objects.all().delete()
    for week, name in enumerate(ASSIGNMENTS):
        due, attempts, markings = FIRST_DUE + timedelta(weeks=week), [], []
        for person in (each for each in students() if chance.random() < 0.95):
            answer = written_answer(ESSAY.format(person.pk, week, 3, 4), QUESTION["prompt"])
            last = min(due + timedelta(hours=chance.uniform(-60, 6)), datetime.now(UTC))
            for exercise in EXERCISES:
                count = chance.choice([1, 1, 2, 2, 3, 6])
                for number, original in enumerate(chance.sample(graded[exercise], count), 1):
                    result = unpack_result(original.result)
                    for check in result.checks:
                        check.answer = check.answer and answer
                    time = last - timedelta(minutes=20 * (count - number))
                    same = {field: getattr(original, field) for field in ("work", "work_digest", "exercise_digest")}
                    where = {"person": person, "assignment": name, "exercise": exercise, "number": number}
                    stored = {"result": msgspec.json.encode(result), **copied_fields(result)}
                    attempts.append(Attempt(received=time, graded=time, **same, **where, **stored))
            if chance.random() < (1 if week < 8 else 0.5):  # the last two are half marked
                key = {"exercise": "pca_report", "check_id": "question_why", "digest": answer.digest}
                items = chance.sample(list(QUESTION["rubric"]), chance.randint(1, 2))
                markings.append(Marking(author=teacher, assignment=name, items=items, **key))
            if chance.random() < 0.03:
                changes.decide(teacher, "Was ill.", name, person, changes.Extension("2 days"))
        Attempt.objects.bulk_create(attempts, batch_size=500)
        Marking.objects.bulk_create(markings, batch_size=500)
    counts = {
        "students": students(),
        "attempts": Attempt.objects,
        "markings": Marking.objects,
        "extensions": Change.objects,
    }
    return ", ".join(f"{rows.count():,} {what}" for what, rows in counts.items())
