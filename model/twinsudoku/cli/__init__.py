"""The `twinsudoku` command.

Each subcommand is a module with `add_arguments(parser)` and `run(args)`, which returns the exit
status. Only the chosen one is imported, and it imports what is slow to load inside `run`.
"""

import argparse
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from twinsudoku.base.errors import InputError
from twinsudoku.base.interrupts import heeding_signals
from twinsudoku.cli.console import Exit, notify
from twinsudoku.cli.output import standard_output

__all__ = ["main"]

_COMMANDS = {
    "solve": "find the most distant twin pair of a board, and its minimal puzzle",
    "draw": "make pictures or a printable booklet of puzzles with two solutions",
    "analyse": "advise on a draft: true candidates, digits to add, spare clues",
    "explain": "solve a puzzle step by step as a player would, and rate it",
    "count": "count or list the solutions of a board",
    "convert": "write boards in another form, such as a SudokuPad link",
    "verify": "recheck saved results with CP-SAT",
    "batch": "solve every board under a directory",
    "tune": "measure what each time limit buys, and recommend one",
    "complete": "print the lexicographically smallest solution (BOJ 2239)",
    "lights": "plan a lighting panel's row flips and column swaps (BOJ 1625)",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line and return its exit status."""
    words = list(sys.argv[1:] if argv is None else argv)
    with heeding_signals() as interruption:
        try:
            status = _run(words)
        except (KeyboardInterrupt, ImportError) as error:
            # An extension module that is interrupted while it loads reports a failed import.
            if isinstance(error, ImportError) and not interruption.signal:
                raise
            status = Exit.INTERRUPTED
    if interruption.signal and status != Exit.BAD_INPUT:
        return Exit.TERMINATED if interruption.signal == signal.SIGTERM else Exit.INTERRUPTED
    return status


def _run(words: list[str]) -> int:
    try:
        with standard_output():
            args = _parser(words[0] if words else None).parse_args(words)
            status: int = args.run(args)
    except InputError as error:
        notify(f"error: {error}")
        return Exit.BAD_INPUT
    except BrokenPipeError:  # the reader has left, as `head` does
        return Exit.BROKEN_PIPE
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        notify(f"error: {where}{error.strerror or error}")
        return Exit.BAD_INPUT
    return status


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="twinsudoku",
        description="Sudoku puzzles with exactly two solutions, as far apart as possible.",
    )
    if chosen not in _COMMANDS:  # looking the version up would slow every command's start
        from importlib.metadata import version

        parser.add_argument(
            "--version", action="version", version=f"%(prog)s {version('twinsudoku')}"
        )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, job in _COMMANDS.items():
        command = commands.add_parser(name, help=job, description=f"{job[0].upper()}{job[1:]}.")
        if name == chosen:
            module = import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser
