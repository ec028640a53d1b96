import random
import threading
from types import SimpleNamespace

import pytest
from hypothesis import given

import brute
from strategies import boards, constraints_of, empty_board, examples
from twinsudoku import Board, Settings
from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.base.grid import BLANK, filled_cells, with_cell
from twinsudoku.core.clues import Clue, Clues
from twinsudoku.core.question import Question
from twinsudoku.counter import Counter
from twinsudoku.second_pass.thinning import ByCounting, thin, thin_pair

PLAIN = constraints_of(empty_board(4))
GRIDS = brute.solutions(empty_board(4), BLANK * 16)
PAIR = next(brute.twins_among(GRIDS, GRIDS))
COMMON = brute.agreement(*PAIR)


def thinned(counter, puzzle, tiers, budget, seed=0, spare_work=0.01):
    units = [[Clue((cell,)) for cell in tier] for tier in tiers]
    result = thin(
        ByCounting(counter), Clues(puzzle), units, random.Random(seed), budget, spare_work
    )
    return SimpleNamespace(puzzle=result.clues.digits, minimal=result.minimal)


@examples(10)
@given(boards(sizes=(4, 5), most=20))
def test_the_same_two_solutions_remain_and_no_clue_can_go(board):
    constraints = constraints_of(board)
    grids = brute.solutions(board, board.givens)
    for pair in list(brute.twins_among(grids, grids[:1]))[:2]:
        common = brute.agreement(*pair)
        result = thinned(Counter(constraints), common, [filled_cells(common)], Budget())
        assert result.minimal
        assert brute.solutions(board, result.puzzle, 3) == sorted(pair)
        assert not brute.spare_clues(board, result.puzzle)


def test_clues_in_no_tier_stay():
    pinned, free = filled_cells(COMMON)[:6], filled_cells(COMMON)[6:]
    puzzle = thinned(Counter(PLAIN), COMMON, [free], Budget()).puzzle
    assert (
        set(brute.spare_clues(empty_board(4), puzzle)) <= set(pinned) <= set(filled_cells(puzzle))
    )


def test_more_orders_never_leave_more_clues():
    def clues(seed, spare_work):
        result = thinned(Counter(PLAIN), COMMON, [filled_cells(COMMON)], Budget(), seed, spare_work)
        return len(filled_cells(result.puzzle))

    gains = [clues(seed, 0) - clues(seed, 0.02) for seed in range(12)]
    assert min(gains) >= 0
    assert max(gains) > 0


@pytest.mark.parametrize("work", [0, 1e-4, 2e-4])
def test_a_sweep_that_is_cut_short_keeps_two_solutions_and_says_so(work):
    result = thinned(Counter(PLAIN), COMMON, [filled_cells(COMMON)], Budget(work=work))
    assert not result.minimal
    assert brute.solutions(empty_board(4), result.puzzle) == sorted(PAIR)


def test_a_clue_whose_count_never_ends_stays_and_the_others_go():
    stubborn = filled_cells(COMMON)[0]

    class Stalling(Counter):
        def thinned(self, puzzle, cells, budget):
            return super().thinned(puzzle, cells[: cells.index(stubborn)], budget)

        def count(self, puzzle, limit, budget, barred):
            if barred == stubborn:
                budget.spend(budget.work_left)
                raise OutOfTimeError
            return super().count(puzzle, limit, budget, barred)

    result = thinned(Stalling(PLAIN), COMMON, [filled_cells(COMMON)], Budget(work=1))
    assert not result.minimal
    assert result.puzzle[stubborn] != BLANK
    assert set(brute.spare_clues(empty_board(4), result.puzzle)) <= {stubborn}


def test_a_lone_digit_is_decided_without_finding_the_two_solutions_again():
    found = []

    class Watched(Counter):
        def thinned(self, puzzle, cells, budget):
            return puzzle, 0

        def advance(self, *arguments):
            block = super().advance(*arguments)
            found.extend(self.encoding.unpack(block))
            return block

    assert thinned(Watched(PLAIN), COMMON, [filled_cells(COMMON)], Budget()).minimal
    assert found
    assert not set(found) & set(PAIR)


@examples(10)
@given(boards(sizes=(4, 5), most=20))
def test_quick_digits_go_in_one_call_just_as_they_would_one_by_one(board):
    counter, grids = Counter(constraints_of(board)), brute.solutions(board, board.givens)
    for pair in list(brute.twins_among(grids, grids[:1]))[:2]:
        puzzle = common = brute.agreement(*pair)
        for cell in (cells := filled_cells(common)):
            if not counter.needs(puzzle, cell, Budget()):
                puzzle = with_cell(puzzle, cell, BLANK)
        assert counter.thinned(common, cells, Budget()) == (puzzle, len(cells))


def test_a_digit_whose_count_is_cut_short_is_not_dropped():
    puzzle = ".3..5....2.9.........7..4...5......36....4..2..78..9.......2.......3...6..4...7.."
    counter = Counter(constraints_of(empty_board(9)))
    assert counter.thinned(puzzle, [1], Budget(work=1e-9)) == (puzzle, 0)
    assert counter.thinned(puzzle, [1], Budget()) == (puzzle, 1)


def test_a_sweep_of_quick_digits_asks_for_no_count_of_its_own(monkeypatch):
    monkeypatch.delattr(Counter, "needs")
    assert thinned(Counter(PLAIN), COMMON, [filled_cells(COMMON)], Budget(), spare_work=0).minimal


def test_two_threads_do_not_each_drop_a_clue_that_the_other_leans_on():
    both_asking, asked = threading.Barrier(2, timeout=30), []

    def works(clues, unit, budget):
        asked.append(clues)
        if len(asked) <= 2:
            raise OutOfTimeError
        if len(asked) <= 4:
            both_asking.wait()
        return clues.without(unit).digits != ".."

    result = thin(
        works, Clues("12"), [[Clue((0,)), Clue((1,))]], random.Random(0), Budget(), 0, [works]
    )
    assert result.minimal
    assert result.clues.digits in ("1.", ".2")


@pytest.mark.parametrize("seed", range(3))
def test_digits_in_the_cells_that_rules_bind_most_are_tried_last(monkeypatch, seed):
    bound, asked = {0, 1, 5}, []

    def refusing(counter, puzzle, cells, budget):
        asked.extend(cells)
        return puzzle, len(cells)

    monkeypatch.setattr(Counter, "thinned", refusing)
    board = Board(4, BLANK * 16, ["white r1c1 r1c2", "black r1c2 r2c2"])
    grid = brute.solutions(board, board.givens, 1)[0]
    thin_pair(Question(board), (grid, grid), Settings(seed=seed, workers=1), Budget())
    assert set(asked[-3:]) == bound
    assert asked[-1] == 1
