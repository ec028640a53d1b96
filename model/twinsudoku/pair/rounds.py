"""The model's part in the first pass: solve, examine the pairs, add cuts, and ask for more."""

import random

from twinsudoku.budget import Budget
from twinsudoku.errors import OutOfTimeError
from twinsudoku.pair.cuts import CutFinder
from twinsudoku.pair.model import PairModel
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
            cuts, twins = self._finder.examine(pair, budget)
            for twin in twins:
                standing.offer(*twin)
            for cut in cuts:
                self._model.add_cut(cut)
        standing.tighten(found.bound, "cpsat")
