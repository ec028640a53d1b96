"""Symmetries of a board that may swap the two grids of a twin pair.

If a symmetry maps a puzzle to itself, it maps each solution to a solution, so they come in mirror
pairs. Such a puzzle has half as many free clues, and its two solutions half as many chances to
agree, which makes distant twins far less rare than they are among puzzles at large.

It must keep the board's rules. It need not keep the givens: the puzzle then holds their images too.
"""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice
from operator import itemgetter

import numpy as np

from twinsudoku.base.grid import SYMBOLS, filled_cells
from twinsudoku.core.question import Question
from twinsudoku.rules.layout import Layout, boxes
from twinsudoku.rules.primitives import (
    Automaton,
    Constraint,
    Crossing,
    Domain,
    Group,
    Link,
    Sum,
    cells_of,
    members,
    reversed_table,
    value_of,
)
from twinsudoku.symmetry.automorphisms import Permutation, moved
from twinsudoku.symmetry.involutions import cell_involutions, line_involutions

_MOST_LINE_MAPS, _MOST_VALUE_MAPS = 136, 2620
"""Up to 9x9 with boxes, those are all."""
_CELL_MAPS_TRIED, _VALUE_MAPS_TRIED = 16, 8
"""For each kind."""
_BEST_IN_PLACE, _DOUBT_OF_A_SWAP = 0.4, 0.07
_TAG_SHIFT = 24
"""So that no sum of tags overflows."""


@dataclass(frozen=True)
class Symmetry:
    """Two permutations, each its own inverse."""

    cells: Permutation
    values: Permutation
    givens: str
    """The board's, and their images."""


def symmetries(question: Question) -> Iterator[Symmetry | None]:
    """Yield one of each kind that the board allows, and `None` for each that it does not.

    The likeliest come first.
    """
    # Marks and the cells of a shape or a code would have to be their own images, and seldom are.
    is_shaped = question.facts.bits or question.wishes.pattern or not question.eligible
    if is_shaped or question.wishes.unrelated or question.first_givens != question.shared_givens:
        return
    board, size = _Fitting(question), question.constraints.size
    kinds = [
        (_doubt(maps[0], swaps, size, board.height), maps, swaps)
        for maps in board.cell_maps()
        for swaps in range(size // 2 + 1)
    ]
    for _, maps, swaps in sorted(kinds, key=itemgetter(0)):
        yield next(board.fitting(maps, swaps), None)


def _doubt(cells: np.ndarray, swaps: int, size: int, height: int) -> float:
    """A rule of thumb, which only orders the trials.

    Transpositions do best with few digits swapped. Other kinds do best if they leave about two
    fifths of the rows, of the columns and of the digits in place, and swap no bands.
    """
    rows, columns, lines = cells[::size] // size, cells[:size] % size, np.arange(size)
    if cells[0] // size != cells[1] // size:
        return _DOUBT_OF_A_SWAP * swaps
    in_place = (rows == lines).mean(), (columns == lines).mean(), 1 - 2 * swaps / size
    bands = np.array([[height], [size // height]])
    swaps_bands = ((rows, columns) // bands != lines // bands).any()
    return float(math.dist(in_place, [_BEST_IN_PLACE] * 3) ** 2 + _DOUBT_OF_A_SWAP * swaps_bands)


class _Fitting:
    """Sifts the plain board's involutions with arrays, and puts the few that remain to the test."""

    def __init__(self, question: Question) -> None:
        constraints, layout = question.constraints, question.layout
        self._size = size = constraints.size
        self._givens, self._peers = question.givens, constraints.peers
        self._given_cells = np.array(filled_cells(question.givens), int)
        self._given_values = [value_of(question.givens[cell]) for cell in self._given_cells]
        heights = (each for each in range(2, size) if size % each == 0)
        self.height = next((h for h in heights if boxes(size, h) == layout.regions), 1)
        houses = set(map(Group, Layout(size, boxes(size, self.height)).houses))
        self._rules = dict.fromkeys(item for item in constraints.items if item not in houses)
        orbits = (Group(each) for each in question.orbits if len(each) > 1)
        self._orbits: dict[Constraint, None] = dict.fromkeys(orbits)
        self._shapes = {_shape(item): item for item in self._rules}
        self._keeps_shapes = cache(self._would_keep_shapes)
        self._is_plain = not (self._rules or self._orbits or self._given_values)
        self._candidates = constraints.candidates

    def cell_maps(self) -> Iterator[np.ndarray]:
        """For each kind yield the maps worth trying: those that add the fewest givens.

        Under rules, two maps are of one kind only if they join cells in the same relations.
        """
        size, cells = self._size, np.arange(self._size**2)
        maps, kinds = cell_involutions(size, self.height, 0 if self._is_plain else _MOST_LINE_MAPS)
        relations = self._relations()
        for cell, related in enumerate(map(np.flatnonzero, relations)):
            if len(related):
                images = relations[maps[:, cell, None], maps[:, related]]
                keeps = (images == relations[cell, related]).all(axis=1)
                maps, kinds = maps[keeps], kinds[keeps]
        keys = kinds + relations[cells, maps].sum(axis=1) if relations.any() else kinds
        new_givens = ~np.isin(maps[:, self._given_cells], self._given_cells)
        order = np.argsort(new_givens.sum(axis=1), kind="stable")
        for key in dict.fromkeys(keys.tolist()):
            yield maps[order[keys[order] == key][:_CELL_MAPS_TRIED]]

    def fitting(self, maps: np.ndarray, swaps: int) -> Iterator[Symmetry]:
        most = 0 if self._is_plain else _MOST_VALUE_MAPS
        value_maps, kinds = line_involutions(self._size, self._size, most)
        value_maps = value_maps[kinds == swaps]
        for images in maps:
            cells = tuple(images.tolist())
            if not swaps and cells == tuple(range(len(cells))):
                continue
            fits = self._open[images[self._given_cells], value_maps[:, self._given_values]]
            likely = filter(self._keeps_shapes, map(tuple, value_maps[fits.all(axis=1)].tolist()))
            for values in islice(likely, _VALUE_MAPS_TRIED):
                if all(
                    moved(item, cells, values) in items
                    for items in (self._rules, self._orbits)
                    for item in items
                ):
                    yield Symmetry(cells, values, self._with_images(cells, values))

    def _relations(self) -> np.ndarray:
        """Return a number for each two cells, which tells the kinds of constraint on both."""
        relations = np.zeros((self._size**2,) * 2, np.int64)
        for family, items in enumerate([self._rules, self._orbits]):
            for item in items:
                cells = cells_of(item)
                tag = hash((family, len(cells), isinstance(item, Group))) >> _TAG_SHIFT
                relations[np.ix_(cells, cells)] += tag
        return relations

    @cached_property
    def _open(self) -> np.ndarray:
        """For each cell and value, whether the givens leave room for it."""
        is_open: np.ndarray = np.array(self._candidates)[:, None] >> np.arange(self._size) & 1 == 1
        for cell, value in zip(self._given_cells, self._given_values, strict=True):
            is_open[cell] = np.arange(self._size) == value
            is_open[members(self._peers[cell]), value] = False
        return is_open

    def _would_keep_shapes(self, values: Permutation) -> bool:
        same = tuple(range(self._size**2))
        images = (moved(item, same, values) for item in self._shapes.values())
        return all(_shape(image) in self._shapes for image in images)

    def _with_images(self, cells: Permutation, values: Permutation) -> str:
        symbols = list(self._givens)
        for cell, value in zip(self._given_cells, self._given_values, strict=True):
            symbols[cells[cell]] = SYMBOLS[values[value] + 1]
        return "".join(symbols)


def _shape(item: Constraint | Crossing | None) -> Hashable:
    """Return what a constraint says of digits, wherever it stands."""
    match item:
        case Domain(_, digits):
            return digits
        case Link(_, _, table):
            return min(table, reversed_table(table))
        case Sum(_, weights, total):
            return tuple(sorted(weights)), total
        case Group() | Automaton():
            return type(item).__name__
        case _:
            return None
