import math
import threading
from types import SimpleNamespace

import pytest

from twinsudoku.base import budget as budget_module
from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError


def test_no_limit_is_never_exhausted():
    budget = Budget()
    budget.spend(1e12)
    assert not budget.exhausted
    assert budget.work_left == budget.seconds_left == math.inf


def test_a_part_draws_on_the_whole_and_ends_with_it():
    whole = Budget(work=10)
    small, large = whole.part(work=2), whole.part(work=100)
    small.spend(2)
    assert (small.exhausted, large.exhausted, large.work_left) == (True, False, 8)
    whole.spend(8)
    with pytest.raises(OutOfTimeError):
        large.check()


def test_the_clock_of_a_part_starts_when_it_is_made(monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(budget_module, "time", clock)
    whole = Budget(seconds=10)
    clock.now = 4
    short, long = whole.part(seconds=3), whole.part(seconds=60)
    assert (short.seconds_left, long.seconds_left) == (3, 6)
    clock.now = 7
    assert (short.exhausted, long.exhausted, whole.elapsed) == (True, False, 7)


def test_a_stop_reaches_the_parts_but_not_the_whole():
    stop, whole = threading.Event(), Budget()
    inner = whole.part(stop=stop).part()
    assert not inner.exhausted
    stop.set()
    assert (inner.stopped, inner.exhausted, whole.exhausted) == (True, True, False)
