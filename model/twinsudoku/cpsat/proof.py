"""The proof by the model: solve, examine the pairs, add cuts, and ask for more."""

import random
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.base.grid import differing_cells
from twinsudoku.core.question import Pair
from twinsudoku.core.standing import Standing
from twinsudoku.counter import Counter
from twinsudoku.counter.encoding import digits_of
from twinsudoku.cpsat.building import BUILDING_TURN, Blueprint, candidates_in, solve_round
from twinsudoku.cpsat.cuts import Cuts
from twinsudoku.cpsat.model import PairModel
from twinsudoku.cpsat.ordering import put_before, put_before_image
from twinsudoku.cpsat.parameters import Parameters
from twinsudoku.cpsat.refills import Refill, RefillFinder
from twinsudoku.cpsat.regions import Region, Regions
from twinsudoku.symmetry.automorphisms import Automorphism, automorphisms

_MOST_PAIRS_EXAMINED, _MOST_THIRDS, _MOST_IMAGES = 8, 30, 32
_FIRST_BUILDING_TURN, _FIRST_SOLVE = 0.3, 0.02
_FEW_DIGITS = 2
"""With no more for a cell on average, expanding the AllDifferents takes longer than the solve."""
_SAMPLE, _SAMPLE_WORK = 2048, 0.02
_MOST_SOLUTIONS = 2**14
"""The model alone seldom proves a board that has more."""
_WORK_PER_AUTOMORPHISM_CELL = 2e-5


class Proof:
    """The model with all the cuts so far, which the workers share."""

    cuts: Cuts
    regions: Regions

    def __init__(self, standing: Standing, blueprint: Blueprint, workers: int = 1) -> None:
        self.standing, self.blueprint, self.workers = standing, blueprint, workers
        self._lock = threading.Lock()
        self._automorphisms: list[Automorphism] = []
        self.is_out_of_reach = self.is_slow = False
        """Whether the board has too many solutions; whether a round has run out of work."""
        self._thirds: set[str] = set()
        self._effort = Budget()
        self._steps = self._prepare()

    def build(self, budget: Budget) -> bool:
        """Go on until the budget is spent, and return whether the model is ready."""
        if not self.blueprint.build(budget):
            return False
        with self._lock:
            before = self._effort.spent
            for _ in self._steps:
                budget.spend(self._effort.spent - before)
                before = self._effort.spent
                if budget.exhausted:
                    return False
            return True

    def exported(self, *, as_text: bool) -> bytes:
        """Return the model with its cuts, in CP-SAT's own format."""
        self.build(Budget())
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model.txt" if as_text else "model.pb")
            if not self.cuts.pair.model.export_to_file(str(path)):
                raise OSError(f"CP-SAT could not write its model in {tempfile.gettempdir()}")
            return path.read_bytes()

    def model_of(self, region: Region) -> PairModel:
        with self._lock:
            pair = self.cuts.pair.copy()
        for (cell, digit), holds in region.choices:
            literal = self.cuts.second[cell][digit]
            pair.model.add_bool_or([literal if holds else ~literal])
        return pair

    def add_refills(self, cuts: Iterable[Refill], budget: Budget) -> None:
        """Add some images of each too, which spares the rounds that would find them."""
        with self._lock:
            for cut in cuts:
                images = [cut] * self.cuts.add_refill(cut, budget)
                for image in (each.image(by) for each in images for by in self._automorphisms):
                    if len(images) > _MOST_IMAGES or budget.exhausted:
                        break
                    images += [image] * self.cuts.add_refill(image, budget)

    def add_thirds(self, grids: list[str], counter: Counter, budget: Budget) -> None:
        with self._lock:
            grids = [grid for grid in grids if grid not in self._thirds]
            self._thirds.update(grids)
            for grid, broken in zip(grids, counter.broken_facts(grids), strict=True):
                self.cuts.add_third(grid, broken, range(len(grid)), budget)

    def exclude(self, pair: Pair) -> None:
        with self._lock:
            self.cuts.exclude(pair)

    def _prepare(self) -> Iterator[None]:
        question, effort = self.standing.question, self._effort
        pair, sample = self.blueprint.pair.copy(), np.zeros((0, len(question.givens)), np.uint8)
        count = _MOST_SOLUTIONS
        with suppress(OutOfTimeError):
            counter, allowance = Counter.of(question), effort.part(work=_SAMPLE_WORK)
            if grids := counter.solutions(question.shared_givens, _SAMPLE, allowance):
                sample = digits_of(grids)
            if 0 < len(grids) < _SAMPLE:  # a digit that no solution has needs no literal
                pair.narrow(candidates_in(sample))
            count = counter.count(question.shared_givens, _MOST_SOLUTIONS, allowance)
        self.is_out_of_reach = count == _MOST_SOLUTIONS
        self.cuts = cuts = Cuts(pair, effort)
        if (most := question.wishes.max_changes) is not None:
            cuts.limit_changes(most, effort)
        cells = enumerate(cuts.second)
        digits = [(cell, digit) for cell, own in cells if len(own) > 1 for digit in own]
        self.regions = Regions(self.standing, self.workers, digits, sample)
        if not (question.is_ordered or question.extend):
            put_before(cuts, cuts.second, effort)
        for each in automorphisms(question):
            self._automorphisms.append(each)
            # A user's constraints may break any symmetry, and an image may need more changes.
            if not (question.extend or question.limits_changes):
                put_before_image(cuts, each, effort)
            effort.spend(len(each.cells) * _WORK_PER_AUTOMORPHISM_CELL)
            yield
        yield


class Prover:
    """One worker's hand in the proof."""

    def __init__(
        self, proof: Proof, parameters: Parameters, rng: random.Random, *, leads: bool
    ) -> None:
        """The model `leads` in a run that has no scan."""
        self._proof, self._standing, self._leads = proof, proof.standing, leads
        self._parameters, self._rng = parameters, rng
        self._finder = RefillFinder(self._standing.question.constraints, rng)
        self._counter = Counter.of(self._standing.question)
        self._slice = 0.3 if leads else 0.05
        """The work that one solve gets. It doubles after each that finds nothing."""
        self._is_done = False
        """A pair that was turned down can hold the bound up, though the model has none left."""

    @property
    def share(self) -> float:
        """Once there is a pair, the scan almost always does better."""
        if self._is_done:
            return 0
        return 1 if self._leads or not self._standing.pair else 0.03

    def open(self, budget: Budget) -> None:
        """Take the model's first turn, which it has even if another part has settled the run.

        It is a short one, without cuts. That settles a board whose most distant grids are twins.
        """
        standing, blueprint = self._standing, self._proof.blueprint
        if blueprint.build(budget.part(work=_FIRST_BUILDING_TURN)):
            distances = range(standing.differing + 1, standing.bound + 1)
            model, allowance = blueprint.pair.copy(), budget.part(work=_FIRST_SOLVE)
            parameters = {"cp_model_presolve": False, **self._parameters}  # it would not pay yet
            if sum(map(int.bit_count, model.digits[1])) <= _FEW_DIGITS * len(model.second):
                parameters.setdefault("max_alldiff_domain_size", 1)
            pairs, bound = solve_round(model, distances, allowance, parameters, self._rng)
            if bound < distances.stop - 1:
                standing.tighten(bound, "cpsat")
            with suppress(OutOfTimeError):
                allowance = budget.part(work=_FIRST_SOLVE)
                if pairs and self._counter.are_twins(standing.question, pairs[-1], allowance):
                    standing.offer(*pairs[-1])

    def step(self, budget: Budget) -> None:
        proof, standing = self._proof, self._standing
        if not proof.build(budget.part(work=BUILDING_TURN)):
            return
        if not (region := proof.regions.take(budget)):
            self._is_done = True
            return
        known, bound = standing.differing, min(region.bound, standing.bound)
        try:
            model, allowance = proof.model_of(region), budget.part(work=self._slice)
            distances = range(known + 1, bound + 1)
            pairs, bound = solve_round(model, distances, allowance, self._parameters, self._rng)
            proof.is_slow |= allowance.work_left <= 0
            if not pairs and bound > known:
                self._slice *= 2
            for pair in pairs[-_MOST_PAIRS_EXAMINED if self._leads else -1 :]:
                self._learn_from(pair, budget)
        finally:
            proof.regions.give_back(region, bound)

    def _learn_from(self, pair: Pair, budget: Budget) -> None:
        question, counter = self._standing.question, self._counter
        clues = question.common_clues(*pair)
        assert clues
        if question.limits_changes:  # the cuts that the added clues must meet
            digits = "".join(min(two) for two in zip(question.givens, clues.digits, strict=True))
            counter.switch(set(clues.rules).intersection(question.droppable))
            self._proof.add_thirds(counter.solutions(digits, _MOST_THIRDS, budget), counter, budget)
        if question.facts.bits:  # a refill may break a mark
            counter.switch(clues.rules)
            grids = counter.solutions(clues.digits, _MOST_THIRDS, budget)
            self._proof.add_thirds(grids, counter, budget)
            self._offer([pair] * (len(grids) == 2), budget)
        else:
            cuts, twins = self._finder.examine(pair, clues.digits, budget)
            self._proof.add_refills(cuts, budget)
            self._offer(twins, budget)

    def _offer(self, candidates: list[Pair], budget: Budget) -> None:
        standing = self._standing
        for twins in candidates:
            distance = len(differing_cells(*twins))
            is_better = distance > standing.differing
            if is_better and self._counter.are_twins(standing.question, twins, budget):
                try:
                    standing.offer(*twins, budget=budget.part(work=self._slice))
                except OutOfTimeError:  # undecided, so it stays in the model
                    self._slice *= 2
                    continue
                if distance > standing.differing:  # it was turned down
                    self._proof.exclude(twins)
