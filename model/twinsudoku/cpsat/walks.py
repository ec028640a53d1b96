"""Lets CP-SAT improve a pair: each neighbourhood lies around the best twins of the last."""

import random
from collections.abc import Iterator
from itertools import cycle, islice

from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import SYMBOLS, differing_cells
from twinsudoku.core.question import Pair
from twinsudoku.counter import Counter
from twinsudoku.cpsat.building import BUILDING_TURN, solve_round
from twinsudoku.cpsat.model import PairModel
from twinsudoku.cpsat.neighbourhoods import COUNT_WORK, neighbourhood
from twinsudoku.cpsat.parameters import Parameters
from twinsudoku.cpsat.proof import Proof
from twinsudoku.symmetry.mirrors import Symmetry, symmetries
from twinsudoku.symmetry.puzzles import symmetric_puzzle

_FEWEST_GRIDS, _FIRST_GRIDS, _MOST_GRIDS, _GROWTH = 30, 150, 1500, 1.15
"""A neighbourhood's size adapts, so that most are solved well within their work."""
_SOLVE_WORK, _START_WORK = 0.1, 0.2
_PATIENCE, _PATIENCE_WITHOUT_TWINS = 60, 8
"""A walk ends after so many neighbourhoods without a gain."""
_STALL = 1.0
_TIES = 3
"""So many of the likeliest kinds of symmetry take turns."""


class Walker:
    """One worker's walks. Every other one ties the second grid to an image of the first."""

    def __init__(
        self, proof: Proof, parameters: Parameters, rng: random.Random, *, leads: bool
    ) -> None:
        """The model `leads` in a run that has no scan."""
        self._proof, self._standing, self._question = proof, proof.standing, proof.standing.question
        self._parameters, self._rng, self._leads = parameters, rng, leads
        self._counter = Counter.of(self._question)
        self._ties = self._ties_in_turn()
        self._tie: Symmetry | None = None
        self._centre: Pair | None = None
        self._distance = 0
        """Of the centre, once its grids are known to be twins."""
        self._moves_left, self._grids = 0, float(_FIRST_GRIDS)
        self._gained = 0
        """The best distance, if this walk has raised it."""

    @property
    def share(self) -> float:
        """Beside the search it waits for that to stall, and then earns its time by gains."""
        if not self._proof.is_out_of_reach:
            return 0.1 if self._leads and self._proof.is_slow else 0
        if self._leads:
            return 4
        if self._gained == self._standing.differing > 0:
            return 1
        return 0.03 if self._standing.work_since_gain > _STALL else 0

    def step(self, budget: Budget) -> None:
        if not self._proof.blueprint.build(budget.part(work=BUILDING_TURN)):
            return
        before = self._standing.differing
        if self._centre and self._moves_left:
            self._moves_left -= 1
            self._move(self._centre, budget)
        else:
            self._start(budget.part(work=_START_WORK))
        if before < self._distance <= self._standing.differing:
            self._gained = self._distance

    def _ties_in_turn(self) -> Iterator[Symmetry | None]:
        if self._question.extend or not self._leads:
            yield None
        kinds = list(islice(filter(None, symmetries(self._question)), _TIES))
        for kind in cycle([*kinds[:1], *kinds] or [None]):
            yield from (kind, None)

    def _start(self, budget: Budget) -> None:
        self._tie, self._centre = next(self._ties), None
        self._distance, self._gained, self._moves_left = 0, 0, _PATIENCE_WITHOUT_TWINS
        if tie := self._tie:
            orbits, rng = self._question.orbits, self._rng
            if puzzle := symmetric_puzzle(self._counter, tie, orbits, COUNT_WORK, rng, budget):
                first, second = self._counter.solutions(puzzle, 2, budget)
                self._centre = first, second
        elif best := self._standing.pair:
            self._go_to(best)
        else:  # any two grids that meet what is asked of the pair
            model = self._proof.blueprint.pair.copy()
            model.model.maximize(0)
            self._centre = self._solve(model, budget, permute_variable_randomly=True)

    def _move(self, centre: Pair, budget: Budget) -> None:
        model, counter, most = self._proof.blueprint.pair, self._counter, round(self._grids)
        cuts = neighbourhood(model, centre, self._tie, most, counter, self._rng, budget)
        if cuts is None:
            self._centre = self._nearer(centre, budget) if not self._distance else None
            return
        for known in (centre, centre[::-1]) if self._distance else ():
            cuts.exclude(known)
        allowance = budget.part(work=_SOLVE_WORK)
        found = self._solve(cuts.pair, allowance)
        grids = self._grids * _GROWTH ** (1 if allowance.spent < _SOLVE_WORK / 3 else -1)
        self._grids = min(max(grids, _FEWEST_GRIDS), _MOST_GRIDS)
        if found and counter.are_twins(self._question, found, budget):
            self._standing.offer(*found)
            self._go_to(found)

    def _go_to(self, twins: Pair) -> None:
        if (distance := len(differing_cells(*twins))) > self._distance:
            self._moves_left = _PATIENCE
        self._centre, self._distance = twins, distance

    def _nearer(self, pair: Pair, budget: Budget) -> Pair | None:
        """Far grids share few clues, and those have too many solutions for a neighbourhood."""
        model = self._proof.blueprint.pair.copy()
        for cell, (ours, theirs) in enumerate(zip(*pair, strict=True)):
            for grid in (model.first, model.second) if ours == theirs else (model.first,):
                model.limit(grid[cell], [SYMBOLS.index(ours)])
        model.limit(model.distance, range(len(differing_cells(*pair))))
        model.model.minimize(model.distance)
        return self._solve(model, budget.part(work=_SOLVE_WORK))

    def _solve(self, model: PairModel, budget: Budget, **parameters: bool) -> Pair | None:
        distances = range(max(self._distance, 1), self._standing.bound + 1)
        found = solve_round(model, distances, budget, {**parameters, **self._parameters}, self._rng)
        return found.pairs[-1] if found.pairs else None
