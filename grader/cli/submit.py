"""`eigengrade submit`: hand in to a site, and print the result."""

import argparse
import getpass
import os
import shlex
import sys

from msgspec.structs import replace

from grader.addresses import site_address
from grader.cli import options
from grader.course.model import Selection
from grader.errors import UserError
from grader.marks import rescaled
from grader.output.explanation import is_done, out_of
from grader.output.export import github
from grader.output.terminal.check_view import exercise_lines
from grader.output.terminal.console import Line, print_lines
from grader.record import ExerciseResult
from grader.workspace.place import handed_out, site_of, work_folder
from grader.workspace.site_client import Reply, SiteClient
from grader.workspace.submitting import HandIn, awaited

URL_VARIABLE = "EIGENGRADE_URL"
TOKEN_VARIABLE = "EIGENGRADE_TOKEN"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("ids", nargs="*", metavar="ID", help="default: every exercise that you have begun")
    add("--url", help=f"the site's address; default: ${URL_VARIABLE}, else the site that the workspace came from")
    add("--token", help=f"your token; default: ${TOKEN_VARIABLE}, else it is asked for")
    add("--assignment", metavar="NAME", help="default: the workspace's")
    add("--choose", action="append", default=[], metavar="FILE", help="the file that is meant among rivals; repeatable")
    options.add_course(parser)


def run(args: argparse.Namespace) -> int:
    course = options.open_course(args)
    folder = work_folder(course, args.course is not None)
    if course.is_handout and args.assignment not in (None, *course.assignments):  # only the site knows its points
        selection = replace(handed_out(course, args.ids), assignment="")
    else:
        selection = handed_out(course, args.ids, args.assignment)
    if not (assignment := args.assignment or selection.assignment):
        raise UserError("This workspace belongs to no assignment. Name the one on the site with --assignment NAME.")
    if not (address := args.url or os.environ.get(URL_VARIABLE) or site_of(folder)):
        raise UserError(f"Give the site's address with --url, or in the variable {URL_VARIABLE}.")
    hand_in = HandIn(selection, folder)
    site = SiteClient(address, args.token or os.environ.get(TOKEN_VARIABLE) or _asked_token(site_address(address)))
    resume = github.stop_commands() if os.environ.get("GITHUB_ACTIONS") == "true" else ""
    try:
        return _submit(hand_in, site, assignment, selection, args.choose)
    finally:
        if resume:
            print(resume)


def _submit(hand_in: HandIn, site: SiteClient, assignment: str, selection: Selection, choices: list[str]) -> int:
    """Return 2 if anything was not handed in, else 3 if a result is held or missing, else 1 if a check fails.

    A written answer that waits for a marker is none of these.
    """
    print_lines([Line(f"Handing in to {assignment} at {site.address}")])
    if skipped := [each.id for each in selection.exercises if each.id not in hand_in.begun]:
        print_lines([Line(f"  ○ Not begun, so not sent: {', '.join(skipped)}", "dim")])
    attempts = {}
    for exercise, reply in hand_in.send(site, assignment, choices, _asked_choice):
        print_lines(_receipt(exercise, reply))
        if reply.id:
            attempts[exercise] = reply
    codes = [_show(exercise, awaited(site, attempt), selection) for exercise, attempt in attempts.items()]
    if refused := [exercise for exercise in hand_in.begun if exercise not in attempts]:
        raise UserError(f"Not handed in: {', '.join(refused)}. The reason is above, and no attempt was spent on it.")
    return max(codes)


def _receipt(exercise: str, reply: Reply) -> list[Line]:
    if reply.id:
        return [Line(f"  ✓ {exercise} is handed in.", "green")]
    ways = [Line(f"      --choose {shlex.quote(choice)}") for choice in reply.choices]
    advice = " Remove what is not meant, or add one of:" if ways else ""
    return [Line(f"  ✗ {exercise} is not handed in. {reply.error}{advice}", "red"), *ways]


def _show(exercise: str, attempt: Reply, selection: Selection) -> int:
    """Print an attempt's result in the assignment's points, and return its exit code."""
    if not attempt.result or attempt.result.is_in_doubt:
        reason = attempt.result.held if attempt.result else attempt.error
        lines, code = [Line(f"{exercise} is handed in, but has no mark yet. {reason}", "yellow")], 3
    else:
        result = rescaled(selection, replace(attempt.result, id=exercise))
        lines, code = exercise_lines(result, "public points" if result.hidden_points else "points"), 0
        lines += [*_from_staff(result), *(Line(f"  {notice}", "yellow") for notice in attempt.notices)]
        if result.hidden_points:
            lines.append(Line("  The hidden checks' results come after the due date."))
        if attempt.next:
            lines.append(Line(f"  {attempt.next.text}", "bold"))
        if not is_done(result):
            code = 1
    if attempt.is_late:
        lines.append(Line("  It came after the due date. The site shows your mark after any penalty.", "yellow"))
    if attempt.attempts_left is not None:
        lines.append(Line(f"  Attempts left: {attempt.attempts_left}"))
    print_lines([Line(""), *lines])
    return code


def _from_staff(result: ExerciseResult) -> list[Line]:
    """The checks whose marks staff have set, and their comments."""
    said = [
        f"The teacher set “{each.title}” to {out_of(each.score, each.max_score)}. {each.override.comment}"
        for each in result.checks
        if each.override
    ]
    said += [f"From the teacher: {comment}" for comment in result.comments]
    return [Line(f"  {text.strip()}") for text in said]


def _asked_token(address: str) -> str:
    if not sys.stdin.isatty():
        raise UserError(f"Give your token in the variable {TOKEN_VARIABLE}. Keep it out of the workspace's files.")
    try:
        return getpass.getpass(f"Your token for {address} (it is not shown): ")
    except EOFError:
        return ""


def _asked_choice(exercise: str, question: Reply) -> str:
    if not sys.stdin.isatty():
        return ""
    numbered = {str(number): choice for number, choice in enumerate(question.choices, 1)}
    print_lines([Line(f"{exercise}: {question.error}"), *(Line(f"  {n}. {name}") for n, name in numbered.items())])
    try:
        while (answer := input("Its number, or Enter to hand in none: ").strip()) and answer not in numbered:
            pass
    except EOFError:
        return ""
    return numbered.get(answer, "")
