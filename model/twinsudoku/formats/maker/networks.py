"""For some rules, Sudoku Maker joins the lines that share a cell."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from twinsudoku.rules.layout import connected_parts


@dataclass(frozen=True)
class Network:
    cells: tuple[int, ...]
    joins: dict[int, set[int]]

    def neighbours(self, cell: int) -> list[int]:
        return sorted(self.joins[cell])

    def walks(self) -> Iterator[tuple[int, ...]]:
        """Yield it as one line: once if it is a path, from each cell if a loop, else never."""
        if any(len(self.joins[cell]) > 2 for cell in self.cells):
            return
        ends = [cell for cell in self.cells if len(self.joins[cell]) < 2]
        for start in ends[:1] or self.cells:
            walk = [start]
            while onward := self.joins[walk[-1]] - {start, *walk[-2:]}:
                walk.append(min(onward))
            yield tuple(walk)


def networks(lines: Iterable[tuple[int, ...]]) -> list[Network]:
    joins: defaultdict[int, set[int]] = defaultdict(set)
    for line in lines:
        for a, b in pairwise(line):
            if a != b:
                joins[a].add(b)
                joins[b].add(a)
    return [Network(cells, joins) for cells in connected_parts(list(joins), joins.__getitem__)]
