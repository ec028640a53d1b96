"""Real processes, really interrupted and killed."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from contextlib import closing, contextmanager, suppress

import numba
import psutil
import pytest

from runs.samples import (
    EASY,
    ENDLESS,
    NO_LIMIT,
    lines_in,
    rows,
    run,
    summary,
    wait_until,
    write_boards,
)
from twinsudoku.core.result import Result
from twinsudoku.core.settings import Settings
from twinsudoku.formats import parse_board, read_boards
from twinsudoku.jit import entries
from twinsudoku.runs import runner
from twinsudoku.runs.batch.solving import Batch
from twinsudoku.runs.jobs import Job, Outcome, execute
from twinsudoku.runs.local import LocalPool
from twinsudoku.runs.workspace import open_workspace
from twinsudoku.solving import prepare

SETTINGS = Settings(work_limit=float(NO_LIMIT[1]))


def workspace(folder):
    journal = folder / "out/results.jsonl"
    return open_workspace(
        folder / "boards", read_boards, journal, SETTINGS, runner.Placement(jobs=1), print
    )


@contextmanager
def stuck_batch(folder):
    """Yield a batch that has saved one board, is on an endless one, and has one to go."""
    boards = write_boards(folder / "boards", a=EASY[0], b=ENDLESS, c=EASY[1])
    words = ["batch", boards, "--out", folder / "out", "--jobs", "1", *NO_LIMIT]
    with subprocess.Popen(
        [sys.executable, "-m", "twinsudoku", *words],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            wait_until(lambda: lines_in(folder / "out/results.jsonl") or process.poll())
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_to_the_group_saves_a_summary_and_leaves_the_rest_to_do(tmp_path, number):
    with stuck_batch(tmp_path) as process:
        os.killpg(process.pid, number)
        assert "Traceback" not in process.stderr.read()
        assert process.wait() == 128 + number
    first, _, last = (row["status"] for row in summary(tmp_path / "out"))
    assert (first, last) == ("optimal", "pending")
    with workspace(tmp_path) as space:
        assert sum(Batch(space).left.values()) == 2


def test_a_second_batch_is_refused_until_the_first_is_killed(tmp_path, capsys):
    with stuck_batch(tmp_path) as process:
        assert run("batch", tmp_path / "boards", "--out", tmp_path / "out") == 2
        assert "in use by another" in capsys.readouterr().err
        workers = psutil.Process(process.pid).children()
        assert workers
        process.kill()
        process.wait()
        wait_until(lambda: all(map(has_ended, workers)))
    with workspace(tmp_path) as space:
        assert sum(Batch(space).left.values()) == 2


def job(text):
    return Job.of(parse_board(text), Settings(work_limit=1e6, workers=1, seed=1))


def test_a_dead_worker_costs_only_its_own_board():
    with closing(LocalPool(2)) as pool:
        pool.submit(job(ENDLESS))
        (victim,) = (worker.process for worker in pool._busy)
        pool.submit(job(EASY[0]))
        victim.kill()
        outcomes = []
        wait_until(lambda: outcomes.extend(pool.collect(1)) or len(outcomes) == 2)
    results = {each.job.board.givens: each.result for each in outcomes}
    assert results[EASY[0]].status == "optimal"
    assert results[ENDLESS].status == "error"
    assert "signal 9" in results[ENDLESS].reason


def test_once_the_kernels_are_compiled_only_the_workers_load_the_solver(tmp_path):
    prepare(SETTINGS)
    words = ["batch", str(write_boards(tmp_path / "boards", a=EASY[0])), "--out", str(tmp_path)]
    code = (
        f"import sys, twinsudoku.cli as cli; assert cli.main({words}) == 0; "
        "assert not {'numba', 'ortools'} & sys.modules.keys()"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_worker_knows_when_the_kernels_are_not_compiled(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    with closing(LocalPool(1)) as pool:
        assert not pool.has_kernels()


def test_without_a_cache_folder_no_kernel_counts_as_compiled(monkeypatch):
    monkeypatch.setattr(entries, "CACHE", None)
    assert not entries.Entry(numba.njit(lambda number: number), int).is_compiled


def test_a_worker_leaves_signals_to_its_parent():
    with closing(LocalPool(1)) as pool:
        pool.submit(job(EASY[0]))
        (worker,) = multiprocessing.active_children()

        def signal_and_collect():
            os.kill(worker.pid, signal.SIGINT)
            os.kill(worker.pid, signal.SIGTERM)
            return list(pool.collect(0.02))

        (outcome,) = wait_until(signal_and_collect)
    assert outcome.result.status == "optimal"


def test_an_exception_in_the_solver_becomes_an_error_row(monkeypatch):
    def exhausted(*_, **__):
        raise MemoryError("no room")

    monkeypatch.setattr("twinsudoku.solving.answers", exhausted)
    result = execute(job(EASY[0]), threading.Event()).result
    assert (result.status, result.reason) == ("error", "MemoryError: no room")


class InterruptedPool:
    """Gets a signal during its first job, and hands that job in when told to stop."""

    number = signal.SIGINT

    def __init__(self, _jobs):
        self.job, self.stopped = None, False

    def has_kernels(self):
        return False

    def capacity(self):
        return 1

    def submit(self, job):
        self.job = job
        signal.raise_signal(self.number)

    def collect(self, _seconds):
        if self.stopped:
            yield Outcome(self.job, Result(name="a.txt", board="", status="feasible", differing=4))

    def stop(self):
        self.stopped = True

    def close(self):
        pass


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_the_best_so_far_is_saved_but_not_as_finished(tmp_path, monkeypatch, number):
    monkeypatch.setattr(InterruptedPool, "number", number)
    monkeypatch.setattr(runner, "LocalPool", InterruptedPool)
    boards, out = write_boards(tmp_path / "boards", a=ENDLESS, b=EASY[0]), tmp_path / "out"
    assert run("batch", boards, "--out", out, *NO_LIMIT) == 128 + number
    assert [row["differing"] for row in rows(out / "interrupted.jsonl")] == [4]
    assert rows(out / "results.jsonl") == []
    assert [row["status"] for row in summary(out)] == ["interrupted", "pending"]


def test_a_tuning_keeps_its_best_so_far_too(tmp_path, monkeypatch):
    monkeypatch.setattr(InterruptedPool, "number", signal.SIGTERM)
    monkeypatch.setattr(runner, "LocalPool", InterruptedPool)
    boards, out = write_boards(tmp_path / "boards", a=ENDLESS), tmp_path / "out"
    assert run("tune", boards, "--out", out) == 143
    assert [row["differing"] for row in rows(out / "interrupted.jsonl")] == [4]
