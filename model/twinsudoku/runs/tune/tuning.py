"""The tuner's runs: measuring at the longest limit, then confirming a shorter one."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import product
from typing import Literal, get_args

from twinsudoku.base.budget import first_pass_share
from twinsudoku.core.board import Board
from twinsudoku.core.result import Progress, Result
from twinsudoku.formats.results import result_from_dict
from twinsudoku.runs.auditing import audit
from twinsudoku.runs.history import design_of, stored_efforts
from twinsudoku.runs.jobs import Job, Outcome, board_key, chosen_settings
from twinsudoku.runs.journal import Row
from twinsudoku.runs.tune.analysis import MARGIN_FACTOR, neediest_first, smallest_limit, with_margin
from twinsudoku.runs.tune.report import Comparison, Report, Trial
from twinsudoku.runs.tune.runs import NEVER, BoardRuns, Goal, Run
from twinsudoku.runs.workspace import Workspace

Phase = Literal["measure", "confirm"]
ProgressBar = Callable[[str, int, int], AbstractContextManager[Callable[[], None]]]
"""From a label, the total and what is left of it, to the function that counts one more done."""

MOST_TRIALS = 2


class Tuning:
    """The workspace's time limit is the longest limit."""

    def __init__(self, workspace: Workspace, seeds: int, goal: Goal, bar: ProgressBar) -> None:
        assert workspace.settings.time_limit is not None
        self._workspace, self._journal = workspace, workspace.journal
        self._seeds, self._goal, self._bar = seeds, goal, bar
        self.max_time = workspace.settings.time_limit
        self.boards: dict[str, Board] = {}
        """By key: a board that stands in two places must not weigh twice."""
        for board in workspace.inventory.boards():
            self.boards.setdefault(board_key(board), board)
        self._failures: list[Result] = list(workspace.inventory.failures())
        limits = {
            each.time_limit
            for each in stored_efforts(self._journal, workspace.settings)
            if each.time_limit and replace(each, time_limit=self.max_time) == workspace.settings
        }
        self._stored_limits = sorted(limits | {self.max_time})
        """Of the runs that the folder holds under these settings, in either phase."""
        audit(self._journal, self._stored_jobs())

    def measurements_left(self) -> int:
        return len(self._unfinished(list(self.boards.values()), "measure", self.max_time))

    def tune(self) -> Report:
        self._run(list(self.boards.values()), "measure", self.max_time)
        measured, boards = self._measurements_by_board(), []
        for key, board in self.boards.items():
            runs = self._runs(board, "measure", self.max_time)
            if hopeless := [run.result for run in runs if run.result.status == "infeasible"]:
                self._failures.append(hopeless[0])
            elif runs:
                boards.append(BoardRuns(board, runs, self._best_known(runs, measured[key])))
        trials = list(self._confirm(boards))
        return Report(
            goal=self._goal,
            settings=replace(self._workspace.settings, puzzles=self._workspace.puzzles),
            max_time=self.max_time,
            boards=neediest_first(boards, self._goal),
            left_out=list({(each.name, each.reason): each for each in self._failures}.values()),
            trials=trials,
            comparisons=list(self._compare(boards, measured)),
        )

    def _confirm(self, boards: list[BoardRuns]) -> Iterator[Trial]:
        smallest = smallest_limit(boards, self._goal)
        if smallest == NEVER:
            return
        limit = with_margin(smallest, self.max_time)
        for _ in range(MOST_TRIALS):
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

    def _best_known(self, runs: tuple[Run, ...], measured: list[Row]) -> int:
        """Return the best that any settings reached on the same problem, or else the target.

        Confirming runs do not count: they would move the goal of the next, identical command.
        """
        modes = {run.result.givens for run in runs}
        rivals = [row.get("differing") or 0 for row in measured if row.get("givens") in modes]
        best = max([*rivals, *(run.result.differing or 0 for run in runs)])
        return min(best, self._workspace.settings.target or best)

    def _compare(
        self, boards: list[BoardRuns], measured: dict[str, list[Row]]
    ) -> Iterator[Comparison]:
        """Yield each of the settings under which all of these boards were measured."""
        ours = chosen_settings(self._workspace.settings)
        groups: dict[str, list[BoardRuns]] = defaultdict(list)
        for each in boards:
            runs: dict[str, list[Run]] = defaultdict(list)
            for row in measured[board_key(each.board)]:
                if _pose_same_problem(row["settings"], ours):
                    run = _run_of(row, each.board, row["settings"]["time_limit"])
                    runs[json.dumps(row["settings"], sort_keys=True)].append(run)
            for label, theirs in runs.items():
                groups[label].append(replace(each, runs=tuple(theirs)))
        if boards:
            groups[json.dumps(ours, sort_keys=True)] = boards
        for label, group in groups.items():
            settings = json.loads(label)
            if len(group) == len(boards):
                total = sum(len(each.runs) for each in group)
                yield Comparison(
                    settings, total, smallest_limit(group, self._goal), group is boards
                )

    def _measurements_by_board(self) -> dict[str, list[Row]]:
        """Leave out the runs that had to meet other demands, such as a level of logic."""
        rows, design = defaultdict(list), design_of(chosen_settings(self._workspace.settings))
        for row in self._journal:
            match row:
                case {
                    "phase": "measure",
                    "board_key": str(key),
                    "settings": {"time_limit": float()},
                }:
                    if row["status"] != "error" and design_of(row["settings"]) == design:
                        rows[key].append(row)
        return rows

    def _jobs(self, board: Board, phase: Phase, limit: float) -> list[Job]:
        settings = replace(self._workspace.settings, time_limit=limit)
        draw = phase if phase == "measure" else f"{phase} {limit}"  # new seeds for each trial
        return [Job.of(board, settings, draw, repeat) for repeat in range(self._seeds)]

    def _stored_jobs(self) -> Iterator[Job]:
        for board, phase, limit in product(
            self.boards.values(), get_args(Phase), self._stored_limits
        ):
            yield from self._jobs(board, phase, limit)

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
        def to_row(outcome: Outcome) -> Row:
            trace = [[round(seconds, 6), *rest] for seconds, *rest in outcome.result.trace]
            board = outcome.job.board
            share = first_pass_share(board.size, has_rules=bool(board.rules))
            extras: Row = {"phase": phase, "board_key": board_key(board), "trace": trace}
            extras |= {"first_pass_share": share}
            return self._workspace.row(outcome) | extras | (outcome.machine or {})

        if jobs := self._unfinished(boards, phase, limit):
            self._workspace.runner.start()
            label = "Measuring" if phase == "measure" else f"Confirming {limit:g} s"
            with self._bar(label, len(boards) * self._seeds, len(jobs)) as advance:
                self._workspace.runner.run(jobs, to_row, lambda _: advance())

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
    trace = tuple(Progress(*step) for step in row.get("trace", ()))
    # A run that was stored without its share had that of a board without rules.
    share = row.get("first_pass_share", first_pass_share(board.size, has_rules=False))
    return Run(result, trace, limit, share)


def _pose_same_problem(ours: Row, theirs: Row) -> bool:
    return all(ours.get(name) == theirs.get(name) for name in ("givens", "keep_givens", "target"))
