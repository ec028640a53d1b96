"""Carries the question to the kernels, and their best pair back to the standing."""

from collections.abc import Iterator
from contextlib import contextmanager

from twinsudoku.base.grid import filled_cells
from twinsudoku.core.question import Question
from twinsudoku.core.standing import Standing
from twinsudoku.counter.encoding import encoding_for, new_record
from twinsudoku.counter.kernels.memory import TICKS_PER_UNIT
from twinsudoku.counter.stream import fact_rows
from twinsudoku.first_pass.kernels.admission import GOAL
from twinsudoku.first_pass.kernels.far_calls import EXPLORE, NOTE_FACTS, OBJECT_TO
from twinsudoku.jit.decorators import Record
from twinsudoku.logic import Reviewer

_COUNT_TICKS = TICKS_PER_UNIT // 100


class Goal:
    """One worker's copy."""

    def __init__(self, standing: Standing) -> None:
        self._standing, question = standing, standing.question
        self._encoding = encoding = encoding_for(question.constraints, question.facts)
        self._record = record = new_record(GOAL)
        facts = question.facts
        record["is_ordered"] = question.is_ordered
        record["given_grid"] = encoding.pack([question.first_givens])
        record["given_cells"] = encoding.cell_set(filled_cells(question.first_givens))
        record["given_facts"] = fact_rows(facts.mask(question.first_rules))
        record["shared_cells"] = encoding.cell_set(filled_cells(question.shared_givens))
        record["eligible"] = encoding.cell_set(question.eligible)
        record["required"] = encoding.cell_set(question.required)
        record["has_orbits"] = len(set(question.orbits)) < len(question.orbits)
        if record["has_orbits"]:
            record["orbit"][encoding.positions] = list(map(encoding.cell_set, question.orbits))
        record["rank_vectors"], record["ranks"] = facts.rank_vectors, facts.ranks
        record["explore_at"], record["note_facts_at"] = EXPLORE.address(), NOTE_FACTS.address()
        record["count_ticks"] = _COUNT_TICKS
        self._add_crossings(question)
        if question.needs_review:
            self._reviewer = reviewer = Reviewer.of(question)
            record["checks"], record["case"]["tiers"] = reviewer.checks, reviewer.tiers
            record["waived"], record["has_floor"] = reviewer.waived, question.wishes.has_floor
            record["reviewer_at"], record["object_to_at"] = reviewer.address, OBJECT_TO.address()

    def _add_crossings(self, question: Question) -> None:
        record, encoding = self._record, self._encoding
        tables = {each.cell: each.table for each in question.constraints.crossings}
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
        has_code, cells = question.first_givens != question.givens, len(question.givens)
        record["ceiling"] = cells // 3 if has_code else cells

    @contextmanager
    def record(self) -> Iterator[Record]:
        """Yield the record for one kernel call, and then share any better pair that it holds."""
        record, standing = self._record, self._standing
        record["best"] = known = standing.differing
        record["to_beat"] = standing.to_beat
        yield record
        if record["best"] > known:
            standing.offer(*self._encoding.unpack(record["best_pair"]))
        if standing.question.needs_grading:
            standing.allow_for(int(record["most_met"]))
        if record["hope"] > standing.to_beat and standing.grader:
            is_stuck_early = record["hope_shortfall"] > standing.question.size**3 / 2
            if standing.grader.is_due(for_a_long_shot=is_stuck_early):
                record["hope"] = 0
                standing.offer(*self._encoding.unpack(record["hope_pair"]))
