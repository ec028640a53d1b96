"""The verdicts that the search asks for."""

import random
from dataclasses import replace

import pytest

from explaining.puzzles import KILLER, TWINS, classic
from strategies import SMALL, random_board
from twinsudoku import Board, OutOfTimeError, explain, solutions
from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import cell_name, differing_cells, filled_cells, with_cell
from twinsudoku.core.settings import LEVELS
from twinsudoku.explaining import parts
from twinsudoku.explaining.position import Position, rulebook_for
from twinsudoku.explaining.route import Route, branch_level, rate
from twinsudoku.explaining.wording import Wording
from twinsudoku.verifying.player import Player


def twins(level):
    board = classic(TWINS[level])
    return board, tuple(sorted(solutions(board)))


@pytest.mark.parametrize("level", LEVELS)
def test_a_verdict_is_the_walkthrough_s_and_builds_no_sentence(level, monkeypatch):
    board, pair = twins(level)
    report = explain(board)
    monkeypatch.delattr(Wording, "say")
    rating = rate(board, pair, Budget())
    assert (rating.level, rating.score) == (level, report.score)
    assert cell_name(rating.fork, 9) == report.fork
    assert tuple(branch_level(board, rating.fork, g, Budget()) for g in pair) == report.branches


@pytest.mark.parametrize("level", LEVELS)
def test_it_stops_at_the_level_asked_for(level):
    board, pair = twins(level)
    fair = [bool(rate(board, pair, Budget(), up_to)) for up_to in LEVELS]
    assert fair == [LEVELS.index(each) >= LEVELS.index(level) for each in LEVELS]


def test_a_puzzle_with_a_third_solution_has_no_fair_fork():
    board, pair = twins("singles")
    looser = replace(board, givens=with_cell(board.givens, filled_cells(board.givens)[0], "."))
    assert len(list(solutions(looser, limit=3))) == 3
    assert rate(looser, pair, Budget(), "tough") is None


def test_singles_and_basic_mean_what_they_mean_to_the_verifier():
    outcomes = set()
    drawn = (random_board(rng, rng.choice(SMALL), 2) for rng in map(random.Random, range(20)))
    for board in (*drawn, *map(classic, TWINS.values())):
        if len(pair := tuple(solutions(board))) == 2:
            for level in LEVELS[:2]:
                player = Player(board, level, Budget(), tries_fillings=True)
                is_fair = any(True for _ in player.forks(differing_cells(*pair)))
                assert bool(rate(board, pair, Budget(), level)) == is_fair, board
                outcomes.add(is_fair)
    assert outcomes == {True, False}


def test_the_work_charged_does_not_depend_on_what_is_remembered():
    first, again = Budget(), Budget()
    assert rate(KILLER, None, first) == rate(KILLER, None, again)
    assert first.spent == again.spent > 0


def test_running_out_is_no_verdict():
    board, pair = twins("expert")
    rate(board, pair, whole := Budget())
    with pytest.raises(OutOfTimeError):
        rate(board, pair, part := Budget(work=whole.spent / 2))
    assert part.spent < 0.6 * whole.spent


def test_a_budget_is_heeded_while_the_rules_are_set_up():
    dots = [f"white r{row}c{column} r{row}c{column + 1}" for row in (1, 9) for column in (3, 7)]
    board, spent = Board(16, "." * 256, dots), Budget(work=0)
    route = Route(board, None, spent)
    with pytest.raises(OutOfTimeError):
        route.find("singles")
    assert not hasattr(rulebook_for(16, board.rules), "parts")
    assert rate(board, None, Budget(), "singles") is None


def test_a_limit_cuts_a_route_at_the_same_step_whatever_is_remembered():
    def steps():
        route = Route(KILLER, None, Budget(work=0.02))
        with pytest.raises(OutOfTimeError):
            route.find("expert")
        return [(move.places, move.strikes) for _, move in route.opening]

    rulebook_for.cache_clear()
    parts._part.cache_clear()
    cold = steps()
    explain(KILLER)
    assert steps() == cold != []


def test_a_branch_that_was_stuck_at_tough_is_not_played_again_for_expert(monkeypatch):
    board, pair = twins("expert")
    begun, branch = [], Position.branch

    def noting(at, candidate):
        begun.append((at.marks, candidate, at.is_exact))
        return branch(at, candidate)

    monkeypatch.setattr(Position, "branch", noting)
    assert rate(board, pair, Budget()).level == "expert"
    assert len(set(begun)) == len(begun)


def test_a_plain_branch_that_needed_a_level_needs_it_from_the_start_too():
    sure = 0
    for level in LEVELS[1:]:
        board, pair = twins(level)
        route = Route(board, pair, Budget())
        fork = route.find(level).fork
        for side, grid in enumerate(pair):
            if route.surely_needs(side, level):
                assert branch_level(board, fork, grid, Budget()) == level
                sure += 1
    assert sure
