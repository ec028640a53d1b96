"""Every set of rows whose flipping leaves the target's columns, in some order.

Such a set is a bit mask, and flipping it XORs it onto each column. Two masks that work differ by
a symmetry of the target: a mask that only reorders the target's columns. Symmetries are closed
under XOR, so one mask and at most log2(COLS) generators give them all.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from operator import xor

from twinsudoku.lights.panel import Panel


@dataclass(frozen=True, slots=True)
class Flips:
    """The masks that work, and the columns as small numbers on which they act cheaply.

    Equal columns share a number, their *pattern*. After `masks[i]`, the column at position `p`
    has pattern `held[p] ^ i`, and the target asks for `wanted[p]` there.
    """

    masks: list[int]
    held: list[int]
    wanted: list[int]

    def held_after(self, choice: int) -> list[int]:
        return [pattern ^ choice for pattern in self.held]

    def least_moves(self) -> list[int]:
        """Return a lower bound for each mask: a swap puts at most two columns right."""
        in_place = Counter(map(xor, self.held, self.wanted))
        return [
            mask.bit_count() + (len(self.held) - in_place[choice] + 1) // 2
            for choice, mask in enumerate(self.masks)
        ]


def find_flips(start: Panel, target: Panel) -> Flips | None:
    """Return `None` if no mask works."""
    ours, theirs = Counter(start.columns), Counter(target.columns)
    first = next(_matching_masks(ours, theirs, skip=set()), None)
    if first is None:
        return None
    symmetries = _symmetries(theirs)
    # Number each orbit in the order of `symmetries`, whose item `i ^ j` is item i XOR item j.
    patterns: dict[int, int] = {}
    for column in theirs:
        if column not in patterns:
            for symmetry in symmetries:
                patterns[column ^ symmetry] = len(patterns)
    return Flips(
        masks=[first ^ symmetry for symmetry in symmetries],
        held=[patterns[column ^ first] for column in start.columns],
        wanted=[patterns[column] for column in target.columns],
    )


def why_no_flips(start: Panel, target: Panel) -> str:
    width = len(start.columns)
    for row, (ours, theirs) in enumerate(zip(start.rows(), target.rows(), strict=True), 1):
        lit, needed = ours.count("1"), theirs.count("1")
        if needed not in (lit, width - lit):
            return (
                f"row {row} has {lit} of {width} lamps lit, or {width - lit} once flipped, "
                f"but the target has {needed}"
            )
    return "every row's count can match, but no set of flips turns the columns into the target's"


def _symmetries(columns: Counter[int]) -> list[int]:
    symmetries, known = [0], {0}
    for generator in _matching_masks(columns, columns, skip=known):
        symmetries += [symmetry ^ generator for symmetry in symmetries]
        known.update(symmetries)
    return symmetries


def _matching_masks(ours: Counter[int], theirs: Counter[int], skip: set[int]) -> Iterator[int]:
    """Yield the masks that turn one multiset into the other. `skip` may grow meanwhile."""
    anchor = next(iter(theirs))
    needs = list(theirs.items())
    for candidate in ours:  # some column must become the anchor, and that fixes the mask
        mask = candidate ^ anchor
        if mask in skip:
            continue
        for index, (column, copies) in enumerate(needs):
            if ours.get(column ^ mask) != copies:
                # In a near miss the same few columns refute every mask, so try them first.
                needs.insert(0, needs.pop(index))
                break
        else:
            yield mask
