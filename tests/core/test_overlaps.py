"""Rules that cover one place twice, as clues, against a brute force on 4x4 boards."""

import random
from itertools import combinations

import pytest

import brute
from definition import GRIDS, NAMES
from twinsudoku import Board, Settings, solve, verify
from twinsudoku.core.question import Question
from twinsudoku.rules import Judge, compile_rules, layout_of
from twinsudoku.rules.layout import Layout
from twinsudoku.rules.pairs import Maximum

EMPTY = "." * 16
EDGES = list(Layout(4).edges())
FLAGS = Settings(clues="digits,rules", givens="first", work_limit=20, workers=1, seed=1)


def solutions(lines):
    return list(filter(Judge(4, Board(4, EMPTY, lines).rules).obeys, GRIDS))


def overlapping_lines(seed):
    """Return rules that some grid obeys: marks twice over, and fortresses that share cells."""
    rng = random.Random(seed)
    grid = rng.choice(GRIDS)

    def obeyed(*lines):
        return Judge(4, Board(4, EMPTY, lines).rules).obeys(grid)

    names, negative = rng.choice(
        [
            (["v"], "negative v"),
            (["white", "black"], "nonconsecutive"),
            (["black"], "negative black"),
        ]
    )
    edges = [*EDGES, *(rng.sample(range(16), 2) for _ in range(6))]
    lines = [line for n in names for e in edges if obeyed(line := f"{n} {NAMES(e)}")]
    lines += [f"{n} {b} {a}" for n, a, b in map(str.split, rng.sample(lines, 2))]
    lines = [*lines, negative] if seed % 2 else rng.sample(lines, 3)
    while not obeyed(*lines, f"maximum {NAMES(wall := rng.sample(range(16), 3))}"):
        pass
    parts = [wall, wall[::-1], wall[:1], wall[1:], wall[:2]]
    return lines + [f"maximum {NAMES(part)}" for part in parts[: rng.randint(1, 5)]]


@pytest.mark.parametrize("seed", range(10))
def test_the_optimum_under_overlapping_rules(seed):
    lines = overlapping_lines(seed)
    board = Board(4, EMPTY, lines)
    question = Question(board, FLAGS)
    fixed, loose = ([rule.line(4) for rule in r] for r in (question.fixed, question.droppable))
    firsts, seconds = solutions(lines), solutions(fixed)
    assert solutions(fixed + loose) == firsts
    rng = random.Random(seed)
    for _ in range(5):  # whichever rules go, each other means what it does alone
        kept = rng.sample(loose, rng.randint(0, len(loose)))
        alone = [set(solutions([*fixed, line])) for line in kept]
        assert set(solutions(fixed + kept)) == set(seconds).intersection(*alone)

    obeying = {line: set(solutions([*fixed, line])) for line in loose}

    def are_twins(first, second):
        grids = set(seconds).intersection(*(each for each in obeying.values() if second in each))
        return sum(brute.fits(grid, brute.agreement(first, second)) for grid in grids) == 2

    pairs = sorted((brute.distance(a, b), a, b) for a in firsts for b in seconds if a != b)
    best = next((distance for distance, a, b in pairs[::-1] if are_twins(a, b)), None)
    result = solve(board, FLAGS)
    assert (result.status, result.differing) == ("optimal" if best else "infeasible", best)
    if best:
        left = [g for g in solutions(result.puzzle_rules) if brute.fits(g, result.puzzle)]
        assert sorted(left) == sorted([result.first, result.second])
    assert seed % 6 or verify(result)


@pytest.mark.parametrize(
    ("once", "again"),
    [
        (["v r1c1 r1c2"], ["v r1c2 r1c1"]),
        (["maximum r2c2 r2c3"], ["maximum r2c2", "maximum r2c3"]),
    ],
)
def test_saying_a_thing_again_changes_nothing(once, again):
    results = [solve(Board(4, EMPTY, lines), FLAGS) for lines in (once, once + again)]
    assert results[0].puzzle_rules == results[1].puzzle_rules
    assert results[0].differing == results[1].differing


def test_sorting_many_rules_compiles_none_of_them(monkeypatch):
    lines = [f"maximum {Layout(16).names(cells)}" for cells in combinations(range(0, 250, 10), 2)]
    board = Board(16, "." * 256, lines)
    compile_rules(16, board.rules)
    monkeypatch.setattr(Maximum, "constraints", None)
    assert len(Question(board, FLAGS).droppable) == len(layout_of(16, board.rules).rules)
