"""Similar work is ranked by its evidence over all exercises."""

from random import Random

from harness import REPOSITORY
from sample_records import check, record, result

from grader.analysis.similarity import similar_pairs
from grader.course.loading import load_course, select
from grader.record import Source

EXERCISES = ["power_pca", "pca_from_scratch", "svd_from_eigen", "markov_chains", "image_compression", "correlation_pca"]


def own_version(reference, random, share):
    """The reference with a share of its statements written otherwise, so that each of them stays common in a class."""
    lines = reference.splitlines()
    return "\n".join(
        f"{line}.way{random.randrange(30)}" if (" = " in line or "return" in line) and random.random() < share else line
        for line in lines
    )


def test_a_copy_of_the_reference_on_six_exercises_comes_before_29_pairs_who_share_one_or_two():
    random = Random(0)
    exercises = [each for each in select(load_course(REPOSITORY)).exercises if each.id in EXERCISES]
    references = {each.id: each.reference()[".py"].read_text() for each in exercises}
    works = [{name: own_version(text, random, 0.4) for name, text in references.items()} for _ in range(119)]
    for pair in range(29):
        for name in random.sample(EXERCISES, 1 + pair % 2):
            works[2 * pair][name] = works[2 * pair + 1][name] = own_version(references[name], random, 0.9)
    records = [
        record(str(number), *(result(check(), id=name, sources=[Source("a.py", text)]) for name, text in work.items()))
        for number, work in enumerate([*works, references])
    ]
    first, *others = similar_pairs(records, exercises)
    assert (first[0].first.student.id, first[0].second.student, len(first)) == ("119", None, 6)
    # Next come those who share two exercises.
    assert {int(matches[0].first.student.id) for matches in others[:14]} == set(range(2, 58, 4))
