"""Rules between the two grids. They choose among twin pairs, and are no part of the puzzle."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from string import ascii_lowercase
from typing import Annotated, ClassVar

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import SYMBOLS
from twinsudoku.rules.base import Rule
from twinsudoku.rules.builders import table_of
from twinsudoku.rules.fpuzzles import Export, Import
from twinsudoku.rules.layout import Filled, Layout
from twinsudoku.rules.looks import Look, Unseen
from twinsudoku.rules.primitives import Crossing, value_of
from twinsudoku.rules.syntax import PAIRS, CellSlot, DifferentCells, WordSlot


class PairRule(Rule):
    fpuzzles: ClassVar[str | None] = None

    @abstractmethod
    def admits(self, first: Filled, second: Filled) -> bool: ...

    def holds(self, grid: Filled) -> bool:
        return True

    def look(self, layout: Layout) -> Look:
        return Unseen()


class Across(PairRule, name="across"):
    cells: Annotated[tuple[int, ...], CellSlot("CELLS|all", least=0)]
    everywhere: Annotated[bool, WordSlot("", "all", bool, lambda _: "all")] = False
    kind: Annotated[str, WordSlot("", "differ|same|allow|forbid")] = ""
    pairs: Annotated[tuple[tuple[int, ...], ...], PAIRS] = ()

    says = "Between the two solutions, {claim}."

    @classmethod
    def usage(cls) -> str:
        return "across CELLS|all differ|same|allow 1-2 ...|forbid 1-2 ..."

    def check(self, layout: Layout) -> None:
        super().check(layout)
        if not self.kind or bool(self.pairs) != (self.kind in ("allow", "forbid")):
            raise self._misuse("")
        if self.everywhere == bool(self.cells):
            raise InputError("across needs either cells or the word all")

    def _bound(self, layout: Layout) -> tuple[int, ...]:
        return self.cells or tuple(range(layout.size**2))

    def admits(self, first: Filled, second: Filled) -> bool:
        cells = self._bound(first.layout)
        changes = [(first[cell], second[cell]) for cell in cells if first[cell] != second[cell]]
        return {
            "differ": len(changes) == len(cells),
            "same": not changes,
            "allow": set(changes) <= set(self.pairs),
            "forbid": not set(changes) & set(self.pairs),
        }[self.kind]

    def constraints(self, layout: Layout) -> Iterator[Crossing]:
        listed = set(self.pairs)

        def may_be(a: int, b: int) -> bool:
            if self.kind in ("same", "differ"):
                return (a == b) == (self.kind == "same")
            return a == b or ((a, b) in listed) == (self.kind == "allow")

        table = table_of(layout, may_be)
        return (Crossing(cell, table) for cell in self._bound(layout))

    def sentence(self, layout: Layout, look: Look | None) -> str:
        cells = layout.names(self.cells)
        if not self.pairs:
            claim = f"{cells or 'all cells'} must {'agree' if self.kind == 'same' else 'differ'}"
        else:
            amount = "one" if self.kind == "allow" else "none"
            held = f"the first and the second hold {amount} of {PAIRS.write(self.pairs)}"
            claim = f"in any cell {f'of {cells} ' * bool(cells)}that differs, {held}"
        return self.says.format(claim=claim)


_CODE = WordSlot("", "[0-9a-z]+", str.upper, str.lower)
LETTERS = ascii_lowercase


class Code(PairRule, name="code"):
    cells: DifferentCells
    first: Annotated[str, _CODE._replace(usage="31415")]
    second: Annotated[str, _CODE._replace(usage="27182")]

    says = "The digits {where} read {first} in the first solution, and {second} in the second."

    def check(self, layout: Layout) -> None:
        super().check(layout)
        for code in (self.first, self.second):
            if len(code) != len(self.cells):
                raise InputError(
                    f"the code {code[:40]} has a length of {len(code)}, "
                    f"but the rule names {len(self.cells)} cells"
                )
            if stray := code.strip(SYMBOLS[1 : layout.size + 1]):
                raise InputError(f"the code {code} has {stray[0]}, no digit of size {layout.size}")
        _check_enough_letters(layout)

    def admits(self, first: Filled, second: Filled) -> bool:
        spelt = [
            "".join(SYMBOLS[digit] for digit in grid.at(self.cells)) for grid in (first, second)
        ]
        return spelt == [self.first, self.second]

    def constraints(self, layout: Layout) -> Iterator[Crossing]:
        for cell, ours, theirs in zip(self.cells, self.first, self.second, strict=True):
            table = [0] * layout.size
            table[value_of(ours)] = 1 << value_of(theirs)
            yield Crossing(cell, tuple(table))

    def sentence(self, layout: Layout, look: Look | None) -> str:
        """For the setter and the answers. The player is only told that there is a code."""
        where = f"in {layout.names(self.cells)}"
        return self.says.format(where=where, first=self.first, second=self.second)


class Letters(PairRule, name="letters"):
    """What a finished puzzle keeps of its codes: where they are, but not what they spell."""

    cells: DifferentCells

    says = "The cells {where} are lettered, and are never clues."
    preposition = "at"
    fpuzzles = "text"
    tag: ClassVar[str] = "Code"

    def check(self, layout: Layout) -> None:
        super().check(layout)
        _check_enough_letters(layout)

    def admits(self, first: Filled, second: Filled) -> bool:
        return True

    def constraints(self, layout: Layout) -> Iterator[Crossing]:
        yield from ()

    @classmethod
    def imported(cls, source: Import) -> Iterator[Rule]:
        if cells := source.tagged_cells(cls.tag):
            yield cls(cells)

    def export(self, out: Export) -> None:
        for cell, letter in zip(coded_cells(out.layout.rules_of(Rule)), LETTERS, strict=False):
            if cell in self.cells:
                out.in_corner(cell, letter, self.tag, down=1)


def coded_cells(rules: Iterable[Rule]) -> tuple[int, ...]:
    """Return the lettered cells, in the order of their letters."""
    lettered = (rule for rule in rules if isinstance(rule, Code | Letters))
    return tuple({cell: None for rule in lettered for cell in rule.cells})


def _check_enough_letters(layout: Layout) -> None:
    if len(coded_cells(layout.rules_of(PairRule))) > len(LETTERS):
        raise InputError(f"codes may have {len(LETTERS)} cells in all, one for each letter")
