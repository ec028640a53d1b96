"""Solves the model on a small part of it at a time.

A *neighbourhood* keeps most of a pair's clues, and drops the others for as long as few solutions
remain. The counter lists those, and each becomes a cut, so what CP-SAT finds there are twins.
"""

import random
from contextlib import suppress

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.base.grid import common_clues, filled_cells
from twinsudoku.core.clues import Clue, Clues
from twinsudoku.core.question import Pair
from twinsudoku.counter import Counter
from twinsudoku.counter.encoding import digits_of
from twinsudoku.cpsat.building import candidates_in
from twinsudoku.cpsat.cuts import Cuts
from twinsudoku.cpsat.model import PairModel
from twinsudoku.symmetry.mirrors import Symmetry

_MOST_REFUSALS = 8
"""Dropping ends once so many clues had to stay."""
COUNT_WORK = 0.01


def neighbourhood(
    model: PairModel,
    centre: Pair,
    tie: Symmetry | None,
    most: int,
    counter: Counter,
    rng: random.Random,
    budget: Budget,
) -> Cuts | None:
    """Return a copy of the model with under `most` grids, or `None` if the centre has more.

    Under a `tie`, the second grid is the image of the first.
    """

    def is_small(clues: Clues) -> bool:
        counter.switch(clues.rules)
        with suppress(OutOfTimeError):
            return counter.count(clues.digits, most, budget.part(work=COUNT_WORK)) < most
        return False

    clues = model.question.common_clues(*centre)
    kept, refusals = Clues(common_clues(*centre), clues.rules if clues else ()), 0
    if not is_small(kept):
        return None
    for clue in _in_dropping_order(model, kept, tie, rng):
        if is_small(fewer := kept.without(clue)):
            kept = fewer
        elif (refusals := refusals + 1) == _MOST_REFUSALS:
            break
    counter.switch(kept.rules)
    grids = counter.solutions(kept.digits, most, budget)

    pair, candidates = model.copy(), candidates_in(digits_of(grids))
    pair.narrow(candidates)
    cuts = Cuts(pair, budget)
    pair.model.add_bool_and(map(cuts.fact_is_clue, kept.rules))
    varying = [cell for cell, digits in enumerate(candidates) if digits.bit_count() > 1]
    for grid, broken in zip(grids, counter.broken_facts(grids), strict=True):
        cuts.add_third(grid, broken, varying, budget)
    if tie:
        relabelling = [(digit, value + 1) for digit, value in enumerate(tie.values, 1)]
        for cell in varying:
            digits = [pair.first[cell], pair.second[tie.cells[cell]]]
            pair.model.add_allowed_assignments(digits, relabelling)
    return cuts


def _in_dropping_order(
    model: PairModel, common: Clues, tie: Symmetry | None, rng: random.Random
) -> list[Clue]:
    """Digits that are no clues go first: while one stays, the list may lack a third grid."""
    question = model.question
    givens = set(filled_cells(tie.givens if tie else question.shared_givens))
    orbits = {question.orbits[cell] for cell in filled_cells(common.digits)}
    if tie:
        orbits = {tuple(sorted({*each, *(tie.cells[cell] for cell in each)})) for each in orbits}
    order = [Clue(orbit) for orbit in sorted(orbits) if givens.isdisjoint(orbit)]
    order += [Clue(rules=rules) for rules in question.edges.in_orbits(common.rules)]
    rng.shuffle(order)
    return sorted(order, key=lambda clue: question.eligible.issuperset(clue.cells[:1]))
