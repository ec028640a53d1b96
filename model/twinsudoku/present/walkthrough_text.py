"""A walkthrough for the terminal."""

import textwrap
from collections.abc import Iterator
from itertools import groupby

from twinsudoku.core.board import Board
from twinsudoku.present.escaping import plain
from twinsudoku.present.wording import heading
from twinsudoku.walkthrough import Step, Walkthrough

_WIDTH = 100
_SINGLES = ("hidden single", "naked single")
_STRETCHES = ("Opening", "Branch 1", "Branch 2")


def walkthrough_lines(board: Board, report: Walkthrough, *, as_hint: bool = False) -> list[str]:
    """A hint tells nothing of what comes after its steps."""
    lines = [f"{heading(board.title, board.name) or 'The board'}: {_count(report)}"]
    if report.exact and report.solutions in (1, 2):
        if not (as_hint and report.steps):
            lines += _verdict(report)
        lines += _steps(board, report)
    return list(map(plain, lines))


def _count(report: Walkthrough) -> str:
    if report.differing:
        return f"2 solutions, which differ in {report.differing} cells."
    if report.solutions == 1:
        return "1 solution."
    if report.stopped:
        return "the limit was reached before its solutions were counted."
    if not report.solutions:
        return "no solution. `twinsudoku analyse` shows which clues clash."
    count = f"{'' if report.exact else 'at least '}{report.solutions:,} solutions"
    return f"{count}. `twinsudoku analyse` shows how to get to one or two."


def _verdict(report: Walkthrough) -> Iterator[str]:
    if report.level:
        yield f"Level {report.level}, score {report.score:.2f}."
    elif not report.stopped:
        yield "Logic does not finish it. The steps go as far as they can."
    if report.branches:
        one, two = report.branches
        yield f"With the digit of {report.fork} given, branch 1 is {one} and branch 2 is {two}."
    if report.stopped:
        yield "The limit was reached before logic had finished; --time-limit allows more."


def _steps(board: Board, report: Walkthrough) -> Iterator[str]:
    for branch, stretch in groupby(enumerate(report.steps, 1), lambda each: each[1].branch):
        yield from ["", _STRETCHES[branch]] if report.differing else [""]
        for are_singles, alike in groupby(stretch, lambda each: each[1].technique in _SINGLES):
            run = list(alike)
            if are_singles and len(run) > 1:
                singles = ", ".join(_single(board, step) for _, step in run)
                yield from _wrapped(f"{run[0][0]}-{run[-1][0]}.", f"Singles: {singles}.")
                continue
            for number, step in run:
                name = step.technique[0].upper() + step.technique[1:]
                yield from _wrapped(f"{number}.", f"{name}: {step.text}")


def _single(board: Board, step: Step) -> str:
    """A hidden single names its house. Spaces within it are hidden from the wrapping."""
    cell, digit = step.places[0].split("=")
    where = "".join(f" ({use})" for use in step.uses)
    return f"{cell}={board.alphabet[int(digit)]}{where}".replace(" ", "\0")


def _wrapped(label: str, text: str) -> list[str]:
    start = f"{label:>8} "
    lines = textwrap.wrap(
        text,
        _WIDTH,
        initial_indent=start,
        subsequent_indent=" " * len(start),
        break_long_words=False,
        break_on_hyphens=False,
    )
    return [line.replace("\0", " ") for line in lines]
