"""Write a student's result as JUnit XML, in the parts that GitLab reads."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.output.advice import STATUS_WORDS, is_settled
from grader.output.explanation import explain
from grader.output.terminal.console import inert
from grader.record import Check, ExerciseResult, Record, redact


def junit_xml(record: Record) -> bytes:
    """Write one suite for each exercise.

    As for `check`'s exit code, neither an exercise that wasn't begun nor a written answer fails: both are skipped.
    """
    suites = Element("testsuites", name=inert(record.course))
    for exercise in redact(record).exercises:
        suite = SubElement(suites, "testsuite", name=exercise.id, tests=str(len(exercise.checks)))
        suite.extend(_case(check, exercise) for check in exercise.checks)
        for counter, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
            suite.set(counter, str(len(suite.findall(f"testcase/{tag}"))))
    indent(suites)
    return bytes(tostring(suites, encoding="utf-8", xml_declaration=True))


def _case(check: Check, exercise: ExerciseResult) -> Element:
    # GitLab keeps only the first of two cases with one name, and titles may repeat.
    case = Element("testcase", classname=exercise.id, name=inert(f"{check.id}: {check.title}"))
    if place := check.place:
        case.set("file", inert(place.file))
    if check.status != "passed":
        has_failed = exercise.attempted and not is_settled(check)
        tag = "error" if check.status == "fault" else "failure" if has_failed else "skipped"
        outcome = SubElement(case, tag, type=check.status, message=STATUS_WORDS[check.status])
        outcome.text = explain(check, exercise)
    return case
