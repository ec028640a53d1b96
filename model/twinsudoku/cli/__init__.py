"""The `twinsudoku` command.

Each subcommand is a module with `add_arguments(parser)` and `run(args)`, which returns the exit
status. Only the chosen one is imported, and it imports what is slow to load inside `run`.
"""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from twinsudoku.cli.console import Exit, notify
from twinsudoku.errors import InputError

__all__ = ["main"]

_COMMANDS = {
    "solve": "find the most distant twin pair of a board, and its minimal puzzle",
    "batch": "solve every board under a directory",
    "tune": "measure what each time limit buys, and recommend one",
    "count": "count or list the solutions of a board",
    "complete": "print the lexicographically smallest solution (BOJ 2239)",
    "lights": "plan a lighting panel's row flips and column swaps (BOJ 1625)",
    "convert": "write boards in another form",
    "verify": "recheck saved results with CP-SAT",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line and return its exit status."""
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        args = _parser(words[0] if words else None).parse_args(words)
        status: int = args.run(args)
        sys.stdout.flush()
    except InputError as error:
        notify(f"error: {error}")
        return Exit.BAD_INPUT
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except BrokenPipeError:
        # The reader has left, as `head` does. Python flushes once more at exit: let that succeed.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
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
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, job in _COMMANDS.items():
        command = commands.add_parser(name, help=job, description=f"{job[0].upper()}{job[1:]}.")
        if name == chosen:
            module = import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser
