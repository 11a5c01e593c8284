"""Comparisons for numerical checks, in stages: type, shape, finiteness, values.

Every function takes `what`, a fixed label such as "The variances". Students see it even for a hidden check, so it
must not hold inputs or answers. Nothing here broadcasts.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, Literal, NoReturn

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike, NDArray

from grader.judge.checks.mismatch import Mismatch, NotAnswered, PartialCredit
from grader.sandbox import Handle

Array = NDArray[Any]
RESULT = "The result"
_MAX_PARTS = 1000
NEGLIGIBLE_IMAGINARY = 1e-7  # of the largest entry; `eig` leaves up to the root of the machine's precision


def parts(actual: Any, *names: str, what: str = RESULT) -> tuple[Any, ...]:
    """Unpack a result that must hold one value for each of `names`."""
    if isinstance(actual, Iterator) and not isinstance(actual, Handle):  # `return zip(*pairs)` unpacks too
        actual = tuple(islice(actual, _MAX_PARTS))
    sized = isinstance(actual, tuple | list) or (isinstance(actual, np.ndarray) and actual.ndim > 0)
    if not sized or len(actual) != len(names):
        found = f"{len(actual)} values" if sized else _kind_of(actual)
        raise Mismatch("type", f"{what}: expected {len(names)} values, ({', '.join(names)}).", f"Got {found}.", actual)
    return tuple(actual)


def array(
    actual: Any, shape: tuple[int | None, ...] | None = None, what: str = RESULT, *, complex_ok: bool = False
) -> Array:
    """Return `actual` as a finite array of floats with this shape, in which None stands for any length.

    A vector may come as a row or a column, and a number as an array of one element.
    """
    values = _numeric(actual, what)
    if shape is not None and shape != values.shape:
        values = _shaped(values, shape, what)
    if not np.isfinite(values).all():
        index = _index(np.argmin(np.isfinite(values)), values.shape)
        raise Mismatch("finite", f"{what}: holds NaN or infinity.", f"The first is{index or ' the value'}.", values)
    if values.dtype.kind == "c" and not complex_ok:
        if np.abs(values.imag).max(initial=0) > NEGLIGIBLE_IMAGINARY * max(np.abs(values).max(initial=0), 1e-6):
            raise Mismatch("type", f"{what}: complex, where real numbers are expected.", "", values)
        return values.real
    return values


def number(actual: Any, what: str = RESULT) -> float:
    """Return `actual` as one finite real number."""
    return float(array(actual, (), what))


def close(actual: Any, expected: ArrayLike, what: str = RESULT, *, rtol: float = 1e-6, atol: float = 1e-9) -> None:
    """Each entry is within `atol + rtol * |expected|` of the expected one."""
    wanted = np.asarray(expected)

    def excess_of(values: Array) -> Array:
        return np.asarray(np.abs(values - wanted) - (atol + rtol * np.abs(wanted)))

    with _Expecting(wanted, lambda other: bool((excess_of(other) <= 0).all())):
        values = array(actual, wanted.shape, what, complex_ok=wanted.dtype.kind == "c")
        excess = excess_of(values)
        if not (excess <= 0).all():
            worst = int(np.argmax(excess))
            got, right = _told_apart(values.flat[worst], wanted.flat[worst])
            detail = f"Got {got}{_index(worst, wanted.shape)}, expected {right}."
            if wanted.size > 1:
                detail += f" {np.count_nonzero(~(excess <= 0))} of {wanted.size} entries differ."
            summary = "wrong value" if wanted.size == 1 else "the right shape, but wrong values"
            mismatch = Mismatch("values", f"{what}: {summary}.", detail, values, wanted)
            mismatch.entry = worst
            raise mismatch


def close_up_to_sign(
    actual: Any,
    expected: ArrayLike,
    what: str = RESULT,
    *,
    of: Literal["rows", "columns"] = "rows",
    rtol: float = 1e-6,
    atol: float = 1e-9,
) -> None:
    """As `close`, but each row, or each column, may be the negative of the expected one."""
    wanted = np.asarray(expected, dtype=float)
    axis = {"rows": -1, "columns": 0}[of]

    def signs_of(values: Array) -> Array:
        return np.where((values * wanted).sum(axis=axis, keepdims=True) < 0, -1, 1)

    def passes(other: Array) -> bool:
        return bool((np.abs(other * signs_of(other) - wanted) <= atol + rtol * np.abs(wanted)).all())

    with _Expecting(wanted, passes):
        values = array(actual, wanted.shape, what)
    signs = signs_of(values)
    try:
        close(values, wanted * signs + 0, what, rtol=rtol, atol=atol)  # the student's own values are never altered
    except Mismatch as mismatch:
        mismatch.detail += f" The sign of each of the {of} is free, so Expected has yours."
        mismatch.signature, mismatch.ideal = values * signs, wanted
        raise


def integer(actual: Any, expected: int, what: str = RESULT) -> None:
    """A count is exactly right. NumPy integers and whole floats are accepted."""
    close(actual, expected, what, rtol=0, atol=0)


def boolean(actual: Any, expected: bool, what: str = RESULT) -> None:
    """A yes-or-no answer is right. Only Python's and NumPy's booleans, and 0 and 1, count as one."""
    values = _numeric(actual, what, "True or False")
    if values.size != 1 or values.item() not in (0, 1):
        raise Mismatch("type", f"{what}: expected True or False.", f"Got {_kind_of(actual)}.", actual, expected)
    if bool(values.item()) != expected:
        raise Mismatch("values", f"{what}: wrong answer.", "", bool(values.item()), bool(expected))


def same_direction(actual: Any, expected: ArrayLike, what: str = RESULT, *, sine: float = 1e-6) -> None:
    """A vector is a non-zero multiple of the expected one, to within an angle of this sine."""
    _same_directions(actual, np.ravel(expected).astype(float), what, sine)


def same_directions(actual: Any, expected: ArrayLike, what: str = RESULT, *, sine: float = 1e-6) -> None:
    """Each row is a non-zero multiple of the expected row. Signs and lengths are free."""
    _same_directions(actual, np.asarray(expected, dtype=float), what, sine)


def _same_directions(actual: Any, wanted: Array, what: str, sine: float) -> None:
    def sines_of(values: Array) -> Array:
        found, axes = _unit_rows(values, what), _unit_rows(wanted, what)
        return np.asarray(np.linalg.norm(found - (found * axes).sum(axis=1, keepdims=True) * axes, axis=1))

    with _Expecting(wanted, lambda other: bool(other.any(axis=-1).all() and (sines_of(other) <= sine).all())):
        values = array(actual, wanted.shape, what)
        sines = sines_of(values)
        if not (sines <= sine).all():
            row = int(np.argmax(~(sines <= sine)))
            which = "It" if len(sines) == 1 else f"Row {row}"
            got, allowed = _told_apart(sines[row], sine, 3)
            detail = (
                f"{which} is off by an angle of sine {got}; at most {allowed} is allowed. Length and sign are free."
            )
            units = _unit_rows(values, what), _unit_rows(wanted, what)
            raise Mismatch("direction", f"{what}: wrong direction.", detail, values, wanted, units)


def same_subspace(actual: Any, expected: ArrayLike, what: str = RESULT, *, sine: float = 1e-6) -> None:
    """The rows span what the expected rows span. For tied eigenvalues, where no single direction is right."""
    wanted = np.asarray(expected, dtype=float)
    with _Expecting(wanted):
        rows = array(actual, wanted.shape, what)
        _, strengths, basis = np.linalg.svd(_unit_rows(rows, what), full_matrices=False)
    if strengths[-1] < 1e-6:
        raise Mismatch("direction", f"{what}: the rows are not independent.", "", rows, wanted)
    axes = np.linalg.qr(wanted.T)[0]
    gap = np.linalg.norm(basis - basis @ axes @ axes.T, 2)
    if not gap <= sine:
        got, allowed = _told_apart(gap, sine, 3)
        detail = f"It is off by an angle of sine {got}; at most {allowed} is allowed. Any basis of the space will do."
        projectors = basis.T @ basis, axes @ axes.T
        raise Mismatch("direction", f"{what}: spans the wrong subspace.", detail, rows, wanted, projectors)


def same_spectrum(
    actual: Any, expected: ArrayLike, what: str = RESULT, *, rtol: float = 1e-6, atol: float = 1e-9
) -> None:
    """The same numbers, real or complex, each as often, in any order."""
    wanted = np.ravel(expected)
    with _Expecting(wanted):
        values = array(actual, wanted.shape, what, complex_ok=True)
    fits = np.abs(wanted[:, None] - values) <= (atol + rtol * np.abs(wanted))[:, None]
    partner: dict[int, int] = {}

    def pair(index: int, tried: set[int]) -> bool:
        # Pairing each with its nearest could use up a value that only another can take.
        for candidate in np.flatnonzero(fits[index]).tolist():
            if candidate not in tried:
                tried.add(candidate)
                if candidate not in partner or pair(partner[candidate], tried):
                    partner[candidate] = index
                    return True
        return False

    for index, value in enumerate(wanted):
        if not pair(index, set()):
            summary = f"{what}: not the expected values, in any order."
            in_order = _in_order(values), _in_order(wanted)
            nearest = values[np.argmin(np.abs(values - value))]
            got, right = _told_apart(nearest, value)
            detail = f"Nothing matches {right}: the nearest is {got}."
            if fits[index].any():
                detail = f"{value:.8g} is expected more often than it comes."
            raise Mismatch("values", summary, detail, values, wanted, in_order)


def unit(actual: Any, what: str = RESULT, *, atol: float = 1e-6) -> None:
    """A vector has length 1."""
    length = float(np.linalg.norm(array(actual, (None,), what)))
    if not abs(length - 1) <= atol:
        detail = "Its length is {}, not {}.".format(*_told_apart(length, 1))
        raise Mismatch("length", f"{what}: not of length 1.", detail, actual, None, (length, 1))


def orthonormal(actual: Any, what: str = RESULT, *, atol: float = 1e-6) -> None:
    """The rows have length 1 and are orthogonal to each other."""
    rows = array(actual, (None, None), what)
    if len(rows) > rows.shape[1]:
        raise Mismatch("shape", f"{what}: too many rows to be orthonormal.", f"The shape is {rows.shape}.", rows)
    products = rows @ rows.T
    errors = np.abs(products - np.eye(len(rows)))
    if not (errors <= atol).all():
        first, second = np.unravel_index(np.argmax(errors), errors.shape)
        summary = "not of length 1" if first == second else "not orthogonal to each other"
        got, right = _told_apart(products[first, second], int(first == second))
        detail = f"The product of rows {first} and {second} is {got}, not {right}."
        raise Mismatch("length", f"{what}: {summary}.", detail, rows, None, (np.abs(products), np.eye(len(rows))))


@contextmanager
def unchanged(argument: Any, what: str = "The argument") -> Iterator[None]:
    """`with expect.unchanged(X): f(X)` fails if the call changes X."""
    before = np.array(argument)
    yield
    after = np.asarray(argument)
    if not np.array_equal(before, after, equal_nan=before.dtype.kind == after.dtype.kind == "f"):
        raise Mismatch("changed", f"{what}: changed by the call. Work on a copy.", "", after, before)


def instance(actual: Any, kind: type, what: str = RESULT) -> None:
    """`isinstance` for objects that stay with the student. They report their own class, so test behaviour too."""
    name = f"{kind.__module__}.{kind.__qualname__}"
    if not isinstance(actual, kind) and name not in getattr(actual, "_remote_classes", ()):
        raise Mismatch("type", f"{what}: expected a {kind.__name__}.", f"Got {_kind_of(actual)}.", actual)


def that(condition: Any, message: str, *, observed: Any = None) -> None:
    """`assert`, with a fixed message that students see even if the check is hidden.

    A known mistake is recognised by `observed`, or without it by what the student's calls returned. A text there
    is taken as the check's own name for the slip, and is enough by itself.
    """
    if not condition:
        raise Mismatch("claim", message, "", observed)


def partial(share: float, message: str) -> NoReturn:
    """End the test with this share of its points and a fixed message."""
    if not 0 <= share < 1:
        raise ValueError(f"a share of the points must be at least 0 and below 1, not {share}")
    raise PartialCredit(share, message)


def missing(message: str) -> NoReturn:
    """End the test as not answered, with a fixed message."""
    raise NotAnswered(message)


def _in_order(spectrum: Array) -> Array:
    return np.concatenate([np.sort(spectrum.real), np.sort(spectrum.imag)])


class _Expecting(Struct):
    """Tells a mismatch within its block what was expected. It is entered so often that a generator would be slow."""

    wanted: Array
    passes: Callable[[Array], bool] | None = None

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if isinstance(error, Mismatch):
            error.expected, error.passes = self.wanted, self.passes


def _told_apart(one: Any, other: Any, fewest: int = 8) -> tuple[str, str]:
    """Two different numbers, with enough digits to differ."""
    digits = next((each for each in range(fewest, 17) if f"{one:.{each}g}" != f"{other:.{each}g}"), 17)
    return f"{one:.{digits}g}", f"{other:.{digits}g}"


def _numeric(actual: Any, what: str, wanted: str = "numbers") -> Array:
    try:
        values = np.asarray(actual)
        if values.dtype == object and actual is not None:
            values = np.array([complex(entry) for entry in values.flat]).reshape(values.shape)  # fractions, big ints
        if values.dtype.kind in "biufc":
            return values.astype(complex if values.dtype.kind == "c" else float, copy=False)
    except (TypeError, ValueError, OverflowError):
        if isinstance(actual, list | tuple) and (stacked := _stacked(actual)) is not None:
            return stacked
    if actual is None:
        raise Mismatch("type", f"{what}: None, where {wanted} should be. Is a `return` missing?", "", actual)
    raise Mismatch("type", f"{what}: expected {wanted}.", f"Got {_kind_of(actual)}.", actual)


def _stacked(entries: list[Any] | tuple[Any, ...]) -> Array | None:
    """A list of numbers or vectors of which only some are wrapped in extra brackets."""
    try:
        values = np.array([np.squeeze(entry) for entry in entries])
    except (TypeError, ValueError):
        return None
    return values * 1.0 if values.dtype.kind in "biufc" else None


def _shaped(values: Array, shape: tuple[int | None, ...], what: str) -> Array:
    def fits(found: tuple[int, ...], wanted: tuple[int | None, ...]) -> bool:
        return len(found) == len(wanted) and all(size in (None, got) for got, size in zip(found, wanted, strict=True))

    if fits(values.shape, shape):
        return values
    found = tuple(size for size in values.shape if size != 1)
    wanted = tuple(size for size in shape if size != 1)
    if fits(found, wanted) or (not found and wanted == (None,)):
        sizes = iter(found)
        return values.reshape([1 if size == 1 else next(sizes, 1) for size in shape])
    flipped = " Rows and columns may be swapped." if len(found) == 2 and fits(found[::-1], wanted) else ""
    detail = f"Got shape {values.shape}, expected {str(shape).replace('None', 'any') if shape else 'one number'}."
    raise Mismatch("shape", f"{what}: wrong shape.{flipped}", detail, values)


def _unit_rows(vectors: Array, what: str) -> Array:
    rows = np.atleast_2d(vectors)
    largest = np.abs(rows).max(axis=1, keepdims=True)
    if not largest.all():
        raise Mismatch("direction", f"{what}: a zero vector has no direction.", "", vectors)
    scaled = rows / largest  # squaring huge or tiny entries would overflow
    return np.asarray(scaled / np.linalg.norm(scaled, axis=1, keepdims=True))


def _index(flat: Any, shape: tuple[int, ...]) -> str:
    return f" at [{', '.join(map(str, np.unravel_index(flat, shape)))}]" if shape else ""


def _kind_of(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"an array of {value.dtype} with shape {value.shape}"
    return "None" if value is None else f"a {getattr(value, '_remote_type', type(value).__name__)}"
