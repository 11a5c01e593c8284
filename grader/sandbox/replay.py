"""In the judge: a child's conversation, kept so that checks can run again without running the student's code again."""

from grader.sandbox.nursery import Nursery
from grader.sandbox.process import Lost, Process, Transcript


class Diverged(Lost):
    """The checks asked for something that was not recorded, so only a real child can answer."""


class Recording:
    """Hands out real children, and keeps what was said to and by the first."""

    def __init__(self, nursery: Nursery) -> None:
        self._nursery = nursery
        self._transcript: Transcript | None = None

    def child(self, libraries: frozenset[str]) -> Process:
        process = self._nursery.child(libraries)
        if self._transcript is None:
            self._transcript = process.transcript = Transcript()
        return process

    def replay(self, libraries: frozenset[str]) -> Process:
        """A stand-in for that first child. It can be had once."""
        transcript, self._transcript = self._transcript, None
        if transcript is None:
            raise Diverged
        return _Replay(transcript)


class _Replay(Process):
    def __init__(self, transcript: Transcript) -> None:
        super().__init__()
        self._due = transcript.sent
        self._replies = transcript.received

    @property
    def scratch(self) -> str:
        raise Diverged

    def allow(self, seconds: float, total: float | None = None) -> None:
        """The real child kept to its limits, or its replies end early."""

    def exit_code(self) -> int:
        raise Diverged

    def release(self) -> None:
        """There is nothing to end."""

    def _write(self, data: bytes) -> None:
        if not self._due or self._due.popleft() != data:
            raise Diverged

    def _read(self, size: int) -> bytes:
        if not self._replies:
            raise Diverged
        return self._replies.popleft()
