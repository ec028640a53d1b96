"""The arguments that `batch` and `tune` share, beyond the settings of `solve`."""

import argparse
from pathlib import Path

from twinsudoku.cli.options import add_settings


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
    add("--json", action="store_true", help=json_help)
    add(
        "--picture",
        metavar="PATH",
        help="draw each board's puzzle; pics/a.png gives pics/a-BOARD.png (or .svg, .pdf)",
    )
    add_settings(parser)


def picture_pattern(args: argparse.Namespace) -> Path | None:
    """Check `--picture` now, not after hours of solving."""
    if args.picture is None:
        return None
    from twinsudoku.present.picture import check_picture_path

    pattern = Path(args.picture)
    if args.out in pattern.parents:  # which need not exist yet
        pattern.parent.mkdir(parents=True, exist_ok=True)
    check_picture_path(pattern)
    return pattern
