"""`--fewest`, against every subset of a pair's clues on 4x4 boards."""

import random
from dataclasses import replace
from itertools import combinations

import pytest

from definition import GRIDS, Definition, random_task, solutions_of
from strategies import empty_board
from twinsudoku import Board, Settings, solve, solve_many, verify
from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import BLANK, filled_cells
from twinsudoku.core.question import Question
from twinsudoku.core.standing import Draft, Standing
from twinsudoku.fewest.goal import LeanGoal
from twinsudoku.fewest.leanest import Leanest
from twinsudoku.first_pass.search.search import FreeSearcher, Search
from twinsudoku.present.wording import findings
from twinsudoku.second_pass.thinning import thin_pair
from twinsudoku.verifying.player import Player

FLAGS = Settings(fewest=True, work_limit=0.5, workers=1, seed=1)


def size(result):
    return result.clues + len(result.puzzle_rules)


def smaller_puzzles(definition, result):
    """Yield every smaller set of the pair's clues that has just its solutions."""
    flags, (a, b) = definition.flags, map(GRIDS.index, (result.first, result.second))
    digits, lines = definition.clues(a, b)
    pinned = set(filled_cells(flags.pattern or ""))
    for cell in filled_cells(definition.board.givens * flags.keep_givens):
        pinned |= definition.orbit(cell)
    pinned |= set() if definition.may_go else set(definition.lines)
    units = {frozenset(definition.orbit(cell)) for cell in filled_cells(digits)}
    units |= {definition.joined(line, lines) for line in lines}
    units = [unit for unit in units if pinned.isdisjoint(unit)]
    for count in range(size(result) - len(pinned)):
        for chosen in (pinned.union(*each) for each in combinations(units, count)):
            puzzle = "".join(s if cell in chosen else BLANK for cell, s in enumerate(digits))
            rules = [clue for clue in chosen if isinstance(clue, str)]
            if len(chosen) < size(result) and solutions_of(puzzle, rules) == 1 << a | 1 << b:
                yield Board(4, puzzle, rules)


@pytest.mark.parametrize("seed", [302, 303, 304, 309, 310, 312, 313, 317, 328, 332])
def test_minimum_is_true_under_every_kind_of_clue(seed):
    board, settings = random_task(seed)
    logic = "singles" if seed % 4 == 0 else None
    plain = solve(board, replace(settings, logic=logic))
    settings = replace(settings, logic=logic, fewest=True, target=plain.differing, work_limit=0.4)
    result = solve(board, settings, start=(plain.first, plain.second))
    assert (result.minimum, result.differing) == (True, plain.differing)
    for puzzle in smaller_puzzles(Definition(board, settings, settings.givens), result):
        assert logic
        assert not [*Player(puzzle, logic, Budget(), tries_fillings=True).forks(range(16))]
    assert seed % 4 or verify(result)


@pytest.mark.parametrize("seed", [321, 322, 327, 333, 334, 335, 336, 338])
def test_the_search_offers_only_puzzles_with_two_solutions(seed, monkeypatch):
    board, settings = random_task(seed)
    plain = solve(board, settings)
    question, pair = Question(board, settings), (plain.first, plain.second)
    standing, offers = Standing(question, Budget()), []
    standing.accept(pair, None)
    leanest = Leanest(standing, Draft(question.common_clues(*pair)), settings, Budget())
    monkeypatch.setattr(leanest, "offer", lambda *puzzle: offers.append(puzzle))
    goal, budget = LeanGoal(leanest, leanest.size), Budget(work=0.02)
    searcher = FreeSearcher(Search(question, pair[0], is_lean=True), goal, random.Random(seed))
    while not budget.exhausted:
        searcher.step(budget)
    for twins, clues in offers:
        lines = [rule.line(4) for rule in question.puzzle(clues).rules]
        assert solutions_of(clues.digits, lines) == sum(1 << GRIDS.index(g) for g in twins)
        assert Definition(board, settings, settings.givens).are_twins(*map(GRIDS.index, twins))
    assert offers or plain.clues + len(plain.puzzle_rules) >= leanest.size + len(question.fixed)


@pytest.fixture(scope="module")
def near():
    return solve(empty_board(6), replace(FLAGS, target=20))


def test_a_target_lets_distance_go_for_fewer_clues(near):
    assert (near.minimum, near.status) == (True, "feasible")
    assert near.clues <= 8
    assert near.differing == max(step.differing for step in near.trace) >= 20
    assert "minimum: it is proved" in " ".join(findings(empty_board(6), near))
    assert "no fewer clues serve" in " ".join(verify(near).confirmed)


def test_verify_refutes_a_puzzle_that_is_only_minimal(near):
    question, pair = Question(empty_board(6), near.wishes), (near.first, near.second)
    drafts = (
        thin_pair(question, pair, replace(FLAGS, seed=seed), Budget(), has_one_order=True)
        for seed in range(50)
    )
    clues = next(each.clues for each in drafts if each.clues.size > near.clues)
    unrated = dict.fromkeys(["logic", "fork", "branches", "score"]) | {"rated_levels": ()}
    fuller = replace(near, puzzle=clues.digits, clues=clues.size, **unrated)
    assert verify(replace(fuller, minimum=False))
    assert "it is not minimum" in verify(fuller).faults[0]


def test_the_model_alone_thins_its_own_pair():
    flags = replace(FLAGS, method="cpsat", clues="digits,kropki", work_limit=5)
    result = solve(Board(4, "1234" + BLANK * 12), flags)
    assert result.minimum
    assert not [*smaller_puzzles(Definition(Board(4, "1234" + BLANK * 12), flags, "both"), result)]


@pytest.mark.parametrize(
    "flags",
    [
        {"logic": "basic", "at_least": "basic"},
        {"logic": "tough"},
        {"symmetry": "rot180", "unrelated": True},
    ],
)
def test_the_other_wishes_are_kept(flags):
    settings = replace(FLAGS, target=40, **flags)
    greedy = solve(empty_board(9), replace(settings, fewest=False))
    result = solve(empty_board(9), settings)
    assert result.differing >= 40
    assert size(result) < size(greedy)
    assert verify(result)


def test_under_a_limit_only_added_clues_are_spared():
    board = Board(4, "12" + BLANK * 14)
    result = solve(board, replace(FLAGS, max_changes=6, clues="digits,kropki", work_limit=5))
    assert (result.puzzle[:2], result.minimum) == ("12", True)
    assert verify(result)


def test_several_lean_puzzles_differ():
    results = list(solve_many(empty_board(6), replace(FLAGS, puzzles=2, target=22, work_limit=0.2)))
    assert len({frozenset([each.first, each.second]) for each in results}) == 2


def test_half_the_limit_goes_to_distance(monkeypatch):
    spent = []

    def note(standing, draft, effort, budget):
        spent.append(budget.spent_in_all)
        return standing.pair, draft

    monkeypatch.setattr("twinsudoku.solving.fewest_clues", note)
    solve(empty_board(9), replace(FLAGS, work_limit=0.6))
    assert 0.25 < spent[0] < 0.4


def test_black_dots_make_a_lean_kropki():
    result = solve(empty_board(9), replace(FLAGS, clues="kropki", target=76, work_limit=1.2))
    assert size(result) <= 25
    assert sum(rule.startswith("black") for rule in result.puzzle_rules) >= 10
