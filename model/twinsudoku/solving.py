"""The main job: a board in, a recounted result out."""

import secrets
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, cast

from twinsudoku.base.arguments import check_type
from twinsudoku.base.budget import Budget, first_pass_share
from twinsudoku.base.errors import InputError, OutOfTimeError
from twinsudoku.base.grid import differing_cells, filled_cells
from twinsudoku.core.board import Board
from twinsudoku.core.problem import Pair
from twinsudoku.core.question import Clues, Design
from twinsudoku.core.result import Progress, Result, Status
from twinsudoku.core.settings import MAX_PUZZLES, Settings, available_cores
from twinsudoku.core.standing import Standing
from twinsudoku.counter import Counter
from twinsudoku.counter.triage import first_solutions
from twinsudoku.cpsat.solver import check_parameters
from twinsudoku.first_pass.finding import find_twin_pair
from twinsudoku.first_pass.warmup import compile_on_two_cores
from twinsudoku.first_pass.workers import load_kernels
from twinsudoku.formats import board_text
from twinsudoku.jit.announcing import Notify, announcing_compilation
from twinsudoku.logic import rate
from twinsudoku.rules import Judge, compile_rules
from twinsudoku.second_pass.thinning import Thinned, thin_pair

_SEEDS = 10**6
_LEAST_THINNING, _LEAST_RECOUNT = 0.05, 0.25
"""Seconds or work that these get even if the limit has been overrun."""


def prepare(settings: Settings, notify: Notify | None = None) -> None:
    """Check the CP-SAT parameters, and load the kernels, compiling them if this is a first run."""
    check_parameters(settings.cpsat)
    with announcing_compilation(notify):
        if available_cores() > 1:
            compile_on_two_cores()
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
    check_type("settings", settings, Settings | None)
    if settings and settings.puzzles > 1:
        raise InputError(f"solve gives one puzzle; for {settings.puzzles}, call solve_many")
    return next(solve_many(board, settings, on_progress=on_progress, stop=stop, start=start))


def solve_many(
    board: Board,
    settings: Settings | None = None,
    *,
    on_progress: Callable[[Progress], None] | None = None,
    stop: threading.Event | None = None,
    start: Pair | None = None,
    others: Iterable[Result] = (),
    on_scan: Callable[[float], None] | None = None,
) -> Iterator[Result]:
    """Yield `settings.puzzles` results as `solve` would, each with the whole limit.

    No two have the same solutions up to a symmetry and a relabelling, and none has those of one of
    `others`, which are earlier results of this board. It ends early once a run finds no such pair
    or `stop` is set. Only the first result can be without a pair. `on_scan` is called from
    worker threads with the share of an exhaustive scan that is done, from 0 to 1.
    """
    _check_arguments(board, settings, on_progress, stop, start)
    if not (on_scan is None or callable(on_scan)):
        raise InputError("on_scan must be a function")
    settings = _completed(settings or Settings())
    design, taken = Design(board, settings), _pairs_of(others, board, settings)
    prepare(settings)

    def results(taken: tuple[Pair, ...]) -> Iterator[Result]:
        earlier = None
        for _ in range(settings.puzzles):
            result = _solve_once(design, settings, taken, on_progress, on_scan, stop, start)
            if earlier is None or result.puzzle:
                yield (earlier := _with_bound_of(earlier or result, result))
            if not (result.first and result.second) or (stop and stop.is_set()):
                return
            taken += ((result.first, result.second),)

    return results(taken)


def _with_bound_of(earlier: Result, result: Result) -> Result:
    """What an earlier run of the same board and settings has proved still holds."""
    if (earlier.bound or 0) >= (result.bound or 0):
        return result
    status: Status = "optimal" if result.differing == earlier.bound else "feasible"
    return replace(result, status=status, bound=earlier.bound, bound_source=earlier.bound_source)


def _solve_once(
    design: Design,
    settings: Settings,
    taken: tuple[Pair, ...],
    on_progress: Callable[[Progress], None] | None,
    on_scan: Callable[[float], None] | None,
    stop: threading.Event | None,
    start: Pair | None,
) -> Result:
    board = design.board
    counter = Counter(compile_rules(board.size, board.rules))
    budget = Budget(settings.time_limit, settings.work_limit, stop)
    first_pass = budget.share(first_pass_share(board.size, has_rules=bool(board.rules)))
    # Each further puzzle gets a search of its own, which would otherwise retrace the first.
    reseeded = replace(settings, seed=(settings.seed or 0) + _SEEDS * len(taken))
    standing = find_twin_pair(
        design, counter, reseeded, first_pass, on_progress, start, taken, on_scan
    )
    if standing.pair is None:
        return _result(settings, standing, budget)
    thinned = thin_pair(design, standing.pair, settings, budget.overtime(_LEAST_THINNING))
    if not _recount(standing, thinned.clues, budget.overtime(_LEAST_RECOUNT)):
        standing.reason = "the limit was reached before the pair could be counted again"
        return _result(settings, standing, budget)
    rating = rate(design, standing.pair, thinned.clues, budget)
    return replace(_result(settings, standing, budget, thinned), **rating._asdict())


def _pairs_of(others: Iterable[Result], board: Board, settings: Settings) -> tuple[Pair, ...]:
    check_type("others", others, Iterable)
    pairs, latin = [], Board(board.size, board.givens, cast(Any, ["boxes none"]))
    judge = Judge(latin.size, latin.rules)
    for other in others:
        check_type("each of others", other, Result)
        if other.first and other.second:
            pairs.append((other.first, other.second))
            if not all(map(judge.obeys, pairs[-1])):
                raise InputError(f"others: {other.name} has no two grids of size {board.size}")
    if len(pairs) + settings.puzzles > MAX_PUZZLES:
        raise InputError(f"a board can have at most {MAX_PUZZLES:,} puzzles, others included")
    return tuple(pairs)


def _check_arguments(
    board: object, settings: object, on_progress: object, stop: object, start: object
) -> None:
    check_type("board", board, Board)
    check_type("settings", settings, Settings | None)
    if not (on_progress is None or callable(on_progress)):
        raise InputError("on_progress must be a function")
    if not (stop is None or hasattr(stop, "is_set")):
        raise InputError("stop must be an event, such as threading.Event()")
    match start:
        case None | [str(), str()]:
            return
    raise InputError("start must be two grids, each as text")


def _completed(settings: Settings) -> Settings:
    return replace(
        settings,
        time_limit=settings.seconds,
        seed=secrets.randbelow(_SEEDS) if settings.seed is None else settings.seed,
        workers=settings.workers or available_cores(),
        givens="both" if settings.keep_givens else settings.givens,
    )


def _recount(standing: Standing, clues: Clues, budget: Budget) -> bool:
    """Rather fail than print a false claim. Return false if the puzzle could not be counted."""
    assert standing.pair
    pair, design = standing.pair, standing.problem.design
    board, puzzle = design.board, design.puzzle(clues)
    judge, puzzles_judge = Judge(board.size, board.rules), Judge(board.size, puzzle.rules)
    is_sound = (
        all(map(judge.obeys, pair if standing.problem.mode == "both" else pair[:1]))
        and all(map(puzzles_judge.obeys, pair))
        and judge.admits(*pair)
        and standing.problem.admits(*pair)
    )
    counter = Counter(compile_rules(board.size, puzzle.rules))
    try:
        if is_sound and sorted(first_solutions(counter, puzzle.givens, 3, budget)) == sorted(pair):
            return True
    except OutOfTimeError:
        return clues != design.common_clues(*pair)  # the last to go was followed by such a count
    raise RuntimeError(f"a bug in twinsudoku: the recount of {puzzle.givens} failed")


def _result(
    settings: Settings, standing: Standing, budget: Budget, thinned: Thinned | None = None
) -> Result:
    design = standing.problem.design
    board = design.board
    # What the run proved leaves out the pairs that were taken before it.
    bound = max([standing.bound, *(len(differing_cells(*p)) for p in standing.problem.taken)])
    result = Result(
        name=board.name,
        board=board_text(board),
        status="unknown" if bound else "infeasible",
        reason=standing.reason,
        givens=standing.problem.mode,
        keep_givens=settings.keep_givens,
        bound=bound,
        bound_source=standing.bound_source,
        seconds=round(budget.elapsed, 4),
        work=round(budget.spent, 4),
        seed=settings.seed,
        clue_kinds=settings.clues,
        symmetry=settings.symmetry,
        pattern=settings.pattern,
        required_logic=settings.logic,
        unrelated=settings.unrelated,
        title=board.title,
        author=board.author,
        trace=tuple(step for step in standing.trace if thinned or not step.differing),
    )
    if not (thinned and standing.pair):
        return result
    return replace(
        result,
        status="optimal" if standing.differing == bound else "feasible",
        puzzle=thinned.clues.digits,
        puzzle_rules=tuple(rule.line(board.size) for rule in design.puzzle(thinned.clues).rules),
        first=standing.pair[0],
        second=standing.pair[1],
        differing=standing.differing,
        clues=len(filled_cells(thinned.clues.digits)),
        minimal=thinned.minimal,
    )
