"""The main job: a board in, a recounted result out."""

import secrets
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from twinsudoku.base.arguments import check_type
from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import InputError
from twinsudoku.base.files import NumberedFiles, Saver
from twinsudoku.base.grid import differing_cells, filled_cells
from twinsudoku.core.board import Board
from twinsudoku.core.question import Extension, Pair, Question, first_pass_share
from twinsudoku.core.result import LOGIC_EDITION, Progress, Result, Status, stored_wishes
from twinsudoku.core.settings import MAX_PUZZLES, Effort, Settings, available_cores
from twinsudoku.core.standing import NOBODY, Draft, Standing, Watchers
from twinsudoku.cpsat.solver import check_parameters
from twinsudoku.fewest.finding import fewest_clues
from twinsudoku.first_pass.finding import find_twin_pair
from twinsudoku.first_pass.search.kernels.paring import PARE
from twinsudoku.first_pass.warmup import compile_on_two_cores, load_kernels
from twinsudoku.formats import board_text
from twinsudoku.jit.announcing import Notify, announcing_compilation
from twinsudoku.logic import Rater, Reviewer
from twinsudoku.rules import Judge, rule_lines
from twinsudoku.rules.facts import NO_FACTS
from twinsudoku.second_pass.recount import recount
from twinsudoku.second_pass.thinning import thin_pair

_SEEDS = 10**6
_LEAST_THINNING, _LEAST_RECOUNT, _LEAST_RATING = 0.05, 0.25, 0.1
"""Seconds or work that these get even if the limit has been overrun."""


def _answer(
    question: Question, effort: Effort, budget: Budget, start: Pair | None, watchers: Watchers
) -> Result:
    """Find the most distant twin pair, remove clues, count again, and rate the puzzle."""
    share = first_pass_share(question.board, question.wishes)
    standing = find_twin_pair(question, effort, budget.share(share), start, watchers)
    question, pair = standing.question, standing.pair
    if pair is None:
        return _result(standing, effort, budget)
    draft = standing.draft
    if not (draft and question.wishes.has_floor):  # grading for a floor has thinned it already
        draft = thin_pair(question, pair, effort, budget.overtime(_LEAST_THINNING), draft)
    if question.wishes.fewest:
        pair, draft = fewest_clues(standing, draft, effort, budget.share(share))
        standing.settle_for(pair)
    if not recount(question, pair, draft.clues, budget.overtime(_LEAST_RECOUNT)):
        standing.reason = "the limit was reached before the pair could be counted again"
        return _result(standing, effort, budget)
    reviewer = Reviewer(question, question.fixed + draft.clues.rules, NO_FACTS)
    rater = Rater(question, reviewer, pair, draft.clues)
    rating = draft.rating or rater.rate(budget.overtime(_LEAST_RATING))
    result = _result(standing, effort, budget, draft)
    return replace(result, related=reviewer.are_related(pair), **rating._asdict())


def solve(
    board: Board,
    settings: Settings | None = None,
    *,
    on_progress: Callable[[Progress], None] | None = None,
    stop: threading.Event | None = None,
    start: Pair | None = None,
    extend: Extension | None = None,
) -> Result:
    """Find the most distant twin pair of a board, and thin it to a minimal puzzle.

    `on_progress` is called from worker threads whenever the best pair or the bound improves.
    Setting `stop` ends the run early, with the best so far. `start` is a pair to improve on; one
    that is no twin pair of this board is passed over. `extend` is called with the CP-SAT model and
    its variables, and may add constraints on the pair.
    """
    check_type("settings", settings, Settings | None)
    if settings and settings.puzzles > 1:
        raise InputError(f"solve gives one puzzle; for {settings.puzzles}, call solve_many")
    return next(
        solve_many(board, settings, on_progress=on_progress, stop=stop, start=start, extend=extend)
    )


def solve_many(
    board: Board,
    settings: Settings | None = None,
    *,
    on_progress: Callable[[Progress], None] | None = None,
    stop: threading.Event | None = None,
    start: Pair | None = None,
    others: Iterable[Result] = (),
    on_scan: Callable[[float], None] | None = None,
    extend: Extension | None = None,
) -> Iterator[Result]:
    """Yield `settings.puzzles` results as `solve` would, each with the whole limit.

    No two have the same solutions up to a symmetry and a relabelling, and none has those of one of
    `others`, which are earlier results of this board. It ends early once a run finds no such pair
    or `stop` is set. Only the first result can be without a pair. `on_scan` is called from
    worker threads with the share of an exhaustive scan that is done, from 0 to 1.
    """
    _check_arguments(
        board, settings, stop, start, on_progress=on_progress, on_scan=on_scan, extend=extend
    )
    settings = settings or Settings()
    check_parameters(settings.cpsat)
    question = Question(board, settings, pairs_of(others, board, settings), extend)
    results = answers(question, settings, stop, start, Watchers(on_progress, on_scan))
    if not settings.export_model:
        return results
    files = NumberedFiles(Path(settings.export_model), settings.puzzles, Saver()).checked()

    def with_models_saved() -> Iterator[Result]:
        for place, result in enumerate(results, 1):
            files.save(place, result.model or b"")
            yield result

    return with_models_saved()


def answers(
    question: Question,
    settings: Settings,
    stop: threading.Event | None = None,
    start: Pair | None = None,
    watchers: Watchers = NOBODY,
) -> Iterator[Result]:
    """As `solve_many`, but it saves no file."""
    prepare(settings)
    seed = secrets.randbelow(_SEEDS) if settings.seed is None else settings.seed
    workers, taken, earlier = settings.workers or available_cores(), question.taken, None
    for _ in range(settings.puzzles):
        budget = Budget(settings.seconds, settings.work_limit, stop)
        # Each further puzzle gets a search of its own, which would otherwise retrace the first.
        effort = replace(settings, seed=seed + _SEEDS * len(taken), workers=workers)
        asked = Question(question.board, question.wishes, taken, question.extend)
        result = _answer(asked, effort, budget, start, watchers)
        if earlier is None or result.puzzle:
            yield (earlier := _with_bound_of(earlier or result, replace(result, seed=seed)))
        if not (result.first and result.second) or (stop and stop.is_set()):
            return
        taken += ((result.first, result.second),)


def prepare(settings: Settings, notify: Notify | None = None) -> None:
    """Check the CP-SAT parameters, and load the kernels, compiling them if this is a first run."""
    check_parameters(settings.cpsat)
    with announcing_compilation(notify):
        if available_cores() > 1:
            compile_on_two_cores()
        load_kernels()
        if settings.fewest:
            PARE.compile()


def _result(
    standing: Standing, effort: Effort, budget: Budget, draft: Draft | None = None
) -> Result:
    question, board = standing.question, standing.question.board
    # What the run proved leaves out the pairs that were taken before it.
    bound = max([standing.bound, *(len(differing_cells(*pair)) for pair in question.taken)])
    result = Result(
        name=board.name,
        board=board_text(board),
        title=board.title,
        author=board.author,
        **stored_wishes(question.wishes),
        status="unknown" if bound else "infeasible",
        reason=standing.reason,
        bound=bound,
        bound_source=standing.bound_source,
        seconds=round(budget.elapsed, 4),
        work=round(budget.spent, 4),
        seed=effort.seed,
        extended=bool(question.extend),
        model=standing.model,
        logic_edition=LOGIC_EDITION,
        trace=tuple(step for step in standing.trace if draft or not step.differing),
    )
    if not (draft and standing.pair):
        return result
    return replace(
        result,
        status="optimal" if standing.differing == bound else "feasible",
        puzzle=draft.clues.digits,
        puzzle_rules=tuple(
            rule_lines(question.puzzle(draft.clues).rules, board.size, with_keep=False)
        ),
        first=standing.pair[0],
        second=standing.pair[1],
        differing=standing.differing,
        clues=len(filled_cells(draft.clues.digits)),
        minimal=draft.minimal,
        minimum=draft.minimum,
        changes=question.changes(draft.clues) if question.limits_changes else None,
    )


def _with_bound_of(earlier: Result, result: Result) -> Result:
    """What an earlier run of the same board and settings has proved still holds."""
    if (earlier.bound or 0) >= (result.bound or 0):
        return result
    status: Status = "optimal" if result.differing == earlier.bound else "feasible"
    return replace(result, status=status, bound=earlier.bound, bound_source=earlier.bound_source)


def pairs_of(others: Iterable[Result], board: Board, settings: Settings) -> tuple[Pair, ...]:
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
    board: object, settings: object, stop: object, start: object, **functions: object
) -> None:
    check_type("board", board, Board)
    check_type("settings", settings, Settings | None)
    for name, function in functions.items():
        if not (function is None or callable(function)):
            raise InputError(f"{name} must be a function")
    if not (stop is None or hasattr(stop, "is_set")):
        raise InputError("stop must be an event, such as threading.Event()")
    match start:
        case None | [str(), str()]:
            return
    raise InputError("start must be two grids, each as text")
