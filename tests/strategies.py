"""Seeded random boards with random rules, small enough for the brute force."""

import random
from contextlib import suppress
from dataclasses import replace
from itertools import product
from math import isqrt
from pathlib import Path

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st

import brute
from twinsudoku.board import Board, Rule
from twinsudoku.grid import BLANK, SYMBOLS, with_cell
from twinsudoku.pair.problem import Problem
from twinsudoku.rules import compile_rules

DATA = Path(__file__).parents[1] / "data"
SMALL = (4, 5, 6)

_MOST_STEPS = 5000
_LATIN = Rule("boxes", words=("none",))
_LAYOUTS = {
    4: [
        (_LATIN,),
        (Rule("diagonals"),),
        (Rule("disjoint"),),
        (_LATIN, Rule("antiknight")),
        (Rule("regions", words=("AAAB", "CABB", "CCDB", "CDDD")),),
    ],
    5: [(Rule("diagonal", words=("up",)),), (Rule("antiking"),), (Rule("diagonals"),)],
    6: [(_LATIN,), (Rule("boxes", words=("3x2",)),), (Rule("antiking"),), (Rule("diagonals"),)],
}
_CELLS_OF_A_RULE = {
    **dict.fromkeys(["odd", "even", "maximum"], 1),
    **dict.fromkeys(["white", "black", "v", "x", "whisper", "palindrome", "allow", "forbid"], 2),
    **dict.fromkeys(["thermo", "slowthermo", "renban", "distinct"], 3),
}

seeds = st.integers(0, 2**32)


def examples(how_many):
    """The same examples on every run. A board comes from a seed, so shrinking gains nothing."""
    return settings(
        max_examples=how_many,
        derandomize=True,
        deadline=None,
        database=None,
        phases=[Phase.explicit, Phase.generate],
        suppress_health_check=list(HealthCheck),
    )


def boards(sizes=SMALL, most=100):
    """Boards with 1 to `most` solutions."""
    return seeds.map(random.Random).map(lambda rng: random_board(rng, rng.choice(sizes), most))


def doubtful_boards(sizes=SMALL, most=100):
    """Boards with a few arbitrary givens added, so that many have no solution."""
    return seeds.map(random.Random).map(
        lambda rng: with_wild_givens(rng, random_board(rng, rng.choice(sizes), most))
    )


def tasks(most=100):
    """A board, often with `across` rules, and a givens mode that leaves few second grids."""
    return seeds.map(random.Random).map(lambda rng: random_task(rng, rng.choice(SMALL), most))


def problems(most=100):
    return tasks(most).map(lambda task: problem_of(*task))


def constraints_of(board):
    return compile_rules(board.size, board.rules)


def problem_of(board, mode="both"):
    return Problem(constraints_of(board), board.givens, mode)


def empty_board(size, *rules):
    return Board(size, BLANK * size**2, rules)


def random_board(rng, size, most, *, plain=False):
    """Draw a grid and rules that it obeys, and blank its cells while few solutions remain."""
    rules = () if plain else rng.choice([(), (), *_LAYOUTS.get(size, [(_LATIN,)])])
    grid = random_grid(rng, size, rules)
    for _ in range(0 if plain else rng.choice([0, 1, 2, 3, size, size + 2])):
        rules += (_fitting_rule(rng, size, grid),)
    constraints = compile_rules(size, rules)
    order = rng.sample(range(size**2), size**2)
    if size > max(SMALL):  # digit by digit, which gives many solutions for few blanks
        order.sort(key=lambda cell: grid[cell] if rng.random() < 0.9 else BLANK)
    givens, step = grid, size // 3
    for start in range(0, min(len(order), 6 * size), step):
        fewer = givens
        for cell in order[start : start + step]:
            fewer = with_cell(fewer, cell, BLANK)
        try:
            if len(brute.solutions(constraints, fewer, most + 1, _MOST_STEPS)) > most:
                break
        except brute.TooSlowError:
            break
        givens = fewer
    return Board(size, givens, rules)


def random_task(rng, size, most):
    board, mode = random_board(rng, size, most), rng.choice(["both", "first"])
    if mode == "first":
        grid = next(brute.each_solution(constraints_of(board), board.givens, rng))
        share = rng.choice([0.1, 0.3, 1])
        givens = "".join(symbol if rng.random() < share else BLANK for symbol in grid)
        board = Board(size, givens, board.rules + givens_as_rules(board.givens))
    across = tuple(_across_rule(rng, size) for _ in range(rng.choice([0, 0, 1, 2])))
    return replace(board, rules=board.rules + across), mode


def givens_as_rules(givens):
    return tuple(
        Rule("only", (cell,), (str(SYMBOLS.index(symbol)),))
        for cell, symbol in enumerate(givens)
        if symbol != BLANK
    )


def with_wild_givens(rng, board):
    """Add digits that repeat none in their row or column, so that a clash is seldom obvious."""
    size, givens = board.size, board.givens
    blanks = [cell for cell, symbol in enumerate(givens) if symbol == BLANK]
    for cell in rng.sample(blanks, min(len(blanks), rng.randint(0, 4))):
        row, column = divmod(cell, size)
        seen = givens[row * size : (row + 1) * size] + givens[column::size]
        unseen = [symbol for symbol in SYMBOLS[1 : size + 1] if symbol not in seen]
        givens = with_cell(givens, cell, rng.choice(unseen or "1"))
    return replace(board, givens=givens)


def random_grid(rng, size, rules=()):
    while size in SMALL:
        with suppress(brute.TooSlowError):
            return next(brute.each_solution(compile_rules(size, rules), BLANK * size**2, rng, 500))
    height = max(each for each in range(1, isqrt(size) + 1) if size % each == 0)
    width = size // height
    symbols = rng.sample(SYMBOLS[1 : size + 1], size)
    rows, columns = _shuffled_lines(rng, size, height), _shuffled_lines(rng, size, width)
    return "".join(
        symbols[(row % height * width + row // height + column) % size]
        for row, column in product(rows, columns)
    )


def _shuffled_lines(rng, size, band):
    starts = rng.sample(range(0, size, band), size // band)
    return [start + line for start in starts for line in rng.sample(range(band), band)]


def _fitting_rule(rng, size, grid):
    while True:
        name = rng.choice(list(_CELLS_OF_A_RULE))
        cells = tuple(rng.sample(range(size**2), _CELLS_OF_A_RULE[name]))
        rule = Rule(name, cells, _digit_pairs(rng, size) if name in ("allow", "forbid") else ())
        if brute.solutions(compile_rules(size, (_LATIN, rule)), grid):
            return rule


def _across_rule(rng, size):
    kind = rng.choice(["differ", "same", "allow", "forbid"])
    if kind in ("differ", "same"):
        return Rule("across", tuple(rng.sample(range(size**2), rng.randint(1, 2))), (kind,))
    cells = tuple(rng.sample(range(size**2), rng.choice([2, size, size**2])))
    return Rule("across", cells, (kind, *_digit_pairs(rng, size)))


def _digit_pairs(rng, size):
    pairs = [f"{a}-{b}" for a, b in product(range(1, size + 1), repeat=2)]
    return tuple(rng.sample(pairs, rng.randint(size, size**2 - size)))
