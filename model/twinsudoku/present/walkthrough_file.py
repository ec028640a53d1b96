"""`explain` for Python callers, and the saving of walkthroughs as a PDF."""

import os
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from twinsudoku.base.arguments import check_type, check_whole
from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import InputError
from twinsudoku.base.files import Saver
from twinsudoku.core.board import Board
from twinsudoku.core.result import Result
from twinsudoku.core.settings import Settings
from twinsudoku.counter.answers import counter_for
from twinsudoku.formats.documents import saved_puzzle
from twinsudoku.walkthrough import Account, Walkthrough, account_of


def explain(
    board: Board | Result,
    *,
    steps: int | None = None,
    out: str | os.PathLike[str] | None = None,
    time_limit: float | None = None,
    work_limit: float | None = None,
) -> Walkthrough:
    """Solve a board with one or two solutions as a player would, and keep the first `steps`.

    A result stands for its finished puzzle. With neither limit set, it stops after 10 seconds.
    `out` names a PDF to write. Notices become warnings.
    """
    check_type("board", board, Board | Result)
    check_type("out", out, str | os.PathLike | None)
    steps = check_whole("steps", steps, least=1)
    saved = board if isinstance(board, Result) else None
    if isinstance(board, Result):
        board = replace(saved_puzzle(board), name=board.name)
    limits = Settings(time_limit=time_limit, work_limit=work_limit)
    file = None if out is None else WalkthroughFile(Path(out), Saver())
    counter_for(board)  # loading the kernels does not count
    account = account_of(board, Budget(limits.seconds, limits.work_limit), steps, saved)
    if file:
        file.save([account], warnings.warn)
    return account.report


class WalkthroughFile:
    """Make it before the work: it refuses a name that could not be saved."""

    def __init__(self, path: Path, saver: Saver) -> None:
        if path.suffix.lower() != ".pdf":
            raise InputError(f"{path}: a walkthrough's name must end in .pdf")
        saver.check(path, typed=True)
        self._path, self._saver = path, saver

    def save(self, accounts: Sequence[Account], notify: Callable[[str], None]) -> None:
        """A board that was spoilt by an edit must not cost the setter the last good write-up."""
        if not any(each.is_a_puzzle for each in accounts):
            notify(f"{self._path} was not written, as no board has a walkthrough")
            return
        from twinsudoku.present.walkthrough_pages import walkthrough_pdf  # matplotlib loads slowly

        self._saver.save(self._path, walkthrough_pdf(accounts, notify), typed=True)
