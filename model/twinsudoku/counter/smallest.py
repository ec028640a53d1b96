"""The lexicographically smallest solution."""

from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import BLANK, SYMBOLS, with_cell
from twinsudoku.counter.counter import Counter
from twinsudoku.counter.triage import first_solutions
from twinsudoku.rules.primitives import members


def smallest_solution(counter: Counter, givens: str, budget: Budget) -> str | None:
    """Fix the cells in order. The last solution found says which digits are left to try."""
    grids = first_solutions(counter, givens, 2, budget)
    if len(grids) < 2:
        return min(grids, default=None)
    grid, fixed = min(grids), givens
    peers = counter.constraints.peers
    for cell, given in enumerate(givens):
        if given != BLANK:
            continue
        taken = {fixed[peer] for peer in members(peers[cell])}
        for lower in sorted(set(SYMBOLS[1 : SYMBOLS.index(grid[cell])]) - taken):
            if smaller := first_solutions(counter, with_cell(fixed, cell, lower), 1, budget):
                grid = smaller[0]
                break
        fixed = with_cell(fixed, cell, grid[cell])
    return grid
