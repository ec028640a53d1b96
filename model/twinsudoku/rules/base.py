"""What every rule is. A subclass that has a name is a rule, and nothing else needs to know it."""

import re
from abc import ABCMeta, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import MISSING, dataclass, fields
from itertools import accumulate, chain
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, dataclass_transform

from twinsudoku.base.errors import InputError
from twinsudoku.rules.fpuzzles import Export, Import
from twinsudoku.rules.layout import Filled, Layout
from twinsudoku.rules.looks import Look
from twinsudoku.rules.primitives import Constraint, Crossing
from twinsudoku.rules.syntax import DIVIDER, KEEP, CellSlot, WordSlot, check_cells

KINDS: dict[str, type["Rule"]] = {}
"""Every rule, by its name."""

Pieces = Sequence[tuple[int, ...]]
"""The lists of cells on a line, as its dividers part them."""


class _Field(NamedTuple):
    name: str
    slot: CellSlot | WordSlot
    default: object


class _Abstract(ABCMeta):
    """Nothing is registered as a rule, so `isinstance` need not take the slow way of an ABC."""

    __instancecheck__ = type.__instancecheck__


@dataclass_transform(frozen_default=True)
class Rule(metaclass=_Abstract):
    """A frozen dataclass whose fields, in order, are the words of its line; see `syntax`."""

    name: ClassVar[str]
    says: ClassVar[str]
    """The sentence for the player, in which `sentence` fills in `{where}` and `{number}`."""
    preposition: ClassVar[str] = "in"
    """What `{where}` has before the names of the cells."""
    fpuzzles: ClassVar[str | None]
    """Its f-puzzles key, or `None` if that format cannot hold it."""
    _fields: ClassVar[tuple[_Field, ...]]

    if TYPE_CHECKING:

        @property
        def cells(self) -> tuple[int, ...]:
            """The cells that its line names."""

        @property
        def words(self) -> tuple[str, ...]:
            """The other words of its line. Stored batches know a rule by them, as written."""

        @property
        def _identity(self) -> tuple[object, ...]: ...

    def __init_subclass__(cls, name: str = "") -> None:
        dataclass(frozen=True, eq=False)(cls)
        cls._fields = tuple(
            _Field(each.name, each.type.__metadata__[0], each.default)  # type: ignore[union-attr]
            for each in fields(cls)  # type: ignore[arg-type]
        )
        if name:
            cls.name, KINDS[name] = name, cls

    def __post_init__(self) -> None:
        words = [
            slot.write(value)
            for name, slot, default in self._fields
            if isinstance(slot, WordSlot) and (value := getattr(self, name)) != default
        ]
        vars(self).update(cells=tuple(chain(*self.pieces)), words=tuple(" ".join(words).split()))
        vars(self)["_identity"] = self._meaning()

    @property
    def is_kept(self) -> bool:
        """Whether its line began with `keep`. `==` ignores that, so ask `Board.kept`."""
        return KEEP in vars(self)

    def as_kept(self) -> Self:
        vars(kept := copy(self))[KEEP] = True
        return kept

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rule) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def _meaning(self) -> tuple[object, ...]:
        """Return what rules have in common if they are equal."""
        return (self.name, *[getattr(self, field.name) for field in self._fields])

    # Its meaning. `holds` shares no code with `constraints`, so that each is a check on the other.

    @abstractmethod
    def holds(self, grid: Filled) -> bool:
        """Judge a grid whose rows, columns and regions are sound."""

    @abstractmethod
    def constraints(self, layout: Layout) -> Iterator[Constraint | Crossing]: ...

    def rests_on(self, layout: Layout) -> Iterable["Rule"]:
        """Return the other rules about certain cells whose loss could change what it means."""
        return ()

    def check(self, layout: Layout) -> None:
        """Raise `InputError` if the rule makes no sense on this board."""
        for name, slot, _ in self._fields:
            value = getattr(self, name)
            if isinstance(slot, CellSlot):
                for cells in value if slot.is_nested else [value]:
                    check_cells(self.name, slot, cells, layout.size)
            else:
                for digit in slot.digits(value):
                    if digit not in layout.digits:
                        raise InputError(f"{digit} is not a number from 1 to {layout.size}")

    # For the player.

    @abstractmethod
    def look(self, layout: Layout) -> Look: ...

    def needs_words(self, layout: Layout) -> bool:
        """Return whether its cells must be named even where nothing gets in its drawing's way."""
        return False

    def number(self, layout: Layout) -> object:
        """Return what `{number}` stands for where no drawing shows it."""
        return " ".join(self.words)

    def sentence(self, layout: Layout, look: Look | None) -> str:
        """Explain a drawing, in words that fit all rules drawn alike. Without one, name cells."""
        where = look.where if look else f"{self.preposition} {layout.names(self.cells)}"
        number = "the number shown" if look and look.label else self.number(layout)
        return self.says.format(where=where, number=number)

    # As f-puzzles has it.

    @classmethod
    def imported(cls, source: Import) -> Iterator["Rule"]:
        """Yield the rules of this kind that a document holds."""
        yield from ()

    def export(self, out: Export) -> None:
        raise InputError(f"f-puzzles and SudokuPad cannot hold the rule {self.name}")

    # As a line of text.

    @property
    def pieces(self) -> Pieces:
        found: list[tuple[int, ...]] = []
        for name, slot, _ in self._fields:
            if isinstance(slot, CellSlot):
                found += getattr(self, name) if slot.is_nested else [getattr(self, name)]
        return found

    @property
    def dividers(self) -> list[int]:
        """How many cells precede each divider. With the name, cells and words they fix the rule."""
        return list(accumulate(map(len, self.pieces)))[:-1]

    def line(self, size: int) -> str:
        slots = [field.slot for field in self._fields]
        ahead = next((at for at, slot in enumerate(slots) if isinstance(slot, CellSlot)), 0)
        cells = f" {DIVIDER} ".join(map(Layout(size).names, self.pieces))
        return " ".join([self.name, *self.words[:ahead], *cells.split(), *self.words[ahead:]])

    @classmethod
    def usage(cls) -> str:
        parts = (
            slot.usage if default is MISSING else f"[{slot.usage}]"
            for _, slot, default in cls._fields
        )
        return " ".join([cls.name, *parts])

    @classmethod
    def names_cells(cls) -> bool:
        return any(isinstance(field.slot, CellSlot) for field in cls._fields)

    @classmethod
    def parse(cls, pieces: Pieces, words: Sequence[str]) -> Self:
        """Build the rule from what follows its name, in whatever order cells and words came."""
        rule = cls(**cls._word_fields(words), **cls._cell_fields(pieces))
        vars(rule)["words"] = tuple(words)
        return rule

    @classmethod
    def _word_fields(cls, words: Sequence[str]) -> dict[str, Any]:
        slots = {name: slot for name, slot, _ in cls._fields if isinstance(slot, WordSlot)}
        pattern = "".join(
            f"(?: (?P<{name}>{slots[name].pattern})){'' if default is MISSING else '?'}"
            for name, _, default in cls._fields
            if name in slots
        )
        text = "".join(f" {word}" for word in words)
        match = re.fullmatch(pattern, text)
        if not match:
            hints = [slot.hint for slot in slots.values() if slot.hint]
            if cls.names_cells():
                hints.append("a cell is written like r1c2")
            stray = f", which {text[1:41]!r} does not fit" if words else ""
            raise cls._misuse("; ".join([stray, *hints]))
        return {name: slots[name].read(text) for name, text in match.groupdict().items() if text}

    @classmethod
    def _cell_fields(cls, pieces: Pieces) -> dict[str, Any]:
        slots = {name: slot for name, slot, _ in cls._fields if isinstance(slot, CellSlot)}
        nested = any(slot.is_nested for slot in slots.values())
        if len(pieces) < 2 if nested else len(pieces) != len(slots):
            raise cls._misuse("")
        for cells, slot in zip(pieces, [*slots.values()] * len(pieces), strict=False):
            if not slot.least <= len(cells) <= slot.most:
                more = "" if slot.least == slot.most else " or more"
                noun = "cell" if slot.most == 1 else "cells"
                raise cls._misuse(f", with {slot.least}{more} {noun} such as r1c2")
        return dict(zip(slots, [tuple(pieces)] if nested else pieces, strict=True))

    @classmethod
    def _misuse(cls, detail: str) -> InputError:
        return InputError(f"{cls.name} must be written as '{cls.usage()}'{detail}")
