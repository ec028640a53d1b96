"""Shares the workers' time among the model, the scan and the search.

Turns are decided by counted work, never by the clock or the limit. So one worker and a seed
repeat exactly, and a run with a short limit is the beginning of one with a long limit.
"""

import random
import threading
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from functools import cache
from typing import Protocol

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.base.grid import BLANK
from twinsudoku.core.board import Board
from twinsudoku.core.problem import Problem
from twinsudoku.core.question import Design
from twinsudoku.core.settings import Settings
from twinsudoku.core.standing import Standing
from twinsudoku.cpsat.rounds import ModelRounds, Proof
from twinsudoku.cpsat.solver import Parameters
from twinsudoku.first_pass.goal import Pursuit
from twinsudoku.first_pass.scan.scan import Scan, ScanWorker
from twinsudoku.first_pass.search.search import FreeSearcher, Search, SymmetricSearcher

_OPENING_WORK = 0.1
_LONE_SLICE = 1.5


class Part(Protocol):
    @property
    def promise(self) -> float:
        """This part's share of a worker's time, relative to the others'."""

    def step(self, budget: Budget) -> None:
        """Do a short piece of work."""


def run_model_alone(
    standing: Standing, parameters: Parameters, workers: int, seed: int, budget: Budget
) -> None:
    proof = Proof(standing, workers)

    def work(worker: int, budget: Budget) -> None:
        rng = random.Random(f"{seed}/{worker}")
        _take_turns([ModelRounds(proof, parameters, rng, _LONE_SLICE)], budget)

    _run_workers(work, workers, budget.part(stop=standing.settled))


def run_all_parts(
    standing: Standing, grid: str, parameters: Parameters, workers: int, seed: int, budget: Budget
) -> None:
    """`grid` is any solution of the board."""
    scan, search = Scan(standing), Search(standing, grid)

    def work(worker: int, budget: Budget) -> None:
        rng = random.Random(f"{seed}/{worker}")
        pursuit = Pursuit(standing)
        free = FreeSearcher(search, pursuit, rng)
        scanner = ScanWorker(scan, standing.problem.counter(), pursuit)
        parts: list[Part] = [scanner, SymmetricSearcher(search, pursuit, rng), free]
        if worker == 0:
            # A quick pair is worth having under a tiny limit, and gives the model a floor.
            opening = budget.part(work=_OPENING_WORK)
            while not (standing.pair or opening.exhausted):
                free.step(opening.part())
            parts.insert(0, ModelRounds(Proof(standing), parameters, rng))
        _take_turns(parts, budget)

    with closing(scan):
        _run_workers(work, workers, budget.part(stop=standing.settled))


def _run_workers(work: Callable[[int, Budget], None], workers: int, budget: Budget) -> None:
    abandoned = threading.Event()
    budget = budget.part(stop=abandoned)

    def begin(worker: int) -> None:
        if not (worker and budget.exhausted):
            work(worker, budget)

    with ThreadPoolExecutor(workers) as threads:
        try:
            running = [threads.submit(begin, worker) for worker in range(workers)]
            wait(running, return_when=FIRST_EXCEPTION)
        finally:
            abandoned.set()
    for each in running:
        each.result()


def _take_turns(parts: list[Part], budget: Budget) -> None:
    """Give the first part a turn in any case, and then always the one that is owed most."""
    used = [0.0] * len(parts)
    index, promise = 0, parts[0].promise
    with suppress(OutOfTimeError):
        while True:
            turn = budget.part()
            if promise:
                parts[index].step(turn)
                used[index] += turn.spent / promise
            budget.check()
            promises = [part.promise for part in parts]
            index = min((i for i, share in enumerate(promises) if share), key=used.__getitem__)
            promise = promises[index]
            # A part that sits out earns no credit by it.
            used = [max(each, used[index]) for each in used]


@cache
def load_kernels() -> None:
    """Call every kernel once, on a small board, so that no later call waits for Numba."""
    settings = Settings(clues="digits,xv", logic="singles")
    problem = Problem(Design(Board(4, "1234" + BLANK * 12), settings), "both")
    budget, counter = Budget(), problem.counter()
    counter.switch(())
    grid = counter.solutions(problem.givens, 1, budget)[0]
    standing = Standing(problem, budget)
    pursuit = Pursuit(standing)
    FreeSearcher(Search(standing, grid), pursuit, random.Random(0)).step(budget.part(work=0))
    scanner = ScanWorker(Scan(standing), counter, pursuit)
    while scanner.promise:
        scanner.step(budget)
