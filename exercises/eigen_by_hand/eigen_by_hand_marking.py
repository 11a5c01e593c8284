"""Marks for one section of typed answers, with follow-through.

An answer earns its marks if it is right, or if it follows from the student's own earlier answers and their polynomial
has at most one wrong coefficient. Without that condition, any consistent set of answers, copied from any matrix, would
earn most of the marks.
"""

import math

import numpy as np

from grader import expect
from grader.maths.answers import read_direction, read_number, read_polynomial
from grader.maths.errors import Unreadable

EXACT = 1e-9
ROUNDED = 0.01  # for irrational roots, and for the sine of a rounded vector
READERS = {"polynomial": read_polynomial, "eigenvector_1": read_direction, "eigenvector_2": read_direction}


def equal(first, second, tolerance=EXACT):
    return np.shape(first) == np.shape(second) and np.abs(np.subtract(first, second)).max() <= tolerance


def parallel(u, v):
    if len(u) != 2 or len(v) != 2 or not any(u) or not any(v):
        return False
    # An entry that isn't whole may be off by less than its second decimal.
    partners = zip((*u, *v), (v[1], v[0], u[1], u[0]), strict=True)
    slack = 0.99 * ROUNDED * sum(abs(partner) for entry, partner in partners if entry % 1)
    within_rounding = abs(u[0] * v[1] - u[1] * v[0]) <= slack
    return within_rounding and abs(math.sin(math.atan2(*u) - math.atan2(*v))) <= ROUNDED


def real_roots(polynomial):
    a, b, c = polynomial
    discriminant = b * b - 4 * a * c
    return [(-b + sign * math.sqrt(discriminant)) / (2 * a) for sign in (1, -1)] if discriminant >= 0 else []


def solutions_of_rows(A, value):
    """For each row of A − value·I, a vector that it sends to zero."""
    return [(q, -p) for p, q in (A - value * np.eye(2)).tolist()]


def slip(found, slips, same=equal):
    """Name a wrong answer by the slips that lead to it, so that a mistake is recognised in any matrix."""
    return ", ".join(name for name, value in slips.items() if same(found, value)) or "unknown"


class Section:
    """A student's answers about the matrix A. Each `mark_` method fails the check unless the answer earns marks."""

    def __init__(self, answers, name, A, note):
        self.answers, self.name, self.A, self.note = answers, name, A, note
        self.entries = a, b, c, d = A.ravel().tolist()
        self.polynomial = [1, -(a + d), a * d - b * c]
        self.eigenvalues = real_roots(self.polynomial)

    def mark_trace(self):
        a, b, c, d = self.entries
        found = self.required("trace")
        slips = {"product": a * d, "all entries": a + b + c + d, "other diagonal": b + c}
        expect.that(equal(found, a + d), "This is not the trace.", observed=slip(found, slips))

    def mark_determinant(self):
        a, b, c, d = self.entries
        found = self.required("determinant")
        slips = {"plus": a * d + b * c, "diagonal": a * d, "negated": b * c - a * d}
        expect.that(equal(found, a * d - b * c), "This is not the determinant.", observed=slip(found, slips))

    def mark_polynomial(self):
        found = self.required("polynomial")
        if equal(found, self.polynomial):
            return
        a, b, c, d = self.entries
        slips = {"plus trace": [1, a + d, a * d - b * c], "plus": [1, -a - d, a * d + b * c]}
        slips["diagonal"] = [1, -a - d, a * d]
        follows = self.is_near(found) and equal(found, self.implied_polynomial())
        expect.that(follows, "This is not det(A − λI).", observed=slip(found, slips))
        self.note_follow_through()

    def mark_eigenvalue(self, index):
        key = f"eigenvalue_{index}"
        found = self.required(key)
        if self.is_root(index, self.eigenvalues, EXACT):
            return
        own = self.own_polynomial()
        if own and self.is_root(index, real_roots(own), EXACT if equal(own, self.polynomial) else ROUNDED):
            self.note_follow_through()
            return
        repeated = index == 2 and equal(found, self.optional("eigenvalue_1", math.nan))
        expect.that(not repeated, "eigenvalue_2 repeats eigenvalue_1. Find the other one.", observed="repeated")
        both = sorted(self.optional(f"eigenvalue_{each}", math.nan) for each in (1, 2))
        slips = {"negated": sorted(-value for value in self.eigenvalues), "diagonal": sorted(np.diag(self.A))}
        expect.that(False, f"{key} is not a root of the characteristic polynomial.", observed=slip(both, slips))

    def mark_eigenvector(self, index):
        key = f"eigenvector_{index}"
        found = self.required(key)
        expect.that(len(found) == 2, f"{key} must have two entries.", observed="size")
        expect.that(any(found), f"{key} is the zero vector.", observed="zero")
        message = f"A times {key} is not eigenvalue_{index} times {key}."
        expect.that(self.fits_its_value(index), message, observed=self.vector_slip(index))
        repeated = index == 2 and self.fits_its_value(1) and parallel(found, self.optional("eigenvector_1"))
        expect.that(not repeated, "eigenvector_2 is a multiple of eigenvector_1.", observed="repeated")
        if not self.is_eigenvector(found):
            self.note_follow_through()

    def required(self, key):
        """The answer that is being marked."""
        conflict = self.answers.conflict(self.name, key)
        expect.that(not conflict, conflict, observed="answered twice")
        if not (text := self.answers.get(self.name, key)):
            expect.missing(f"`{key}` under `{self.name}` is blank.")
        try:
            return READERS.get(key, read_number)(text)
        except Unreadable as error:
            problem = f"`{key}` can't be read. {error}"
        return expect.that(False, problem, observed="unreadable")

    def optional(self, key, default=()):
        """Another answer, if there is a readable one."""
        try:
            return READERS.get(key, read_number)(self.answers.get(self.name, key))
        except Unreadable:
            return default

    def implied_polynomial(self):
        return [1, -self.optional("trace", math.nan), self.optional("determinant", math.nan)]

    def own_polynomial(self):
        """The polynomial that the student went on with, if later answers may follow from it."""
        polynomial = self.optional("polynomial") or self.implied_polynomial()
        return polynomial if self.is_near(polynomial) else None

    def is_near(self, polynomial):
        return len(polynomial) == 3 and sum(map(equal, polynomial, self.polynomial)) >= 2

    def is_root(self, index, roots, tolerance):
        """Whether this eigenvalue is one of the roots, and not the one that an earlier answer took."""
        left = list(roots)
        for each in range(1, index + 1):
            value = self.optional(f"eigenvalue_{each}", math.nan)
            matches = [root for root in left if abs(value - root) <= tolerance]
            if matches:
                left.remove(matches[0])
        return bool(matches)

    def is_eigenvector(self, vector):
        return any(parallel(vector, solutions_of_rows(self.A, value)[0]) for value in self.eigenvalues)

    def fits_its_value(self, index):
        vector, value = self.optional(f"eigenvector_{index}"), self.optional(f"eigenvalue_{index}", math.nan)
        solves_a_row = any(parallel(vector, solution) for solution in solutions_of_rows(self.A, value))
        if self.is_root(index, self.eigenvalues, EXACT):
            return solves_a_row
        # The wrong eigenvalue has cost its own marks. With it the two rows disagree, so either will do.
        return self.is_eigenvector(vector) or (solves_a_row and self.own_polynomial() is not None)

    def vector_slip(self, index):
        if not self.is_root(index, self.eigenvalues, EXACT):
            return "unknown"
        value = self.optional(f"eigenvalue_{index}")
        x, y = solutions_of_rows(self.A, value)[0]
        slips = {
            "other eigenvalue": solutions_of_rows(self.A, sum(self.eigenvalues) - value)[0],
            "transposed": solutions_of_rows(self.A.T, value)[0],
            "row": (-y, x),
            "sign": (x, -y),
            "reversed": (y, x),
        }
        return slip(self.optional(f"eigenvector_{index}"), slips, parallel)

    def note_follow_through(self):
        self.note(f"Some answers under `{self.name}` are wrong, but follow from an earlier slip and keep their marks.")
