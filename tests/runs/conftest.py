import threading

import pytest

from twinsudoku.runs import runner
from twinsudoku.runs.jobs import execute


@pytest.fixture
def solved(monkeypatch):
    """Return the list of the jobs that have been run."""
    jobs = []

    class InlinePool:
        def __init__(self, _jobs):
            self.submit = jobs.append

        def has_kernels(self):
            return False

        def capacity(self):
            return 1

        def collect(self, _seconds):
            yield execute(jobs[-1], threading.Event())

        def close(self):
            pass

    monkeypatch.setattr(runner, "LocalPool", InlinePool)
    return jobs
