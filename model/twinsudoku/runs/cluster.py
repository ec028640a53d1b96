"""Workers of a Dask cluster. A job carries its board, so they need no shared disk."""

import asyncio
import logging
import math
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from typing import Any

from twinsudoku.base.errors import InputError
from twinsudoku.runs.jobs import Job, Outcome, execute

_CONNECT_SECONDS = 10.0
_RECOUNT_SECONDS = 1.0

_stops: dict[str, threading.Event] = {}
"""On a worker: the stop signal of each batch that has used it."""


class ClusterPool:
    def __init__(self, address: str, jobs: int | None, notify: Callable[[str], None]) -> None:
        self._address, self._jobs, self._notify = address, jobs, notify
        self._client = _connect(address)
        self._executor = self._client.get_executor(pure=False)
        self._batch = uuid.uuid4().hex
        self._running: dict[Future[Outcome], Job] = {}
        self._threads: int | None = None
        self._counted = -math.inf

    def capacity(self) -> int:
        """Return the cluster's threads as they are now: workers may come and go in mid-batch."""
        if time.monotonic() - self._counted >= _RECOUNT_SECONDS:
            threads = self._count_threads()
            if threads == 0 and self._threads != 0:
                self._notify(f"{self._address} has no workers; waiting for one (Ctrl-C stops)")
            self._threads, self._counted = threads, time.monotonic()
        threads = self._threads or 1
        return min(threads, self._jobs or threads)

    def submit(self, job: Job) -> None:
        self._check_connection()
        self._running[self._executor.submit(_execute_remotely, job, self._batch)] = job

    def collect(self, seconds: float) -> Iterator[Outcome]:
        done, _ = wait(self._running, seconds, return_when=FIRST_COMPLETED)
        # Results come first, so that they are saved before a lost connection ends the batch.
        for future in sorted(done, key=lambda each: each.cancelled() or bool(each.exception())):
            yield self._outcome(future, self._running.pop(future))

    def stop(self) -> None:
        with suppress(OSError):
            self._client.run(_stop_remotely, self._batch, on_error="ignore")

    def close(self) -> None:
        with suppress(OSError):
            self._client.close(timeout=_CONNECT_SECONDS)

    def _outcome(self, future: Future[Outcome], job: Job) -> Outcome:
        from distributed import KilledWorker

        if future.cancelled():
            raise self._lost()
        try:
            return future.result()
        except KilledWorker:  # Dask has already tried the job on other workers
            return Outcome.failed(job, "the worker died each time that the cluster ran this board")
        except Exception as error:  # `execute` raises nothing, so the job never began
            raise InputError(
                f"{self._address}: the cluster cannot run a job ({_first_line(error)}); install "
                "this version of twinsudoku on the scheduler and on every worker"
            ) from None

    def _count_threads(self) -> int:
        self._check_connection()
        try:
            return sum(self._client.nthreads().values())
        except (OSError, RuntimeError):
            raise self._lost() from None

    def _check_connection(self) -> None:
        if self._client.status != "running":
            raise self._lost()

    def _lost(self) -> InputError:
        return InputError(
            f"{self._address}: lost the scheduler; finished boards are saved, "
            "and the same command does the rest"
        )


def _connect(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise InputError(
            "--scheduler needs Dask, from the cluster extra: pip install 'twinsudoku[cluster]'"
        ) from None
    # Each failure gets one line from us. Dask would log it again, with a traceback, through
    # loggers that each have their own level and handler.
    logging.disable(logging.ERROR)
    dask: Any = distributed  # most of it has no types
    try:
        if asyncio.run(_identify(dask, address)) == "Worker":
            raise ValueError("a worker answered")
        return dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except TimeoutError:
        cause = f"no answer in {_CONNECT_SECONDS:g} s"
    except Exception as error:  # a malformed address fails in many ways
        cause = _first_line(error)
    raise InputError(f"{address}: cannot reach a Dask scheduler there ({cause})")


async def _identify(dask: Any, address: str) -> object:
    """Ask what listens there. A `Client` hangs on a bad address, or on another program's port."""
    security = dask.Security().get_connection_args("client")
    async with (
        asyncio.timeout(_CONNECT_SECONDS),
        dask.rpc(address, connection_args=security) as peer,
    ):
        return (await peer.identity())["type"]


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


def _execute_remotely(job: Job, batch: str) -> Outcome:
    return execute(job, _stops.setdefault(batch, threading.Event()))


def _stop_remotely(batch: str) -> None:
    _stops.setdefault(batch, threading.Event()).set()
