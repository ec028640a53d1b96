"""The model's part in the first pass: solve, examine the pairs, add cuts, and ask for more."""

import random
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.base.grid import differing_cells
from twinsudoku.core.question import Pair
from twinsudoku.core.standing import Standing
from twinsudoku.counter import Counter
from twinsudoku.counter.encoding import digits_of
from twinsudoku.cpsat.cuts import Cut, CutFinder
from twinsudoku.cpsat.model import PairModel
from twinsudoku.cpsat.regions import Regions
from twinsudoku.cpsat.solver import Parameters
from twinsudoku.symmetry.automorphisms import Automorphism, automorphisms

_MOST_PAIRS_EXAMINED = 8
_SEEDS = 2**31
_LOADING_TURN = 0.02
_SAMPLE = 2048
_SAMPLE_WORK = 0.02
_WORK_PER_AUTOMORPHISM_CELL = 2e-5
_MOST_IMAGES = 32


class Proof:
    """What the workers on the model share."""

    model: PairModel
    regions: Regions

    def __init__(self, standing: Standing, workers: int = 1) -> None:
        self.standing, self._workers = standing, workers
        self._lock = threading.Lock()
        self._automorphisms: list[Automorphism] = []
        self._effort = Budget()
        self._building = self._build()

    def build_more(self, budget: Budget) -> bool:
        """Return whether the model is ready. Large rules take long, so it is built in turns."""
        with self._lock:
            before, is_ready = self._effort.spent, False
            while not (is_ready or self._effort.spent > before + _LOADING_TURN):
                is_ready = next(self._building, True) is True
            budget.spend(self._effort.spent - before)
            return is_ready

    def add_cuts(self, cuts: Iterable[Cut], budget: Budget) -> None:
        """Add some images of each too, which spares the rounds that would find them."""
        for cut in cuts:
            images = [cut] * self.model.add_cut(cut, budget)
            for image in (each.image(by) for each in images for by in self._automorphisms):
                if len(images) > _MOST_IMAGES or budget.exhausted:
                    break
                images += [image] * self.model.add_cut(image, budget)

    def _build(self) -> Iterator[None]:
        question, effort = self.standing.question, self._effort
        sample, candidates = np.zeros((0, len(question.givens)), np.uint8), None
        with suppress(OutOfTimeError):
            counter, allowance = Counter.of(question), effort.part(work=_SAMPLE_WORK)
            sample = digits_of(counter.solutions(question.shared_givens, _SAMPLE, allowance))
            if len(sample) < _SAMPLE:  # a digit that no solution has needs no literal
                candidates = np.bitwise_or.reduce(1 << sample.astype(int) - 1).tolist()
        self.model = model = PairModel(question, candidates)
        self.regions = Regions(self.standing, self._workers, model.open_digits(), sample)
        while not model.is_loaded:
            with suppress(OutOfTimeError):
                model.load(effort.part(work=_LOADING_TURN))
            yield
        if not question.is_ordered:
            model.put_before_second(effort)
        for each in automorphisms(question):
            self._automorphisms.append(each)
            model.put_before_image(each, effort)
            effort.spend(len(each.cells) * _WORK_PER_AUTOMORPHISM_CELL)
            yield


class ModelRounds:
    """One worker's hand in the proof."""

    def __init__(
        self, proof: Proof, parameters: Parameters, rng: random.Random, work: float = 0.1
    ) -> None:
        """`work` is what one solve gets. It doubles after each that finds nothing."""
        self._proof, self._standing = proof, proof.standing
        self._parameters, self._rng = parameters, rng
        self._finder = CutFinder(self._standing.question.constraints, rng)
        self._counter = Counter.of(self._standing.question)
        self._slice = work

    @property
    def share(self) -> float:
        """Once there is a pair, the other parts almost always do better."""
        return 0.03 if self._standing.pair else 1

    def step(self, budget: Budget) -> None:
        proof, standing = self._proof, self._standing
        if not (proof.build_more(budget) and (region := proof.regions.take(budget))):
            return
        parameters = {"random_seed": self._rng.randrange(_SEEDS), **self._parameters}
        known, bound = standing.differing, min(region.bound, standing.bound)
        try:
            allowance = budget.part(work=self._slice)
            found = proof.model.solve(known, bound, allowance, parameters, region.choices)
            bound = found.bound
            if not found.pairs and bound > known:
                self._slice *= 2
            for pair in found.pairs[-_MOST_PAIRS_EXAMINED:]:
                self._learn_from(pair, budget)
        finally:
            proof.regions.give_back(region, bound)

    def _learn_from(self, pair: Pair, budget: Budget) -> None:
        question = self._standing.question
        if question.facts.bits:  # a refill may break a mark, so no cut is sound
            self._offer([pair], budget)
            self._proof.model.exclude(pair)  # only now, in case the count ran out of time
        else:
            clues = question.common_clues(*pair)
            assert clues
            cuts, twins = self._finder.examine(pair, clues.digits, budget)
            self._proof.add_cuts(cuts, budget)
            self._offer(twins, budget)

    def _offer(self, candidates: list[Pair], budget: Budget) -> None:
        standing = self._standing
        for twins in candidates:
            distance = len(differing_cells(*twins))
            if distance > standing.differing and self._counter.are_twins(
                standing.question, twins, budget
            ):
                standing.offer(*twins)
                if distance > standing.differing:  # it was turned down
                    self._proof.model.exclude(twins)
