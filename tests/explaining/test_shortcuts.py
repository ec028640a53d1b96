"""What is done for speed finds just what the slow, obvious way finds."""

import random
from itertools import product

import numpy as np
import pytest

from explaining.puzzles import KILLER, NEEDING, TWINS, classic
from strategies import empty_board, fitting_rule, random_grid
from twinsudoku import Board, Settings, explain, solutions, solve
from twinsudoku.base.budget import Budget
from twinsudoku.explaining import fillings
from twinsudoku.explaining.parts import Table
from twinsudoku.explaining.position import Position, rulebook_for
from twinsudoku.explaining.route import Route, marks_of
from twinsudoku.explaining.sheet import union
from twinsudoku.explaining.techniques import play
from twinsudoku.explaining.trials import Reach, Trials
from twinsudoku.rules.primitives import members


def position(board):
    book = rulebook_for(board.size, board.rules).opened(Budget())
    return Position(book, Budget(), marks_of(book.sheet, board.givens, Budget()))


def stuck(seed):
    rng = random.Random(seed)
    grid = random_grid(rng, 6)
    rules = [fitting_rule(rng, empty_board(6), grid) for _ in range(3)]
    at = position(Board(6, "".join(rng.choice(digit + "." * 5) for digit in grid), rules))
    list(play(at, "tough"))
    return at


def group_claims(sheet, marks):
    yield from (marks & choice.scope for choice in sheet.choices if choice.house)
    for choices in (
        each for cell in sheet.cells[:: sheet.size + 1] for each in sheet.pairable(cell)
    ):
        for one, other in product(choices, repeat=2):
            if one != other and one.options(marks) == other.options(marks):
                ours, theirs = members(marks & one.scope), members(marks & other.scope)
                if len(ours) == 2:
                    yield from (1 << a | 1 << b for a, b in zip(ours, theirs, strict=True))


def followed(at, candidate, rules, reach):
    """Return the marks after each round, if they end in a clash."""
    sheet = at.sheet
    rounds = [at.marks & sheet.after[candidate] & sheet.everywhere]
    for _ in range(reach.links + 1):
        marks = rounds[-1]
        outcomes = [rule.outcome(marks & rule.scope) for rule in rules]
        left = [marks & choice.scope for choice in sheet.choices]
        if not all(left) or None in outcomes:
            return rounds
        claims = [own for own in left if own.bit_count() == 1 and reach.singles]
        claims += [claim for each in outcomes for claim in each.cells + each.held]
        claims += group_claims(sheet, marks) if reach.groups else ()
        rounds.append(marks & ~union(map(sheet.struck_by_all, claims)))
    return None


@pytest.mark.parametrize("reach", [Reach(1, singles=False), Reach(5), Reach(2, groups=True)])
def test_trials_side_by_side_end_as_each_does_alone(reach):
    clashes = 0
    for at in (*map(stuck, range(5)), position(KILLER)):
        rules = [at.in_full(part) for part in at.book.parts]
        open_ones = members(at.marks & at.sheet.everywhere & ~at.placed)
        candidates = open_ones[:: 1 + len(open_ones) // (12 if reach.groups else 80)]
        rounds = Trials(at.sheet, reach, rules).clashing(at.marks, candidates, Budget())
        found = {trial.candidate: trial.marks for trials in rounds for trial in trials}
        assert found == {c: m for c in candidates if (m := followed(at, c, rules, reach))}
        clashes += len(found)
    assert clashes


@pytest.mark.parametrize(
    "rule",
    [
        "cage 27 r1c1 r1c2 r1c3 r2c1 r2c2",
        "arrow r1c1 r2c4 r3c7 r4c2 r5c5 r6c8",
        "renban r1c1 r1c2 r1c3 r1c4 r1c5",
    ],
)
def test_the_halves_of_a_long_table_join_to_its_fillings_and_no_others(rule, monkeypatch):
    monkeypatch.setattr(fillings, "_FEWEST_TO_HALVE", 100)
    at = position(Board(9, "." * 81, [rule]))
    (table,) = (at.in_full(part) for part in at.book.parts)
    assert isinstance(table, Table)
    halves = table.halves
    joined = {
        frozenset([*halves.candidates[:, left], *halves.candidates[:, right]])
        for left in np.flatnonzero(halves.classes % 2 == 0)
        for right in np.flatnonzero(halves.classes == halves.partners[left])
    }
    whole = table.fillings + 9 * np.array(table.part.cells)[:, None]
    assert joined == set(map(frozenset, whole.T))


@pytest.mark.parametrize(
    "board", [KILLER, *map(classic, NEEDING.values())], ids=["killer", *NEEDING]
)
def test_looking_only_at_what_has_changed_misses_no_step(board):
    quick, slow = position(board), position(board)
    for one, other in zip(play(quick, "tough"), play(slow, "tough"), strict=True):
        assert one.move[1:4] == other.move[1:4]
        slow.quiet.clear()


@pytest.mark.parametrize("seed", range(4))
def test_every_candidate_that_one_rule_refutes_is_found(seed):
    rng = random.Random(seed)
    grid = random_grid(rng, 6)
    names = ["cage", "arrow", "renban", "white"]
    at = position(
        Board(6, "." * 36, [fitting_rule(rng, empty_board(6), grid, names) for _ in range(9)])
    )
    list(play(at, "tough"))
    sheet, rules = at.sheet, [at.in_full(part) for part in at.book.parts]
    for candidate in members(at.marks & sheet.everywhere & ~at.placed):
        marks = at.marks & sheet.after[candidate]
        for rule in rules:
            left = marks & ~rule.outcome(marks & rule.scope).strikes
            assert not any(each.is_broken(left) for each in (*sheet.choices, *rules))


def test_a_fork_that_a_stuck_branch_reached_is_not_tried(monkeypatch):
    board, tried, branch = classic(TWINS["expert"]), [], Route._play_branch
    pair = tuple(sorted(solutions(board)))
    monkeypatch.setattr(Route, "_play_branch", lambda *args: tried.append(args[3]) or branch(*args))
    route = Route(board, pair, Budget())
    assert route.find("singles") is None
    assert 0 < len(set(tried)) < len(route._forks(pair))


def test_no_fork_is_tried_at_a_level_that_the_compiled_player_failed(monkeypatch):
    board, levels, look = classic(TWINS["tough"]), [], Route._has_fair_fork
    score = explain(board).score
    monkeypatch.setattr(
        Route, "_has_fair_fork", lambda *args: levels.append(args[2]) or look(*args)
    )
    result = solve(board, Settings(keep_givens=True, workers=1, seed=1))
    assert (result.logic, result.score) == ("tough", score)
    assert set(levels) == {"tough"}
