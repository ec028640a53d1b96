import math
import signal
import threading
import time
from contextlib import suppress

import pytest

from twinsudoku.base import interrupts
from twinsudoku.base.interrupts import deferring_interrupt, heeding_signals
from twinsudoku.counter import tallies


@pytest.mark.parametrize(("echo_seconds", "saved"), [(math.inf, True), (0, False)])
def test_an_echo_lets_the_saving_finish_and_a_second_request_does_not(
    monkeypatch, echo_seconds, saved
):
    monkeypatch.setattr(interrupts, "_ECHO_SECONDS", echo_seconds)
    steps = []
    with pytest.raises(KeyboardInterrupt), heeding_signals(), deferring_interrupt() as stop:
        for _ in range(2):
            signal.raise_signal(signal.SIGTERM)
            steps.append(stop.is_set())
    assert steps == ([True, True] if saved else [True])


def test_an_interrupt_that_was_swallowed_starts_no_new_work():
    with heeding_signals():
        with suppress(KeyboardInterrupt):
            signal.raise_signal(signal.SIGTERM)
        with pytest.raises(KeyboardInterrupt), deferring_interrupt():
            pytest.fail("the work began")


def test_the_handlers_are_put_back(run):
    before = [*map(signal.getsignal, interrupts.SIGNALS)]
    assert run("convert", "." * 16, "--to", "line").status == 0
    assert [*map(signal.getsignal, interrupts.SIGNALS)] == before


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_lights_prints_its_best_plan(run, write, monkeypatch, number, status):
    search = "twinsudoku.lights.planner.Planner.search"
    monkeypatch.setattr(search, lambda *_: signal.raise_signal(number))
    assert run("lights", write("1 2", "00", "11"))[:2] == (status, "1\n0 1\n")


def test_count_prints_what_it_has(run, monkeypatch):
    count_within = tallies.count_within

    def terminated(*arguments):
        # This runs on a worker thread, where a signal would not wake the main one.
        while not arguments[-1].stopped:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGTERM)
            time.sleep(0.01)
        return count_within(*arguments)

    monkeypatch.setattr(interrupts, "_ECHO_SECONDS", math.inf)
    monkeypatch.setattr(tallies, "count_within", terminated)
    ran = run("count", "." * 81, "--limit", 10**12)
    assert ran.status == 143
    assert int(ran.out.removesuffix("+\n")) < 10**12


def test_an_import_that_a_signal_breaks_is_an_interrupt(run, monkeypatch):
    def load(_):
        try:
            signal.raise_signal(signal.SIGTERM)
        except KeyboardInterrupt:
            raise ImportError("initialization failed") from None

    monkeypatch.setattr("twinsudoku.cli.import_module", load)
    assert run("verify", "-") == (143, "", "")
