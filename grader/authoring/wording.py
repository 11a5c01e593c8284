"""Find what students would see wrongly, or never, in an author's texts. The typesetter reports very little."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from grader.course import pictures, solutions
from grader.course.model import Exercise
from grader.course.parts import parts
from grader.course.worked import has_worked_solution, worked_solution
from grader.errors import UserError
from grader.output.html import markup
from grader.text import shorten

# What double quotes in YAML make of \alpha, \beta, \ell, \frac, \rho, \vec, \Lambda, \Pi, \top and \nabla.
_SWALLOWED = re.compile(r"[\a\b\x1b\f\r\v\u2028\u2029]|\t(?=op|ext|imes|heta|au|ilde|frac|o\b)|\n(?=abla|eq\b(?!\.))")
_ILLUSTRATED = ("the statement", "the worked solution")
_COMMAND = re.compile(r"\\[A-Za-z]+")
_PLAIN_TEX = re.compile(rf"\$[^$]+\$|{_COMMAND.pattern}")
_ESCAPED = re.compile(r"\\.", re.DOTALL)
_ESCAPED_OR_DOLLAR = re.compile(r"\\.|\$")


def problems(exercise: Exercise, personal: str) -> Iterator[str]:
    """Yield each problem in an exercise's texts. `personal` is a sample of its personal question."""
    typeset = {"the statement": exercise.statement, "the personal statement": personal}
    for part, hints in exercise.hints_by_part().items():
        typeset |= {f"hint {number}{part and f' of {part}'}": hint for number, hint in enumerate(hints, 1)}
    if has_worked_solution(exercise):
        try:
            typeset["the worked solution"] = worked_solution(exercise)
        except UserError as error:
            yield str(error)
    yield from _unknown_parts(exercise)
    for claims in (exercise.theorems, exercise.facts):
        typeset |= {f"the title of {name}": each.title for name, each in claims.items()}
    for name, question in exercise.questions.items():
        typeset[f"the prompt of {name}"] = question.prompt
        typeset |= {f"the item {item} of {name}": each.text for item, each in question.rubric.items()}
    plain = {"the title": exercise.title}
    plain |= {f"the message of {each.id}": each.message for each, _ in solutions.mistakes(exercise)}
    for place, text in (typeset | plain).items():
        if found := _SWALLOWED.search(text):
            near = text[found.start() : found.end() + 8]
            yield f"{place} has lost a backslash at {near!r}. Put TeX in 'single quotes', not double ones."
        elif place in typeset:
            yield from (
                f"{place} {fault}" for fault in [*_markdown_faults(text), *_picture_faults(text, exercise, place)]
            )
        elif found := _PLAIN_TEX.search(markup.BACKTICKS.sub("", text)):
            yield f"{place} is shown as plain text, so {found[0]} is not typeset. Write it like λ₁ or ‖x‖²."


def _unknown_parts(exercise: Exercise) -> Iterator[str]:
    known = parts(exercise)
    for name in exercise.hints if isinstance(exercise.hints, dict) else ():
        if name not in known:
            yield (
                f"`hints` is keyed by {name}, which is no function or section of its stubs, theorem or question. "
                f"Choose from: {', '.join(known) or '(none)'}."
            )


def _picture_faults(text: str, exercise: Exercise, place: str) -> Iterator[str]:
    shown = pictures.data_urls(exercise) if place in _ILLUSTRATED else {}
    for token in markup.tokens(text):
        name = unquote(str(token.attrs.get("src", "")))
        if token.type != "image" or name.startswith("data:"):
            continue
        if not token.content.strip():
            yield f"has no alt text for {name}. Write ![what it shows]({name}), for those who can't see it."
        try:
            pictures.read(exercise.folder, name)
        except pictures.Unusable as why:
            yield f"can't show {shorten(name, 70)}: {why}."
        else:
            if name not in shown:
                yield f"can't show {name}. Only the statement adds pictures, each as ![what it shows]({name})."


def _markdown_faults(text: str) -> Iterator[str]:
    prose = ""
    for token in markup.tokens(text):
        prose += {"text": token.content, "text_special": token.markup}.get(token.type, " ")
        if token.type.startswith("math") and (fault := _formula_fault(token.content)):
            yield f"has broken TeX in ${shorten(' '.join(token.content.split()), 70)}$: {fault}."
    for found in _ESCAPED_OR_DOLLAR.finditer(prose):
        near = " ".join(prose[max(0, found.start() - 20) : found.end() + 20].split())
        if found[0] == "$":
            yield f"has a $ without its partner near “{near}”. A dollar sign is \\$."
        elif found[0][1].isalpha() or found[0] == "\\(":
            yield f"has TeX outside a formula near “{near}”. Put it between dollar signs."


def _formula_fault(tex: str) -> str:
    from latex2mathml.commands import MATRICES

    bare = _ESCAPED.sub("", tex)
    if "%" in bare:
        return "% hides the rest of its line; write \\%"
    if bare.count("{") != bare.count("}"):
        return "its braces don't pair up"
    for name in re.findall(r"\\begin\{(.*?)\}", markup.substituted(tex)):
        if f"\\{name}" not in MATRICES:
            return f"the environment {name} is not known"
    try:
        elements = list(markup.parse_tex(tex).iter())
    except Exception:  # the converter's errors share no base class
        return "it can't be read; look at its ^, _, \\left and \\end"
    for element in elements:
        if found := _COMMAND.search(element.text or ""):
            return f"{found[0]} is not known there"
        if element.tag == "mfrac" and len(element) < 2:
            return "a fraction needs two parts"
    return ""
