"""A real scheduler and real workers, all on 127.0.0.1."""

import json
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from distributed import Client

from runs.samples import EASY, ENDLESS, NO_LIMIT, lines_in, rows, run, wait_until, write_boards
from twinsudoku.runs import cluster


@pytest.fixture
def dask(tmp_path):
    """Yield the scheduler's address and process, and the worker processes by name."""
    processes = []

    def start(program, *words):
        command = [sys.executable, "-m", "dask", program, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0", *words]
        processes.append(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL))
        return processes[-1]

    try:
        contact = tmp_path / "scheduler.json"
        scheduler = start("scheduler", "--port", "0", "--scheduler-file", contact)
        wait_until(lambda: contact.exists() and contact.read_text().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        flags = ["--nthreads", "1", "--no-nanny", "--local-directory", tmp_path]
        yield address, scheduler, {n: start("worker", address, "--name", n, *flags) for n in "ab"}
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_batch_outlives_a_worker_but_not_its_scheduler(dask, tmp_path):
    address, scheduler, workers = dask
    boards = write_boards(tmp_path / "boards", easy="\n".join(EASY))
    journal = tmp_path / "out/results.jsonl"
    words = ["batch", boards, "--out", journal.parent, "--scheduler", address, *NO_LIMIT]
    threads = ThreadPoolExecutor(1)
    with Client(address, set_as_default=False) as client:
        client.wait_for_workers(2)
        workers["a"].send_signal(signal.SIGSTOP)  # so that it dies with a board in hand
        status = threads.submit(run, *words)
        wait_until(lambda: lines_in(journal) >= 3 or status.done())
        assert not status.done()
        workers["a"].kill()
        assert status.result() == 0
        assert [row["status"] for row in rows(journal)] == ["optimal"] * len(EASY)
        assert len({row["name"] for row in rows(journal)}) == len(EASY)

        write_boards(boards, endless=ENDLESS)
        # Only a process of its own shows what Dask's loggers print.
        command = [sys.executable, "-m", "twinsudoku", *words]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as batch:
            wait_until(lambda: any(client.processing().values()) or batch.poll() is not None)
            client.close()
            scheduler.kill()
            _plan, message = batch.stderr.read().splitlines()
    assert batch.returncode == 2
    assert "lost the scheduler" in message
    assert lines_in(journal) == len(EASY)


@pytest.mark.parametrize("listening", [False, True])
def test_an_unreachable_scheduler_gets_one_line(tmp_path, monkeypatch, capsys, listening):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    boards = write_boards(tmp_path / "boards", a=EASY[0])
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        if listening:
            deaf.listen()
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        assert run("batch", boards, "--out", tmp_path / "out", "--scheduler", address) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert f"{address}: cannot reach" in line


def test_the_missing_extra_is_named(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "distributed", None)
    boards = write_boards(tmp_path / "boards", a=EASY[0])
    assert run("batch", boards, "--out", tmp_path / "out", "--scheduler", "127.0.0.1:8786") == 2
    assert "twinsudoku[cluster]" in capsys.readouterr().err
