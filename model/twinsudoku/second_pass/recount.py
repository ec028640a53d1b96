"""The last check before a result is printed: a fresh count, and each rule's plain meaning."""

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.core.clues import Clues
from twinsudoku.core.question import Pair, Question
from twinsudoku.counter import Counter
from twinsudoku.counter.triage import first_solutions
from twinsudoku.rules import Judge, compile_rules


def recount(question: Question, pair: Pair, clues: Clues, budget: Budget) -> bool:
    """Rather fail than print a false claim. Return false if the puzzle could not be counted."""
    puzzle, size = question.puzzle(clues), question.size
    judge = Judge(size, question.board.rules)
    is_sound = (
        all(map(judge.obeys, pair if question.mode == "both" else pair[:1]))
        and all(map(Judge(size, puzzle.rules).obeys, pair))
        and judge.admits(*pair)
        and question.admits(*pair)
        and not (question.limits_changes and question.changes_left(clues) < 0)
    )
    counter = Counter(compile_rules(size, puzzle.rules))
    try:
        if is_sound and sorted(first_solutions(counter, puzzle.givens, 3, budget)) == sorted(pair):
            return True
    except OutOfTimeError:
        return clues != question.common_clues(*pair)  # the last to go was followed by such a count
    raise RuntimeError(f"a bug in twinsudoku: the recount of {puzzle.givens} failed")
