"""The arguments that `batch` and `tune` share, beyond the settings of `solve`."""

import argparse
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from twinsudoku.base.errors import InputError
from twinsudoku.cli.console import add_as_read, give_notice, notify
from twinsudoku.cli.handouts import add_handout_arguments, handout_options
from twinsudoku.cli.options import add_settings
from twinsudoku.core.settings import Settings
from twinsudoku.formats.handout import HandoutOptions

if TYPE_CHECKING:
    from twinsudoku.runs.workspace import Workspace


def add_directory_arguments(parser: argparse.ArgumentParser, *, out: str, json_help: str) -> None:
    add = parser.add_argument
    add(
        "directory",
        metavar="DIR",
        nargs="?",
        type=Path,
        default=Path("data"),
        help="the folder of board files, subfolders included (default: data)",
    )
    add("--out", type=Path, default=Path(out), help=f"the output folder (default: {out})")
    add(
        "--jobs",
        type=int,
        metavar="N",
        help="boards at once, each on one worker unless --workers is set (default: fit the cores)",
    )
    add("--scheduler", metavar="ADDRESS", help="run on the Dask cluster that has this scheduler")
    add(
        "--alphabet", metavar="SYMBOLS", help="the symbols for 1 to n, such as 0-9A-F, in all files"
    )
    add_as_read(parser)
    add("--json", action="store_true", help=json_help)
    add(
        "--picture",
        metavar="PATH",
        help="draw each board's puzzle; pics/a.png gives pics/a-BOARD.png (or .svg, .pdf)",
    )
    add_handout_arguments(parser, heading=False)
    add_settings(parser)


def workspace_from(
    args: argparse.Namespace, settings: Settings, journal: str
) -> AbstractContextManager["Workspace"]:
    from twinsudoku.formats import read_boards
    from twinsudoku.formats.text.cells import expand_alphabet
    from twinsudoku.present.picture import picture_format
    from twinsudoku.runs.runner import Placement
    from twinsudoku.runs.workspace import open_workspace

    has_pictures = args.picture or getattr(args, "pictures", False)
    if handout_options(args) != HandoutOptions() and not has_pictures:
        raise InputError("--hint, --text and --branch go with --picture")
    if args.picture:
        picture_format(Path(args.picture))  # a mistyped name leaves no output folder behind
    if args.alphabet is not None:
        expand_alphabet(args.alphabet)  # a bad one is the command's fault, not each file's
    read = partial(read_boards, notify=give_notice, alphabet=args.alphabet, as_read=args.as_read)
    placement = Placement(args.jobs, args.scheduler)
    return open_workspace(args.directory, read, args.out / journal, settings, placement, notify)
