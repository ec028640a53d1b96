"""The main job: a board in, a recounted result out."""

import random
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from twinsudoku.board import Board
from twinsudoku.budget import Budget, first_pass_share
from twinsudoku.counter import Counter
from twinsudoku.counter.clash import explain_clash
from twinsudoku.counter.compiling import Notify, announcing_compilation
from twinsudoku.counter.triage import first_solutions
from twinsudoku.errors import OutOfTimeError
from twinsudoku.formats import board_text
from twinsudoku.grid import BLANK, common_clues, filled_cells
from twinsudoku.pair.problem import Pair, Problem
from twinsudoku.pair.standing import Standing
from twinsudoku.pair.workers import load_kernels, run_all_parts, run_model_alone
from twinsudoku.result import Progress, Result
from twinsudoku.rules import compile_rules
from twinsudoku.sat.running import check_parameters
from twinsudoku.settings import Settings, available_cores, time_limit_of
from twinsudoku.thinning import Thinned, thin

_SEEDS = 10**6
_LEAST_THINNING = 0.05
"""Thinning gets this much even if the first pass overran, or Ctrl-C ended it."""
_THINNING_AFTER_A_STOP = 0.5
_RECOUNT_WORK = 600.0


def prepare(settings: Settings, notify: Notify | None = None) -> None:
    """Check the CP-SAT parameters, and load the kernels, compiling them if this is a first run."""
    check_parameters(settings.cpsat)
    with announcing_compilation(notify):
        load_kernels()


def solve(
    board: Board,
    settings: Settings | None = None,
    *,
    on_progress: Callable[[Progress], None] | None = None,
    stop: threading.Event | None = None,
    start: Pair | None = None,
) -> Result:
    """Find the most distant twin pair of a board, and thin it to a minimal puzzle.

    `on_progress` is called from worker threads whenever the best pair or the bound improves.
    Setting `stop` ends the run early, with the best so far. `start` is a pair to improve on; one
    that is no twin pair of this board is passed over.
    """
    settings = _completed(settings or Settings())
    counter = Counter(compile_rules(board.size, board.rules))
    prepare(settings)
    whole = Budget(settings.time_limit, settings.work_limit)
    result = _Run(board, settings, counter, whole, stop).result(on_progress, start)
    return replace(result, seconds=round(whole.elapsed, 4), work=round(whole.spent, 4))


def _completed(settings: Settings) -> Settings:
    return replace(
        settings,
        time_limit=time_limit_of(settings),
        seed=secrets.randbelow(_SEEDS) if settings.seed is None else settings.seed,
        workers=settings.workers or available_cores(),
        givens="both" if settings.keep_givens else settings.givens,
    )


class _Run:
    def __init__(
        self,
        board: Board,
        settings: Settings,
        counter: Counter,
        whole: Budget,
        stop: threading.Event | None,
    ) -> None:
        self._board, self._settings, self._counter = board, settings, counter
        self._whole, self._stop = whole, stop
        share = first_pass_share(board.size)
        self._first_pass = whole.part(
            seconds=share * whole.seconds_left, work=share * whole.work_left, stop=stop
        )

    def result(self, on_progress: Callable[[Progress], None] | None, start: Pair | None) -> Result:
        board, budget = self._board, self._first_pass
        try:
            grids = first_solutions(self._counter, board.givens, 2, budget)
        except OutOfTimeError:
            grids = None
        problem = Problem(self._counter.constraints, board.givens, self._mode(grids))
        standing = Standing(problem, self._whole, self._settings.target, on_progress)
        if grids == []:
            standing.tighten(0, "scan")
            return self._result(standing, explain_clash(board, self._counter, budget))
        if start and all(map(problem.constraints.obeyed_by, start)):
            with suppress(OutOfTimeError):
                found = first_solutions(self._counter, common_clues(*start), 3, budget)
                if sorted(found) == sorted(start):
                    standing.offer(*start)
        if grids:
            self._find_pair(standing, grids[0])
        if standing.pair is None:
            return self._result(standing, self._why_no_pair(standing, grids or []))
        thinned = self._thin(standing.pair)
        _recount(self._counter, problem, standing.pair, thinned.puzzle)
        return replace(
            self._result(standing),
            puzzle=thinned.puzzle,
            first=standing.pair[0],
            second=standing.pair[1],
            differing=standing.differing,
            clues=len(filled_cells(thinned.puzzle)),
            minimal=thinned.minimal,
        )

    def _mode(self, grids: list[str] | None) -> Literal["both", "first"]:
        if self._settings.givens != "auto":
            return self._settings.givens
        # Undecided, the wider reading stands, so that the bound holds for either.
        return "first" if grids is None or len(grids) == 1 else "both"

    def _find_pair(self, standing: Standing, grid: str) -> None:
        settings, budget = self._settings, self._first_pass
        workers, seed = settings.workers or 1, settings.seed or 0
        if settings.method == "cpsat":
            run_model_alone(standing, settings.cpsat, workers, seed, budget)
        else:
            run_all_parts(standing, grid, settings.cpsat, workers, seed, budget)

    def _thin(self, pair: Pair) -> Thinned:
        whole, givens = self._whole, self._board.givens
        if self._first_pass.stopped:
            budget = Budget(_THINNING_AFTER_A_STOP)
        else:
            seconds, work = whole.seconds_left, whole.work_left
            budget = Budget(max(seconds, _LEAST_THINNING), max(work, _LEAST_THINNING), self._stop)
        puzzle = common_clues(*pair)
        added = [cell for cell in filled_cells(puzzle) if givens[cell] == BLANK]
        given = [cell for cell in filled_cells(puzzle) if givens[cell] != BLANK]
        tiers = [added] if self._settings.keep_givens else [added, given]
        rng = random.Random(self._settings.seed)
        thinned = thin(self._counter, puzzle, tiers, rng, budget, 0.01 + whole.spent / 20)
        whole.spend(budget.spent)
        return thinned

    def _why_no_pair(self, standing: Standing, grids: list[str]) -> str:
        if standing.bound:
            ended = "the run was stopped" if self._first_pass.stopped else "the limit was reached"
            return f"{ended} before a twin pair was found; one may exist"
        if len(grids) == 1 and standing.problem.mode == "both":
            return "the board has exactly one solution, so two grids cannot both hold its givens"
        if standing.problem.constraints.across:
            return "no twin pair meets the across rules"
        return "no puzzle under these rules has exactly two solutions that fit the givens"

    def _result(self, standing: Standing, reason: str | None = None) -> Result:
        proved = standing.differing == standing.bound
        return Result(
            name=self._board.name,
            board=board_text(self._board),
            status=(
                ("optimal" if proved else "feasible")
                if standing.pair
                else ("infeasible" if proved else "unknown")
            ),
            reason=reason,
            givens=standing.problem.mode,
            keep_givens=self._settings.keep_givens,
            bound=standing.bound,
            bound_source=standing.bound_source,
            seed=self._settings.seed,
            trace=tuple(standing.trace),
        )


def _recount(counter: Counter, problem: Problem, pair: Pair, puzzle: str) -> None:
    """Rather fail than print a false claim."""
    solutions = first_solutions(counter, puzzle, 3, Budget(work=_RECOUNT_WORK))
    if not (
        sorted(solutions) == sorted(pair)
        and all(map(problem.constraints.obeyed_by, pair))
        and problem.admits(*pair)
    ):
        raise RuntimeError(f"a bug in twinsudoku: the recount of {puzzle} failed")
