"""Says why a board that has solutions got no pair."""

from contextlib import suppress
from dataclasses import replace

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.base.grid import BLANK, cell_name, with_cell
from twinsudoku.core.clues import sort_rules
from twinsudoku.core.question import Question
from twinsudoku.core.standing import Standing
from twinsudoku.counter import Counter
from twinsudoku.counter.clash import name_clash
from twinsudoku.counter.triage import first_solutions
from twinsudoku.rules import compile_rules
from twinsudoku.rules.across import Code, PairRule

_SHARE_FOR_A_CODE = 0.2


def clash_of_codes(question: Question, budget: Budget) -> str | None:
    """Name the digits for which one of the grids cannot spell its codes, if there are any."""
    board, codes = question.board, question.layout.rules_of(Code)
    second = replace(board, givens=question.shared_givens)
    second = replace(second, rules=question.fixed) if question.first_rules else second
    for which, side in (("first", board), ("second", second)) if codes else ():
        digits, cannot = side.givens, f"the {which} solution cannot spell its code"
        for code in codes:
            for cell, symbol in zip(code.cells, getattr(code, which), strict=True):
                if digits[cell] not in (BLANK, symbol):
                    name = cell_name(cell, board.size)
                    return f"{cannot}: {name} would hold both {digits[cell]} and {symbol}"
                digits = with_cell(digits, cell, symbol)
        counter = Counter(compile_rules(side.size, side.rules))
        with suppress(OutOfTimeError):
            if not first_solutions(counter, digits, 1, budget.share(_SHARE_FOR_A_CODE)):
                clash = name_clash(replace(side, givens=digits), counter, budget, "digit")
                return f"{cannot}: {clash}"
    return None


def why_no_pair(standing: Standing, solutions: int, budget: Budget, further: str = "") -> str:
    """The board has at least so many solutions. `further` says what more changes would do."""
    if standing.most_met:
        wishes = standing.question.wishes
        floor = f", with both branches at least {wishes.at_least}" * wishes.has_floor
        return f"no twin pair that was tried has a fair fork at the level {wishes.logic}{floor}"
    if standing.bound:
        return "the run was stopped first" if budget.stopped else "the limit was reached first"
    return _what_rules_all_out(standing.question, solutions) + further + _advice(standing.question)


def _what_rules_all_out(question: Question, solutions: int) -> str:
    wishes = question.wishes
    if solutions == 1 and question.mode == "both":
        return "the board has exactly one solution, so two grids cannot both hold its givens"
    if question.taken:
        return "every twin pair is like one that was found before"
    names = sorted({rule.name for rule in question.layout.rules_of(PairRule)})
    wants = [f"meets the {' and '.join(names)} rules"] * bool(names)
    wants += [f"has a fair fork at the level {wishes.logic}"] * bool(wishes.logic)
    wants += ["has unrelated grids"] * wishes.unrelated
    wants += ["meets the constraints that extend added"] * bool(question.extend)
    if (limit := wishes.max_changes) is not None:
        within = f"no puzzle within {limit} change{'s' * (limit != 1)} of the board"
        return f"{within} {' and '.join(['has exactly two solutions', *wants])}"
    if wants:
        return f"no pair that the other flags admit {' and '.join(wants)}"
    if question.required or not question.takes_every_common_digit:
        return "no puzzle with only such clues has exactly two solutions that fit the givens"
    return "no puzzle under these rules has exactly two solutions that fit the givens"


def _advice(question: Question) -> str:
    if question.droppable or not sort_rules(question.layout, question.board.kept)[1]:
        return ""
    flags = [f"--clues {question.wishes.clues},rules"] * ("rules" not in question.clue_kinds)
    flags += ["without --keep-givens"] * question.wishes.keep_givens
    return f"; to let rules go, try {' '.join(flags)}"
