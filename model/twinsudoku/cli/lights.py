"""`twinsudoku lights`: the judge's input in, the judge's answer out."""

import argparse
import json
from collections.abc import Iterator

from twinsudoku.base.arguments import check_limit
from twinsudoku.cli.console import Exit, notify
from twinsudoku.lights.panel import Panel
from twinsudoku.lights.plan import Flip, LightsPlan, Move
from twinsudoku.lights.planner import DEFAULT_TIME_LIMIT, Planner

_LARGEST_SHOWN = 32


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        nargs="?",
        default="-",
        help="ROWS COLS, the start matrix and the target matrix (default: standard input)",
    )
    parser.add_argument(
        "--time-limit",
        type=float,
        default=DEFAULT_TIME_LIMIT,
        metavar="S",
        help="seconds to spend on shortening the plan when columns repeat (default: %(default)g)",
    )
    output = parser.add_mutually_exclusive_group().add_argument
    output("--json", action="store_true", help="print the moves, the bound and the status as JSON")
    output(
        "--show",
        action="store_true",
        help=f"draw the panel after each move, up to {_LARGEST_SHOWN}x{_LARGEST_SHOWN}",
    )


def run(args: argparse.Namespace) -> int:
    from twinsudoku.formats.source import open_file
    from twinsudoku.lights.parsing import read_panels

    check_limit("time-limit", args.time_limit)
    with open_file(args.file) as source, source.blamed():
        start, target = read_panels(source.lines())
    planner, status = Planner(start, target), Exit.ANSWERED
    try:
        planner.search(args.time_limit)
    except KeyboardInterrupt:
        status = Exit.INTERRUPTED
    plan = planner.plan()

    too_large = max(start.height, len(start.columns)) > _LARGEST_SHOWN
    if args.show and too_large:
        notify(f"--show draws up to {_LARGEST_SHOWN} rows and columns; listing the moves instead")
    if args.json:
        print(_as_json(plan))
    elif plan.status == "infeasible":
        print(-1)
    elif args.show and not too_large:
        print(*_drawings(start, plan), sep="\n\n")
    else:
        lines = [" ".join(map(str, _numbers(move))) for move in plan.moves]
        print("\n".join([str(len(lines)), *lines]))

    if plan.status == "infeasible":
        notify(f"no plan exists: {plan.reason}")
    elif plan.status == "feasible":
        hint = "" if status == Exit.INTERRUPTED else "; a longer --time-limit may close the gap"
        notify(f"not proved shortest: {len(plan.moves)} moves, lower bound {plan.bound}{hint}")
    return status


def _numbers(move: Move) -> list[int]:
    """Return a move as the judge writes it."""
    return [0, move.row + 1] if isinstance(move, Flip) else [1, move.left + 1, move.right + 1]


def _as_json(plan: LightsPlan) -> str:
    exists = plan.status != "infeasible"
    return json.dumps(
        {
            "status": plan.status,
            "shortest": plan.status == "optimal",
            "length": len(plan.moves) if exists else None,
            "bound": plan.bound,
            "reason": plan.reason,
            "moves": [_numbers(move) for move in plan.moves] if exists else None,
        }
    )


def _drawings(panel: Panel, plan: LightsPlan) -> Iterator[str]:
    yield "\n".join(["start", *_lamps(panel)])
    for number, move in enumerate(plan.moves, 1):
        panel = panel.after([move])
        lines = _lamps(panel)
        if isinstance(move, Flip):
            action = f"flip row {move.row + 1}"
            lines[move.row] += " <"
        else:
            action = f"swap columns {move.left + 1} and {move.right + 1}"
            lines.append("  " * move.left + "  ^" + "  " * (move.right - move.left - 1) + " ^")
        yield "\n".join([f"move {number} of {len(plan.moves)}: {action}", *lines])


def _lamps(panel: Panel) -> list[str]:
    return ["  " + " ".join(row).replace("0", ".").replace("1", "#") for row in panel.rows()]
