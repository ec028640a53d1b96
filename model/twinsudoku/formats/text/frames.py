"""Rows between bars, in which a blank may be just a space."""

from itertools import product

from twinsudoku.base.grid import BLANK, SIZES
from twinsudoku.formats.text.cells import FIRST_SIZE_WITH_LETTERS

# The spaces beside each bar, the characters of a cell, and the spaces between two cells.
_LAYOUTS = (*product((1, 0, 2), (1, 2), (1, 2, 3)), (0, 1, 0), (1, 1, 0))


def cells_by_position(boxes: list[str]) -> list[list[str]]:
    """Return the cells for each layout that fits, such as `| 5 3   |`, `|5 3  |` or `|53 |`.

    The fewest cells come first: the more spaces a layout needs, the less it fits by chance.
    """
    boxes = [box for box in boxes if box]  # a double bar
    symbols, readings = "".join("".join(boxes).split()), []
    for margin, figures, gap in _LAYOUTS if len(set(map(len, boxes))) == 1 else ():
        places = range(margin, len(boxes[0]) - margin, figures + gap)
        if places and places[-1] + figures + margin == len(boxes[0]):
            cells = [box[at : at + figures].strip() for box in boxes for at in places]
            fit = len(cells) >= FIRST_SIZE_WITH_LETTERS or max(map(len, cells)) < 2
            if fit and len(cells) in SIZES and "".join(cells) == symbols:
                readings.append([cell.upper() or BLANK for cell in cells])
    return sorted(readings, key=len)
