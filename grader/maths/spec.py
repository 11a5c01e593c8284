"""Theorems and facts as an author writes them in `exercise.yaml`."""

from typing import Annotated

from msgspec import Meta, Struct


class FactSpec(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A general fact that proofs may cite, for any terms that satisfy its givens."""

    show: str
    let: dict[str, str] = {}  # letter to type
    given: dict[str, str] = {}  # name to statement
    title: str = ""


class TheoremSpec(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A statement for the student to prove."""

    show: str
    let: dict[str, str] = {}
    given: dict[str, str] = {}
    title: str = ""
    points: Annotated[float, Meta(ge=0)] = 1
    uses: list[str] | None = None  # the facts and earlier theorems that may be cited; by default, all of them
