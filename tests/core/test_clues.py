"""Marks, rules, symmetries, shapes and codes as clues, against their definitions on 4x4 boards."""

import random
from dataclasses import replace

import pytest

import brute
from definition import (
    GRIDS,
    NAMES,
    Definition,
    random_task,
    standing_for,
)
from strategies import empty_board
from twinsudoku import Board, InputError, Settings, solve
from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import BLANK, filled_cells
from twinsudoku.core.clues import sort_rules
from twinsudoku.core.question import Question
from twinsudoku.counter import Counter
from twinsudoku.first_pass.goal import Goal
from twinsudoku.first_pass.scan.scan import Scan, ScanWorker
from twinsudoku.first_pass.search.search import FreeSearcher, Search
from twinsudoku.rules import layout_of
from twinsudoku.verifying.verifying import verify


def assert_is_the_optimum(board, settings):
    definition = Definition(board, settings, settings.givens)
    best, result = definition.optimum(), solve(board, settings)
    assert (result.status, result.bound) == ("optimal" if best else "infeasible", best)
    if best:
        assert (result.differing, result.minimal) == (best, True)
        definition.assert_is_minimal_puzzle(result)
    return result


@pytest.mark.parametrize("seed", range(1, 11))
def test_all_parts_together_prove_the_optimum(seed):
    result = assert_is_the_optimum(*random_task(seed))
    if seed % 3 == 0:
        assert verify(result).faults == []


@pytest.mark.parametrize("seed", range(2, 14))
def test_the_model_alone_proves_the_optimum(seed):
    board, settings = random_task(seed)
    is_small = "rules" not in settings.clues or filled_cells(board.givens)[2:]
    mode = settings.givens if is_small else "both"
    assert_is_the_optimum(board, replace(settings, method="cpsat", givens=mode))


@pytest.mark.parametrize("seed", range(100, 140))
def test_the_scan_alone_proves_the_optimum(seed):
    board, settings = random_task(seed)
    standing = standing_for(board, settings)
    goal = Goal(standing)
    if seed % 2:  # so that counts and rows are broken off, and must be taken up again
        goal._record["count_ticks"] = 1
    worker = ScanWorker(Scan(standing), Counter.of(standing.question), goal)
    while worker.share:
        worker.step(Budget(work=1e-5 if seed % 2 else None))
    best = Definition(board, settings, settings.givens).optimum()
    assert (standing.differing, standing.bound) == (best, best)


@pytest.mark.parametrize("seed", range(214, 234))
def test_the_search_alone_offers_only_twins(seed, monkeypatch):
    board, settings = random_task(seed)
    standing, offers = standing_for(board, settings), []
    monkeypatch.setattr(standing, "offer", lambda *pair: offers.append(pair))
    grid = brute.solutions(board, limit=1)[0]
    searcher = FreeSearcher(Search(standing.question, grid), Goal(standing), random.Random(seed))
    budget = Budget(work=0.02)
    while not budget.exhausted:
        searcher.step(budget)
    definition = Definition(board, settings, settings.givens)
    assert all(definition.are_twins(*map(GRIDS.index, pair)) for pair in offers)
    assert bool(offers) == bool(definition.optimum())


@pytest.mark.parametrize(
    ("lines", "dispensable"),
    [
        (["antiking", "white r1c1 r1c2", "sandwich 0 row 1"], [1, 2]),
        (["nonconsecutive", "white r1c1 r1c2", "v r3c3 r3c4", "white r1c1 r4c4"], [2, 3]),
        (["negative xv", "v r1c1 r1c2", "black r3c3 r3c4"], [2]),
        (["maximum r1c1", "maximum r1c2", "maximum r4c4"], [2]),
        (["across r1c1 differ", "code r2c2 1 2"], []),
    ],
)
def test_a_rule_whose_loss_would_forbid_something_stays(lines, dispensable):
    rules = Board(4, BLANK * 16, lines).rules
    assert sort_rules(layout_of(4, rules))[1] == tuple(rules[at] for at in dispensable)


@pytest.mark.parametrize(
    ("lines", "flags", "message"),
    [
        ([], {"pattern": "X" + BLANK * 35}, "36 cells, but a 4x4 board has 16"),
        ([], {"pattern": ".X" + BLANK * 14, "symmetry": "mirror"}, "r1c2 is marked, but r1c3"),
        ([], {"pattern": ".X" + BLANK * 14, "clues": "xv"}, "r1c2, but digits are no kind"),
        ([], {"pattern": ".X" + BLANK * 14, "keep_givens": True}, "r1c1, but the pattern leaves"),
        (["code r1c2 1 2"], {"pattern": ".X" + BLANK * 14}, "r1c2, but it is part of a code"),
        (["code r4c4 1 2"], {"keep_givens": True, "symmetry": "rot180"}, "keep-givens needs"),
        (["negative kropki"], {"clues": "kropki"}, "under the rule 'negative kropki'"),
        (["nonconsecutive"], {"clues": "xv,kropki"}, "kropki marks cannot be placed"),
        (["negative xv"], {"clues": "xv"}, "xv marks cannot be placed"),
        (["code r1c2 r1c3 12 3"], {}, "code 3 has a length of 1, but the rule names 2 cells"),
        (["code r1c2 5 1"], {}, "5, no digit of size 4"),
        ([], {"clues": "dots"}, "must be one of digits, kropki"),
        ([], {"pattern": "0" * 16}, "write each empty cell as a dot"),
    ],
)
def test_what_cannot_be_met_is_refused(lines, flags, message):
    with pytest.raises(InputError, match=message):
        solve(Board(4, "1" + BLANK * 15, lines), Settings(**flags))


def test_a_board_without_a_pair_is_told_that_its_rules_could_go():
    board = Board(4, BLANK * 16, [f"only {NAMES([c])} {s}" for c, s in enumerate(GRIDS[0])])
    assert "--clues digits,rules" in solve(board).reason
    result = solve(board, Settings(clues="digits,rules"))
    assert (result.status, result.first) == ("optimal", GRIDS[0])


HEART = ".XX...XX.X..X.X..XX...X...XX.......XX..X.X..X.X..X..X...X...X.....X.X.......X...."


@pytest.mark.parametrize(
    ("lines", "flags", "work", "floor"),
    [
        ([], {"clues": "kropki"}, 0.5, 74),
        ([], {"symmetry": "rot180"}, 1, 54),
        ([], {"pattern": HEART}, 3, 42),
        (["code r1c1 r2c4 r3c7 r5c5 r7c3 r9c9 161873 141421"], {}, 0.5, 45),
    ],
)
def test_the_search_gets_far_on_the_empty_9x9(lines, flags, work, floor):
    settings = Settings(work_limit=work, target=floor, workers=1, seed=1, **flags)
    assert solve(Board(9, BLANK * 81, lines), settings).differing >= floor


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"puzzle_rules": ()}, "lacks the rule diagonal up"),
        ({"clue_kinds": "digits"}, "may not have"),
        ({"pattern": "X" * 24 + BLANK, "clue_kinds": "digits,kropki"}, "must hold a clue"),
        ({"puzzle_rules": ("dots",)}, "rules cannot be read"),
        ({"symmetry": "spiral"}, "settings cannot be met"),
    ],
)
def test_verify_holds_a_puzzle_to_its_settings(changes, fault):
    board = Board(5, "12345" + BLANK * 20, ["diagonal up"])
    result = solve(board, Settings(clues="kropki", work_limit=20, workers=1, seed=1))
    assert verify(result).faults == []
    assert fault in "; ".join(verify(replace(result, **changes)).faults)


def test_verify_finds_a_spare_mark_and_a_broken_symmetry():
    board, settings = empty_board(4), Settings(clues="inequality", workers=1, seed=1)
    result = solve(board, settings)
    every = Question(board, settings).common_clues(result.first, result.second).rules
    fuller = replace(result, puzzle_rules=tuple(rule.line(4) for rule in every))
    assert "not minimal: thermo" in verify(fuller).faults[0]
    lopsided = replace(
        solve(Board(4, "12" + BLANK * 14), Settings(keep_givens=True)), symmetry="rot90"
    )
    assert "breaks the symmetry" in "; ".join(verify(lopsided).faults)
