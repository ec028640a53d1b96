"""Shares the workers' time among the model, the scan and the search."""

import random
from collections.abc import Collection
from contextlib import closing
from typing import Literal, Protocol

from twinsudoku.base.budget import Budget
from twinsudoku.base.turns import Task, finish, in_turns, on_threads
from twinsudoku.core.settings import Effort
from twinsudoku.core.standing import Standing
from twinsudoku.counter import Counter
from twinsudoku.cpsat.rounds import ModelRounds, Proof
from twinsudoku.first_pass.goal import Goal
from twinsudoku.first_pass.scan.scan import Scan, ScanWorker
from twinsudoku.first_pass.search.search import FreeSearcher, Search, SymmetricSearcher

PartName = Literal["model", "scan", "search"]

_OPENING_WORK = 0.1
_LONE_SLICE = 1.5


class Part(Protocol):
    @property
    def share(self) -> float:
        """Of a worker's time, relative to the others'. It is 0 while there is nothing to do."""

    def step(self, budget: Budget) -> None:
        """Do a short piece of work."""


def run_parts(
    names: Collection[PartName], standing: Standing, grid: str, effort: Effort, budget: Budget
) -> None:
    """Work until the standing is settled or the budget is spent. `grid` is any solution."""
    workers, is_model_alone = effort.workers or 1, set(names) == {"model"}
    proof = Proof(standing, workers if is_model_alone else 1)
    scan, search = Scan(standing), Search(standing, grid)

    def work(worker: int, budget: Budget) -> None:
        rng, parts = random.Random(f"{effort.seed}/{worker}"), list[Part]()
        goal = Goal(standing)
        if "scan" in names:
            parts.append(ScanWorker(scan, Counter.of(standing.question), goal))
        if "search" in names:
            free = FreeSearcher(search, goal, rng)
            parts += [SymmetricSearcher(search, goal, rng), free]
            # A quick pair is worth having under a tiny limit, and gives the model a floor.
            opening = budget.part(work=_OPENING_WORK)
            while worker == 0 and not (standing.pair or opening.exhausted):
                free.step(opening.part())
        if is_model_alone:
            parts.append(ModelRounds(proof, effort.cpsat, rng, _LONE_SLICE))
        elif "model" in names and worker == 0:
            parts.insert(0, ModelRounds(proof, effort.cpsat, rng))  # it has the first turn
        finish(in_turns([_turns(part, budget) for part in parts], budget), budget)

    with closing(scan):
        on_threads(work, workers, budget.part(stop=standing.settled))


def _turns(part: Part, budget: Budget) -> Task[None]:
    while True:
        if share := part.share:
            part.step(budget.part())
        yield share
