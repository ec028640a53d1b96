"""A *fact* is a mark, or a rule of the board, that holds in some grids and not in others.

Each has a bit, by which a counter switches it on and off between two counts.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from twinsudoku.rules import Rule
from twinsudoku.rules.compiler import compile_alone
from twinsudoku.rules.layout import Layout
from twinsudoku.rules.primitives import Constraints

_VECTOR_BITS = 256


@dataclass(frozen=True, eq=False)
class Facts:
    """Marks come first, in ranks: every edge's first choice, then every edge's second, and so on.

    Each rank starts on a new vector, so that one AND hides the marks that an earlier rank beats.
    """

    bits: dict[Rule, int] = field(default_factory=dict)
    constraints: dict[int, Constraints] = field(default_factory=dict)
    """Of each fact."""
    rank_vectors: int = 0
    ranks: int = 0

    @classmethod
    def of(
        cls, layout: Layout, marks: Sequence[Sequence[Rule]] = (), rules: Sequence[Rule] = ()
    ) -> "Facts":
        """`marks` has the choices of each edge."""
        if not (marks or rules):
            return NO_FACTS
        rank_vectors, ranks = _vectors_for(len(marks)), len(marks[0]) if marks else 0
        facts = {
            mark: rank * rank_vectors * _VECTOR_BITS + edge
            for edge, choices in enumerate(marks)
            for rank, mark in enumerate(choices)
        }
        facts |= {
            rule: fact for fact, rule in enumerate(rules, ranks * rank_vectors * _VECTOR_BITS)
        }
        compiled = {fact: compile_alone(rule, layout) for rule, fact in facts.items()}
        return cls(facts, compiled, rank_vectors, ranks)

    @property
    def vectors(self) -> int:
        return _vectors_for(max(self.constraints, default=-1) + 1)

    def mask(self, rules: Iterable[Rule]) -> int:
        """A rule that is no fact is always on, and is passed over."""
        return sum(1 << self.bits[rule] for rule in rules if rule in self.bits)


NO_FACTS = Facts()


def _vectors_for(bits: int) -> int:
    return -(-bits // _VECTOR_BITS)
