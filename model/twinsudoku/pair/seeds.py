"""Random starting points for the search."""

import random

from twinsudoku.budget import Budget
from twinsudoku.counter import Counter
from twinsudoku.errors import OutOfTimeError
from twinsudoku.grid import BLANK, SYMBOLS, with_cell
from twinsudoku.pair.symmetry import Symmetry

_WORK_FOR_A_COUNT = 0.003
_FEW_SOLUTIONS = 64


def random_grid(counter: Counter, givens: str, rng: random.Random, budget: Budget) -> str | None:
    """Return a solution, steered by a few random clues, if one is easy to find."""
    size = counter.constraints.size
    grid = None
    for cell in _shuffled_blanks(givens, rng)[: size + 2]:
        steered = with_cell(givens, cell, rng.choice(SYMBOLS[1 : size + 1]))
        try:
            found = counter.solution(steered, budget.part(work=_WORK_FOR_A_COUNT))
        except OutOfTimeError:
            continue
        if found:
            givens, grid = steered, found
    return grid


def symmetric_puzzle(
    counter: Counter, symmetry: Symmetry, work: float, rng: random.Random, budget: Budget
) -> str | None:
    """Return a puzzle with a few solutions that the symmetry maps to itself, if luck allows.

    `work` is what each count gets.
    """
    size = counter.constraints.size
    puzzle = BLANK * size**2
    for cell in _shuffled_blanks(puzzle, rng):
        image = symmetry.cells[cell]
        if image < cell:
            continue
        for value in rng.sample(range(size), size):
            if image == cell and symmetry.values[value] != value:
                continue
            fuller = with_cell(puzzle, cell, SYMBOLS[value + 1])
            fuller = with_cell(fuller, image, SYMBOLS[symmetry.values[value] + 1])
            try:
                count = counter.count(fuller, _FEW_SOLUTIONS, budget.part(work=work))
            except OutOfTimeError:
                if budget.exhausted:
                    return None
                continue
            if 1 < count < _FEW_SOLUTIONS:
                return fuller
            if count > 1:
                puzzle = fuller
                break
    return None


def _shuffled_blanks(puzzle: str, rng: random.Random) -> list[int]:
    blanks = [cell for cell, symbol in enumerate(puzzle) if symbol == BLANK]
    rng.shuffle(blanks)
    return blanks
