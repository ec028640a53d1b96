"""`--improve`: what a folder's earlier runs hand on to a batch under another limit."""

from contextlib import ExitStack, closing
from itertools import chain

from twinsudoku.batch.auditing import audit
from twinsudoku.batch.folder import INTERRUPTED
from twinsudoku.batch.history import stored_efforts
from twinsudoku.batch.jobs import Job
from twinsudoku.batch.journal import Journal, Row
from twinsudoku.batch.workspace import Workspace

_PROVED = ("optimal", "infeasible")


def carry_over(workspace: Workspace) -> dict[str, tuple[str, str]]:
    """Store each earlier proof as this batch's answer, and return the pairs to start from.

    They are given by the key of each job that has no answer yet, or a worse one.
    """
    finished, starts = workspace.journal, {}
    with ExitStack() as stack:
        journals = [finished]
        if (path := finished.path.with_name(INTERRUPTED)).exists():
            journals.append(stack.enter_context(closing(Journal(path, workspace.notify))))
        efforts = stored_efforts(chain(*journals), workspace.settings)
        for journal in journals:
            boards = workspace.inventory.boards()
            audit(journal, (Job.of(board, effort) for board in boards for effort in efforts))
        for board in workspace.inventory.boards():
            job = Job.of(board, workspace.settings)
            current = finished.get(job.key) if finished.is_finished(job.key) else None
            if current and current["status"] in _PROVED:
                continue
            keys = [Job.of(board, effort).key for effort in efforts]
            if proofs := [row for row in _rows(finished, keys) if row["status"] in _PROVED]:
                proof = max(proofs, key=lambda row: bool(row.get("minimal")))
                finished.append(proof | {"name": board.name} | workspace.label(job))
                continue
            rows = [row for journal in journals for row in _rows(journal, keys)]
            best = max(rows, key=_distance, default={})
            if _distance(best) > _distance(current or {}):
                starts[job.key] = best["first"], best["second"]
    return starts


def _rows(journal: Journal, keys: list[str]) -> list[Row]:
    return [row for key in keys if (row := journal.get(key))]


def _distance(row: Row) -> int:
    return row.get("differing") or 0
