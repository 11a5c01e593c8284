"""The pages for teachers and assistants. Assistants look and override marks; teachers change all else."""

from grader.site.web.access import STAFF, TEACHERS, route
from grader.site.web.staff import (
    assignments,
    attempts,
    gradebook,
    log,
    people,
    settings,
    solutions,
    students,
    worksheets,
)

_ASSIGNMENT = "staff/assignments/<assignment>"
_STUDENT = f"{_ASSIGNMENT}/students/<int:person_id>"
_PERSON = "staff/people/<int:person_id>"

ROUTES = [
    route("staff", assignments.overview, STAFF),
    route(_ASSIGNMENT, assignments.marks, STAFF),
    route(f"{_ASSIGNMENT}/marks.csv", gradebook.download_assignment, STAFF),
    route(f"{_ASSIGNMENT}/worksheet", worksheets.fill, STAFF, "GET POST"),
    route(f"{_ASSIGNMENT}/open", settings.open_now, TEACHERS, "POST"),
    route(f"{_ASSIGNMENT}/settings", settings.edit, TEACHERS, "GET POST"),
    route(f"{_ASSIGNMENT}/solutions", solutions.show, STAFF),
    route(f"{_ASSIGNMENT}/solutions/release", solutions.release, TEACHERS, "POST"),
    route(_STUDENT, students.show, STAFF),
    route(f"{_STUDENT}/extension", students.extend, TEACHERS, "POST"),
    route(f"{_STUDENT}/attempts", students.add_attempts, TEACHERS, "POST"),
    route(f"{_STUDENT}/override/<exercise>", students.override, STAFF, "POST"),
    route(f"{_STUDENT}/check/<exercise>", students.override_check, STAFF, "POST"),
    route(f"{_STUDENT}/comment/<exercise>", students.comment, STAFF, "POST"),
    route("staff/attempts/<uuid:id>", attempts.show, STAFF),
    route("staff/attempts/<uuid:id>/check", attempts.override_check, STAFF, "POST"),
    route("staff/gradebook", gradebook.show, STAFF),
    route("staff/gradebook.csv", gradebook.download, STAFF),
    route("staff/changes", log.show, STAFF),
    route("staff/changes/<int:change_id>/undo", log.undo, STAFF, "GET POST"),
    route("staff/people", people.everyone, STAFF),
    route("staff/people/roster", people.upload_roster, TEACHERS, "POST"),
    route("staff/people/add", people.add, TEACHERS, "POST"),
    route(_PERSON, people.show, STAFF),
    route(f"{_PERSON}/details", people.change, TEACHERS, "POST"),
    route(f"{_PERSON}/link", people.replace_link, TEACHERS, "POST"),
    route(f"{_PERSON}/revoke", people.revoke, TEACHERS, "POST"),
]
