import random
from dataclasses import replace

import pytest

import brute
from strategies import constraints_of, empty_board, make_rule, question_of, random_grid
from twinsudoku import Board, Settings, solving
from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import BLANK
from twinsudoku.core.standing import Standing
from twinsudoku.counter import Counter
from twinsudoku.cpsat.one_grid import other_solution
from twinsudoku.first_pass import finding as first_pass
from twinsudoku.first_pass.search import search
from twinsudoku.first_pass.search.starts import Seeder

LATIN = make_rule("boxes", words=("none",))
FULL = random_grid(random.Random(0), 9)
TOO_LARGE_TO_SCAN = {
    "plain": empty_board(6),
    "classic": empty_board(9),
    "latin": empty_board(7),
    "links": empty_board(6, make_rule("thermo", (0, 7, 14)), make_rule("white", (20, 21))),
    "short groups": empty_board(8, make_rule("antiking")),
    "across": empty_board(6, make_rule("across", (), ("all", "forbid", "1-2", "3-4"))),
    "sums": Board(6, BLANK * 36, ["cage 9 r1c1 r2c1 r3c1", "arrow r4c4 r5c5 r6c6"]),
    "automata": Board(6, BLANK * 36, ["sandwich 5 row 2", "between r4c1 r5c2 r6c3"]),
    "givens": Board(9, FULL[:12] + BLANK * 69),
    "first grid fixed": Board(9, FULL),
}


@pytest.mark.parametrize("board", TOO_LARGE_TO_SCAN.values(), ids=TOO_LARGE_TO_SCAN)
def test_every_pair_that_is_offered_is_a_twin_pair(board, monkeypatch):
    offers = []

    class Listening(Standing):
        def offer(self, first, second):
            offers.append((first, second))
            super().offer(first, second)

    solving.prepare(Settings())
    monkeypatch.setattr(first_pass, "Standing", Listening)
    result = solving.solve(board, Settings(work_limit=0.4, workers=2, seed=1))
    constraints = constraints_of(board)
    assert {result.first, result.second} in map(set, offers)
    farthest = sorted(set(offers), key=lambda pair: brute.distance(*pair))[-12:]
    for pair in farthest + offers[:: len(offers) // 8 + 1]:
        assert pair[0] != pair[1]
        assert all(brute.obeys(board, each) for each in pair)
        assert other_solution(constraints, brute.agreement(*pair), pair, Budget()) is None


def test_symmetric_runs_are_what_reaches_far_on_a_large_board(monkeypatch):
    def reached():
        return solving.solve(empty_board(16), Settings(work_limit=2, workers=1, seed=1)).differing

    with_them = reached()
    monkeypatch.setattr(search, "symmetries", lambda _: iter(()))
    assert with_them >= reached() + 10


def test_bold_moves_are_what_reaches_the_record(monkeypatch):
    def reached(seed, work):
        return solving.solve(
            empty_board(9), Settings(work_limit=work, workers=1, seed=seed, target=62)
        )

    bold = reached(1, 3)
    monkeypatch.setattr(search, "_SYMMETRIC", replace(search._SYMMETRIC, is_bold=False))
    assert bold.differing == 62 > reached(1, bold.work).differing


def test_a_start_for_logic_has_marks_to_spare():
    def marks(**flags):
        question = question_of(empty_board(9), clues="kropki", **flags)
        counter = Counter.of(question)
        grid = counter.solution(question.givens, Budget())
        grid, _ = Seeder(question, counter, grid, random.Random(1)).draw(Budget())
        return len(question.common_clues(grid, grid).rules)

    assert marks(logic="basic") > marks() + 15
