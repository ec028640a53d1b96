"""The compiled player against the plain one, and that against the rules' own meanings."""

import random
from dataclasses import replace
from itertools import combinations, product

import pytest
from hypothesis import given

import brute
from strategies import WIDE_LINES, boards, empty_board, examples, random_board, random_grid
from twinsudoku import Board, Settings, solve
from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import BLANK, SYMBOLS
from twinsudoku.core.clues import Clues
from twinsudoku.core.question import Question, puzzle_rules
from twinsudoku.logic import Reviewer
from twinsudoku.rules import layout_of
from twinsudoku.rules.compiler import compile_alone
from twinsudoku.rules.facts import Facts
from twinsudoku.rules.layout import Filled
from twinsudoku.rules.primitives import cells_of, members, value_of
from twinsudoku.verifying.player import Player

LEVELS = "singles", "basic"


def blanked(rng, grid, kept):
    cells = set(rng.sample(range(len(grid)), kept))
    return "".join(symbol if cell in cells else BLANK for cell, symbol in enumerate(grid))


def plain_marks(puzzle, level, **options):
    anything = (1 << puzzle.size) - 1
    start = [anything if each == BLANK else 1 << value_of(each) for each in puzzle.givens]
    return Player(puzzle, level, Budget(), **options)._deduced(start)


def compiled_marks(board, grid, clues, level, switched=()):
    question = Question(board)
    always = tuple(rule for rule in question.fixed if rule not in switched)
    reviewer = Reviewer(question, always, Facts.of(question.layout, rules=switched))
    reviewer.fork((grid, grid), clues, level, Budget())
    return reviewer._record["player"]["before_fork"][: len(grid)].tolist()


@pytest.mark.parametrize(
    ("size", "rules", "kept", "times"),
    [(9, [], 27, 80), (9, ["diagonals"], 22, 10), (6, ["boxes none"], 10, 20), (16, [], 115, 2)],
)
def test_both_strike_the_same_digits_from_plain_puzzles(size, rules, kept, times):
    rng, board = random.Random(size), Board(size, BLANK * size**2, rules)
    grid = solve(board, Settings(work_limit=0.1, workers=1, seed=1)).first
    stronger = 0
    for _ in range(times):
        puzzle = replace(board, givens=blanked(rng, grid, kept))
        marks = [plain_marks(puzzle, level) for level in LEVELS]
        assert marks == [compiled_marks(board, grid, Clues(puzzle.givens), each) for each in LEVELS]
        stronger += marks[0] != marks[1]
    assert stronger


@examples(25)
@given(boards(most=20))
def test_under_any_rules_switched_or_not_both_strike_the_same(board):
    rng, grid = random.Random(board.givens), brute.solutions(board, limit=1)[0]
    switched = Question(board, Settings(clues="rules")).droppable
    on = tuple(rule for rule in switched if rng.random() < 0.8)
    rules = [rule for rule in board.rules if rule in on or rule not in switched]
    puzzle = Board(board.size, blanked(rng, grid, board.size), rules)
    for level in LEVELS:
        ours = compiled_marks(board, grid, Clues(puzzle.givens, on), level, switched)
        assert ours == compiled_marks(puzzle, grid, Clues(puzzle.givens), level)
        if ours != plain_marks(puzzle, level):
            assert ours == plain_marks(puzzle, level, tries_fillings=True)


def marks_by_definition(puzzle):
    """The level `singles`, with each rule known by its meaning alone."""
    layout = layout_of(puzzle.size, puzzle.rules)
    marks = [set(layout.digits) if s == BLANK else {SYMBOLS.index(s)} for s in puzzle.givens]
    before = None
    while marks != before:
        before = [set(each) for each in marks]
        for house in layout.houses:
            for a, b in product(house, repeat=2):
                marks[b] -= marks[a] if a != b and len(marks[a]) == 1 else set()
            for digit in layout.digits:
                if len(places := [cell for cell in house if digit in marks[cell]]) == 1:
                    marks[places[0]] = {digit}
        for rule in puzzle.rules:
            items = compile_alone(rule, layout).items
            cells = sorted({*rule.cells, *(cell for item in items for cell in cells_of(item))})
            apart = [p for p in combinations(cells, 2) if any({*p} <= {*h} for h in layout.houses)]
            fillings = [
                filling
                for digits in product(*(marks[cell] for cell in cells))
                if (filling := dict(zip(cells, digits, strict=True)))
                and all(filling[a] != filling[b] for a, b in apart)
                and rule.holds(Filled(layout, [filling.get(c, 1) for c in range(len(marks))]))
            ]
            for cell in cells:
                marks[cell] = {filling[cell] for filling in fillings}
    return marks


@pytest.mark.parametrize("name", ["thermo", "renban", "whisper", "palindrome", *WIDE_LINES])
def test_a_rule_strikes_just_the_digits_that_fit_no_filling_of_it(name):
    rng = random.Random(name)
    for _ in range(6):
        board = random_board(rng, 4, 300, names=[name])
        rules = [rule for rule in board.rules if rule.name == name][:1]
        if not (grid := next(brute.each_solution(empty_board(4, *rules), None, rng), None)):
            continue  # it needed the board's own regions
        puzzle = Board(4, blanked(rng, grid, rng.randint(0, 3)), rules)
        ours = compiled_marks(puzzle, grid, Clues(puzzle.givens), "singles")
        for digits, allowed in zip(ours, marks_by_definition(puzzle), strict=True):
            left = {value + 1 for value in members(digits)}
            assert left == allowed if name in WIDE_LINES else left >= allowed  # two cells at a time


@pytest.mark.parametrize(
    ("size", "ours", "theirs"),
    [
        (4, "rootcage 4 r4c4 r3c3", "cage 4 r4c4 r3c3"),
        (9, "rootcage 7 r1c1 r1c2", "allow r1c1 r1c2 1-6 6-1 2-5 5-2 3-4 4-3 7-9 9-7"),
        (9, "arrow r1c1 r1c2 r1c3 r1c4", "only r1c1 6 7 8 9"),
        (16, "cage 7 r1c1 r1c2 r1c3", "only r1c1 1 2 4"),
    ],
)
def test_cells_that_must_differ_count_under_any_rule(size, ours, theirs):
    def first_cell(line):
        board, grid = Board(size, BLANK * size**2, [line]), "1" * size**2
        cell = board.rules[0].cells[0]
        return compiled_marks(board, grid, Clues(board.givens), "singles")[cell]

    assert first_cell(ours) == first_cell(theirs)


def test_rules_are_not_combined_as_the_counter_does():
    """Together the cages leave the 4 of the row to r1c4, but no single one says so."""
    board = Board(6, BLANK * 36, ["cage 8 r1c1 r1c2", "cage 9 r1c3 r1c5 r1c6"])
    grid = brute.solutions(board, limit=1)[0]
    assert grid[3] == "4"
    assert compiled_marks(board, grid, Clues(board.givens), "singles")[3].bit_count() > 1


def test_a_fork_is_found_just_if_there_is_one():
    rng, found = random.Random(0), set()
    for seed in range(6):
        board = Board(9, blanked(rng, random_grid(rng, 9), 8))
        result = solve(board, Settings(work_limit=0.05, workers=1, seed=seed))
        question, pair = Question(board), (result.first, result.second)
        reviewer = Reviewer(question, puzzle_rules(board), Facts())
        for digits, level in product((result.puzzle, brute.agreement(*pair)), LEVELS):
            fork = reviewer.fork(pair, Clues(digits), level, Budget())
            assert fork == next(Player(Board(9, digits), level, Budget()).forks(range(81)), None)
            found.add(fork is None)
    assert found == {True, False}


def test_the_fork_lies_outside_a_code_where_it_can():
    board = Board(4, BLANK * 16, ["code r1c1 r1c2 12 21"])
    result = solve(board, Settings(work_limit=1, workers=1, seed=1, logic="singles"))
    forks = list(Player(Board(4, result.puzzle), "singles", Budget()).forks(range(16)))
    assert forks[0] < 2
    assert result.fork not in ("r1c1", "r1c2", None)
