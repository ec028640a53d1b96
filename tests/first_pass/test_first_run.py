import subprocess
import sys

import pytest

from twinsudoku import Settings
from twinsudoku.counter.kernels.counting import explore
from twinsudoku.first_pass import warmup
from twinsudoku.jit.entries import Entry
from twinsudoku.solving import prepare


@pytest.fixture
def started(monkeypatch):
    """Return the processes that have been started, once the kernels are loaded."""
    prepare(Settings())
    processes, start = [], subprocess.Popen

    def spy(*args, **options):
        processes.append(start(*args, **options))
        return processes[-1]

    monkeypatch.setattr(subprocess, "Popen", spy)
    return processes


def test_the_shares_name_the_types_that_the_kernels_are_called_with(started, monkeypatch):
    for entry in warmup.OURS + warmup.THEIRS:
        assert entry._kernel.signatures == [entry._types]
    monkeypatch.setattr(explore, "overloads", {})  # as in a new process
    warmup.compile_on_two_cores()
    assert started == []


def test_a_first_run_waits_for_the_other_process(started, monkeypatch, tmp_path):
    (tmp_path / "numpy.py").write_text("raise SystemExit(3)")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", [each for each in sys.path if each])
    monkeypatch.setattr(Entry, "is_compiled", False)
    warmup.compile_on_two_cores()
    assert [process.returncode for process in started] == [0]


def test_an_interrupt_ends_the_other_process(started, monkeypatch):
    def interrupted(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Entry, "is_compiled", False)
    monkeypatch.setattr(Entry, "compile", interrupted)
    with pytest.raises(KeyboardInterrupt):
        warmup.compile_on_two_cores()
    assert started[0].wait() < 0
