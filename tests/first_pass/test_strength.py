"""The search gets far on counted work, which is the same on every machine."""

import pytest

from twinsudoku import Settings, read_boards, solve


@pytest.mark.parametrize(
    ("text", "work", "floor"),
    [
        pytest.param("." * 81, 2, 58, id="empty 9x9"),
        pytest.param("." * 256, 0.1, 4, id="a first pair before the model's turn"),
        pytest.param("." * 256 + "\n[rules]\nantiknight", 2, 60, id="a seed that is slow to thin"),
    ],
)
def test_distance_after_some_work(text, work, floor):
    (board,) = read_boards(text)
    result = solve(board, Settings(work_limit=work, target=floor, workers=1, seed=1))
    assert result.differing >= floor
