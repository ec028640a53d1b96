"""One grid of each class that a question's automorphisms divide a listing into."""

from collections.abc import Generator, Iterable

import numpy as np

from twinsudoku.base.budget import Budget
from twinsudoku.counter.encoding import digits_of
from twinsudoku.first_pass.scan.listing import Listing
from twinsudoku.symmetry.automorphisms import Automorphism

_BLOCK = 4096
_WORK_PER_CELL, _WORK_PER_GRID = 1e-8, 2e-8


def earliest_of_each_class(
    listing: Listing, automorphisms: Iterable[Automorphism], budget: Budget
) -> Generator[None, None, np.ndarray]:
    """Return their places in the list, in order, after many pauses."""
    total, free = len(listing.grids), set(listing.free_values)
    earliest = np.arange(total)
    index = None
    for each in automorphisms:
        moved = {value for value, image in enumerate(each.values) if value != image}
        if moved <= free and list(each.cells) == sorted(each.cells):
            continue  # the listing has seen to it
        if index is None:
            index = _Index(listing)
            yield from index.fill(budget)
        images = yield from index.images(each, budget)
        # Join the classes of each grid and its image, until no two of them are apart.
        while (apart := earliest != earliest[images]).any():
            ours, theirs = earliest[apart], earliest[images[apart]]
            earliest[np.maximum(ours, theirs)] = np.minimum(ours, theirs)
            while ((higher := earliest[earliest]) != earliest).any():
                earliest = higher
            budget.spend(total * _WORK_PER_GRID)
            yield
    return np.flatnonzero(earliest == np.arange(total))


class _Index:
    """Finds a grid's place in a listing."""

    def __init__(self, listing: Listing) -> None:
        self._listing = listing
        total, cells = len(listing.grids), listing.counter.constraints.size**2
        self._blocks = [slice(start, start + _BLOCK) for start in range(0, total, _BLOCK)]
        self._values = np.empty((total, cells), np.uint8)
        self._weights = np.random.default_rng(0).integers(2**64, size=cells, dtype=np.uint64)
        self._keys, self._order = np.empty(total, np.uint64), np.arange(total)

    def fill(self, budget: Budget) -> Generator[None, None, None]:
        for block in self._blocks:
            grids = self._listing.counter.encoding.unpack(self._listing.grids[block])
            self._values[block] = digits_of(grids) - 1
            self._keys[block] = self._values[block] @ self._weights
            budget.spend(2 * self._values[block].size * _WORK_PER_CELL)
            yield
        self._order = np.argsort(self._keys)
        self._keys = self._keys[self._order]

    def images(self, by: Automorphism, budget: Budget) -> Generator[None, None, np.ndarray]:
        """Return the place of each grid's image. Where two keys collide, it may be its own."""
        places = np.arange(len(self._values))
        labels, sources = np.array(by.values, np.uint8), np.argsort(by.cells)
        for block in self._blocks:
            images = self._listing.as_listed(labels[self._values[block][:, sources]])
            ranks = np.searchsorted(self._keys, images @ self._weights)
            found = self._order[np.minimum(ranks, len(places) - 1)]
            places[block] = np.where((self._values[found] == images).all(1), found, places[block])
            budget.spend(images.size * _WORK_PER_CELL)
            yield
        return places
