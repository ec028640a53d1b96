from dataclasses import replace

import pytest

import brute
from strategies import constraints_of, empty_board
from twinsudoku import Board, Result
from twinsudoku.board import Rule
from twinsudoku.budget import Budget
from twinsudoku.formats import board_text
from twinsudoku.grid import BLANK, differing_cells, filled_cells, with_cell
from twinsudoku.verifying import verify

EMPTY = empty_board(4)
PLAIN = constraints_of(EMPTY)
GRIDS = brute.solutions(PLAIN, EMPTY.givens)
FIRST, SECOND = next(brute.twins_among(GRIDS, GRIDS))
COMMON = brute.agreement(FIRST, SECOND)
DIFFERING = differing_cells(FIRST, SECOND)


def minimal_puzzle():
    puzzle = COMMON
    while spare := brute.spare_clues(PLAIN, puzzle):
        puzzle = with_cell(puzzle, spare[0], BLANK)
    return puzzle


def with_puzzle(puzzle):
    return {"puzzle": puzzle, "clues": len(filled_cells(puzzle))}


def on_board(givens=EMPTY.givens, *rules):
    return {"board": board_text(Board(4, givens, rules))}


PUZZLE = minimal_puzzle()
TRUE = Result(
    name="sample",
    status="feasible",
    givens="both",
    first=FIRST,
    second=SECOND,
    differing=len(DIFFERING),
    bound=16,
    minimal=True,
    **on_board(),
    **with_puzzle(PUZZLE),
)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {**with_puzzle(COMMON), "minimal": False},
        {**with_puzzle(COMMON), **on_board(COMMON), "keep_givens": True},
        {**on_board(FIRST), "givens": "first"},
        on_board(EMPTY.givens, Rule("across", tuple(DIFFERING), ("differ",))),
    ],
)
def test_a_true_result_is_confirmed(changes):
    verdict = verify(replace(TRUE, **changes), Budget())
    assert (verdict.faults, verdict.finished) == ([], True)


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        (with_puzzle(with_cell(PUZZLE, filled_cells(PUZZLE)[0], BLANK)), "third solution"),
        (with_puzzle(COMMON), "not minimal"),
        ({**with_puzzle(COMMON), **on_board(COMMON)}, "not minimal"),
        ({**with_puzzle(COMMON), **on_board(PUZZLE), "keep_givens": True}, "not minimal"),
        (with_puzzle(FIRST), "second grid does not hold the puzzle's clues"),
        ({"first": FIRST[1] + FIRST[1:]}, "first grid is incomplete or breaks a rule"),
        ({"second": BLANK + SECOND[1:]}, "second grid is incomplete or breaks a rule"),
        ({"second": FIRST, "differing": 0}, "the same"),
        ({"first": FIRST[:-1]}, "first is not 16 cells"),
        ({"puzzle": with_cell(PUZZLE, 7, "5")}, "puzzle is not 16 cells"),
        ({"second": None}, "second is missing"),
        ({"differing": len(DIFFERING) + 1}, "cells differ"),
        ({"clues": 0}, "clues, not 0"),
        ({"bound": len(DIFFERING) - 1}, "the bound"),
        ({"bound": 17}, "the bound"),
        ({"status": "optimal"}, "its status is optimal"),
        ({"bound": len(DIFFERING)}, "its status is feasible"),
        ({"status": "infeasible"}, "yet it has a pair"),
        (on_board(FIRST), "second grid does not hold the givens"),
        ({**on_board(SECOND), "givens": "first"}, "first grid does not hold the givens"),
        ({**on_board(COMMON), "keep_givens": True}, "does not keep the givens"),
        (on_board(EMPTY.givens, Rule("nonconsecutive")), "breaks a rule"),
        (on_board(EMPTY.givens, Rule("across", (DIFFERING[0],), ("same",))), "across rule"),
        ({"board": "no board"}, "cannot be read"),
    ],
)
def test_each_kind_of_false_result_is_rejected(changes, fault):
    assert fault in "; ".join(verify(replace(TRUE, **changes), Budget()).faults)


def test_it_says_what_it_did_not_check():
    def unchecked(result):
        return "; ".join(verify(result, Budget()).unchecked)

    assert "optimal" in unchecked(replace(TRUE, status="optimal", bound=len(DIFFERING)))
    assert "minimality" in unchecked(replace(TRUE, minimal=False))
    assert "no twin pair" in unchecked(Result(name="", board=TRUE.board, status="infeasible"))


def test_running_out_of_work_confirms_nothing():
    verdict = verify(TRUE, Budget(work=0))
    assert (verdict.faults, verdict.finished) == ([], False)
