"""The benchmark behind `scripts/bench.py`. It prints Markdown tables."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks import (
    counting,
    distance,
    explaining,
    fairness,
    processes,
    proofs,
    shaping,
    variants,
)
from twinsudoku.base.arguments import check_limit, check_whole
from twinsudoku.base.errors import InputError
from twinsudoku.core.settings import Settings
from twinsudoku.runs.machine import describe_machine
from twinsudoku.solving import prepare

_PARTS = (
    "counter",
    "variants",
    "list",
    "distance",
    "record",
    "shaping",
    "difficulty",
    "rating",
    "explain",
    "heavy",
    "proofs",
    "model",
    "process",
    "advice",
    "batch",
)


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    try:
        for name in ("repeats", "seeds", "boards"):
            check_whole(name, getattr(args, name), least=1)
        check_limit("scale", args.scale)
        prepare(Settings(), lambda notice: print(notice, file=sys.stderr))
        print(describe_machine(), flush=True)
        _run(args)
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


def _run(args: argparse.Namespace) -> None:
    if not args.lists and {"counter", "list"} & set(args.parts):
        print("The counter and list parts are left out: no list file was given.", file=sys.stderr)
    if "counter" in args.parts and args.lists:
        counting.compare_counters(args.lists, args.tdoku, args.repeats)
    if "variants" in args.parts and args.variants:
        variants.compare(args.variants, args.iss, args.repeats)
    if "list" in args.parts and args.lists:
        counting.compare_commands(args.lists[0], args.boards, args.repeats)
    if "distance" in args.parts:
        distance.measure(args.data, args.seeds, args.scale, args.plot)
    if "record" in args.parts:
        shaping.measure(shaping.RECORD, args.seeds, 10 * args.scale)
    if "shaping" in args.parts:
        shaping.measure(shaping.SHAPED, args.seeds, 10 * args.scale)
    if "difficulty" in args.parts:
        shaping.measure(shaping.GRADED, args.seeds, 20 * args.scale)
    if "rating" in args.parts:
        fairness.measure_rating(args.data, args.repeats, args.scale)
        fairness.compare_with_qqwing(args.scale)
    if "explain" in args.parts and args.variants:
        explaining.measure_variants(args.variants)
    if "explain" in args.parts and args.rated:
        explaining.measure_rated(args.rated)
    if "heavy" in args.parts:
        shaping.measure_heavy(args.seeds, args.scale)
    if "proofs" in args.parts:
        proofs.measure_scan(args.data, args.repeats, args.scale)
    if "model" in args.parts:
        proofs.measure_model(args.data, args.model_boards, args.repeats, args.scale)
    if "process" in args.parts:
        processes.measure_solve(args.data, args.repeats, args.scale)
    if "advice" in args.parts:
        processes.measure_advice(args.data, args.repeats)
    if "batch" in args.parts:
        processes.measure_batch(args.scale)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="bench.py", description="Measure twinsudoku.")
    add = parser.add_argument
    add("lists", nargs="*", type=Path, metavar="LIST", help="files of plain 9x9 boards to count")
    add("--parts", nargs="+", choices=_PARTS, default=_PARTS, help="default: all")
    add("--tdoku", type=Path, metavar="PATH", help="a shared library of tdoku")
    add("--variants", type=Path, metavar="PATH", help="variant puzzles to count, as JSON Lines")
    add("--rated", type=Path, metavar="PATH", help="lines of a puzzle and another rater's score")
    add("--iss", type=Path, metavar="DIR", help="a checkout of Interactive-Sudoku-Solver")
    add("--model-boards", nargs="+", type=Path, default=[], metavar="PATH", help="more to prove")
    add("--repeats", type=int, default=5, metavar="N")
    add("--boards", type=int, default=1_000_000, metavar="N", help="the length of the long list")
    add("--seeds", type=int, default=10, metavar="N")
    add("--scale", type=float, default=1.0, help="multiplies every time limit and batch size")
    add("--data", type=Path, default=Path("data"), metavar="DIR")
    add("--plot", type=Path, metavar="PATH", help="where to draw distance against time")
    return parser
