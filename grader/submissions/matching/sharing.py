"""Share out one file's functions among the exercises, some of which may use the same name."""

from bisect import bisect
from collections import defaultdict

from grader.formats.python_source import Definition, Scan
from grader.submissions.matching.catalogue import Catalogue


def share_out(code: Scan, own: str, catalogue: Catalogue) -> dict[str, list[Definition]]:
    """Each exercise's definitions in a file. `own` is the exercise that the file is named after, if any."""
    by_name: dict[str, list[Definition]] = defaultdict(list)
    landmarks: list[Definition] = []  # functions that only one exercise has
    for definition in code.definitions:
        if stubs := catalogue.functions.get(definition.name):
            by_name[definition.name].append(definition)
            if len(stubs) == 1:
                landmarks.append(definition)
    present = {own, *(exercise for each in landmarks for exercise in catalogue.functions[each.name])}

    served: dict[str, list[Definition]] = defaultdict(list)
    for name, definitions in by_name.items():
        here = [exercise for exercise in catalogue.functions[name] if exercise in present]
        rivals = here or list(catalogue.functions[name])
        for exercise in rivals:
            mine = definitions
            if len(rivals) > 1:
                mine = [each for each in definitions if exercise in _likeliest(each, rivals, landmarks, catalogue)]
                if here and all(each.is_empty for each in mine):
                    mine = definitions  # written once, for both exercises
            if mine:
                served[exercise] += mine
    return served


def _likeliest(
    definition: Definition, rivals: list[str], landmarks: list[Definition], catalogue: Catalogue
) -> list[str]:
    """Whose a definition is: by its parameters, else by the functions just above and below it."""
    stubs, parameters = catalogue.functions[definition.name], definition.parameters
    fitting = (
        [each for each in rivals if stubs[each].parameters == parameters]
        or [each for each in rivals if len(stubs[each].parameters) == len(parameters)]
        or rivals
    )
    index = bisect(landmarks, definition.start, key=lambda each: each.start)
    scores = dict.fromkeys(fitting, 0)
    for neighbour in landmarks[max(0, index - 1) : index + 1]:
        [(exercise, stub)] = catalogue.functions[neighbour.name].items()
        if exercise in scores:
            in_stub_order = (neighbour.start < definition.start) == (stub.start < stubs[exercise].start)
            scores[exercise] += 2 if in_stub_order else 1
    return [each for each in fitting if scores[each] == max(scores.values())]
