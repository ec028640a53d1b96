"""Carries the problem to the kernels, and their best pair back to the standing."""

from collections.abc import Iterator
from contextlib import contextmanager

from twinsudoku.base.grid import filled_cells
from twinsudoku.core.problem import Problem
from twinsudoku.core.standing import Standing
from twinsudoku.counter.encoding import new_record
from twinsudoku.counter.kernels.memory import TICKS_PER_UNIT
from twinsudoku.counter.stream import fact_rows
from twinsudoku.first_pass.kernels.admission import GOAL
from twinsudoku.first_pass.kernels.far_calls import EXPLORE, NOTE_FACTS, OBJECT_TO
from twinsudoku.jit.decorators import Record

_COUNT_TICKS = TICKS_PER_UNIT // 100


class Pursuit:
    """One worker's copy."""

    def __init__(self, standing: Standing) -> None:
        self._standing, problem = standing, standing.problem
        self._encoding = encoding = problem.encoding
        self._record = record = new_record(GOAL)
        design, switches = problem.design, problem.switches
        record["is_ordered"] = problem.is_ordered
        record["given_grid"] = encoding.pack([problem.first_givens])
        record["given_cells"] = encoding.cell_set(filled_cells(problem.first_givens))
        record["given_facts"] = fact_rows(switches.mask(problem.first_rules))
        record["shared_cells"] = encoding.cell_set(filled_cells(problem.shared_givens))
        record["eligible"] = encoding.cell_set(design.eligible)
        record["required"] = encoding.cell_set(design.required)
        record["has_orbits"] = len(set(design.orbits)) < len(design.orbits)
        if record["has_orbits"]:
            record["orbit"][encoding.positions] = list(map(encoding.cell_set, design.orbits))
        record["rank_vectors"], record["ranks"] = switches.rank_vectors, switches.ranks
        record["explore_at"], record["note_facts_at"] = EXPLORE.address(), NOTE_FACTS.address()
        record["count_ticks"] = _COUNT_TICKS
        self._add_crossings(problem)
        if problem.is_choosy:
            self._reviewer = reviewer = problem.reviewer()
            record["checks"], record["case"]["tiers"] = reviewer.checks, reviewer.tiers
            record["reviewer_at"], record["object_to_at"] = reviewer.address, OBJECT_TO.address()

    def _add_crossings(self, problem: Problem) -> None:
        record, encoding = self._record, self._encoding
        tables = {each.cell: each.table for each in problem.constraints.crossings}
        equals = {
            cell: [seconds >> value & 1 for value, seconds in enumerate(table)]
            for cell, table in tables.items()
        }
        record["restricted"] = encoding.cell_set(tables)
        record["must_differ"] = encoding.cell_set(c for c in tables if not any(equals[c]))
        record["picky"] = encoding.cell_set(c for c in tables if len(set(equals[c])) > 1)
        for cell, table in tables.items():
            record["across"][encoding.positions[cell], : len(table)] = table
        # A code is met by wandering among near pairs, of which there are many, not among far ones.
        has_code, cells = problem.first_givens != problem.givens, len(problem.givens)
        record["ceiling"] = cells // 3 if has_code else cells

    @contextmanager
    def record(self) -> Iterator[Record]:
        """Yield the record for one kernel call, and then share any better pair that it holds."""
        self._record["best"] = known = self._standing.differing
        yield self._record
        if self._record["best"] > known:
            self._standing.offer(*self._encoding.unpack(self._record["best_pair"]))
