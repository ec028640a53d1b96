"""What the user gives."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import SIZES, SYMBOLS, cell_name
from twinsudoku.rules import Rule, define, definitions_in, parse_rule
from twinsudoku.rules.definition import is_definition
from twinsudoku.rules.syntax import words_of

__all__ = ["Board", "BoardRun", "Rule"]


@dataclass(frozen=True, slots=True)
class Board:
    """A size, givens and rules. The texts after those are for display, and `==` ignores them.

    The givens may also come as numbers, in rows or not, with 0 for a blank, and each rule as its
    line of text. They are stored in the usual form.
    """

    size: int
    givens: str
    rules: tuple[Rule, ...] = ()
    name: str = field(default="", compare=False)
    """The file's name, with the board's place in it if it holds several."""
    title: str = field(default="", compare=False)
    alphabet: str = field(default=SYMBOLS, compare=False)
    """The symbols to draw with, indexed like `SYMBOLS`."""
    author: str = field(default="", compare=False)
    kept: frozenset[Rule] = field(default=frozenset(), init=False, repr=False)
    """The rules whose lines begin with `keep`."""

    def __post_init__(self) -> None:
        if type(self.size) is not int or self.size not in SIZES:
            object.__setattr__(self, "size", _size(self.size))
        if not isinstance(self.givens, str):
            object.__setattr__(self, "givens", _spelt(self.givens, self.size))
        if type(self.rules) is not tuple or self.rules:
            object.__setattr__(self, "rules", _rules(self.rules, self.size))
            object.__setattr__(self, "kept", frozenset(r for r in self.rules if r.is_kept))
        if len(self.givens) != self.size**2:
            raise InputError(f"size {self.size} needs {self.size**2} cells, not {len(self.givens)}")
        if stray := self.givens.lstrip(SYMBOLS[: self.size + 1]):
            cell = cell_name(len(self.givens) - len(stray), self.size)
            raise InputError(f"{cell} holds {stray[0]!r}, which is no digit of size {self.size}")
        for name in ("name", "title", "alphabet", "author"):
            if not isinstance(text := getattr(self, name), str):
                raise InputError(f"{name} must be text, not {type(text).__name__}")
        if len(self.alphabet) <= self.size:
            raise InputError(f"the alphabet needs a blank and then {self.size} symbols")


class BoardRun(NamedTuple):
    """Neighbours in a list that differ only in givens and name, without an object for each."""

    model: Board
    givens: str
    """Those of each board, with a line break."""
    names: Iterable[str] = ()
    document: object = None
    """The JSON that a single board came from, if that is an editor's or a saved result."""

    @classmethod
    def of(cls, board: Board, document: object = None) -> "BoardRun":
        return cls(board, f"{board.givens}\n", (board.name,), document)

    @property
    def length(self) -> int:
        return len(self.givens) // (len(self.model.givens) + 1)


def _size(value: Any) -> int:
    try:
        size = operator.index(value)
    except TypeError:
        raise InputError(f"the size must be a whole number, not {type(value).__name__}") from None
    if size not in SIZES:
        raise InputError(f"the size is {size}; sizes run from {SIZES[0]} to {SIZES[-1]}")
    return size


def _spelt(numbers: object, size: int) -> str:
    import numpy as np

    try:
        digits: np.ndarray = np.ma.asarray(numbers, dtype=float).filled(0)
    except (TypeError, ValueError, OverflowError):
        digits = np.empty(0)
    if digits.shape not in ((size, size), (size * size,)):
        raise InputError(f"the givens must be text, or {size} rows of {size} numbers")
    for cell, digit in enumerate(digits.flat):
        if digit not in range(size + 1):
            raise InputError(f"{cell_name(cell, size)} holds {digit:g}, not 0 to {size}")
    return "".join(SYMBOLS[int(digit)] for digit in digits.flat)


def _rules(rules: object, size: int) -> tuple[Rule, ...]:
    if isinstance(rules, str):
        rules = rules.splitlines()
    if not isinstance(rules, Iterable):
        raise InputError(f"the rules must be a list of lines, not {type(rules).__name__}")
    items: list[Rule | str] = []
    for rule in rules:
        if isinstance(rule, Rule):
            items.append(rule)
        elif not isinstance(rule, str):
            raise InputError(f"a rule must be a line of text, not {type(rule).__name__}")
        else:
            items += [line for line in rule.splitlines() if words_of(line)]
    if len(ready := [item for item in items if isinstance(item, Rule)]) == len(items):
        return tuple(ready)
    defined = definitions_in(items)
    for item in items:
        if isinstance(item, str) and is_definition(item):
            define(item, size, defined)
    return tuple(
        item if isinstance(item, Rule) else parse_rule(words_of(item), size, defined)
        for item in items
        if isinstance(item, Rule) or not is_definition(item)
    )
