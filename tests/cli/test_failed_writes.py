"""A write that fails ends the command with one line, which names the file."""

import errno
import io
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from twinsudoku.base.files import replacing
from twinsudoku.runs.journal import Journal

BOARD = "1234" + "." * 12
FULL = Path("/dev/full")
needs_full_device = pytest.mark.skipif(not FULL.exists(), reason="no /dev/full")


@needs_full_device
@pytest.mark.parametrize("boards", [1, 2000])
def test_standard_output(write, boards):
    command = [sys.executable, "-m", "twinsudoku", "convert", write(*[BOARD] * boards), "--to=grid"]
    with FULL.open("w") as full:
        buffered = os.environ | {"PYTHONUNBUFFERED": ""}
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, env=buffered)
    assert done.returncode == 2
    assert done.stderr == "error: standard output: No space left on device\n"


@needs_full_device
def test_a_picture(run, tmp_path):
    picture = tmp_path / "puzzle.svg"
    picture.symlink_to(FULL)
    ran = run("solve", BOARD, "--work-limit", 10, "--picture", picture)
    assert (ran.status, ran.err) == (2, f"error: {picture}: No space left on device\n")


def no_room(*_):
    raise OSError(errno.ENOSPC, "no room")


@needs_full_device
def test_the_spool_of_a_batch(run, write, tmp_path, monkeypatch):
    monkeypatch.setattr("twinsudoku.runs.inventory.TemporaryFile", lambda: FULL.open("w+b"))
    ran = run("batch", write(BOARD), "--out", tmp_path / "out")
    assert ran.status == 2
    assert ran.err.endswith(f" in {tempfile.gettempdir()}: No space left on device\n")


def test_a_journal(tmp_path, monkeypatch):
    journal = Journal(tmp_path / "results.jsonl", print)
    monkeypatch.setattr(os, "fsync", no_room)
    monkeypatch.setattr("twinsudoku.runs.journal._SYNC_SECONDS", 0)
    for step in (lambda: journal.append({"key": "a", "status": "unknown"}), journal.close):
        with pytest.raises(OSError, match=r"no room.*results\.jsonl"):
            step()


def test_a_file_that_is_replaced_whole(tmp_path):
    path = tmp_path / "summary.csv"
    path.write_text("before")
    with pytest.raises(OSError, match=r"no room.*/summary\.csv"), replacing(path):
        no_room()
    assert [each.read_text() for each in tmp_path.iterdir()] == ["before"]


@needs_full_device
def test_the_copy_of_standard_input(run, monkeypatch):
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda: FULL.open("r+b"))
    monkeypatch.setattr(sys, "stdin", io.StringIO(BOARD))
    ran = run("convert", "-", "--to", "line")
    assert ran.status == 2
    assert f"its copy in {tempfile.gettempdir()}: No space left" in ran.err
