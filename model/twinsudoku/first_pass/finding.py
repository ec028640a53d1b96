"""The first pass from end to end: settle what is asked, and set the workers on it."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.core.question import Pair, Question
from twinsudoku.core.settings import Effort, Wishes
from twinsudoku.core.standing import NOBODY, Standing, Watchers
from twinsudoku.counter import Counter
from twinsudoku.counter.clash import explain_clash
from twinsudoku.counter.triage import first_solutions
from twinsudoku.cpsat.building import Blueprint
from twinsudoku.cpsat.extension import Extended
from twinsudoku.cpsat.proof import Proof
from twinsudoku.first_pass.changes.parts import ChangeScan
from twinsudoku.first_pass.changes.vetting import Vetter
from twinsudoku.first_pass.grading import Grader
from twinsudoku.first_pass.reasons import clash_of_codes, why_no_pair
from twinsudoku.first_pass.workers import PartName, run_parts
from twinsudoku.logic import Reviewer
from twinsudoku.rules import Judge

_WORK_FOR_A_START, _WORK_FOR_ADVICE = 1.0, 2.0
_FURTHER_LIMITS = 4


def find_twin_pair(
    question: Question,
    effort: Effort,
    budget: Budget,
    start: Pair | None = None,
    watchers: Watchers = NOBODY,
    parts: Collection[PartName] = (),
) -> Standing:
    """Return the best pair and the bound, or the reason why there is no pair.

    `start` is a pair to improve on. `parts`, if given, take the place of the method's.
    """
    counter = Counter(question.first_constraints)
    try:
        grids = first_solutions(counter, question.givens, 2, budget)
    except OutOfTimeError:
        grids = None
    question = question.with_mode(_mode(question.wishes, grids))
    blueprint = Blueprint(question)
    review = _review(question, blueprint.extended, budget)
    grader = None if question.limits_changes else Grader(question, effort, budget)
    standing = Standing(question, budget, effort.target, watchers, review, grader)
    changes, advises = None, not parts
    if question.limits_changes:
        changes = ChangeScan(
            Vetter(standing, effort, budget), grids[0] if grids and not grids[1:] else None
        )
        standing.fit = changes.vetter.fit
    parts = parts or _parts_for(question, effort)
    proof = Proof(standing, blueprint, 1 if "scan" in parts else effort.workers or 1)
    if grids == []:
        standing.reason = explain_clash(question.board, counter, budget)
    else:
        standing.reason = clash_of_codes(question, budget)
    if standing.reason:
        standing.tighten(0, "scan")
    else:
        _offer_start(standing, start)
        if grids and standing.bound:
            run_parts(parts, proof, grids[0], effort, budget, changes)
        if standing.pair is None:
            is_hopeless = question.taken or (len(grids or ()) == 1 and question.mode == "both")
            looks_further = changes and advises and not (standing.bound or is_hopeless)
            further = _with_more_changes(question, effort, budget) if looks_further else ""
            standing.reason = why_no_pair(standing, len(grids or ()), budget, further)
    if effort.export_model:
        standing.model = proof.exported(as_text=effort.export_model.endswith(".txt"))
    return standing


def _with_more_changes(question: Question, effort: Effort, budget: Budget) -> str:
    """Say which limit would do, if a short look finds one."""
    budget, limit = budget.part(work=_WORK_FOR_ADVICE), question.wishes.max_changes or 0
    effort, advice = replace(effort, target=1, export_model=None), ""
    for more in range(limit + 1, limit + 1 + _FURTHER_LIMITS):
        wider = Question(
            question.board, replace(question.wishes, max_changes=more), (), question.extend
        )
        found = find_twin_pair(wider, effort, budget.share(0.5), parts=("scan", "search"))
        if found.pair:
            return f"{advice}; --max-changes {more} gives one"
        if not found.bound:
            advice = f", nor does any within {more}"
    return advice


def _parts_for(question: Question, effort: Effort) -> tuple[PartName, ...]:
    if effort.method == "cpsat":
        return ("model",)
    # The scan cannot ask CP-SAT about each pair that it passes over.
    has_scan = question.limits_changes or not question.extend
    return ("model", "scan", "search") if has_scan else ("model", "search")


def _mode(wishes: Wishes, grids: list[str] | None) -> Literal["both", "first"]:
    if wishes.givens != "auto":
        return wishes.givens
    # Undecided, the wider reading stands, so that the bound holds for either.
    return "first" if not wishes.keep_givens and (grids is None or len(grids) == 1) else "both"


def _review(
    question: Question, extended: Extended | None, budget: Budget
) -> Callable[[Pair], bool]:
    reviewer = Reviewer.of(question) if question.needs_review else None

    def is_wanted(pair: Pair) -> bool:
        clues = question.common_clues(*pair) if reviewer else None
        if reviewer and (clues is None or reviewer.objects(pair, clues)):
            return False
        return extended is None or extended.admits(pair, budget)

    return is_wanted


def _offer_start(standing: Standing, pair: Pair | None) -> None:
    """It has a budget of its own, so that no limit is too short to keep a stored pair."""
    question = standing.question
    if pair and all(map(Judge(question.size, question.fixed).obeys, pair)):
        with suppress(OutOfTimeError):
            budget = Budget(work=_WORK_FOR_A_START)
            if Counter.of(question).are_twins(question, pair, budget):
                standing.offer(*pair, budget=budget)
