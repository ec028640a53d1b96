"""Slow, obvious answers to check the fast code against. It reads `Constraints` and nothing else."""

import math
from itertools import count, islice

from twinsudoku.grid import BLANK, SYMBOLS


class TooSlowError(Exception):
    pass


def each_solution(constraints, puzzle, rng=None, most_steps=math.inf):
    """Backtrack row by row. Solutions come in lexicographic order, unless `rng` shuffles them."""
    digits = range(1, constraints.size + 1)
    grid = [SYMBOLS.index(symbol) for symbol in puzzle]
    for cell, candidates in enumerate(constraints.candidates):
        if not grid[cell] and candidates.bit_count() == 1:  # as good as a given
            grid[cell] = candidates.bit_length()
    peers = [set() for _ in grid]
    links = [[] for _ in grid]
    for group in constraints.groups:
        for cell in group:
            peers[cell] |= set(group) - {cell}
    for a, b, table in constraints.links:
        pairs = [(x, y) for x in digits for y in digits if _paired(table, x, y)]
        links[a].append((b, set(pairs)))
        links[b].append((a, {(y, x) for x, y in pairs}))

    def options(cell):
        taken = {grid[peer] for peer in peers[cell]}
        return [
            digit
            for digit in digits
            if digit not in taken
            and constraints.candidates[cell] >> (digit - 1) & 1
            and all(not grid[other] or (digit, grid[other]) in ok for other, ok in links[cell])
        ]

    steps = count()

    def fill(blanks):
        if next(steps) > most_steps:
            raise TooSlowError
        if not blanks:
            yield "".join(SYMBOLS[digit] for digit in grid)
            return
        choices = options(blanks[0])
        for digit in rng.sample(choices, len(choices)) if rng else choices:
            grid[blanks[0]] = digit
            yield from fill(blanks[1:])
        grid[blanks[0]] = 0

    if all(digit in options(cell) for cell, digit in enumerate(grid) if digit):
        yield from fill([cell for cell, digit in enumerate(grid) if not digit])


def solutions(constraints, puzzle, limit=None, most_steps=math.inf):
    return list(islice(each_solution(constraints, puzzle, most_steps=most_steps), limit))


def distance(first, second):
    return sum(a != b for a, b in zip(first, second, strict=True))


def agreement(first, second):
    return "".join(a if a == b else BLANK for a, b in zip(first, second, strict=True))


def fits(grid, clues):
    return all(clue in (BLANK, symbol) for clue, symbol in zip(clues, grid, strict=True))


def are_twins(constraints, first, second):
    """The definition, word for word."""
    return solutions(constraints, agreement(first, second), 3) == sorted([first, second])


def meets_across(constraints, first, second):
    return all(
        _paired(table, SYMBOLS.index(first[cell]), SYMBOLS.index(second[cell]))
        for cell, table in constraints.across
    )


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


def second_grids(problem):
    blank = BLANK * len(problem.givens)
    return solutions(problem.constraints, problem.givens if problem.mode == "both" else blank)


def admissible_twins(problem):
    grids = second_grids(problem)
    twins = twins_among(grids, [grid for grid in grids if fits(grid, problem.givens)])
    return [pair for pair in twins if meets_across(problem.constraints, *pair)]


def optimum(problem):
    """Return the greatest distance of an admissible twin pair, or 0 if there is none."""
    return max((distance(*pair) for pair in admissible_twins(problem)), default=0)


def spare_clues(constraints, puzzle):
    """Return the cells whose clue could go, leaving two solutions."""
    return [
        cell
        for cell, symbol in enumerate(puzzle)
        if symbol != BLANK
        and len(solutions(constraints, puzzle[:cell] + BLANK + puzzle[cell + 1 :], 3)) == 2
    ]


def _paired(table, digit, other):
    return bool(table[digit - 1] >> (other - 1) & 1)
