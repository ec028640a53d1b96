"""Sudoku puzzles with exactly two solutions that differ in as many cells as possible.

The names in `__all__` are the public API. Every submodule is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from twinsudoku.board import Board
    from twinsudoku.counter.answers import Count, complete, count
    from twinsudoku.errors import InputError, OutOfTimeError
    from twinsudoku.formats import read_boards
    from twinsudoku.lights import Flip, LightsPlan, Swap, solve_lights
    from twinsudoku.pipeline import solve
    from twinsudoku.result import Progress, Result
    from twinsudoku.settings import Settings

__all__ = [
    "Board",
    "Count",
    "Flip",
    "InputError",
    "LightsPlan",
    "OutOfTimeError",
    "Progress",
    "Result",
    "Settings",
    "Swap",
    "complete",
    "count",
    "read_boards",
    "solve",
    "solve_lights",
]

_HOMES = {
    "board": ("Board",),
    "counter.answers": ("Count", "complete", "count"),
    "errors": ("InputError", "OutOfTimeError"),
    "formats": ("read_boards",),
    "lights": ("Flip", "LightsPlan", "Swap", "solve_lights"),
    "pipeline": ("solve",),
    "result": ("Progress", "Result"),
    "settings": ("Settings",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Import on first use, since Numba and OR-Tools take a second or two to load."""
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
