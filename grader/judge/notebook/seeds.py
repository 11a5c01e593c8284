"""Let a notebook and its tests draw from one sequence of random numbers, once either has seeded it."""

import hashlib

from grader.sandbox import CellProfile, GlobalGenerators, Kernel

_MOST_STATES = 200  # after the calls of one test


class SharedSeeds:
    """Keeps the judge's seeded generators in step with the notebook's.

    The judge takes only states that the reference had too, or student code could choose a test's inputs. A running
    test gives its state, which tells what it has drawn, only if the reference's code drew during it.
    """

    def __init__(self, kernel: Kernel, *, is_reference: bool) -> None:
        self.generators = GlobalGenerators()
        self._kernel, self._is_reference = kernel, is_reference
        self._profile = CellProfile()
        self._known: dict[str, str] = {}  # the judge's states, when they were last exchanged
        self._has_called = False

    def begin(self, profile: CellProfile) -> None:
        """Start a test from the states that the reference has at its cell."""
        self._profile, self._has_called = profile, False
        self.generators.seeded.clear()
        self._take(profile.random_states)

    def before_call(self) -> None:
        """Let student code draw on from where the test is."""
        if self.generators.seeded and (self._is_reference or self._profile.states_after_calls):
            self.after_call()
            self.send()
            self._has_called = True

    def after_call(self) -> None:
        """Let the test draw on from where student code has stopped."""
        has_called, self._has_called = self._has_called, False
        if not has_called or self._changes():
            return
        states, allowed = self._kernel.random_states(list(self._known)), self._profile.states_after_calls
        for name, state in states.items():
            if name in self._known and state != self._known[name]:
                digest = hashlib.sha256(state.encode(errors="replace")).hexdigest()[:24]
                if self._is_reference and digest not in allowed and len(allowed) < _MOST_STATES:
                    allowed.append(digest)
                if digest in allowed:
                    self._take({name: state})

    def send(self) -> None:
        """Give the notebook the generators that the test has seeded, or drawn from."""
        if changes := self._changes():
            self._kernel.set_random_states(changes)
            self._remember()

    def _changes(self) -> dict[str, str]:
        states = self.generators.states(self.generators.seeded)
        if self.generators.is_fresh:  # `Seeds` has passed that seed on, to both generators
            return states
        return {name: state for name, state in states.items() if state != self._known.get(name)}

    def _take(self, states: dict[str, str]) -> None:
        self.generators.set_states(states)
        self._remember()

    def _remember(self) -> None:
        self._known = self.generators.states(self.generators.seeded)
        self.generators.is_fresh = False
