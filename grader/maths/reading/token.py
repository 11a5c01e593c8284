"""One token of a formula."""

from typing import NamedTuple

DEPTH_CHANGE = dict.fromkeys("([{⟨", 1) | dict.fromkeys(")]}⟩", -1)


class Token(NamedTuple):
    """A sign, a built-in word, or one of the kinds `number`, `name`, `subscript`, `place`, `big`, `named` and `end`.

    A `subscript` is an index, as in `x_i`, and a `place` is a number or a size, as in `x_1 + … + x_n`. `big` is
    `∑` or `∏`, and `named` a set such as `ℝ^n`.
    """

    kind: str
    text: str
    column: int
    spaced: bool = False  # whether white space comes before it
