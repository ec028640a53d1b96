"""The constraints of a board while its rules are being added to them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from twinsudoku.board import Rule
from twinsudoku.constraints import Constraints, Table, reversed_table
from twinsudoku.errors import InputError
from twinsudoku.grid import cell_name

PairTest = Callable[[int, int], bool]


class Draft:
    """Takes restrictions in terms of cells and digits, and merges those that overlap."""

    def __init__(self, size: int, rules: tuple[Rule, ...]) -> None:
        self.size = size
        self.rules = rules
        self._digits = range(1, size + 1)
        self._anything: Table = ((1 << size) - 1,) * size
        self._candidates = [(1 << size) - 1] * size**2
        self._groups: set[frozenset[int]] = set()
        self._links: dict[tuple[int, int], Table] = {}
        self._across: dict[int, Table] = {}

    def named(self, *names: str) -> list[Rule]:
        return [rule for rule in self.rules if rule.name in names]

    def restrict(self, cells: Iterable[int], test: Callable[[int], bool]) -> None:
        allowed = sum(1 << (digit - 1) for digit in self._digits if test(digit))
        for cell in cells:
            self._candidates[cell] &= allowed

    def group(self, cells: Sequence[int]) -> None:
        """Make the cells all differ."""
        if len(cells) > self.size:  # the digits run out; solvers need not handle such a group
            self.restrict(cells, lambda _: False)
        elif len(cells) > 1:
            self._groups.add(frozenset(cells))

    def link(self, pairs: Iterable[Sequence[int]], test: PairTest) -> None:
        """Make the digits of each two cells pass the test."""
        forwards = self._table(test)
        backwards = reversed_table(forwards)
        for a, b in pairs:
            if a == b:
                raise InputError(f"{cell_name(a, self.size)} is paired with itself")
            cells, table = ((a, b), forwards) if a < b else ((b, a), backwards)
            self._links[cells] = _both(self._links.get(cells, self._anything), table)

    def across(self, cells: Iterable[int], test: PairTest) -> None:
        """Make each cell's digits in the first and the second grid pass the test."""
        table = self._table(test)
        for cell in cells:
            self._across[cell] = _both(self._across.get(cell, self._anything), table)

    def finish(self) -> Constraints:
        links = [(*cells, table) for cells, table in self._links.items() if table != self._anything]
        across = [(cell, table) for cell, table in self._across.items() if table != self._anything]
        return Constraints(
            size=self.size,
            candidates=tuple(self._candidates),
            groups=tuple(sorted(tuple(sorted(group)) for group in _outermost(self._groups))),
            links=tuple(sorted(links)),
            across=tuple(sorted(across)),
        )

    def _table(self, test: PairTest) -> Table:
        return tuple(sum(1 << (b - 1) for b in self._digits if test(a, b)) for a in self._digits)


def _both(ours: Table, theirs: Table) -> Table:
    return tuple(a & b for a, b in zip(ours, theirs, strict=True))


def _outermost(groups: Iterable[frozenset[int]]) -> list[frozenset[int]]:
    """Return the groups that lie within no other, which imply the rest."""
    kept: list[frozenset[int]] = []
    holding: defaultdict[int, list[frozenset[int]]] = defaultdict(list)
    for group in sorted(groups, key=len, reverse=True):
        if not any(group <= other for other in holding[min(group)]):
            kept.append(group)
            for cell in group:
                holding[cell].append(group)
    return kept
