"""The texts that student code has sent, to tell whether it has chosen a path that a check uses."""

import os
from collections.abc import Iterable

_MAX_TEXTS = 200_000
_MAX_LENGTH = 4096  # of a path


class Received:
    """Keeps the texts of one run, if asked to."""

    def __init__(self) -> None:
        self.keeps_texts = False
        self._texts: set[str] = set()
        self._with_folders: set[str] = set()  # these could be a part of a path, or hold one
        self._has_lost_some = False

    def add(self, texts: Iterable[str]) -> None:
        """Keep these."""
        for text in map(str.strip, texts):
            if len(self._texts) + len(self._with_folders) > _MAX_TEXTS:
                self._has_lost_some = True
                return
            if text == os.pardir or (os.sep in text and text != os.sep):
                self._with_folders.add(text[-_MAX_LENGTH:])
            elif len(text) < _MAX_LENGTH:
                self._texts.add(text)

    def has_named(self, path: str) -> bool:
        """Whether the code may have chosen where this path leads."""
        if self._has_lost_some or path in self._texts:
            return True
        return any(text in path or (os.sep in path and path in text) for text in self._with_folders)
