"""Seeded random boards with random rules, small enough for the brute force."""

import random
import re
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, product
from math import isqrt
from pathlib import Path

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st

import brute
from twinsudoku.base.grid import BLANK, SYMBOLS, with_cell
from twinsudoku.core.board import Board
from twinsudoku.core.question import Question
from twinsudoku.core.settings import Settings
from twinsudoku.rules import KINDS, compile_rules, layout_of
from twinsudoku.rules.layout import Filled

DATA = Path(__file__).parents[1] / "data"
SMALL = (4, 5, 6)


def make_rule(name, cells=(), words=()):
    return KINDS[name].parse([tuple(cells)] if KINDS[name].names_cells() else [], words)


_MOST_STEPS = 5000
_LATIN = make_rule("boxes", words=("none",))
_LAYOUTS = {
    4: [
        (_LATIN,),
        (make_rule("diagonals"),),
        (make_rule("disjoint"),),
        (_LATIN, make_rule("antiknight")),
        (make_rule("regions", words=("AAAB", "CABB", "CCDB", "CDDD")),),
    ],
    5: [
        (make_rule("diagonal", words=("up",)),),
        (make_rule("antiking"),),
        (make_rule("diagonals"),),
    ],
    6: [
        (_LATIN,),
        (make_rule("boxes", words=("3x2",)),),
        (make_rule("antiking"),),
        (make_rule("diagonals"),),
    ],
}
_LINES = {
    **dict.fromkeys(("odd", "even", "maximum", "minimum"), "{1}"),
    **dict.fromkeys(("white", "black", "v", "x", "whisper", "palindrome", "equal"), "{2}"),
    **dict.fromkeys(("thermo", "slowthermo", "renban", "distinct", "sequence"), "{3}"),
    **dict.fromkeys(("allow", "forbid"), "{2} {pairs}"),
    **dict.fromkeys(("rowindex", "columnindex", "boxindex"), "{1}"),
    **dict.fromkeys(("nabner", "entropic", "modular"), "{some}"),
    "room": "{digit} {side}",
}
WIDE_LINES = {
    **dict.fromkeys(("cage", "sum", "diagonalxsum"), "{total} {some}"),
    **dict.fromkeys(("sandwich", "xsum", "skyscraper"), "{total} {side}"),
    **dict.fromkeys(("between", "lockout", "doublearrow", "zipper", "regionsum"), "{3} {any}"),
    "arrow": "{pill} {some} {any}",
    "equalsums": "{some} = {some}",
    "quadruple": "{corner} {digit} {digit2}",
    "contains": "{some} {digit}",
    "rootcage": "{root} {some}",
    "looksay": "{count}{root} {some}",
    "circles": "{3}",
    "setline": "{3} 1/2 2/3/4",
}
"""How to draw each rule at random. The second lot compile to sums and automata."""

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


def questions(most=100):
    return tasks(most).map(lambda task: question_of(*task))


def constraints_of(board):
    return compile_rules(board.size, board.rules)


def question_of(board, mode="both", **settings):
    return Question(board, Settings(givens=mode, **settings))


def empty_board(size, *rules):
    return Board(size, BLANK * size**2, rules)


def random_board(rng, size, most, *, plain=False, names=None):
    """Draw a grid and rules that it obeys, and blank its cells while few solutions remain."""
    rules = () if plain else rng.choice([(), (), *_LAYOUTS.get(size, [(_LATIN,)])])
    grid = random_grid(rng, size, rules)
    bare = empty_board(size, *rules)
    for _ in range(
        0 if plain else rng.choice([1, 2, 3] if names else [0, 1, 2, 3, size, size + 2])
    ):
        rule = fitting_rule(rng, bare, grid, names)
        if brute.obeys(empty_board(size, *rules, rule), grid):
            rules += (rule,)
    board = empty_board(size, *rules)
    order = rng.sample(range(size**2), size**2)
    if size > max(SMALL):  # digit by digit, which gives many solutions for few blanks
        order.sort(key=lambda cell: grid[cell] if rng.random() < 0.9 else BLANK)
    givens, step = grid, size // 3
    for start in range(0, min(len(order), 6 * size), step):
        fewer = givens
        for cell in order[start : start + step]:
            fewer = with_cell(fewer, cell, BLANK)
        try:
            if len(brute.solutions(board, fewer, most + 1, _MOST_STEPS)) > most:
                break
        except brute.TooSlowError:
            break
        givens = fewer
    return Board(size, givens, rules)


def random_task(rng, size, most):
    board, mode = random_board(rng, size, most), rng.choice(["both", "first"])
    if mode == "first":
        grid = next(brute.each_solution(board, board.givens, rng))
        share = rng.choice([0.1, 0.3, 1])
        givens = "".join(symbol if rng.random() < share else BLANK for symbol in grid)
        board = Board(size, givens, board.rules + givens_as_rules(board.givens))
    across = tuple(_across_rule(rng, size) for _ in range(rng.choice([0, 0, 1, 2])))
    return replace(board, rules=board.rules + across), mode


def givens_as_rules(givens):
    return tuple(
        make_rule("only", (cell,), (str(SYMBOLS.index(symbol)),))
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
            return next(brute.each_solution(empty_board(size, *rules), None, rng, 500))
    height = max(each for each in range(1, isqrt(size) + 1) if size % each == 0)
    width = size // height
    symbols = rng.sample(SYMBOLS[1 : size + 1], size)
    rows, columns = shuffled_lines(rng, size, height), shuffled_lines(rng, size, width)
    return "".join(
        symbols[(row % height * width + row // height + column) % size]
        for row, column in product(rows, columns)
    )


def shuffled_lines(rng, size, band):
    starts = rng.sample(range(0, size, band), size // band)
    return [start + line for start in starts for line in rng.sample(range(band), band)]


def fitting_rule(rng, board, grid, names=None):
    """Draw a rule that the grid obeys. A kind that it seldom obeys may give way to another."""
    layout = layout_of(board.size, board.rules)
    filled = Filled(layout, list(map(SYMBOLS.index, grid)))
    while True:
        name = rng.choice(names or [*rng.choice([_LINES, WIDE_LINES])])
        for _ in range(300):
            (rule,) = Board(board.size, grid, [_random_line(rng, layout, name)]).rules
            if rule.holds(filled):
                return rule


def _random_line(rng, layout, name):
    size = layout.size

    def cells(count):
        """Often within a house, so that they differ, or near each other."""
        anywhere = range(size**2)
        start = rng.randrange(size**2 - 2 * size)
        pool = rng.choice([anywhere, rng.choice(layout.houses), anywhere[start : start + 2 * size]])
        return layout.names(rng.sample(pool, count))

    parts = {
        "1": lambda: cells(1),
        "2": lambda: cells(2),
        "3": lambda: cells(3),
        "some": lambda: cells(rng.randint(2, 4)),
        "any": lambda: rng.choice(["", "", "r1c1", "r1c1 r4c4"]),
        "pill": lambda: rng.choice([cells(1), cells(1), f"{cells(2)} = {cells(2)}"]),
        "corner": lambda: f"r{rng.randint(1, size - 1)}c{rng.randint(1, size - 1)}",
        "side": lambda: f"{rng.choice(['left', 'right', 'top', 'bottom'])} {rng.randint(1, size)}",
        "total": lambda: rng.randint(0, 3 * size),
        "digit": lambda: rng.randint(1, size),
        "digit2": lambda: rng.randint(1, size),
        "root": lambda: rng.randint(1, 9),
        "count": lambda: rng.randint(0, 2),
        "pairs": lambda: " ".join(_digit_pairs(rng, size)),
    }
    words = re.sub(r"\{(\w+)\}", lambda part: str(parts[part[1]]()), (_LINES | WIDE_LINES)[name])
    return " ".join([name, *_without_stutter(words.split())])


def _without_stutter(words):
    return [b for a, b in pairwise(["", *words]) if a != b or not b.startswith("r")]


def _across_rule(rng, size):
    kind = rng.choice(["differ", "same", "allow", "forbid"])
    if kind in ("differ", "same"):
        return make_rule("across", tuple(rng.sample(range(size**2), rng.randint(1, 2))), (kind,))
    cells = tuple(rng.sample(range(size**2), rng.choice([2, size, size**2])))
    return make_rule("across", cells, (kind, *_digit_pairs(rng, size)))


def _digit_pairs(rng, size):
    pairs = [f"{a}-{b}" for a, b in product(range(1, size + 1), repeat=2)]
    return tuple(rng.sample(pairs, rng.randint(size, size**2 - size)))
