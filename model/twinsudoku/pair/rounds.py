"""The model's part in the first pass: solve, examine the pairs, add cuts, and ask for more."""

import random

from twinsudoku.budget import Budget
from twinsudoku.errors import OutOfTimeError
from twinsudoku.grid import differing_cells
from twinsudoku.pair.cuts import CutFinder
from twinsudoku.pair.model import PairModel
from twinsudoku.pair.problem import Pair
from twinsudoku.pair.standing import Standing
from twinsudoku.sat.running import Parameters

_MOST_PAIRS_EXAMINED = 8
_SEEDS = 2**31
_LOADING_TURN = 0.02


class ModelRounds:
    def __init__(
        self, standing: Standing, parameters: Parameters, rng: random.Random, work: float = 0.1
    ) -> None:
        """`work` is what one solve gets. It doubles after each that finds nothing."""
        self._standing, self._parameters, self._rng = standing, parameters, rng
        self._model = PairModel(standing.problem)
        self._finder = CutFinder(standing.problem.constraints, rng)
        self._counter = standing.problem.counter()
        self._slice = work

    @property
    def promise(self) -> float:
        """Once there is a pair, the other parts almost always do better."""
        return 0.03 if self._standing.pair else 1

    def step(self, budget: Budget) -> None:
        standing = self._standing
        try:  # in turns, since large rules take long to load
            self._model.load(budget.part(work=_LOADING_TURN))
        except OutOfTimeError:
            return
        parameters = {"random_seed": self._rng.randrange(_SEEDS), **self._parameters}
        allowance = budget.part(work=self._slice)
        found = self._model.solve(standing.differing, standing.bound, allowance, parameters)
        standing.tighten(found.bound, "cpsat")
        if not found.pairs:
            self._slice *= 2
        for pair in found.pairs[-_MOST_PAIRS_EXAMINED:]:
            self._learn_from(pair, budget)
        standing.tighten(found.bound, "cpsat")

    def _learn_from(self, pair: Pair, budget: Budget) -> None:
        problem = self._standing.problem
        if problem.switches.facts:  # a refill may break a mark, so no cut is sound
            candidates = [pair]
        else:
            clues = problem.design.common_clues(*pair)
            assert clues
            cuts, candidates = self._finder.examine(pair, clues.digits, budget)
            for cut in cuts:
                self._model.add_cut(cut)
        for twins in candidates:
            is_better = len(differing_cells(*twins)) > self._standing.differing
            if is_better and problem.are_twins(twins, self._counter, budget):
                self._standing.offer(*twins)
                if len(differing_cells(*twins)) > self._standing.differing:  # it was turned down
                    self._model.exclude(twins)
        if problem.switches.facts:  # only now, in case the count ran out of time
            self._model.exclude(pair)
