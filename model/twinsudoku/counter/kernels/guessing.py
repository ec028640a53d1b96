"""Where the general solver branches. A guess is `position * 16 + value`.

While solutions come easily it guesses in the tightest cell. Once they stop, it turns to what has
lately failed most for its number of options: a cell, or the places of a digit in a house. That is
what refutes sparse boards and hard killers.
"""

from twinsudoku.counter.kernels.memory import MAX_HOUSES, MAX_SIZE, OPEN, POSITIONS, candidates_at
from twinsudoku.counter.kernels.narrowing import catch_up
from twinsudoku.jit.decorators import Record, inline, inner
from twinsudoku.jit.lanes import (
    Lanes,
    first_of,
    load,
    lowest_bit,
    nonzero,
    popcount,
    size_of,
    splat,
    store,
    word,
)

_MEMORY, _LONG_REFUTATION = 200, 2000
"""Old failures fade over so many. A long refutation under wide constraints is better off keeping to
the same cells, so there they fade over half of its length. That of a sparse board is not."""
_HEAVIEST = 1e20
_WEIGHT_OF_A_MARK = 15
"""For each link that is switched on. Few marks fail soonest in their own cells."""


@inline
def _tightest_cells(solver: Record) -> Lanes:
    """Return the open cells with two candidates, or else those with three, or else all."""
    once = twice = thrice = more = splat(0)
    for value in range(solver.size):
        places = load(solver.places, value)
        more |= thrice & places
        thrice |= twice & places
        twice |= once & places
        once |= places
    if nonzero(twice & ~thrice):
        return twice & ~thrice
    return thrice & ~more if nonzero(thrice & ~more) else more


@inner
def quick_guess(solver: Record) -> int:
    """Take the tightest cell that sees the most open cells."""
    choices, undecided = _tightest_cells(solver), load(solver.places, OPEN)
    best = 0
    for index in range((solver.lanes + 1) >> 1):
        left = word(choices, index)
        while left:
            position = 64 * index + lowest_bit(left)
            left &= left - 1
            best = max(best, size_of(load(solver.peers, position) & undecided) << 8 | position)
            solver.ticks += 4
    position = best & 0xFF
    return position * MAX_SIZE + lowest_bit(candidates_at(solver, position))


@inner
def weighed_guess(solver: Record) -> int:
    """Take the choice with the highest `weight / options**2`."""
    if not solver.wide_count:
        catch_up(solver)
    guess, best, fewest = 0, -1.0, 0
    for index in range((solver.lanes + 1) >> 1):
        left = word(load(solver.places, OPEN), index)
        while left:
            position = 64 * index + lowest_bit(left)
            left &= left - 1
            digits = solver.digits[position] + 0
            score = solver.cell_weight[position] / popcount(digits) ** 2
            if score > best:
                guess, best, fewest = (
                    position * MAX_SIZE + lowest_bit(digits),
                    score,
                    popcount(digits),
                )
            solver.ticks += 4
    for value in range(solver.size):
        houses = ~solver.served[value]
        while houses:
            house = lowest_bit(houses) & 63
            houses &= houses - 1
            places = load(solver.places, value) & load(solver.houses, house)
            weight, options = solver.house_weight[value, house], size_of(places)
            position = first_of(places) & 0xFF
            if options == 2 and fewest > 2:  # it also stands in for its two cells
                other = first_of(places ^ load(solver.single, position)) & 0xFF
                weight += (solver.cell_weight[position] + solver.cell_weight[other]) / 2
                if solver.cell_weight[other] > solver.cell_weight[position]:
                    position = other
            if weight > best * options**2:
                guess, best = position * MAX_SIZE + value, weight / options**2
            solver.ticks += 3
    return guess


@inner
def forget_failures(solver: Record) -> None:
    solver.bump = 1.0
    for row in range(solver.cell_weight.size >> 3):
        store(solver.cell_weight, row, load(solver.first_weight, row))
    for row in range(solver.size * MAX_HOUSES >> 3):
        store(solver.house_weight, row, splat(0))
    for position in range(solver.size**2 if solver.fact_vectors else 0):
        arc = solver.first_arc[position]
        while arc:
            solver.cell_weight[position] += _WEIGHT_OF_A_MARK
            arc = solver.tables[arc + 2]


@inner
def blame(solver: Record, cells: Lanes) -> None:
    """Share a failure's weight among these cells, and give as much to the last guess."""
    solver.cell_weight[solver.last_guess >> 4] += solver.bump
    share = solver.bump / max(size_of(cells), 1)
    while nonzero(cells):
        position = first_of(cells) & 0xFF
        cells ^= load(solver.single, position)
        solver.cell_weight[position] += share
    is_long = solver.wide_count > 0 and solver.fruitless > _LONG_REFUTATION
    solver.bump *= 1 + 1 / (solver.fruitless // 2 if is_long else _MEMORY)
    solver.ticks += 20
    if solver.bump > _HEAVIEST:
        solver.bump /= _HEAVIEST
        for position in range(POSITIONS):  # a floor keeps the number of options deciding
            solver.cell_weight[position] = (solver.cell_weight[position] + 1) / _HEAVIEST
        for value in range(solver.size):
            for house in range(MAX_HOUSES):
                solver.house_weight[value, house] /= _HEAVIEST
