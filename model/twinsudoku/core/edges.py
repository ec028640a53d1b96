"""The edges between cells that may get a mark, and how a symmetry joins them."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import permutations

from twinsudoku.core.clues import MARKS, image_of
from twinsudoku.rules import Rule
from twinsudoku.rules.layout import Filled, Layout


class Edges:
    """An edge is known by its number. It has a mark only if all of its orbit have."""

    def __init__(
        self, layout: Layout, kinds: Collection[str], taken: Iterable[Rule], symmetry: str | None
    ) -> None:
        """An edge gets no mark if one of the `taken` rules is about it, or about an image of it."""

        def orbit_of(edge: Sequence[int]) -> list[frozenset[int]]:
            orbit = [frozenset(edge)]
            while (
                image := frozenset(image_of(cell, layout.size, symmetry) for cell in orbit[-1])
            ) != orbit[0]:
                orbit.append(image)
            return orbit

        makers = [mark for kind in MARKS if kind in kinds for mark in MARKS[kind]]
        self._makers = makers
        closed = {frozenset(rule.cells) for rule in taken if makers}
        orbits = {edge: orbit_of(edge) for edge in layout.edges() if makers}
        edges = [edge for edge, orbit in orbits.items() if closed.isdisjoint(orbit)]
        numbers = {frozenset(edge): number for number, edge in enumerate(edges)}
        self.marks: list[list[Rule]] = [[make(edge) for make in makers] for edge in edges]
        """Of each edge, in the order of preference."""
        self.orbits = [[numbers[image] for image in orbits[edge]] for edge in edges]
        """Of each edge: itself, its image, the image of that, and so on."""
        self.number = {mark: edge for edge, marks in enumerate(self.marks) for mark in marks}
        """Of each mark's edge."""
        self._layout = layout
        self.are_joined = bool(symmetry and edges)

    @cached_property
    def odds(self) -> list[float]:
        """For each of an edge's marks, the share of the pairs of two digits that obey it."""
        if not self._makers:
            return []
        size, others = self._layout.size, [0] * (self._layout.size**2 - 2)
        pairs = [
            Filled(self._layout, [*two, *others]) for two in permutations(range(1, size + 1), 2)
        ]
        return [sum(map(make((0, 1)).holds, pairs)) / len(pairs) for make in self._makers]

    def preferred_to(self, rule: Rule) -> list[Rule]:
        """Return the marks that an edge gets rather than this one."""
        marks = self.marks[self.number[rule]] if rule in self.number else [rule]
        return marks[: marks.index(rule)]

    def images_of(self, rule: Rule) -> list[int]:
        """Return the other edges that need a mark if this rule is a clue."""
        return self.orbits[self.number[rule]][1:] if rule in self.number else []

    def bare_images(self, rules: Collection[Rule]) -> list[int]:
        """Return the edges that lack a mark, though an image of theirs has one of these."""
        if not self.are_joined:
            return []
        images = {image for rule in rules for image in self.images_of(rule)}
        return sorted(images.difference(map(self.number.get, rules)))

    def in_orbits(self, rules: Iterable[Rule]) -> list[tuple[Rule, ...]]:
        """Group the marks that come and go together. Any other rule stands alone."""
        groups: dict[object, tuple[Rule, ...]] = {}
        for rule in rules:
            key = min(self.orbits[self.number[rule]]) if rule in self.number else rule
            groups[key] = (*groups.get(key, ()), rule)
        return list(groups.values())
