"""The one loop that feeds jobs to workers and saves each result as it arrives."""

import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass

from twinsudoku.base.arguments import check_whole
from twinsudoku.base.errors import InputError
from twinsudoku.base.interrupts import deferring_interrupt
from twinsudoku.base.startup import starting_up
from twinsudoku.core.result import Result
from twinsudoku.core.settings import MAX_WORKERS, Settings, available_cores
from twinsudoku.formats.results import result_to_dict
from twinsudoku.runs.cluster import ClusterPool
from twinsudoku.runs.folder import INTERRUPTED
from twinsudoku.runs.jobs import DEFAULT_WORKERS, Job, Outcome
from twinsudoku.runs.journal import Journal, Row
from twinsudoku.runs.local import LocalPool

_POLL_SECONDS = 0.1
_GRACE_SECONDS = 3.0
"""How long workers get, after Ctrl-C, to hand in their best so far."""


@dataclass(frozen=True)
class Placement:
    """Where jobs run, and how many at once. By default, as many as fit."""

    jobs: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.scheduler is None:
            check_whole("jobs", self.jobs, least=1, most=MAX_WORKERS)
        elif self.scheduler.strip():
            check_whole("jobs", self.jobs, least=1)
        else:
            raise InputError("scheduler needs an address, such as tcp://127.0.0.1:8786")


class Runner:
    """Runs jobs into a journal. Nothing slow is loaded or started until there is work to do."""

    def __init__(
        self,
        journal: Journal,
        settings: Settings,
        placement: Placement,
        notify: Callable[[str], None],
    ) -> None:
        self._journal, self._settings, self._placement = journal, settings, placement
        self._notify = notify
        self._pool: LocalPool | ClusterPool | None = None
        self.on_outcome: Callable[[Outcome], None] = lambda _: None
        self.interrupted: dict[str, Result] = {}
        """The best so far of the jobs that Ctrl-C stopped, by key."""
        workers, cores = settings.workers or DEFAULT_WORKERS, available_cores()
        self.local_jobs = placement.jobs or max(1, cores // workers)
        """How many run at once on this machine. A cluster's pool knows its own number."""
        if placement.scheduler is None and self.local_jobs * workers > cores:
            notify(
                f"warning: jobs times workers is {self.local_jobs} x {workers}, more than the "
                f"cores available ({cores}); each board gets less done within a time limit"
            )

    def pool(self) -> LocalPool | ClusterPool:
        """Return the workers, which the first call gets ready."""
        if self._pool is None:
            if address := self._placement.scheduler:
                self._pool = ClusterPool(address, self._placement.jobs, self._notify)
            else:
                self._pool = LocalPool(self.local_jobs)
                if not (self._settings.cpsat or self._settings.fewest) and self._pool.has_kernels():
                    return self._pool
            with starting_up():
                from twinsudoku.solving import prepare
            # Once, here: else each worker would compile, and a bad parameter fail each board.
            prepare(self._settings, self._notify)
        return self._pool

    def run(
        self,
        jobs: Iterable[Job],
        on_saved: Callable[[Job], Job | None],
        more_fields: Callable[[Outcome], Row] = lambda _: {},
    ) -> None:
        """Run these jobs, drawing one only when a worker is free. `on_saved` may return one more.

        An interrupt waits for the end, so that it cannot fall between a result and the disk.
        """

        def row(outcome: Outcome) -> Row:
            made = outcome.job.fields() | {"versions": outcome.machine["versions"]}
            return result_to_dict(outcome.result) | made | more_fields(outcome)

        pool, waiting, running = self.pool(), iter(jobs), 0
        follow_ups: deque[Job] = deque()
        with deferring_interrupt() as stop:
            while not stop.is_set():
                while running < pool.capacity() and (
                    job := follow_ups.popleft() if follow_ups else next(waiting, None)
                ):
                    pool.submit(job)
                    running += 1
                if not running:
                    return
                for outcome in pool.collect(_POLL_SECONDS):
                    self._journal.append(row(outcome))
                    self.on_outcome(outcome)
                    running -= 1
                    if follow_up := on_saved(outcome.job):
                        follow_ups.append(follow_up)
            self._save_unfinished(running, row)

    def close(self) -> None:
        if self._pool:
            self._pool.close()

    def _save_unfinished(self, running: int, row: Callable[[Outcome], Row]) -> None:
        """Keep stopped jobs apart from the journal, where they would pass for finished."""
        self.pool().stop()
        deadline = time.monotonic() + _GRACE_SECONDS
        path = self._journal.path.with_name(INTERRUPTED)
        while running and time.monotonic() < deadline:
            for outcome in self.pool().collect(_POLL_SECONDS):
                running -= 1
                if outcome.result.differing is not None:
                    self.interrupted[outcome.job.key] = outcome.result
                    with closing(Journal(path, self._notify)) as unfinished:
                        unfinished.append(row(outcome))
