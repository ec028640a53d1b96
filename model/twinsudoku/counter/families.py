"""Families of sets of up to nine digits, as integers: bit m stands for the digits in mask m."""

from functools import lru_cache

from twinsudoku.counter.kernels.memory import MAX_SUBSET_SUM, SUBSET_DIGITS
from twinsudoku.rules.primitives import Layers, Table, members

_SETS = range(1 << SUBSET_DIGITS)


def _by_measure(measures: list[int]) -> list[int]:
    families = [0] * (max(measures) + 1)
    for digits, measure in enumerate(measures):
        families[measure] |= 1 << digits
    return families


WITH_COUNT = _by_measure([digits.bit_count() for digits in _SETS])
WITH_SUM = _by_measure([sum(members(digits << 1)) for digits in _SETS])
WITH_VALUE = [
    _by_measure([digits >> value & 1 for digits in _SETS])[1] for value in range(SUBSET_DIGITS)
]


def with_count(count: int) -> int:
    return WITH_COUNT[count] if count <= SUBSET_DIGITS else 0


def with_sum(total: int) -> int:
    return WITH_SUM[total] if 0 <= total <= MAX_SUBSET_SUM else 0


@lru_cache(maxsize=64)
def pairwise_allowed(table: Table) -> int:
    """Return the sets in which the table allows every two digits, one way round or the other."""
    family = (1 << len(_SETS)) - 1
    for a in range(len(table)):
        for b in range(a):
            if not (table[a] >> b | table[b] >> a) & 1:
                family &= ~(WITH_VALUE[a] & WITH_VALUE[b])
    return family


@lru_cache(maxsize=64)
def spelt_by(layers: Layers) -> int:
    """Return the sets of different digits that an automaton accepts in some order."""
    families = {0: 1}
    for arcs in layers:
        grown: dict[int, int] = {}
        for source, target, digits in arcs:
            before, after = families[source], grown.get(target, 0)
            for value in members(digits):
                after |= (before & ~WITH_VALUE[value]) << (1 << value)
            grown[target] = after
        families = grown
    return families[0]
