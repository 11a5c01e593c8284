"""An assignment as `course.yaml` describes it."""

from typing import Annotated

from msgspec import Meta, Struct


class Assignment(Struct, forbid_unknown_fields=True):
    """Some exercises, set together. A number after an exercise rescales it to that many points."""

    exercises: dict[str, Annotated[float, Meta(gt=0)] | None] | list[str]
    title: str = ""

    @property
    def points(self) -> dict[str, float | None]:
        """Each exercise's points here; None keeps its own."""
        return self.exercises if isinstance(self.exercises, dict) else dict.fromkeys(self.exercises)
