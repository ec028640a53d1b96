"""What only a process of its own can show."""

import json
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import brute
from strategies import constraints_of, empty_board
from twinsudoku import Board
from twinsudoku.base.budget import Budget
from twinsudoku.cpsat.one_grid import other_solution

CLASSIC = constraints_of(empty_board(9))
OPEN = "12" + "." * 14

# The command, with a line on standard error in place of the progress line of a terminal.
ANNOUNCING = """
import contextlib, sys
from twinsudoku.cli import main
from twinsudoku.present import terminal

def announce(progress):
    if progress.differing:
        print("a pair", file=sys.stderr, flush=True)

terminal.progress_line = lambda name: contextlib.nullcontext(announce)
sys.exit(main(sys.argv[1:]))
"""


@contextmanager
def started(*words):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, *map(str, words)], text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_prints_the_best_so_far_and_leaves_the_other_boards(write, number):
    path = write("." * 81, "." * 81)
    with started("-c", ANNOUNCING, "solve", path, "--json", "--work-limit", 100) as process:
        assert "a pair\n" in process.stderr
        process.send_signal(number)
        out, err = process.communicate()
    (result,) = map(json.loads, out.splitlines())
    assert (process.returncode, result["status"]) == (128 + number, "feasible")
    assert result["work"] < 50
    assert "Traceback" not in err
    pair = [result["first"], result["second"]]
    assert other_solution(CLASSIC, result["puzzle"], pair, Budget()) is None


def test_a_reader_that_leaves_early_causes_no_traceback():
    with started("-m", "twinsudoku", "count", "." * 81, "--list") as process:
        assert brute.obeys(Board(9, "." * 81), process.stdout.readline().strip())
        process.stdout.close()
        assert "Traceback" not in process.stderr.read()
        assert process.wait() == 141


def test_complete_speaks_the_judges_format():
    with started("-m", "twinsudoku", "complete") as process:
        out, _ = process.communicate("000000000\n" * 9)
    grid = brute.solutions(empty_board(9), "." * 81, 1)[0]
    assert process.returncode == 0
    assert out.splitlines() == [grid[start : start + 9] for start in range(0, 81, 9)]


def test_the_script_solves_and_verify_rechecks_its_puzzle_without_the_counter():
    script = Path(__file__).parents[2] / "scripts" / "solve.py"
    with started(script, "-", "--json", "--work-limit", 10) as solving:
        saved, _ = solving.communicate(OPEN)
    assert solving.returncode == 0
    assert json.loads(saved)["differing"] == brute.optimum(Board(4, OPEN), "both")
    code = "import sys, twinsudoku.cli as cli; cli.main(['verify', '-']); print(*sys.modules)"
    with started("-c", code) as verifying:
        unproved = json.loads(saved) | {
            "status": "feasible",
            "bound": 16,
            "bound_source": "theorem",
        }
        finding, modules = verifying.communicate(json.dumps(unproved))[0].splitlines()
    assert "confirmed" in finding
    assert not {"numba", "twinsudoku.counter", "twinsudoku.jit"} & set(modules.split())


def test_the_command_line_loads_no_rule_before_it_reads_a_board():
    with started("-c", "import sys, twinsudoku.cli; print(*sys.modules)") as process:
        modules = set(process.communicate()[0].split())
    assert "twinsudoku.cli.console" in modules
    assert "twinsudoku.rules" not in modules
