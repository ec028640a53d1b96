"""The tuner's runs: measuring at the longest limit, then confirming a shorter one."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, product
from typing import Literal, get_args

from twinsudoku.core.board import Board
from twinsudoku.core.question import SHARE_BEFORE_FEWEST, first_pass_share
from twinsudoku.core.result import Result
from twinsudoku.formats.results import result_from_dict
from twinsudoku.runs.auditing import audit
from twinsudoku.runs.jobs import Job, Outcome, board_key, chosen_settings
from twinsudoku.runs.journal import Row, trace_of
from twinsudoku.runs.reporting import counted, duration, progress_bar
from twinsudoku.runs.tune.analysis import MARGIN_FACTOR, neediest_first, smallest_limit, with_margin
from twinsudoku.runs.tune.report import Comparison, Report, Trial
from twinsudoku.runs.tune.traces import NEVER, BoardRuns, Goal, Run
from twinsudoku.runs.workspace import Workspace

Phase = Literal["measure", "confirm"]
_RunsBySettings = dict[str, list[Run]]
"""The keys are the settings as JSON."""

_MOST_TRIALS = 2


class Tuning:
    """The workspace's time limit is the longest limit."""

    def __init__(self, workspace: Workspace, seeds: int, goal: Goal) -> None:
        assert workspace.settings.time_limit is not None
        self._workspace, self._journal = workspace, workspace.journal
        self._seeds, self._goal = seeds, goal
        self.max_time = workspace.settings.time_limit
        self.boards: dict[str, Board] = {}
        """By key: a board that stands in two places must not weigh twice."""
        for board in workspace.inventory.boards():
            self.boards.setdefault(board_key(board), board)
        self._failures: list[Result] = list(workspace.inventory.failures())
        limits = {
            each.time_limit
            for each in workspace.same_wishes(self._journal)
            if each.time_limit and replace(each, time_limit=self.max_time) == workspace.settings
        }
        self._stored_limits = sorted(limits | {self.max_time})
        """Of the runs that the folder holds under these settings, in either phase."""
        stored = product(self.boards.values(), get_args(Phase), self._stored_limits)
        jobs = (job for each in stored for job in self._jobs(*each))
        audit(self._journal, jobs, workspace.settings)

    def announce(self) -> None:
        """Say how much there is to do, and how long it can take."""
        notify, runner = self._workspace.notify, self._workspace.runner
        left = len(self._unfinished(list(self.boards.values()), "measure", self.max_time))
        notify(
            f"{counted(len(self.boards), 'distinct board')} x {counted(self._seeds, 'seed')} at up "
            f"to {self.max_time:g} s, {counted(left, 'run')} to do; "
            f"seed {self._workspace.settings.seed}"
        )
        at_once = runner.pool().capacity() if left else runner.local_jobs
        measuring = math.ceil(left / at_once) * self.max_time
        trial = math.ceil(len(self.boards) * self._seeds / at_once) * self.max_time
        notify(
            f"{at_once} at a time, this takes at most {duration(measuring + _MOST_TRIALS * trial)}"
            + (f", of which {duration(measuring)} to measure and the rest" if left else ",")
            + " to confirm"
        )

    def tune(self) -> Report:
        self._run(list(self.boards.values()), "measure", self.max_time)
        stored, boards, rivals = self._measurements(), [], []
        for key, board in self.boards.items():
            runs = self._runs(board, "measure", self.max_time)
            if hopeless := [run.result for run in runs if run.result.status == "infeasible"]:
                self._failures.append(hopeless[0])
            elif runs:
                wishes = runs[0].result.wishes
                alike = {
                    s: each for s, each in stored[key].items() if each[0].result.wishes == wishes
                }
                boards.append(BoardRuns(board, runs, self._best_known(runs, alike)))
                rivals.append(alike)
        trials = list(self._confirm(boards))
        return Report(
            goal=self._goal,
            settings=replace(self._workspace.settings, puzzles=self._workspace.puzzles),
            max_time=self.max_time,
            boards=neediest_first(boards, self._goal),
            left_out=list({(each.name, each.reason): each for each in self._failures}.values()),
            trials=trials,
            comparisons=list(self._compare(boards, rivals)),
        )

    def _confirm(self, boards: list[BoardRuns]) -> Iterator[Trial]:
        smallest = smallest_limit(boards, self._goal)
        if smallest == NEVER:
            return
        limit = with_margin(smallest, self.max_time)
        for _ in range(_MOST_TRIALS):
            trial = self._try(boards, limit)
            yield trial
            if trial.passed or limit == self.max_time:
                return
            limit = min(limit * MARGIN_FACTOR, self.max_time)

    def _try(self, boards: list[BoardRuns], limit: float) -> Trial:
        self._run([each.board for each in boards], "confirm", limit)
        runs = [(run, each) for each in boards for run in self._runs(each.board, "confirm", limit)]
        meeting = sum(self._meets_goal(run, each) for run, each in runs)
        above = sum((run.result.differing or 0) > each.best_known for run, each in runs)
        if self._workspace.settings.target:  # passing it is no news
            above = 0
        passed = meeting >= self._goal.runs_needed(len(runs))
        bare = dict.fromkeys(each.board.name for run, each in runs if not run.result.puzzle)
        return Trial(limit, len(runs), meeting, above, passed, tuple(bare))

    def _meets_goal(self, run: Run, measured: BoardRuns) -> bool:
        """A limit that cuts short a second pass, which the longest one never did, is too short."""
        thinned = run.result.minimal or not all(each.result.minimal for each in measured.runs)
        return thinned and self._goal.limit_needed(run, measured.best_known) != NEVER

    def _measurements(self) -> dict[str, _RunsBySettings]:
        """Return every measuring run in the folder, by the key of its board."""
        found: dict[str, _RunsBySettings] = defaultdict(lambda: defaultdict(list))
        for row in self._journal:
            match row:
                case {"phase": "measure", "settings": {"time_limit": float(limit)}}:
                    key = str(row.get("board_key"))
                    if key in self.boards and row["status"] != "error":
                        run = _run_of(row, self.boards[key], limit)
                        found[key][json.dumps(row["settings"], sort_keys=True)].append(run)
        return found

    def _best_known(self, runs: tuple[Run, ...], rivals: _RunsBySettings) -> int:
        """Return the best that any effort reached under the same wishes, or else the target.

        Confirming runs do not count: they would move the goal of the next, identical command.
        """
        best = max(run.result.differing or 0 for run in chain(runs, *rivals.values()))
        return min(best, self._workspace.settings.target or best)

    def _compare(
        self, boards: list[BoardRuns], rivals: list[_RunsBySettings]
    ) -> Iterator[Comparison]:
        """Yield each of the settings under which all of these boards were measured."""
        ours = json.dumps(chosen_settings(self._workspace.settings), sort_keys=True)
        for label in dict.fromkeys([*rivals[0], ours]) if boards else ():
            settings, pairs = json.loads(label), zip(boards, rivals, strict=True)
            theirs = [replace(each, runs=tuple(runs.get(label, ()))) for each, runs in pairs]
            group = boards if label == ours else theirs
            counts = [len(each.runs) for each in group]
            if all(counts) and settings.get("target") == self._workspace.settings.target:
                limit = smallest_limit(group, self._goal)
                yield Comparison(settings, sum(counts), limit, label == ours)

    def _jobs(self, board: Board, phase: Phase, limit: float) -> list[Job]:
        settings = replace(self._workspace.settings, time_limit=limit)
        draw = phase if phase == "measure" else f"{phase} {limit}"  # new seeds for each trial
        return [Job.of(board, settings, draw, repeat) for repeat in range(self._seeds)]

    def _jobs_to_read(self, board: Board, phase: Phase, limit: float) -> list[Job]:
        """Put a finished measurement under a longer limit in the place of one yet to be made."""
        longer = [each for each in self._stored_limits if each > limit and phase == "measure"]
        by_limit = [self._jobs(board, phase, each) for each in (limit, *longer)]
        return [
            next((job for job in same_seed if self._journal.is_finished(job.key)), same_seed[0])
            for same_seed in zip(*by_limit, strict=True)
        ]

    def _unfinished(self, boards: list[Board], phase: Phase, limit: float) -> list[Job]:
        jobs = (job for board in boards for job in self._jobs_to_read(board, phase, limit))
        return [job for job in jobs if not self._journal.is_finished(job.key)]

    def _run(self, boards: list[Board], phase: Phase, limit: float) -> None:
        def more_fields(outcome: Outcome) -> Row:
            trace = [[round(seconds, 6), *rest] for seconds, *rest in outcome.result.trace]
            board = outcome.job.board
            share = first_pass_share(board, outcome.job.settings)
            share *= SHARE_BEFORE_FEWEST if outcome.job.settings.fewest else 1
            fields: Row = {"phase": phase, "board_key": board_key(board), "trace": trace}
            return fields | {"first_pass_share": share} | outcome.machine

        if jobs := self._unfinished(boards, phase, limit):
            self._workspace.runner.pool()  # its notices come before the bar
            label = "Measuring" if phase == "measure" else f"Confirming {limit:g} s"
            with progress_bar(label, len(boards) * self._seeds, len(jobs)) as advance:
                self._workspace.runner.run(jobs, lambda _: advance(), more_fields)

    def _runs(self, board: Board, phase: Phase, limit: float) -> tuple[Run, ...]:
        """Return the board's runs. One that failed says nothing about time, and is set aside."""
        runs = [
            _run_of(row, board, job.settings.time_limit or limit).within(limit)
            for job in self._jobs_to_read(board, phase, limit)
            if (row := self._journal.get(job.key))
        ]
        self._failures += [run.result for run in runs if run.result.status == "error"]
        return tuple(run for run in runs if run.result.status != "error")


def _run_of(row: Row, board: Board, limit: float) -> Run:
    result = replace(result_from_dict(row), name=board.name)
    # A run that was stored without its share had that of the first release.
    share = row.get("first_pass_share", 0.95 if board.size <= 9 else 0.9)
    return Run(result, trace_of(row), limit, share)
