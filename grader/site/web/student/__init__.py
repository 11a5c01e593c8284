"""The pages on which students work. The exercise page's scripts are in `static/student/`, from `exercise.js` on."""

from grader.site.web.access import SIGNED_IN, route
from grader.site.web.student import drafting, exercise, home, own_computer, results
from grader.site.web.student.context import with_context

_WORK = "work/<assignment>/<exercise>"

ROUTES = [
    route("", home.home, SIGNED_IN),
    route("token", own_computer.token, SIGNED_IN, "GET POST"),
    route("handout/<assignment>", own_computer.handout, SIGNED_IN),
    route("handout/<assignment>/zip", own_computer.handout_zip, SIGNED_IN),
    route("proofs", exercise.proof_guide, SIGNED_IN),
    route(_WORK, with_context(exercise.exercise_page), SIGNED_IN),
    route(f"{_WORK}/solution", with_context(exercise.solution), SIGNED_IN),
    route(f"{_WORK}/notebook", with_context(own_computer.notebook), SIGNED_IN),
    route(f"{_WORK}/answers", with_context(exercise.answers), SIGNED_IN, "POST"),
    route(f"{_WORK}/written", with_context(exercise.written), SIGNED_IN, "POST"),
    route(f"{_WORK}/draft", with_context(drafting.draft), SIGNED_IN, "GET POST"),
    route(f"{_WORK}/restore", with_context(drafting.restore), SIGNED_IN, "POST"),
    route(f"{_WORK}/upload", with_context(drafting.describe_upload), SIGNED_IN, "POST"),
    route(f"{_WORK}/open", with_context(drafting.open_upload), SIGNED_IN, "POST"),
    route(f"{_WORK}/run", with_context(results.run), SIGNED_IN, "POST"),
    route(f"{_WORK}/rerun/<check_id>", with_context(results.rerun), SIGNED_IN, "POST"),
    route(f"{_WORK}/check", with_context(results.check), SIGNED_IN, "POST"),
    route(f"{_WORK}/hand-in", with_context(results.hand_in), SIGNED_IN, "POST"),
    route(f"{_WORK}/personal", with_context(results.personal), SIGNED_IN, "POST"),
    route(f"{_WORK}/results/<uuid:id>", with_context(results.result), SIGNED_IN),
]
