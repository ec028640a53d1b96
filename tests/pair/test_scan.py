import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache

import pytest
from hypothesis import given

import brute
from strategies import (
    empty_board,
    examples,
    givens_as_rules,
    make_rule,
    problem_of,
    problems,
    random_board,
)
from twinsudoku.board import Board
from twinsudoku.budget import Budget
from twinsudoku.pair import scan as scan_module
from twinsudoku.pair.pursuit import Pursuit
from twinsudoku.pair.scan import Scan, ScanWorker
from twinsudoku.pair.standing import Standing

LONG_LIST = empty_board(5, *givens_as_rules("12"))
"""Long enough for blocks of 8, 64, 512 and 4,096 grids."""


def scanner_for(scan, standing):
    return ScanWorker(scan, standing.problem.counter(), Pursuit(standing))


def scanned(problem, workers=1, work=None):
    standing = Standing(problem, Budget())
    scan = Scan(standing)

    def take_part(_):
        scanner = scanner_for(scan, standing)
        while scan.listing or scanner.promise:
            scanner.step(Budget(work=work))

    with ThreadPoolExecutor(workers) as threads:
        list(threads.map(take_part, range(workers)))
    return standing


def assert_proves(standing, twins):
    best = max((brute.distance(*pair) for pair in twins), default=0)
    assert (standing.differing, standing.bound, standing.bound_source) == (best, best, "scan")
    assert standing.pair in (twins or [None])


@cache
def solutions_of(board):
    return brute.solutions(board, board.givens)


@examples(30)
@given(problems(most=150))
def test_the_scan_proves_the_optimum(problem):
    assert_proves(scanned(problem), brute.admissible_twins(problem.design.board, problem.mode))


@pytest.mark.parametrize("size", [9, 12, 16])
def test_large_boards(size):
    problem = problem_of(random_board(random.Random(size), size, 100, plain=True))
    assert_proves(scanned(problem), brute.admissible_twins(problem.design.board, problem.mode))


@pytest.mark.parametrize("seed", range(6))
def test_single_rows_of_a_long_list(seed):
    """With the first grid fixed, a twin that is wrongly pruned has few others to cover for it."""
    rng, grids = random.Random(seed), solutions_of(LONG_LIST)
    first = rng.choice(grids)
    twins = list(brute.twins_among(grids, [first]))
    assert len(grids) > 4096
    assert_proves(scanned(problem_of(replace(LONG_LIST, givens=first), "first")), twins)
    for pair in rng.sample(twins, 5):  # `across` rules that leave just this twin
        rules = tuple(
            make_rule("across", (cell,), ("allow", f"{a}-{b}") if a != b else ("same",))
            for cell, (a, b) in enumerate(zip(*pair, strict=True))
        )
        only_one = problem_of(Board(5, first, LONG_LIST.rules + rules), "first")
        assert_proves(scanned(only_one), [pair])


@pytest.mark.parametrize(
    "across", [(), (make_rule("across", (), ("all", "forbid", "1-2", "2-3", "4-1")),)]
)
def test_workers_that_share_rows_in_tiny_slices(across):
    problem = problem_of(empty_board(4, make_rule("boxes", words=("none",)), *across))
    assert_proves(
        scanned(problem, workers=3, work=1e-5),
        brute.admissible_twins(problem.design.board, problem.mode),
    )


def test_nothing_is_proved_while_a_worker_still_holds_rows():
    problem = problem_of(Board(5, "12345" + "." * 20))
    standing = Standing(problem, Budget())
    scan = Scan(standing)
    scanner = scanner_for(scan, standing)
    while scan.listing:
        scanner.step(Budget())
    held = scan.take_rows()
    while scanner.promise:
        scanner.step(Budget())
    assert standing.bound_source == "theorem"
    scan.return_rows(0, held)
    while scanner.promise:
        scanner.step(Budget())
    assert (standing.bound, standing.bound_source) == (standing.differing, "scan")


def test_a_list_that_is_too_long_proves_nothing(monkeypatch):
    monkeypatch.setattr(scan_module, "MOST_SOLUTIONS", 100)
    standing = scanned(problem_of(empty_board(4)))
    assert (standing.pair, standing.bound_source) == (None, "theorem")
