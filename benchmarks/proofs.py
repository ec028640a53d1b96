"""How long proofs take: by the scan, and by the CP-SAT model alone."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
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


def measure_model(data: Path, paths: Sequence[Path], repeats: int, scale: float) -> None:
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
    )
    for name, boards in cases:
        seconds: dict[int, list[float]] = {1: [], 2: []}
        every: list[dict[str, Any]] = []
        for seed, workers in product(range(1, repeats + 1), seconds):
            runs = [_solve(each, seed, workers, _MODEL_SECONDS * scale, "cpsat") for each in boards]
            seconds[workers].append(sum(run["seconds"] for run in runs))
            every += runs
        one, two = seconds.values()
        print_row(name, _proved(every), spread(one), spread(two), spread(ratios(one, two)))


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
    board: Board, seed: int, workers: int, limit: float, method: str = "auto"
) -> dict[str, Any]:
    """Return the result of a process of its own, with its peak memory."""
    flags = ("--seed", seed, "--workers", workers, "--time-limit", limit, "--method", method)
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "board.txt"), Path(folder, "result.json")
        source.write_text(board_text(board))
        cost = run_process([*COMMAND, "solve", "-", "--json", *flags], source, None, output)
        return {**json.loads(output.read_text()), "megabytes": cost.megabytes}


def _proved(runs: list[dict[str, Any]]) -> str:
    return f"{sum(run['status'] == 'optimal' for run in runs)} of {len(runs)}"
