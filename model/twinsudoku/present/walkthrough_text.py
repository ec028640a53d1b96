"""A walkthrough as paragraphs, and those as lines for the terminal."""

import textwrap
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from twinsudoku.core.board import Board
from twinsudoku.present.escaping import plain
from twinsudoku.present.wording import heading
from twinsudoku.walkthrough import Account, Step, Walkthrough

_WIDTH = 100
_SINGLES = ("hidden single", "naked single")
_STRETCHES = ("Opening", "Branch 1", "Branch 2")
_TIE = "\0"
"""A space at which no line is broken."""


class Paragraph(NamedTuple):
    steps: range
    """Counted from 0."""
    name: str
    text: str

    @property
    def label(self) -> str:
        return f"{self.steps.start + 1}{f'-{self.steps.stop}' * (len(self.steps) > 1)}."


def walkthrough_lines(account: Account) -> list[str]:
    count, *verdict = summary(account)
    board = account.board
    lines = [f"{heading(board.title, board.name) or 'The board'}: {count}", *verdict]
    for title, paragraphs in stretches(account, _TIE):
        lines += ["", title] if title else [""]
        lines += (line for each in paragraphs for line in _wrapped(each))
    return list(map(plain, lines))


def summary(account: Account) -> list[str]:
    """Return the count and the verdict. A hint has a verdict only where it has no step."""
    report = account.report
    has_verdict = account.is_a_puzzle and not (account.is_hint and report.steps)
    return [_count(report), *(_verdict(report) if has_verdict else ())]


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


def stretches(account: Account, tie: str) -> Iterator[tuple[str, list[Paragraph]]]:
    """Yield the opening and the branches, each with its title. A run of singles is folded.

    `tie` stands for the spaces that must not end a line.
    """
    board, steps = account.board, account.report.steps
    for branch, stretch in groupby(range(len(steps)), lambda at: steps[at].branch):
        paragraphs = []
        for are_singles, alike in groupby(stretch, lambda at: steps[at].technique in _SINGLES):
            run = list(alike)
            if are_singles and len(run) > 1:
                singles = ", ".join(_single(board, steps[at]).replace(" ", tie) for at in run)
                paragraphs.append(Paragraph(range(run[0], run[-1] + 1), "Singles", f"{singles}."))
                continue
            for at in run:
                name = steps[at].technique[0].upper() + steps[at].technique[1:]
                paragraphs.append(Paragraph(range(at, at + 1), name, steps[at].text))
        yield _STRETCHES[branch] if account.report.differing else "", paragraphs


def _single(board: Board, step: Step) -> str:
    """A hidden single names its house."""
    cell, digit = step.places[0].split("=")
    return f"{cell}={board.alphabet[int(digit)]}" + "".join(f" ({use})" for use in step.uses)


def _wrapped(paragraph: Paragraph) -> list[str]:
    start = f"{paragraph.label:>8} "
    lines = textwrap.wrap(
        f"{paragraph.name}: {paragraph.text}",
        _WIDTH,
        initial_indent=start,
        subsequent_indent=" " * len(start),
        break_long_words=False,
        break_on_hyphens=False,
    )
    return [line.replace(_TIE, " ") for line in lines]
