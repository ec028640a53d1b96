from dataclasses import replace

import pytest

import brute
from strategies import constraints_of, empty_board, make_rule
from twinsudoku import Board, Result, Settings, solve, solving
from twinsudoku.base.grid import BLANK, differing_cells, filled_cells, with_cell
from twinsudoku.formats import board_text
from twinsudoku.formats.fpuzzles_out import sudokupad_link
from twinsudoku.rules.builders import links
from twinsudoku.rules.compiler import compile_layout
from twinsudoku.rules.pairs import V
from twinsudoku.verifying.verifying import verify, verify_with_link

EMPTY = empty_board(4)
PLAIN = constraints_of(EMPTY)
GRIDS = brute.solutions(empty_board(4), EMPTY.givens)
FIRST, SECOND = next(brute.twins_among(GRIDS, GRIDS))
COMMON = brute.agreement(FIRST, SECOND)
DIFFERING = differing_cells(FIRST, SECOND)


def minimal_puzzle():
    puzzle = COMMON
    while spare := brute.spare_clues(empty_board(4), puzzle):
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
    bound_source="cpsat",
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
        on_board(EMPTY.givens, make_rule("across", tuple(DIFFERING), ("differ",))),
    ],
)
def test_a_true_result_is_confirmed(changes):
    verdict = verify(replace(TRUE, **changes))
    assert (verdict.faults, verdict.finished) == ([], True)


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        (with_puzzle(with_cell(PUZZLE, filled_cells(PUZZLE)[0], BLANK)), "third solution"),
        (with_puzzle(COMMON), "not minimal"),
        ({**with_puzzle(COMMON), **on_board(COMMON)}, "not minimal"),
        ({**with_puzzle(COMMON), **on_board(PUZZLE), "keep_givens": True}, "not minimal"),
        (with_puzzle(FIRST), "second grid does not hold the puzzle's clues"),
        ({"first": FIRST[1] + FIRST[1:]}, "first grid repeats a digit"),
        ({"second": BLANK + SECOND[1:]}, "second grid is incomplete"),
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
        (on_board(EMPTY.givens, make_rule("nonconsecutive")), "breaks the rule nonconsecutive"),
        (
            on_board(EMPTY.givens, make_rule("across", (DIFFERING[0],), ("same",))),
            "a code or an across rule",
        ),
        ({"bound": 15, "bound_source": "theorem"}, "below the theorem's, which is 16"),
        ({"bound_source": None}, "a bound and its source"),
        ({"reason": "none exists"}, "also a reason"),
        ({"keep_givens": True, "givens": "first"}, "needs the givens in both"),
        ({"seconds": -1.0}, "seconds is -1"),
        ({"board": "no board"}, "cannot be read"),
    ],
)
def test_each_kind_of_false_result_is_rejected(changes, fault):
    assert fault in "; ".join(verify(replace(TRUE, **changes)).faults)


def test_it_says_what_it_did_not_check():
    def unchecked(result):
        return "; ".join(verify(result).unchecked)

    assert "the bound" in unchecked(replace(TRUE, bound=15))
    assert "minimality" in unchecked(replace(TRUE, minimal=False))


def test_running_out_of_work_confirms_nothing():
    verdict = verify(TRUE, time_limit=1e-9)
    assert (verdict.faults, verdict.finished) == ([], False)


@pytest.mark.parametrize(("status", "bound"), [("infeasible", 5), ("unknown", 0)])
def test_a_status_without_a_pair_must_fit_its_bound(status, bound):
    result = Result(name="", board=TRUE.board, status=status, bound=bound, bound_source="scan")
    assert verify(result).faults == [f"its status is {status}, with a bound of {bound}"]


@pytest.mark.parametrize(
    ("link", "faults"),
    [
        (sudokupad_link(Board(4, PUZZLE)), ""),
        (sudokupad_link(Board(4, COMMON)), "its link opens another puzzle"),
        (sudokupad_link(Board(4, PUZZLE, ["antiking"])), "its link opens another puzzle"),
        ("https://sudokupad.app/fpuzzlesjunk", "its link cannot be read"),
        (7, "its link cannot be read"),
    ],
)
def test_a_link_must_open_the_puzzle(link, faults):
    assert "".join(verify_with_link(TRUE, link, None).faults).partition(":")[0] == faults


@pytest.fixture
def v_compiled_as_six(monkeypatch):
    def wrongly(rule, layout):
        return links(layout, [rule.cells], lambda a, b: a + b == 6)

    monkeypatch.setattr(V, "constraints", wrongly)
    compile_layout.cache_clear()
    yield Board(4, BLANK * 16, ["v r1c1 r1c2"])
    compile_layout.cache_clear()


def test_a_rule_that_is_compiled_wrongly_cannot_confirm_itself(v_compiled_as_six, monkeypatch):
    settings = Settings(work_limit=5, workers=1, seed=0)
    with pytest.raises(RuntimeError, match="recount"):
        solve(v_compiled_as_six, settings)
    monkeypatch.setattr(solving, "recount", lambda *_: True)
    (fault,) = verify(solve(v_compiled_as_six, settings)).faults
    assert fault == "the first grid breaks the rule v r1c1 r1c2"
