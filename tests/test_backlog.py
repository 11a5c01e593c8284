"""Which waiting calls a free worker takes."""

from concurrent.futures import Future

from grader.workers.backlog import Backlog, Pending


def backlog_of(exercises):
    backlog = Backlog()
    backlog.extend(Pending(print, place, Future(), exercise) for place, exercise in enumerate(exercises))
    return backlog


def taken(backlog, worker, size):
    return [call.item for call in backlog.take(worker, size)]


def test_workers_keep_to_their_own_exercises_until_only_others_are_left():
    backlog = backlog_of("abcabcabc")
    turns = [("one", 1), ("two", 1), ("one", 5), ("one", 2), ("one", 2), ("one", 1), ("two", 1)]
    assert [taken(backlog, *turn) for turn in turns] == [[0], [1], [3, 6], [2, 5], [8], [4], [7]]


def test_no_call_waits_for_ever_behind_a_workers_own():
    backlog = backlog_of("ab" * 1000)
    order = [taken(backlog, "one", 1)[0] for _ in range(2000)]
    assert sorted(order) == list(range(2000))
    assert max(turn - place for turn, place in enumerate(order)) < 500


def test_a_call_that_has_ended_a_worker_goes_first_and_alone():
    backlog = backlog_of("aaba")
    backlog[2].deaths = 1
    assert [taken(backlog, "one", 3), taken(backlog, "one", 3)] == [[2], [0, 1, 3]]
