"""Runs the constraints over many cells, until they rest or decide a cell.

They lie in `solver.tables`, whose item k says where constraint k starts. There stand its kind, the
row that holds its set of cells, how many of those may be open for it to be worth running, and then:

    bundle      the row of its family, count, positions
    sum         total, parts, and for each part: weight, count, positions
    automaton   where its moves are, count, positions

A row is eight items, a vector. Moves give the next state at `state * size + value`.
"""

from twinsudoku.counter.kernels.arithmetic import revise_sum
from twinsudoku.counter.kernels.automata import revise_automaton
from twinsudoku.counter.kernels.memory import CHANGED, FAILED, OPEN, POSITIONS, STABLE
from twinsudoku.counter.kernels.narrowing import DECIDED, catch_up
from twinsudoku.counter.kernels.subsets import revise_bundle
from twinsudoku.jit.decorators import Record, inner
from twinsudoku.jit.lanes import first_of, load, nonzero, size_of, store

BUNDLE, SUM, AUTOMATON = range(3)


@inner
def revise_one(solver: Record, at: int) -> bool:
    kind, cells = solver.tables[at], load(solver.tables, solver.tables[at + 1])
    solver.ticks += 10
    if size_of(cells & load(solver.places, OPEN)) > solver.tables[at + 2]:
        return True
    store(solver.blamed, 0, cells)
    if kind == BUNDLE:
        return revise_bundle(solver, at + 3)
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
            if not revise_one(solver, solver.tables[index]):
                return FAILED
    return CHANGED if solver.news else STABLE
