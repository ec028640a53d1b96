"""The shortest plan: the cheapest choice of flips, together with its fewest swaps."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic

from twinsudoku.base.arguments import as_limit
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.lights.cycles import (
    SHORTEST_CYCLE,
    Cycle,
    arcs_of,
    cycles_of_length,
    most_cycles,
    split_greedily,
)
from twinsudoku.lights.flips import Flips, find_flips, why_no_flips
from twinsudoku.lights.panel import Matrix, Panel, panels_of
from twinsudoku.lights.plan import Flip, LightsPlan, Move
from twinsudoku.lights.swaps import Sources, Tangle, count_swaps, least_swaps, swaps_for

DEFAULT_TIME_LIMIT = 1.0
"""Half of what the judge allows the whole process."""
_FIRST_SLICE_SECONDS = 1.0
_FIRST_CYCLES = 100
_MOST_CYCLES = 100_000
"""CP-SAT is given no more than this, which keeps its memory in check."""


def solve_lights(
    start: Matrix, target: Matrix, *, time_limit: float = DEFAULT_TIME_LIMIT
) -> LightsPlan:
    """Find the fewest row flips and column swaps that turn `start` into `target`.

    With distinct columns the plan is always a shortest one. With repeated columns it is the best
    found in `time_limit` seconds, and its `status` and `bound` say how good that is. A malformed
    matrix raises `InputError`.
    """
    time_limit = as_limit("time_limit", time_limit)
    planner = Planner(*panels_of(start, target))
    planner.search(time_limit)
    return planner.plan()


@dataclass(slots=True)
class _Attempt:
    """A choice of flips that may still lead to a shorter plan."""

    choice: int
    tangle: Tangle
    short: list[Cycle] = field(default_factory=list)
    """Every cycle of fewer than `below` arcs."""
    below: int = SHORTEST_CYCLE
    packed: bool = True
    """Whether CP-SAT has got all there is to get out of `short`."""
    full: bool = False
    """Whether `short` has grown as far as it may."""

    def lengthen(self, deadline: float) -> None:
        """Add longer cycles, enough of them to be worth another run of CP-SAT."""
        enough = max(2 * len(self.short), _FIRST_CYCLES)
        nodes = len({tail for tail, _ in self.tangle.arcs})
        while True:
            longer: list[Cycle] = []
            for cycle in cycles_of_length(self.tangle.arcs, self.below, deadline):
                longer.append(cycle)
                if len(self.short) + len(longer) > _MOST_CYCLES:
                    self.full = True
                    return
            self.short, self.below, self.packed = self.short + longer, self.below + 1, False
            if len(self.short) >= enough or self.below > nodes:
                return


class Planner:
    """Holds the best plan so far, which outlives a search that Ctrl-C has ended."""

    def __init__(self, start: Panel, target: Panel) -> None:
        self._start, self._target = start, target
        self._began = monotonic()
        self._flips = find_flips(start, target)
        if self._flips is None:
            return
        self._bounds = self._flips.least_moves()
        """For each choice of flips, a number of moves that its plans cannot go below."""
        self._best = self._any_plan(self._flips)
        """Its length, its choice of flips and its sources, in one piece in case of Ctrl-C."""

    def search(self, time_limit: float) -> None:
        if self._flips is None:
            return
        if len(set(self._flips.wanted)) == len(self._flips.wanted):
            self._search_distinct(self._flips)
        else:
            deadline = self._began + time_limit
            self._close_gaps(self._search_greedily(self._flips, deadline), deadline)

    def plan(self) -> LightsPlan:
        """Return the best plan so far, after replaying it."""
        if self._flips is None:
            return LightsPlan(status="infeasible", reason=why_no_flips(self._start, self._target))
        length, choice, sources = self._best
        mask = self._flips.masks[choice]
        moves: list[Move] = [Flip(row) for row in range(mask.bit_length()) if mask >> row & 1]
        moves += swaps_for(sources)
        bound = min(self._bounds)
        if self._start.after(moves) != self._target or not bound <= len(moves) == length:
            raise RuntimeError("the plan failed its replay, which is a bug in twinsudoku")
        return LightsPlan(
            status="optimal" if bound == length else "feasible", moves=tuple(moves), bound=bound
        )

    def _any_plan(self, flips: Flips) -> tuple[int, int, Sources]:
        choice = self._bounds.index(min(self._bounds))
        tangle = Tangle(flips.held_after(choice), flips.wanted)
        sources = tangle.sources(split_greedily(tangle.arcs, deadline=self._began))
        return self._flip_count(choice) + count_swaps(sources), choice, sources

    def _search_distinct(self, flips: Flips) -> None:
        """Each choice of flips leaves one way to reorder the columns, so try them all."""
        holders = sorted(range(len(flips.held)), key=flips.held.__getitem__)
        for choice in self._by_bound():
            if self._may_improve(choice):
                sources = [holders[pattern ^ choice] for pattern in flips.wanted]
                self._bounds[choice] = self._offer(choice, sources)

    def _search_greedily(self, flips: Flips, deadline: float) -> list[_Attempt]:
        """Give each choice a plan and a bound; return those with a gap, the best plan first."""
        halfway = (monotonic() + deadline) / 2
        for choice in self._by_bound():
            if monotonic() >= halfway:
                break
            self._need_swaps(choice, least_swaps(flips.held_after(choice), flips.wanted))
        attempts = []
        for choice in self._by_bound():
            if monotonic() >= deadline or not self._may_improve(choice):
                break
            tangle = Tangle(flips.held_after(choice), flips.wanted)
            attempt = _Attempt(choice, tangle)
            self._limit_cycles(attempt, most_cycles(tangle.arcs, (monotonic() + deadline) / 2))
            if self._may_improve(choice):
                length = self._offer(choice, tangle.sources(split_greedily(tangle.arcs, deadline)))
                attempts.append((length, choice, attempt))
        return [attempt for *_, attempt in sorted(attempts)]

    def _close_gaps(self, attempts: list[_Attempt], deadline: float) -> None:
        """Let CP-SAT visit the open choices in turn, for longer in each round."""
        seconds = _FIRST_SLICE_SECONDS
        while attempts:
            for attempt in attempts:
                if monotonic() >= deadline:
                    return
                if self._may_improve(attempt.choice):
                    with suppress(OutOfTimeError):
                        self._pack(attempt, seconds, deadline)
            attempts = [
                attempt
                for attempt in attempts
                if self._may_improve(attempt.choice) and not (attempt.full and attempt.packed)
            ]
            seconds *= 2

    def _pack(self, attempt: _Attempt, seconds: float, deadline: float) -> None:
        from twinsudoku.lights.packing import pack_cycles

        if attempt.packed:
            attempt.lengthen(deadline)
        arcs, now = attempt.tangle.arcs, monotonic()
        stop = now + min(seconds, 0.9 * (deadline - now))  # the rest is for the arcs left over
        packing = pack_cycles(arcs, attempt.short, attempt.below, stop)
        attempt.packed = packing.finished
        self._limit_cycles(attempt, packing.most_cycles)
        left = arcs - Counter(arc for cycle in packing.cycles for arc in arcs_of(cycle))
        cycles = packing.cycles + split_greedily(left, deadline)
        self._offer(attempt.choice, attempt.tangle.sources(cycles))

    def _by_bound(self) -> list[int]:
        return sorted(range(len(self._bounds)), key=self._bounds.__getitem__)

    def _may_improve(self, choice: int) -> bool:
        return self._bounds[choice] < self._best[0]

    def _offer(self, choice: int, sources: Sources) -> int:
        """Keep a plan if it is the best so far, and return its length."""
        length = self._flip_count(choice) + count_swaps(sources)
        if length < self._best[0]:
            self._best = length, choice, sources
        return length

    def _limit_cycles(self, attempt: _Attempt, most: int) -> None:
        """Take note that an attempt's tangle splits into no more than `most` cycles."""
        self._need_swaps(attempt.choice, len(self._start.columns) - attempt.tangle.closed - most)

    def _need_swaps(self, choice: int, swaps: int) -> None:
        self._bounds[choice] = max(self._bounds[choice], self._flip_count(choice) + swaps)

    def _flip_count(self, choice: int) -> int:
        assert self._flips is not None
        return self._flips.masks[choice].bit_count()
