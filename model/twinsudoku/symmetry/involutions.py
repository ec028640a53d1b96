"""The maps of a plain board's lines, cells and digits that are their own inverse.

Two are of one *kind* if they differ only by a renaming of the lines, and then they do the same for
a plain board. A 9x9 has 6 kinds for its rows, so 21 for rows and columns, and the transposition.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import combinations_with_replacement

import numpy as np

Maps = tuple[np.ndarray, np.ndarray]
"""A row of images for each map, and each map's kind."""

TRANSPOSING = -1
"""The kind of all cell maps that turn rows into columns."""
_ORDERS_PER_MAP = 10
"""Any order of the lines gives a transposing map, and a 9x9 has 1,296 to 136 involutions."""


@lru_cache(maxsize=16)
def line_involutions(size: int, width: int, most: int) -> Maps:
    """Return one of each kind, the reversal, and then others up to so many.

    They keep bands of this width together. Digits are lines in a single band.
    """
    found = {bytes(lines): kind for kind, lines in enumerate(_one_of_each_kind(size, width))}
    bands = size // width
    reversal = _swapping(size, width, bands // 2, [width // 2] * (bands % 2))
    found.setdefault(bytes(reversed(range(size))), found[bytes(reversal)])
    swaps = _neighbour_swaps(size, width)
    return _spread(found, lambda lines: np.take_along_axis(swaps, lines[swaps], axis=1), most)


@lru_cache(maxsize=2)
def cell_involutions(size: int, height: int, most: int) -> Maps:
    """`height` is that of the boxes, or 1 if there are none. `most` is as for lines."""
    width = size // height if height > 1 else 1
    rows, row_kinds = line_involutions(size, height, most)
    columns, column_kinds = line_involutions(size, width, most)
    maps = (rows[:, None, :, None] * size + columns[None, :, None, :]).reshape(-1, size**2)
    kinds = np.add.outer(row_kinds * (column_kinds.max() + 1), column_kinds)
    if height != width:
        return maps, kinds.ravel()
    plainest = dict.fromkeys(map(bytes, (range(size), range(size)[::-1])), TRANSPOSING)
    swaps = _neighbour_swaps(size, height)
    orders, turned_kinds = _spread(plainest, lambda order: order[swaps], _ORDERS_PER_MAP * most)
    turned = (orders[:, None, :] * size + np.argsort(orders)[:, :, None]).reshape(-1, size**2)
    all_kinds = np.append(turned_kinds, np.minimum(kinds, kinds.T))
    return np.concatenate([turned.astype(np.uint8), maps]), all_kinds


def _one_of_each_kind(size: int, width: int) -> Iterator[list[int]]:
    bands = size // width
    for band_swaps in range(bands // 2 + 1):
        for swaps in combinations_with_replacement(range(width // 2 + 1), bands - 2 * band_swaps):
            yield _swapping(size, width, band_swaps, list(swaps))


def _swapping(size: int, width: int, band_swaps: int, line_swaps: list[int]) -> list[int]:
    """Swap the first bands in twos, and then so many neighbours within each of the others."""
    images = []
    for line in range(size):
        band, place = divmod(line, width)
        if band < 2 * band_swaps:
            band ^= 1
        elif place < 2 * line_swaps[band - 2 * band_swaps]:
            place ^= 1
        images.append(band * width + place)
    return images


def _neighbour_swaps(size: int, width: int) -> np.ndarray:
    """Every order of the lines that keeps the bands together is a sequence of these."""
    swaps = np.tile(np.arange(size, dtype=np.uint8), (size - 1, 1))
    for line, swap in enumerate(swaps, 1):
        reach = 1 if line % width else width
        swap[line - reach : line + reach] = np.roll(swap[line - reach : line + reach], reach)
    return swaps


def _spread(found: dict[bytes, int], near: Callable[[np.ndarray], np.ndarray], most: int) -> Maps:
    """Add the maps near those found, which are of their kinds, until there are so many."""
    queue = list(found)
    for known in queue:
        if len(found) >= most:
            break
        for other in map(bytes, near(np.frombuffer(known, np.uint8))):
            if other not in found:
                found[other] = found[known]
                queue.append(other)
    maps = np.frombuffer(b"".join(found), np.uint8).reshape(len(found), -1)
    return maps, np.array(list(found.values()))
