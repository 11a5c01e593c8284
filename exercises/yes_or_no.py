"""Checks of a function that answers yes or no. One answer says little; which of several are wrong says a lot."""

import numpy as np

from grader import expect


def expect_answers(name, ask, yes, no):
    """`yes` and `no` map a description to a question. `ask` puts one to the student's function, `name`."""

    def answer(question):
        result = ask(question)
        said_yes = bool(np.any(result))
        expect.boolean(result, said_yes, f"The result of {name}")
        return said_yes

    questions = yes | no
    wrong = [description for description, question in questions.items() if answer(question) == (description in no)]
    if wrong:
        ask(questions[wrong[0]])  # a report shows the last call
        expect.that(False, f"{name} must return {wrong[0] in yes} for {wrong[0]}.", observed="; ".join(wrong))
