"""A use of a setter's own rule. It carries its definition, so that it means the same anywhere."""

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated

from twinsudoku.base.errors import InputError
from twinsudoku.rules.base import Rule
from twinsudoku.rules.builders import digit_set, unroll
from twinsudoku.rules.contents import Quadruple
from twinsudoku.rules.definition import COLOURS, Definition, defined_twice, parse_definition
from twinsudoku.rules.formula import evaluate, parse_test
from twinsudoku.rules.fpuzzles import Export, Import
from twinsudoku.rules.layout import Filled, Layout
from twinsudoku.rules.looks import EdgeMark, Line, Look, Outline, Pen, Unseen
from twinsudoku.rules.pairs import Dot
from twinsudoku.rules.primitives import Automaton, Constraint, Domain, Link
from twinsudoku.rules.syntax import Cells, CellSlot, WordSlot, check_cells

if TYPE_CHECKING:
    import numpy as np

TAG = "Own Rule"

_WIDTHS = dict(zip(COLOURS, (0.22, 0.12, 0.29, 0.17, 0.25, 0.145), strict=True))
"""Of lines. They differ, for greyscale and for lines that run together."""


class OwnRule(Rule):
    definition: Annotated[Definition, WordSlot("", "")]
    cells: Cells

    fpuzzles = "ownrule"

    def __post_init__(self) -> None:
        vars(self)["name"] = self.definition.name
        super().__post_init__()

    def line(self, size: int) -> str:
        return f"{self.name} {Layout(size).names(self.cells)}"

    def check(self, layout: Layout) -> None:
        count, is_line = len(self.definition.variables), self.definition.look == "line"
        least = max(count, 2) if is_line else count
        if len(self.cells) < least or (len(self.cells) > least and not is_line):
            wanted = f"{least}{' or more' * is_line} {'cell' if least == 1 else 'cells'}"
            raise InputError(f"{self.name} needs {wanted}, not {len(self.cells)}")
        slot = CellSlot("", repeats="apart" if is_line else "none")
        check_cells(self.name, slot, self.cells, layout.size)
        if any(other.name == self.name for other in self._others(layout)):
            raise defined_twice(self.name)

    def holds(self, grid: Filled) -> bool:
        variables, digits = self.definition.variables, grid.at(self.cells)
        tree = parse_test(self.definition.test, variables)
        runs = zip(*(digits[start:] for start in range(len(variables))), strict=False)
        return all(evaluate(tree, dict(zip(variables, run, strict=True))) for run in runs)

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        count = len(self.definition.variables)
        for start in range(len(self.cells) - count + 1):
            run = self.cells[start : start + count]
            cells = tuple(dict.fromkeys(run))  # a line may come back to a cell
            match compiled(self.definition, layout.size, tuple(map(cells.index, run))):
                case Domain(_, digits):
                    yield Domain(cells[0], digits)
                case Link(_, _, table):
                    yield Link(cells[0], cells[1], table)
                case Automaton(_, layers):
                    yield Automaton(cells, layers)

    def look(self, layout: Layout) -> Look:
        cells, kind, colour = self.cells, self.definition.look, self.definition.colour
        label = _label(self.definition)
        where = f"{colour} {kind}{f' marked {label}' * bool(label)}"
        if kind == "cage":
            return Outline(cells, where, label, COLOURS[colour], TAG)
        if kind == "dot":
            dot = EdgeMark(tuple(sorted(cells)), "coloured", where, label, COLOURS[colour], TAG)
            return dot if _has_place_for_dot(layout, dot.cells) else Unseen()
        is_even = not self._has_order(layout)
        pen = Pen(
            where,
            COLOURS[colour],
            _WIDTHS[colour],
            "plain" if is_even else "hollow bulb",
            tag=TAG,
            binds_neighbours_only=is_even and len(self.definition.variables) < 3,
        )
        return Line(cells, pen)

    def needs_words(self, layout: Layout) -> bool:
        ours, label = self.definition, _label(self.definition)
        alike = [other for other in self._others(layout) if other.look == ours.look]
        if any(other.colour == ours.colour for other in alike):
            return True
        if ours.look == "line":
            return ours.colour in layout.once(_built_in_likes)
        return label in map(_label, alike) or ours in layout.once(_out_of_reading_order)

    def sentence(self, layout: Layout, look: Look | None) -> str:
        kind, said = self.definition.look, self.definition.sentence
        if look:
            where = look.where
            order = ", read from its bulb" if kind == "line" else ", in reading order"
        else:
            where = f"{self.definition.colour} {kind} at {layout.names(self.cells)}"
            order = ", in that order"
        sentence = f"{where[0].upper()}{where[1:]}{order * self._has_order(layout)}: {said}"
        sentence += "." * said[-1].isalnum()
        if (self.definition.colour if kind == "line" else kind) in layout.once(_built_in_likes):
            sentence += f" The other rules do not count it as a {kind}."
        return sentence

    def _others(self, layout: Layout) -> list[Definition]:
        return [each for each in layout.once(_definitions) if each != self.definition]

    def _has_order(self, layout: Layout) -> bool:
        """Return whether the player must know which cell is which."""
        axes = tuple(range(len(self.definition.variables)))
        # A swap and a rotation between them give every order.
        shuffles = [axes[1::-1] + axes[2:], axes[1:] + axes[:1]]
        orders = [axes[::-1]] if self.definition.look == "line" else shuffles
        return not all(_is_same_in(order, self.definition, layout.size) for order in orders)

    @classmethod
    def imported(cls, source: Import) -> Iterator[Rule]:
        known: dict[str, Definition] = {}
        for entry in source.entries(cls.fpuzzles):
            definition = parse_definition(entry.value, known)
            known[definition.name] = definition
            compiled(definition, source.size)
            yield from (cls(definition, cells) for cells in entry.lines())

    def export(self, out: Export) -> None:
        """One entry holds a definition and all its uses."""
        entries, text = out.keys.setdefault(self.fpuzzles, []), str(self.definition)
        if not (entry := next((each for each in entries if each["value"] == text), None)):
            entries.append(entry := {"value": text, "lines": []})
        entry["lines"].append(out.names(self.cells))


@lru_cache(maxsize=256)
def compiled(definition: Definition, size: int, cells: tuple[int, ...] = ()) -> Constraint | None:
    """Return the test as a constraint on the cells 0, 1 and so on, or `None` if it always holds.

    `cells` has each variable's cell, if some share one. A test past a limit raises `InputError`.
    """
    import numpy as np

    cells = cells or tuple(range(len(definition.variables)))
    count = max(cells) + 1
    table = np.einsum(_table(definition, size), cells, range(count))
    if table.all():
        return None
    if count == 1:
        return Domain(0, digit_set((table.nonzero()[0] + 1).tolist()))
    if count == 2:
        return Link(0, 1, tuple(digit_set((row.nonzero()[0] + 1).tolist()) for row in table))

    # A state is the part of the table that the digits so far leave, so equal states merge.
    def step(rest: bytes, _: int, digit: int) -> bytes | None:
        length = len(rest) // size
        part = rest[(digit - 1) * length : digit * length]
        return part if 1 in part else None

    return Automaton(tuple(range(count)), unroll(size, count, table.tobytes(), step, any))


def _table(definition: Definition, size: int) -> "np.ndarray":
    from twinsudoku.rules.truth_table import truth_table  # NumPy is slow to load

    return truth_table(definition.test, definition.variables, size)


@lru_cache(maxsize=1024)
def _is_same_in(order: tuple[int, ...], definition: Definition, size: int) -> bool:
    table = _table(definition, size)
    return bool((table == table.transpose(order)).all())


def _label(definition: Definition) -> str:
    """Return as much of the name as the drawing has room for. It tells rules apart in greyscale."""
    name = definition.name
    return {"cage": name[:3] if name[5:] else name, "dot": name[0].upper()}.get(definition.look, "")


def _definitions(layout: Layout) -> set[Definition]:
    return {rule.definition for rule in layout.rules_of(OwnRule)}


def _out_of_reading_order(layout: Layout) -> set[Definition]:
    """Return the cages and dots of which some use would be misread from its drawing."""
    return {
        rule.definition
        for rule in layout.rules_of(OwnRule)
        if rule.definition.look != "line"
        and not _is_same_in(
            tuple(map(rule.cells.index, sorted(rule.cells))), rule.definition, layout.size
        )
    }


def _has_place_for_dot(layout: Layout, cells: tuple[int, ...]) -> bool:
    """A dot stands in one cell, between two, or amid four that have no quadruple."""
    if len(cells) < 3:
        return cells[-1] in (cells[0], *layout.neighbours(cells[0]))
    is_taken = any(rule.cells == cells[:1] for rule in layout.rules_of(Quadruple))
    return cells == layout.around(layout.place(cells[-1])) and not is_taken


def _built_in_likes(layout: Layout) -> set[str]:
    """Return the looks, and the colours of lines, that the built-in rules speak of too."""
    looks = [rule.look(layout) for rule in layout.rules_of(Rule) if not isinstance(rule, OwnRule)]
    found = {word for look in looks if isinstance(look, Line) for word in look.where.split()}
    found &= set(COLOURS)
    found |= {"cage" for look in looks if isinstance(look, Outline)}
    return found | {"dot" for _ in layout.rules_of(Dot)}
