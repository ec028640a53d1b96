"""Which cells are known to differ, when rules are reasoned about one at a time."""

from collections.abc import Iterable, Sequence

from twinsudoku.rules.primitives import Automaton, Constraints, Group, Link, Sum, mask_of

Peers = Sequence[int]
"""As `Constraints.peers`."""
Parts = tuple[tuple[int, tuple[int, ...]], ...]
"""Each is a weight, and cells that all differ."""

MOST_FILLED_CELLS = 31
"""A player tries the fillings of at most so many cells together."""


def filled_together(rule: Constraints) -> list[list[Sum | Automaton]]:
    """Return a rule's sums and automata: all in one list, unless they span too many cells."""
    items = [item for item in rule.items if isinstance(item, Sum | Automaton)]
    cells = {cell for item in items for cell in item.cells}
    return [items] if 0 < len(cells) <= MOST_FILLED_CELLS else [[item] for item in items]


def houses_of(size: int, houses: Iterable[tuple[int, ...]]) -> Constraints:
    return Constraints(size, tuple(map(Group, houses)))


def groups_in_sight(rule: Constraints) -> list[tuple[int, ...]]:
    """Return a rule's groups as a person sees them. Those of a line only help its links."""
    if any(isinstance(item, Link) for item in rule.items):
        return []
    return [item.cells for item in rule.items if isinstance(item, Group)]


def parts_of(equation: Sum, peers: Peers) -> Parts:
    by_weight: dict[int, list[int]] = {}
    for cell, weight in zip(equation.cells, equation.weights, strict=True):
        by_weight.setdefault(weight, []).append(cell)
    return tuple([(w, part) for w, cells in by_weight.items() for part in cliques(cells, peers)])


def cliques(cells: Iterable[int], peers: Peers) -> list[tuple[int, ...]]:
    """Part different cells greedily into few sets whose members are all peers."""
    left, found = sorted(cells), []
    while len(left) > 1:
        options, able, part = left, mask_of(left), []
        while options:
            degrees = [(peers[each] & able).bit_count() for each in options]
            if min(degrees) == len(options) - 1:
                part += options
                break
            part.append(cell := max(zip(degrees, options, strict=True))[1])
            able &= peers[cell]
            options = [each for each in options if able >> each & 1]
        left = [cell for cell in left if cell not in part] if len(part) < len(left) else []
        found.append(tuple(sorted(part)))
    return [*found, tuple(left)] if left else found
