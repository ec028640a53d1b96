"""A board's puzzles, each of which is a job that knows the ones before it."""

from collections.abc import Iterator

from twinsudoku.core.result import Result
from twinsudoku.core.settings import MAX_PUZZLES
from twinsudoku.formats.results import result_from_dict
from twinsudoku.runs.jobs import Job
from twinsudoku.runs.journal import Journal


def stored_series(
    journal: Journal, job: Job, puzzles: int = MAX_PUZZLES
) -> Iterator[tuple[Job, Result | None]]:
    """Yield this job and the later ones with their results, up to the first that has no pair."""
    while job.number <= puzzles:
        row = journal.get(job.key)
        result = result_from_dict(row) if row else None
        yield job, result
        if not (result and result.puzzle):
            return
        job = job.after(result)
