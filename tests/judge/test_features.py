"""A run is set up for a feature however the checks spell its use."""

import pytest
from harness import course_of, eigengrade, records, statuses, write

from grader.judge.runners.features import Feature, features_of


def test_a_check_that_logs_to_its_own_stream_sees_what_the_code_logs(tmp_path):
    checks = """
        import io, logging, work
        def test_logs_nothing():
            logging.basicConfig(stream=(log := io.StringIO()), level="INFO", force=True)
            assert work.answer() == 42 and not log.getvalue()
    """
    noisy = "import logging\ndef answer(): logging.getLogger('work').info('Here'); return 42\n"
    work = write(tmp_path / "class", {"quiet/work.py": "def answer(): return 42\n", "noisy/work.py": noisy})
    eigengrade("grade", work, "--out", tmp_path / "out", "--course", course_of(tmp_path, checks), "--jobs", 1)
    verdicts = {name: statuses(record)["test_logs_nothing"] for name, record in records(tmp_path / "out").items()}
    assert verdicts == {"quiet": "passed", "noisy": "failed"}


@pytest.mark.parametrize(
    "line",
    [
        "from hypothesis.strategies import integers",
        "import pytest, hypothesis",
        "strategies = pytest.importorskip('hypothesis.strategies')",
    ],
)
def test_hypothesis_is_found_however_it_is_imported(line):
    assert features_of([line]) == {Feature.HYPOTHESIS}


def test_the_words_of_a_statistics_course_set_nothing_up():
    assert not features_of(['"""Evaluates the null hypothesis on random trees, after logging."""'])
