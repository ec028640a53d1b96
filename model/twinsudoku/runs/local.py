"""Worker processes on this machine.

`ProcessPoolExecutor` does not serve: when one of its workers dies it fails every job, and its
workers outlive a parent that was killed. Here each worker has its own pipe and one job at a time,
so a closed pipe tells the parent which job was lost, and tells a worker that the parent is gone.
"""

import atexit
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from queue import SimpleQueue

from twinsudoku.base.errors import InputError
from twinsudoku.base.interrupts import SIGNALS
from twinsudoku.base.startup import starting_up
from twinsudoku.runs.jobs import Job, Outcome, execute

_STOP, _HAS_KERNELS = "stop", "has kernels"
_EXIT_SECONDS = 2.0


class LocalPool:
    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._idle = [_Worker() for _ in range(min(jobs, 2))]  # more start once they are needed
        self._busy: dict[_Worker, Job] = {}

    def capacity(self) -> int:
        return self._jobs

    def has_kernels(self) -> bool:
        """Ask a worker whether they are compiled, which spares this process loading the solver."""
        self._idle[0].send(_HAS_KERNELS)
        with suppress(EOFError, OSError):
            return bool(self._idle[0].pipe.recv())
        return False

    def submit(self, job: Job) -> None:
        worker = self._free_worker()
        self._busy[worker] = job
        worker.send(job)

    def collect(self, seconds: float) -> Iterator[Outcome]:
        ready = wait([worker.pipe for worker in self._busy], seconds)
        for worker in [each for each in self._busy if each.pipe in ready]:
            job = self._busy.pop(worker)
            try:
                outcome = worker.pipe.recv()
                self._idle.append(worker)
            except (EOFError, OSError):
                outcome = Outcome.failed(job, f"the worker process died: {worker.last_words()}")
                worker.close()
            yield outcome

    def stop(self) -> None:
        for worker in self._busy:
            worker.send(_STOP)

    def close(self) -> None:
        for worker in [*self._idle, *self._busy]:
            worker.close()

    def _free_worker(self) -> "_Worker":
        while self._idle:
            worker = self._idle.pop()
            if worker.process.is_alive():
                return worker
            worker.close()
        return _Worker()


class _Worker:
    def __init__(self) -> None:
        # A forked worker would inherit the folder's lock, and locks held by our threads.
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end,), daemon=True)
        with far_end, _signals_blocked():
            self.process.start()
            # At exit, multiprocessing would send SIGTERM to a stray worker and wait for ever.
            atexit.register(self.process.kill)

    def send(self, message: Job | str) -> None:
        with suppress(OSError):  # a death shows at the next read
            self.pipe.send(message)

    def last_words(self) -> str:
        self.process.join(_EXIT_SECONDS)
        code = self.process.exitcode
        if code is not None and code < 0:
            return f"killed by signal {-code} ({signal.strsignal(-code)})"
        return f"exit status {code}"

    def close(self) -> None:
        self.process.kill()
        atexit.unregister(self.process.kill)
        self.process.join()
        self.pipe.close()


@contextmanager
def _signals_blocked() -> Iterator[None]:
    """Start a process that is deaf to interrupts, which would otherwise break into its imports."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # its first start would unblock them
    before = signal.pthread_sigmask(signal.SIG_BLOCK, SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Connection) -> None:
    for number in SIGNALS:  # they often go to the whole group, and the parent decides for all
        signal.signal(number, signal.SIG_IGN)
    jobs: SimpleQueue[Job | str] = SimpleQueue()
    stop = threading.Event()
    threading.Thread(target=_listen, args=(pipe, jobs, stop), daemon=True).start()
    with suppress(OSError, InputError):  # the parent will meet the latter too, and report it
        with starting_up():
            import twinsudoku.solving  # noqa: F401
            from twinsudoku.first_pass.warmup import are_compiled
        while True:
            job = jobs.get()
            pipe.send(execute(job, stop) if isinstance(job, Job) else are_compiled())


def _listen(pipe: Connection, jobs: SimpleQueue[Job | str], stop: threading.Event) -> None:
    try:
        while True:
            message = pipe.recv()
            if message == _STOP:
                stop.set()
            else:
                jobs.put(message)
    finally:
        os._exit(0)  # the parent is gone, and nobody wants the job in hand
