"""Shares the workers' time among the model, the scan and the search."""

import random
from collections.abc import Collection
from contextlib import closing, suppress
from typing import Literal, Protocol

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.base.turns import Task, finish, in_turns, on_threads
from twinsudoku.core.settings import Effort
from twinsudoku.core.standing import Standing
from twinsudoku.counter import Counter
from twinsudoku.cpsat.proof import Proof, Prover
from twinsudoku.cpsat.walks import Walker
from twinsudoku.first_pass.changes.parts import ChangeScan, ChangeScanner, ChangeSearcher
from twinsudoku.first_pass.goal import Goal
from twinsudoku.first_pass.scan.scan import Scan, ScanWorker
from twinsudoku.first_pass.search.search import FreeSearcher, Search, SymmetricSearcher

PartName = Literal["model", "scan", "search"]

_OPENING_WORK, _GLANCE = 0.1, 2e-4
_FEW_SOLUTIONS = 100
"""Among fewer, the model's first turn finds a pair as soon as the search would."""
_MANY_CHANGES = 6
"""With fewer, the pairs of a search that ignores the limit are nearly all beyond it."""


class Part(Protocol):
    @property
    def share(self) -> float:
        """Of a worker's time, relative to the others'. It is 0 while there is nothing to do."""

    def step(self, budget: Budget) -> None:
        """Do a short piece of work."""


def run_parts(
    names: Collection[PartName],
    proof: Proof,
    grid: str,
    effort: Effort,
    budget: Budget,
    changes: ChangeScan | None = None,
) -> None:
    """Work until the standing is settled or the budget is spent. `grid` is any solution."""
    standing, leads = proof.standing, "scan" not in names
    scan, search = Scan(standing), Search(standing.question, grid)

    def work(worker: int, whole: Budget) -> None:
        budget, parts = whole.part(stop=standing.settled), list[Part]()
        rng, goal = random.Random(f"{effort.seed}/{worker}"), Goal(standing)
        counter = Counter.of(standing.question)
        if "scan" in names:
            parts.append(ChangeScanner(changes) if changes else ScanWorker(scan, counter, goal))
        if "search" in names and changes:
            parts.append(ChangeSearcher(changes, rng))
        if "search" in names and not (changes and changes.vetter.most < _MANY_CHANGES):
            free = FreeSearcher(search, goal, rng)
            parts += [SymmetricSearcher(search, goal, rng), free]
            if worker == 0:
                _open(free, counter, standing, budget.part(work=_OPENING_WORK))
        tasks = [turns_of(part, budget) for part in parts]
        if "model" in names and worker < proof.workers:
            prover = Prover(proof, effort.cpsat, rng, leads=leads)
            tasks.insert(0, turns_of(prover, budget))
            if leads or not changes:
                tasks.append(turns_of(Walker(proof, effort.cpsat, rng, leads=leads), budget))
            if worker == 0 and not leads:
                tasks[0] = _after_first_turn(prover, whole, tasks[0])
        finish(in_turns(tasks, whole), budget)

    with closing(scan):
        on_threads(work, effort.workers or 1, budget)


def _open(free: FreeSearcher, counter: Counter, standing: Standing, budget: Budget) -> None:
    """A quick pair is worth having under a tiny limit, and gives the model a floor."""
    with suppress(OutOfTimeError):
        givens, glance = standing.question.shared_givens, budget.part(work=_GLANCE)
        if counter.count(givens, _FEW_SOLUTIONS, glance) < _FEW_SOLUTIONS:
            return
    while not (standing.pair or budget.exhausted):
        free.step(budget.part())


def _after_first_turn(prover: Prover, budget: Budget, later: Task[None]) -> Task[None]:
    prover.open(budget)
    yield prover.share
    yield from later


def turns_of(part: Part, budget: Budget) -> Task[None]:
    while not budget.exhausted:
        if share := part.share:
            part.step(budget.part())
        yield share
