"""Runs the constraints over many cells, until they rest or decide a cell.

They lie in `solver.tables`, whose item k says where constraint k starts. There stand its kind, the
row that holds its set of cells, how many of those may be open for it to be worth running, and then:

    bundle      the row of its family, count, positions
    sum         total, parts, and for each part: weight, count, positions
    automaton   where its moves are, count, positions
    house       the same, for an automaton whose cells are a house
    cases       the row of the first, count, the positions of a house

A row is eight items, a vector. Moves give the next state at `state * size + value`.
"""

from twinsudoku.counter.kernels.arithmetic import is_loose, revise_sum
from twinsudoku.counter.kernels.automata import revise_automaton, revise_cases, revise_house
from twinsudoku.counter.kernels.memory import CHANGED, FAILED, OPEN, POSITIONS, STABLE
from twinsudoku.counter.kernels.narrowing import DECIDED, catch_up
from twinsudoku.counter.kernels.subsets import revise_bundle
from twinsudoku.jit.decorators import Record, inline, inner
from twinsudoku.jit.lanes import first_of, load, nonzero, size_of, store

BUNDLE, SUM, AUTOMATON, HOUSE, CASES = range(5)


@inline
def _is_too_open(solver: Record, at: int) -> bool:
    cells = load(solver.tables, solver.tables[at + 1])
    most_open: int = solver.tables[at + 2]
    return size_of(cells & load(solver.places, OPEN)) > most_open


@inner
def revise_one(solver: Record, at: int) -> bool:
    kind = solver.tables[at]
    solver.ticks += 10
    store(solver.blamed, 0, load(solver.tables, solver.tables[at + 1]))
    if kind == BUNDLE:
        return revise_bundle(solver, at + 3)
    if kind == CASES:
        return revise_cases(solver, at + 3)
    if kind == HOUSE:
        return revise_house(solver, at + 3)
    return revise_sum(solver, at + 3) if kind == SUM else revise_automaton(solver, at + 3)


@inner
def revise_wide(solver: Record) -> int:
    catch_up(solver)
    solver.news = 0
    while solver.news < DECIDED and nonzero(load(solver.awake, 0)):
        bit = first_of(load(solver.awake, 0)) & 0xFF
        store(solver.running, 0, load(solver.single, bit))
        store(solver.awake, 0, load(solver.awake, 0) ^ load(solver.single, bit))
        for index in range(bit, solver.wide_count, POSITIONS):
            at = solver.tables[index]
            may_rest = solver.tables[at] == SUM and (
                _is_too_open(solver, at) or is_loose(solver, at + 3)
            )
            if not (may_rest or revise_one(solver, at)):
                return FAILED
    return CHANGED if solver.news else STABLE
