"""The first pass from end to end: settle what is asked, and set the workers on it."""

from collections.abc import Callable
from contextlib import suppress
from typing import Literal

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.core.problem import Pair, Problem
from twinsudoku.core.question import Design, dispensable_rules
from twinsudoku.core.result import Progress
from twinsudoku.core.settings import Settings
from twinsudoku.core.standing import Standing
from twinsudoku.counter import Counter
from twinsudoku.counter.clash import explain_clash
from twinsudoku.counter.triage import first_solutions
from twinsudoku.first_pass.workers import run_all_parts, run_model_alone
from twinsudoku.rules import Judge
from twinsudoku.rules.across import PairRule

_WORK_FOR_A_START = 1.0


def find_twin_pair(
    design: Design,
    counter: Counter,
    settings: Settings,
    budget: Budget,
    on_progress: Callable[[Progress], None] | None = None,
    start: Pair | None = None,
    taken: tuple[Pair, ...] = (),
    on_scan: Callable[[float], None] | None = None,
) -> Standing:
    """Return the best pair and the bound, or the reason why there is no pair.

    The counter has all the board's rules. Both leave out the pairs that are like one in `taken`.
    """
    board = design.board
    try:
        grids = first_solutions(counter, board.givens, 2, budget)
    except OutOfTimeError:
        grids = None
    problem = Problem(design, _mode(settings, grids), taken)
    standing = Standing(problem, budget, settings.target, on_progress, on_scan)
    if grids == []:
        standing.tighten(0, "scan")
        standing.reason = explain_clash(board, counter, budget)
        return standing
    if start and _are_twins(problem, start):
        standing.offer(*start)
    workers, seed = settings.workers or 1, settings.seed or 0
    if grids and settings.method == "cpsat":
        run_model_alone(standing, settings.cpsat, workers, seed, budget)
    elif grids:
        run_all_parts(standing, grids[0], settings.cpsat, workers, seed, budget)
    if standing.pair is None:
        standing.reason = _why_no_pair(standing, len(grids or ()), budget)
        if not (standing.bound or design.droppable) and dispensable_rules(design.layout):
            standing.reason += (
                f"; to let rules go, try --clues {settings.clues.removesuffix(',rules')},rules"
            )
            standing.reason += " without --keep-givens" * settings.keep_givens
    return standing


def _mode(settings: Settings, grids: list[str] | None) -> Literal["both", "first"]:
    if settings.givens != "auto":
        return settings.givens
    # Undecided, the wider reading stands, so that the bound holds for either.
    return "first" if grids is None or len(grids) == 1 else "both"


def _are_twins(problem: Problem, pair: Pair) -> bool:
    """It has a budget of its own, so that no limit is too short to keep a stored pair."""
    if all(map(Judge(problem.constraints.size, problem.design.fixed).obeys, pair)):
        with suppress(OutOfTimeError):
            return problem.are_twins(pair, problem.counter(), Budget(work=_WORK_FOR_A_START))
    return False


def _why_no_pair(standing: Standing, solutions: int, budget: Budget) -> str:
    if standing.bound:
        return "the run was stopped first" if budget.stopped else "the limit was reached first"
    if solutions == 1 and standing.problem.mode == "both":
        return "the board has exactly one solution, so two grids cannot both hold its givens"
    design = standing.problem.design
    if standing.problem.taken:
        return "every twin pair is like one that was found before"
    if design.logic or design.unrelated:
        wants = [f"a fair fork at the level {design.logic}"] * bool(design.logic)
        wants += ["unrelated grids"] * design.unrelated
        return (
            f"in no twin pair that the other flags admit does the program see {' and '.join(wants)}"
        )
    if names := sorted({rule.name for rule in design.layout.rules_of(PairRule)}):
        return f"no twin pair meets the {' and '.join(names)} rules"
    if design.required or not design.takes_every_common_digit:
        return "no puzzle with only such clues has exactly two solutions that fit the givens"
    return "no puzzle under these rules has exactly two solutions that fit the givens"
