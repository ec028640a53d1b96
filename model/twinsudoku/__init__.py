"""Sudoku puzzles with exactly two solutions that differ in as many cells as possible.

The names in `__all__` are the public API. Every submodule is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from twinsudoku.advice import Analysis, analyse
    from twinsudoku.base.errors import InputError, OutOfTimeError
    from twinsudoku.core.board import Board
    from twinsudoku.core.result import Progress, Result
    from twinsudoku.core.settings import Settings
    from twinsudoku.counter.answers import Count, complete, count, solutions
    from twinsudoku.formats import read_boards
    from twinsudoku.formats.results import load_results, save_results
    from twinsudoku.lights import Flip, LightsPlan, Swap, solve_lights
    from twinsudoku.present.publishing import draw, link
    from twinsudoku.present.walkthrough_file import explain
    from twinsudoku.solving import solve, solve_many
    from twinsudoku.verifying.verifying import Verdict, verify
    from twinsudoku.walkthrough import Step, Walkthrough

__all__ = [
    "Analysis",
    "Board",
    "Count",
    "Flip",
    "InputError",
    "LightsPlan",
    "OutOfTimeError",
    "Progress",
    "Result",
    "Settings",
    "Step",
    "Swap",
    "Verdict",
    "Walkthrough",
    "analyse",
    "complete",
    "count",
    "draw",
    "explain",
    "link",
    "load_results",
    "read_boards",
    "save_results",
    "solutions",
    "solve",
    "solve_lights",
    "solve_many",
    "verify",
]

_HOMES = {
    "advice": ("Analysis", "analyse"),
    "core.board": ("Board",),
    "core.result": ("Progress", "Result"),
    "counter.answers": ("Count", "complete", "count", "solutions"),
    "base.errors": ("InputError", "OutOfTimeError"),
    "formats": ("read_boards",),
    "formats.results": ("load_results", "save_results"),
    "lights": ("Flip", "LightsPlan", "Swap", "solve_lights"),
    "present.publishing": ("draw", "link"),
    "present.walkthrough_file": ("explain",),
    "core.settings": ("Settings",),
    "solving": ("solve", "solve_many"),
    "verifying.verifying": ("Verdict", "verify"),
    "walkthrough": ("Step", "Walkthrough"),
}
"""No module is named as a public function is, for importing it would replace the function."""

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Import on first use, since Numba and OR-Tools take a second or two to load."""
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
