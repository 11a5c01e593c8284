"""Where the staff's pages are."""

from urllib.parse import quote

from grader.site.store.models import Person


def of_assignment(name: str) -> str:
    """An assignment's marks."""
    return f"/staff/assignments/{quote(name, safe='')}"


def of_student(assignment: str, person: Person) -> str:
    """One student's work in an assignment."""
    return f"{of_assignment(assignment)}/students/{person.pk}"


def of_solutions(assignment: str) -> str:
    """An assignment's worked solutions."""
    return f"{of_assignment(assignment)}/solutions"


def of_person(person: Person) -> str:
    """A person's details."""
    return f"/staff/people/{person.pk}"


def of_question(assignment: str, exercise: str, check_id: str) -> str:
    """Where the answers to one question, or the proofs of one theorem, are marked."""
    return "/staff/marking/" + "/".join(quote(part, safe="") for part in (assignment, exercise, check_id))


def of_upload(upload_id: int) -> str:
    """A class that was uploaded from an LMS."""
    return f"/staff/uploads/{upload_id}"


def of_lms_course(course_id: int) -> str:
    """An accepted LMS course's people and marks."""
    return f"/staff/lms/courses/{course_id}"
