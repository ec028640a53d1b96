"""The fewest swaps that put columns in the wanted order.

Each position is an *arc* from the pattern that it holds to the pattern that it wants. A cycle of
k arcs takes k - 1 swaps, so the fewest swaps come from splitting the arcs into the most cycles.
With distinct columns there is one way to split them. With repeated ones the problem is NP-hard.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from twinsudoku.lights.cycles import SHORTEST_CYCLE, Arc, Cycle, arcs_of
from twinsudoku.lights.plan import Swap

Sources = list[int]
"""For each position, the position whose column ends up there."""
_Chain = tuple[int, int]
"""The first and last of some positions, of which each takes its column from the next."""


def least_swaps(held: Sequence[int], wanted: Sequence[int]) -> int:
    """Return a quick lower bound: as if all but the loops and the pairs were cycles of three."""
    arcs = Counter(zip(held, wanted, strict=True))
    loops = paired = 0
    for (tail, head), count in arcs.items():
        if tail == head:
            loops += count
        elif (head, tail) in arcs:
            paired += min(count, arcs[head, tail])
    return len(held) - loops - paired // 2 - (len(held) - loops - paired) // SHORTEST_CYCLE


def count_swaps(sources: Sources) -> int:
    """Count what `swaps_for` would yield, several times as fast."""
    unseen, swaps = [True] * len(sources), 0
    for first, position in enumerate(sources):
        if unseen[first]:
            while position != first:
                unseen[position] = False
                position = sources[position]
                swaps += 1
    return swaps


def swaps_for(sources: Sources) -> Iterator[Swap]:
    """Yield the swaps. No two exchange the same pair of positions."""
    unseen = [True] * len(sources)
    for first in range(len(sources)):
        position = first
        while unseen[position] and (source := sources[position]) != first:
            yield Swap(min(position, source), max(position, source))
            unseen[position] = False
            position = source
        unseen[position] = False


class Tangle:
    """The arcs that remain once every choice that cannot lose a cycle has been made.

    Those choices are: closing a loop, closing a cycle of two arcs, and bypassing a pattern that
    has only one way in or only one way out.
    """

    def __init__(self, held: Sequence[int], wanted: Sequence[int]) -> None:
        self.closed = 0
        """The cycles that those choices closed."""
        self._sources = list(range(len(held)))
        self._leaving: dict[int, dict[int, list[_Chain]]] = defaultdict(dict)
        self._entering: dict[int, dict[int, list[_Chain]]] = defaultdict(dict)
        for position, (tail, head) in enumerate(zip(held, wanted, strict=True)):
            self._add(tail, head, (position, position))
        waiting = set(self._leaving)
        while waiting:
            waiting.update(self._bypass(waiting.pop()))
        self.arcs: Counter[Arc] = Counter(
            {
                (tail, head): len(chains)
                for tail, heads in self._leaving.items()
                for head, chains in heads.items()
            }
        )

    def sources(self, cycles: Iterable[Cycle]) -> Sources:
        """Return where each column comes from, given cycles that use up `arcs`."""
        sources = self._sources.copy()
        unused = {(tail, head): iter(self._leaving[tail][head]) for tail, head in self.arcs}
        for cycle in cycles:
            chains = [next(unused[arc]) for arc in arcs_of(cycle)]
            for (_, last), (first, _) in pairwise([*chains, chains[0]]):
                sources[last] = first
        return sources

    def _add(self, tail: int, head: int, chain: _Chain) -> None:
        if tail != head and tail in self._leaving[head]:
            chain, head = self._join(chain, self._take(head, tail)), tail
        if tail == head:
            self._join(chain, chain)
            self.closed += 1
        else:
            chains = self._entering[head][tail] = self._leaving[tail].setdefault(head, [])
            chains.append(chain)

    def _take(self, tail: int, head: int) -> _Chain:
        chains = self._leaving[tail][head]
        if len(chains) == 1:
            del self._leaving[tail][head], self._entering[head][tail]
        return chains.pop()

    def _join(self, before: _Chain, after: _Chain) -> _Chain:
        self._sources[before[1]] = after[0]
        return before[0], after[1]

    def _bypass(self, pattern: int) -> list[int]:
        """Join the arcs through a pattern that offers no choice; return the patterns affected."""
        tails, heads = self._entering[pattern], self._leaving[pattern]
        if len(tails) > 1 and len(heads) > 1:
            return []
        neighbours = [*tails, *heads]
        while tails:
            tail, head = next(reversed(tails)), next(reversed(heads))
            self._add(tail, head, self._join(self._take(tail, pattern), self._take(pattern, head)))
        return neighbours
