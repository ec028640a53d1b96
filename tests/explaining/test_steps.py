"""Every step is true, follows from what it cites, and is the easiest there is."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from explaining.judge import Judge
from explaining.puzzles import KILLER, NEEDING, TWINS, WITH_A_JELLYFISH, classic
from strategies import SMALL, empty_board, fitting_rule, random_board, random_grid
from twinsudoku import Board, count, explain, solutions
from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import with_cell
from twinsudoku.core.settings import LEVELS
from twinsudoku.explaining import techniques
from twinsudoku.explaining.route import Route
from twinsudoku.explaining.techniques import TECHNIQUES


def judged(board, **options):
    report = explain(board, work_limit=60, **options)
    assert not report.stopped
    finishes = Judge(board).finishes(report.steps, list(solutions(board)))
    assert options or finishes == bool(report.level)
    return report


def thinned(rng, board):
    for cell in rng.sample(range(board.size**2), board.size**2):
        fewer = replace(board, givens=with_cell(board.givens, cell, "."))
        board = fewer if count(fewer, limit=2).solutions == 1 else board
    return board


def variant(seed, names=None):
    rng = random.Random(seed)
    grid = random_grid(rng, 6)
    rules = [fitting_rule(rng, empty_board(6), grid, names) for _ in range(7)]
    return thinned(rng, Board(6, grid, rules))


@pytest.mark.parametrize("name", NEEDING)
def test_a_step_has_its_usual_name(name):
    assert name in {step.technique for step in judged(classic(NEEDING[name])).steps}


@pytest.mark.parametrize("level", TWINS)
def test_two_solutions_get_an_opening_a_fork_and_two_branches(level):
    report = judged(classic(TWINS[level]))
    assert report.level == level == max((s.level for s in report.steps), key=LEVELS.index)
    assert [s.branch for s in report.steps if s.technique == "fork"] == [1, 2]
    assert [s.branch for s in report.steps] == sorted(s.branch for s in report.steps)


@pytest.mark.parametrize("technique", TECHNIQUES[4:], ids=lambda each: each.name)
def test_each_technique_is_sound_without_the_easier_ones(technique, monkeypatch):
    """Rare ones are seldom the easiest step, so here they have no competition but singles."""
    monkeypatch.setattr(techniques, "TECHNIQUES", (*TECHNIQUES[:4], technique))
    renban = (variant(seed, ["renban", "whisper"]) for seed in range(9))
    arrows = (variant(seed, ["arrow", "sum"]) for seed in range(9))
    needs_rules = {"whole rule": renban, "rule combinations": arrows}
    boards = [*map(classic, NEEDING.values()), KILLER, classic(WITH_A_JELLYFISH)]
    for board in needs_rules.get(technique.name, boards):
        steps = explain(board, work_limit=60).steps
        own = [
            place
            for place, step in enumerate(steps, 1)
            if step.technique == technique.name or step.level != "singles"
        ]
        if own:
            judged(board, steps=own[:6][-1])
            return
    pytest.fail("no puzzle here has a use for it")


@pytest.mark.parametrize("seed", range(15))
def test_steps_under_random_rules(seed):
    judged(variant(seed))


@pytest.mark.parametrize("seed", range(15))
def test_steps_on_random_layouts_with_one_or_two_solutions(seed):
    rng = random.Random(seed)
    judged(random_board(rng, rng.choice([*SMALL, 12]), 2))


def test_a_killer_uses_the_rule_of_45():
    report = judged(KILLER)
    step = next(step for step in report.steps if step.technique == "rule of 45")
    assert report.level == "tough"
    assert any(use.startswith("cage") for use in step.uses)
    assert "total" in step.text


def test_the_judge_refuses_a_step_that_cites_too_little():
    board = classic(NEEDING["skyscraper"])
    steps = [
        replace(step, uses=step.uses[1:]) if step.technique == "skyscraper" else step
        for step in explain(board).steps
    ]
    with pytest.raises(AssertionError, match="skyscraper"):
        Judge(board).finishes(steps, list(solutions(board)))


def test_the_table_runs_from_easy_to_hard():
    assert [each.score for each in TECHNIQUES] == sorted(each.score for each in TECHNIQUES)
    assert [each.level for each in TECHNIQUES] == sorted(
        (each.level for each in TECHNIQUES), key=LEVELS.index
    )


def test_no_technique_is_used_where_the_easier_ones_would_finish(monkeypatch):
    board = classic(NEEDING["XY-wing"])
    hardest = [each.name for each in TECHNIQUES].index("XY-wing")
    assert TECHNIQUES[hardest].score < explain(board).score < TECHNIQUES[hardest + 1].score
    monkeypatch.setattr(techniques, "TECHNIQUES", TECHNIQUES[:hardest])
    assert judged(board).level is None


def test_a_chain_that_is_too_long_is_no_step():
    # The puzzle that Arto Inkala published in 2012.
    rows = (
        "8........ ..36..... .7..9.2.. .5...7... ....457.. ...1...3. ..1....68 ..85...1. .9....4.."
    )
    report = judged(classic(rows.replace(" ", "")))
    assert (report.solutions, report.level, report.score) == (1, None, None)


def test_a_hard_step_that_nothing_needs_is_left_out():
    board = classic(TWINS["expert"])
    route = Route(board, tuple(sorted(solutions(board))), Budget())
    route.find("expert")
    found = Counter(s.technique.level for steps in (route.opening, *route.branches) for s in steps)
    told = Counter(step.level for step in judged(board).steps)
    assert told["basic"] == found["basic"]
    assert 0 < told["expert"] < found["expert"]
