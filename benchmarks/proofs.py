"""How long proofs take: by the scan, and by the CP-SAT model alone."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks.measuring import COMMAND, print_header, print_row, ratios, run_process, spread
from twinsudoku import Board, complete, count
from twinsudoku.base.grid import BLANK, filled_cells, with_cell
from twinsudoku.formats import board_text, read_boards

_SCAN_SECONDS, _MODEL_SECONDS = 120, 60
_REMOVED = ((0,), (0, 1), (0, 1, 9))
"""Which givens of the part-filled board go, counted in reading order."""
_MOST_FOR_THE_MODEL = (400, 1000, 4000)


def measure_scan(data: Path, repeats: int, scale: float) -> None:
    part_filled = next(read_boards(data / "part_filled.txt"))
    cases = [("Empty 5x5 Latin square", Board(5, BLANK * 25)), ("Empty 6x6", Board(6, BLANK * 36))]
    for removed in _REMOVED:
        givens, cells = part_filled.givens, filled_cells(part_filled.givens)
        for place in removed:
            givens = with_cell(givens, cells[place], BLANK)
        cases.append(_named_by_count(replace(part_filled, givens=givens)))
    print_header("Board", "Differing", "Proved", "Seconds", "Peak memory, MB")
    for name, board in cases:
        runs = [_solve(board, seed, 2, _SCAN_SECONDS * scale) for seed in range(1, repeats + 1)]
        print_row(
            name,
            spread([run["differing"] or 0 for run in runs], 0),
            _proved(runs),
            spread([run["seconds"] for run in runs], 1),
            spread([run["megabytes"] for run in runs], 0),
        )


def measure_model(
    data: Path, paths: Sequence[Path], beside: Path | None, repeats: int, scale: float
) -> None:
    """The boards of `paths` make one row, with their times added up."""
    cases = [(name, [board]) for name, board in _model_boards(data)]
    if more := [board for path in paths for board in read_boards(path)]:
        cases.append((f"{len(more)} boards given", more))
    print_header(
        "`--method cpsat`",
        "Proved",
        "One worker, s",
        "Two workers, s",
        "Speed of two over one",
        "Speed over the other checkout, two workers",
    )
    for name, boards in cases:
        sides = [(1, None), (2, None), *([(2, beside)] if beside else [])]
        seconds: list[list[float]] = [[], [], []]
        ours: list[dict[str, Any]] = []
        others: list[dict[str, Any]] = []
        for seed in range(1, repeats + 1):
            for (workers, checkout), times in zip(sides, seconds, strict=False):
                limit = _MODEL_SECONDS * scale
                runs = [_solve(each, seed, workers, limit, "cpsat", checkout) for each in boards]
                times.append(sum(run["seconds"] for run in runs))
                (others if checkout else ours).extend(runs)
        one, two, theirs = seconds
        at_least = "over " * any(run["status"] != "optimal" for run in others)
        speeds = spread(ratios(one, two)), at_least + spread(ratios(theirs, two), 1)
        print_row(name, _proved(ours), spread(one), spread(two), *speeds)


def _model_boards(data: Path) -> Iterator[tuple[str, Board]]:
    yield "Empty 4x4", Board(4, BLANK * 16)
    for most in _MOST_FOR_THE_MODEL:
        board = next(read_boards(data / "part_filled.txt"))
        grid = complete(board)
        assert grid
        while count(board).solutions > most:
            cell = board.givens.index(BLANK)
            board = replace(board, givens=with_cell(board.givens, cell, grid[cell]))
        yield _named_by_count(board)


def _named_by_count(board: Board) -> tuple[str, Board]:
    return f"9x9 with {count(board, limit=2**21).solutions:,} solutions", board


def _solve(
    board: Board,
    seed: int,
    workers: int,
    limit: float,
    method: str = "auto",
    checkout: Path | None = None,
) -> dict[str, Any]:
    """Return the result of a process of its own, with its peak memory."""
    flags = ("--seed", seed, "--workers", workers, "--time-limit", limit, "--method", method)
    environment = {"PYTHONPATH": str(checkout / "model")} if checkout else None
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "board.txt"), Path(folder, "result.json")
        source.write_text(board_text(board))
        cost = run_process([*COMMAND, "solve", "-", "--json", *flags], source, environment, output)
        return {**json.loads(output.read_text()), "megabytes": cost.megabytes}


def _proved(runs: list[dict[str, Any]]) -> str:
    return f"{sum(run['status'] == 'optimal' for run in runs)} of {len(runs)}"
