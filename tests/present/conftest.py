import pytest

from twinsudoku.base.grid import SYMBOLS, common_clues, differing_cells
from twinsudoku.core.board import Board
from twinsudoku.core.result import Result
from twinsudoku.present.solved import Solved
from twinsudoku.rules.layout import default_box_height


@pytest.fixture
def result_for():
    """Make a result to draw. A renderer does not check it, so it need not obey the rules."""

    def make(board: Board, **changes) -> Result:
        size, height = board.size, default_box_height(board.size)
        first = "".join(
            SYMBOLS[(row % height * (size // height) + row // height + column) % size + 1]
            for row in range(size)
            for column in range(size)
        )
        second = first.translate(str.maketrans("12", "21"))
        fields = {
            "name": "board.txt",
            "board": board.givens,
            "status": "feasible",
            "givens": "both",
            "puzzle": common_clues(first, second),
            "first": first,
            "second": second,
            "differing": len(differing_cells(first, second)),
            "bound": size * size,
            "bound_source": "cpsat",
            "clues": size * (size - 2),
            "minimal": True,
            "seconds": 1.5,
            "seed": 7,
        }
        if changes.get("status") in ("infeasible", "unknown", "error"):
            fields = {"name": "board.txt", "board": board.givens}
        return Result(**fields | changes)

    return make


@pytest.fixture
def solved(result_for):
    return lambda board, **changes: Solved.fresh(board, result_for(board, **changes))
