"""Slow, obvious answers to check the fast code against.

It knows a rule only by `holds`, and nothing of what rules compile to.
"""

import math
from functools import cache
from itertools import count, islice

from twinsudoku.base.grid import BLANK, SYMBOLS
from twinsudoku.rules import Judge, layout_of
from twinsudoku.rules.layout import Filled, Layout


class TooSlowError(Exception):
    pass


class _Undecided(Exception):  # noqa: N818
    pass


class _PartlyFilled(list):
    """Lets `holds` judge a grid as soon as the cells that it looks at are filled."""

    def __getitem__(self, cell):
        digit = super().__getitem__(cell)
        if not digit:
            raise _Undecided(cell)
        return digit

    def __iter__(self):
        return map(self.__getitem__, range(len(self)))


@cache
def _peers(layout):
    """Some rules look at every cell, and so judge late. These are spelt out again, for speed."""
    names = {rule.name for rule in layout.rules}

    def differ(a, b):
        step = sorted(map(abs, layout.step(a, b)))
        return (
            any(a in house and b in house for house in houses)
            or (step == [1, 2] and "antiknight" in names)
            or (step == [1, 1] and "antiking" in names)
        )

    cells, houses = range(layout.size**2), list(map(set, layout.houses))
    return [[b for b in cells if b != a and differ(a, b)] for a in cells]


def each_solution(board, puzzle=None, rng=None, most_steps=math.inf):
    """Backtrack row by row. Solutions come in lexicographic order, unless `rng` shuffles them."""
    layout = layout_of(board.size, board.rules)
    grid = _PartlyFilled(map(SYMBOLS.index, board.givens if puzzle is None else puzzle))
    digits = [list.__getitem__(grid, cell) for cell in range(len(grid))]
    filled = Filled(layout, grid)
    for rule in board.rules:
        if rule.name == "only" and len(rule.digits) == 1 and not digits[rule.cells[0]]:
            grid[rule.cells[0]] = digits[rule.cells[0]] = rule.digits[0]  # as good as a given
    moves = tuple(rule for rule in board.rules if rule.name in ("antiknight", "antiking"))
    peers = _peers(Layout(layout.size, layout.regions, moves))
    steps = count()

    def still_waiting(rules):
        """Return each undecided rule with a cell that it waits for; `None` if one is broken."""
        waiting = []
        for cell, rule in rules:
            try:
                if cell is not None and not digits[cell]:
                    waiting.append((cell, rule))
                elif not rule.holds(filled):
                    return None
            except _Undecided as undecided:
                waiting.append((undecided.args[0], rule))
        return waiting

    def fill(blanks, rules):
        if next(steps) > most_steps:
            raise TooSlowError
        if (rules := still_waiting(rules)) is None:
            return
        if not blanks:
            yield "".join(SYMBOLS[digit] for digit in digits)
            return
        cell = blanks[0]
        choices = sorted(set(layout.digits) - {digits[peer] for peer in peers[cell]})
        for digit in rng.sample(choices, len(choices)) if rng else choices:
            grid[cell] = digits[cell] = digit
            yield from fill(blanks[1:], rules)
        grid[cell] = digits[cell] = 0

    if not any(digit and digits[p] == digit for c, digit in enumerate(digits) for p in peers[c]):
        blanks = [cell for cell, digit in enumerate(digits) if not digit]
        yield from fill(blanks, [(None, rule) for rule in board.rules])


def solutions(board, puzzle=None, limit=None, most_steps=math.inf):
    """Of the board's givens, or of another puzzle under its rules."""
    return list(islice(each_solution(board, puzzle, most_steps=most_steps), limit))


def obeys(board, grid):
    return Judge(board.size, board.rules).obeys(grid)


def meets_across(board, first, second):
    return Judge(board.size, board.rules).admits(first, second)


def distance(first, second):
    return sum(a != b for a, b in zip(first, second, strict=True))


def agreement(first, second):
    return "".join(a if a == b else BLANK for a, b in zip(first, second, strict=True))


def fits(grid, clues):
    return all(clue in (BLANK, symbol) for clue, symbol in zip(clues, grid, strict=True))


def are_twins(board, first, second):
    """The definition, word for word."""
    return solutions(board, agreement(first, second), 3) == sorted([first, second])


def twins_among(grids, firsts):
    """Yield the ordered twin pairs of a complete list of solutions that start with these grids.

    Two are twins unless a third differs from the first only where the second does.
    """
    placements = {
        grid: sum(1 << (17 * cell + SYMBOLS.index(symbol)) for cell, symbol in enumerate(grid))
        for grid in grids
    }
    for first in firsts:
        by_change = {}
        for other, theirs in placements.items():
            if other != first:
                by_change.setdefault(placements[first] & ~theirs, []).append(other)
        smallest = []
        for change in sorted(by_change, key=int.bit_count):
            if not any(known & change == known for known in smallest):
                smallest.append(change)
                if len(by_change[change]) == 1:
                    yield first, by_change[change][0]


def second_grids(board, mode):
    return solutions(board, board.givens if mode == "both" else BLANK * len(board.givens))


def admissible_twins(board, mode):
    grids = second_grids(board, mode)
    twins = twins_among(grids, [grid for grid in grids if fits(grid, board.givens)])
    return [pair for pair in twins if meets_across(board, *pair)]


def optimum(board, mode):
    """Return the greatest distance of an admissible twin pair, or 0 if there is none."""
    return max((distance(*pair) for pair in admissible_twins(board, mode)), default=0)


def spare_clues(board, puzzle):
    """Return the cells whose clue could go, leaving two solutions."""
    return [
        cell
        for cell, symbol in enumerate(puzzle)
        if symbol != BLANK
        and len(solutions(board, puzzle[:cell] + BLANK + puzzle[cell + 1 :], 3)) == 2
    ]


def image(grid, by):
    """Under an automorphism."""
    moved = {by.cells[c]: SYMBOLS[by.values[SYMBOLS.index(s) - 1] + 1] for c, s in enumerate(grid)}
    return "".join(moved[cell] for cell in range(len(grid)))
