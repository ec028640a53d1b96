"""Random puzzles that a symmetry maps to themselves, from which a search can start."""

import random
from collections.abc import Iterator
from contextlib import suppress

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.base.grid import BLANK, SYMBOLS, filled_cells, with_cell
from twinsudoku.core.clues import Orbit
from twinsudoku.counter import Counter
from twinsudoku.rules.primitives import members
from twinsudoku.symmetry.mirrors import Symmetry

_FEW_SOLUTIONS = 64
_SHARE_TAKEN_BACK = 4
_STEP_WORK = 5e-4
"""Of Python's own part."""


def symmetric_puzzle(
    counter: Counter,
    symmetry: Symmetry,
    orbits: list[Orbit],
    work: float,
    rng: random.Random,
    budget: Budget,
) -> str | None:
    """Return a puzzle with two solutions that the symmetry maps to itself, if luck allows.

    It adds clues with their images. Where none fits any more, it takes a few back and goes on.
    `work` is what each count gets.
    """
    size, peers = counter.constraints.size, counter.constraints.peers
    best, fewest, puzzle = symmetry.givens, _FEW_SOLUTIONS, symmetry.givens
    while not budget.exhausted:
        count = _FEW_SOLUTIONS
        for cell, ends_orbit in _by_orbit(orbits, symmetry, rng):
            image = symmetry.cells[cell]
            seen = {puzzle[peer] for peer in members(peers[cell])}
            for value in rng.sample(range(size), size) if puzzle[cell] == BLANK else ():
                ours, theirs = SYMBOLS[value + 1], SYMBOLS[symmetry.values[value] + 1]
                clashes = peers[cell] >> image & 1 if ours == theirs else cell == image
                if clashes or ours in seen:
                    continue
                fuller = with_cell(with_cell(puzzle, cell, ours), image, theirs)
                with suppress(OutOfTimeError):
                    if (found := counter.count(fuller, count, budget.part(work=work))) > 1:
                        puzzle, count = fuller, found
                        break
            if count == 2 and ends_orbit:
                return puzzle
        if count <= fewest:
            best, fewest = puzzle, count
        puzzle = best
        added = [cell for cell in filled_cells(best) if symmetry.givens[cell] == BLANK]
        for cell in rng.sample(added, len(added) // _SHARE_TAKEN_BACK):
            puzzle = with_cell(with_cell(puzzle, cell, BLANK), symmetry.cells[cell], BLANK)
        budget.spend(_STEP_WORK)
    return None


def _by_orbit(
    orbits: list[Orbit], symmetry: Symmetry, rng: random.Random
) -> Iterator[tuple[int, bool]]:
    """Yield one of each cell and its image, and whether that fills an orbit and its image."""
    leading = {tuple(sorted({min(c, symmetry.cells[c]) for c in orbit})) for orbit in orbits}
    for cells in rng.sample(sorted(leading), len(leading)):
        yield from ((cell, cell == cells[-1]) for cell in cells)
