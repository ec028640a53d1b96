"""The cache of compiled kernels, tried on a kernel that compiles in a moment."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from twinsudoku.jit import decorators as jit
from twinsudoku.jit.announcing import announcing_compilation


def triple(number):
    return 3 * number


def compiles(argument=14):
    """Call the kernel as a new process would, and return whether it had to be compiled."""
    kernel = jit.kernel(triple)
    assert kernel(argument) == 3 * argument
    return bool(kernel.stats.cache_misses)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(jit, "CACHE", tmp_path)
    return tmp_path


def test_each_signature_is_compiled_once(folder):
    assert [compiles(each) for each in (14, 0.5, 14, 0.5)] == [True, True, False, False]


@pytest.mark.parametrize(
    "harm",
    [
        lambda data: b"",
        lambda data: data[:100],
        lambda data: data[:-1],
        lambda data: data[:512] + bytes(512) + data[1024:],
        lambda data: bytes(len(data)),
    ],
    ids=["empty", "cut", "a byte short", "a zeroed block", "all zeros"],
)
def test_a_damaged_file_is_compiled_again_and_replaced(folder, harm):
    assert compiles()
    (path,) = folder.iterdir()
    path.write_bytes(harm(path.read_bytes()))
    assert [compiles(), compiles()] == [True, False]


def test_a_file_under_another_name_is_not_run(folder):
    assert compiles(14) and compiles(0.5)
    one, other = folder.iterdir()
    one.write_bytes(other.read_bytes())
    assert sorted([compiles(14), compiles(0.5)]) == [False, True]


@pytest.mark.parametrize("number", [errno.ENOSPC, errno.EROFS])
def test_a_failed_write_is_named_and_costs_no_answer(folder, monkeypatch, number):
    def fail(path, _):
        path.touch()
        raise OSError(number, "no writing")

    monkeypatch.setattr(Path, "write_bytes", fail)
    notices = []
    with announcing_compilation(notices.append):
        assert compiles()
    assert notices[-1].startswith(f"notice: {folder / 'triple-'}")
    assert "no writing" in notices[-1]
    assert list(folder.iterdir()) == []


def test_switching_numba_off_gets_a_plain_error():
    command = [sys.executable, "-m", "twinsudoku", "count", "." * 16]
    env = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr.startswith("error: NUMBA_DISABLE_JIT")) == (2, True)


@jit.inner
def _doubled(number):
    return 2 * number


@jit.inline
def _quadrupled(number):
    return _doubled(_doubled(number))


def sixfold(number):
    return _quadrupled(number) + _doubled(number)


def test_only_the_kernel_becomes_machine_code_and_its_file_holds_all_that_it_calls(folder):
    assert jit.kernel(sixfold)(7) == 42
    for helper in (_doubled, _quadrupled):
        (compiled,) = helper.overloads.values()
        assert not compiled.library._compiled
    loaded = jit.kernel(sixfold)
    assert (loaded(7), bool(loaded.stats.cache_misses)) == (42, False)
