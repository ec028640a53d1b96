"""What the user gives."""

from dataclasses import dataclass, field

from twinsudoku.errors import InputError
from twinsudoku.grid import SIZES, SYMBOLS, cell_name


@dataclass(frozen=True, slots=True)
class Rule:
    """One line of a `[rules]` section: its name, the cells it names and its other words."""

    name: str
    cells: tuple[int, ...] = ()
    words: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Board:
    """A size, givens and rules. The other fields are for display, and `==` ignores them."""

    size: int
    givens: str
    rules: tuple[Rule, ...] = ()
    name: str = field(default="", compare=False)
    """The file's name, with the board's place in it if it holds several."""
    title: str = field(default="", compare=False)
    alphabet: str = field(default=SYMBOLS, compare=False)
    """The symbols to draw with, indexed like `SYMBOLS`."""

    def __post_init__(self) -> None:
        if self.size not in SIZES:
            raise InputError(f"the size is {self.size}; sizes run from {SIZES[0]} to {SIZES[-1]}")
        if len(self.givens) != self.size**2:
            raise InputError(f"size {self.size} needs {self.size**2} cells, not {len(self.givens)}")
        if stray := self.givens.lstrip(SYMBOLS[: self.size + 1]):
            cell = cell_name(len(self.givens) - len(stray), self.size)
            raise InputError(f"{cell} holds {stray[0]!r}, which is no digit of size {self.size}")
