"""Carries the question to the kernels, and their best pair back to the standing."""

from collections.abc import Iterator
from contextlib import contextmanager

from twinsudoku.base.grid import filled_cells
from twinsudoku.core.clues import Clues
from twinsudoku.core.question import Pair, Question
from twinsudoku.core.standing import Standing
from twinsudoku.counter.encoding import encoding_for, new_record
from twinsudoku.counter.kernels.far_calls import EXPLORE, NOTE_FACTS
from twinsudoku.counter.kernels.memory import TICKS_PER_UNIT
from twinsudoku.counter.stream import fact_rows
from twinsudoku.first_pass.kernels.admission import BEST, GOAL, HOPE
from twinsudoku.jit.decorators import Record
from twinsudoku.logic import Reviewer
from twinsudoku.logic.kernels.objections import OBJECT_TO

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
        record["joins_edges"], edges = question.edges.are_joined, question.edges.orbits
        record["next_image"][: len(edges)] = [orbit[1 % len(orbit)] for orbit in edges]
        for rank, odds in enumerate(question.edges.odds[: facts.ranks]):
            if odds * question.size > 1.5:  # it says less than a digit
                record["weak_vectors"] |= (
                    1 << facts.rank_vectors
                ) - 1 << 1 + rank * facts.rank_vectors
        record["explore_at"], record["note_facts_at"] = EXPLORE.address, NOTE_FACTS.address
        record["count_ticks"] = _COUNT_TICKS
        self._add_crossings(question)
        if question.needs_review:
            self._reviewer = reviewer = Reviewer.of(question)
            record["checks"], record["case"]["tiers"] = reviewer.checks, reviewer.tiers
            record["waived"], record["has_floor"] = reviewer.waived, question.wishes.has_floor
            record["reviewer_at"], record["object_to_at"] = reviewer.address, OBJECT_TO.address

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

    @property
    def best(self) -> int:
        """The score of the best pair so far."""
        return self._standing.differing

    def lead(self) -> tuple[str, Clues | None]:
        """Return the first grid and the clues of that pair."""
        pair = self._standing.pair
        assert pair
        return pair[0], self._standing.question.common_clues(*pair)

    @contextmanager
    def record(self) -> Iterator[Record]:
        """Yield the record for one kernel call, and then share any better pair that it holds."""
        record, grader = self._record, self._standing.grader
        record["best"] = known = self.best
        record["to_beat"] = self._to_beat
        yield record
        if record["best"] > known:
            self._offer(BEST)
        self._allow_for(int(record["most_met"]))
        if record["hope"] > self._to_beat and grader:
            is_stuck_early = record["hope_shortfall"] > self._standing.question.size**3 / 2
            if grader.is_due(for_a_long_shot=is_stuck_early):
                record["hope"] = 0
                self._offer(HOPE)

    @property
    def _to_beat(self) -> int:
        return self._standing.to_beat

    def _allow_for(self, distance: int) -> None:
        if self._standing.question.needs_grading:
            self._standing.allow_for(distance)

    def _offer(self, slot: int) -> None:
        self._standing.offer(*self._pair_in(slot))

    def _pair_in(self, slot: int) -> Pair:
        first, second = self._encoding.unpack(self._record["kept_pairs"][2 * slot : 2 * slot + 2])
        return first, second
