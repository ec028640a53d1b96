"""`explain --out`."""

from dataclasses import replace

import pytest

from explaining.puzzles import TWINS, classic
from twinsudoku import Board, InputError, explain, solutions, walkthrough
from twinsudoku.base.budget import Budget
from twinsudoku.present import walkthrough_pages
from twinsudoku.present.shapes import Area, Label, Stroke
from twinsudoku.present.walkthrough_picture import StepPictures

TWIN = Board(4, "4..........1..2.", ["cage 7 r1c1 r1c2 r2c1"])
TEXT = f"{TWIN.givens}\n[rules]\ncage 7 r1c1 r1c2 r2c1\n"


@pytest.fixture
def pages(monkeypatch):
    """The words of each page that is saved, without the cost of painting it."""
    seen = []

    def paint(sheets, *_, **__):
        for sheet in sheets:
            shapes = (shape for part in sheet.parts for shape in part.shapes)
            seen.append(" ".join(each.text for each in shapes if isinstance(each, Label)))
        return b"%PDF"

    monkeypatch.setattr(walkthrough_pages, "paint_pages", paint)
    return seen


def test_it_is_a_pdf_and_the_same_each_time(run, write, tmp_path):
    assert run("explain", write(TEXT), "--out", tmp_path / "a.pdf").status == 0
    explain(TWIN, out=tmp_path / "b.pdf")
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    assert (tmp_path / "a.pdf").read_bytes() == (tmp_path / "b.pdf").read_bytes()


def test_it_has_every_step_and_ends_with_the_codes(pages, tmp_path):
    board = replace(classic(TWINS["expert"]), rules=["letters r1c2 r1c3"], name="secret.txt")
    report, words = explain(board, out=tmp_path / "a.pdf"), " ".join(pages)
    assert all(step.text in words for step in report.steps if step.level != "singles")
    one, two = (grid[1:3] for grid in sorted(solutions(board)))
    assert f"read {one} in branch 1 and {two} in branch 2" in pages[-1]
    assert "secret" not in words


def test_a_hint_has_no_fork_no_solution_and_no_code(pages, tmp_path):
    board = replace(TWIN, rules=[*TWIN.rules, "letters r4c1"])
    report = explain(board, steps=1, out=tmp_path / "a.pdf")
    (page,) = pages
    assert report.steps[0].text in page
    assert not any(word in page for word in ("Level", "ranch", "Solution", "Fork", "read"))


def test_each_board_starts_a_page(pages, run, write, tmp_path):
    boards = write(f".234341221434321\n{'.' * 16}\n")
    assert run("explain", boards, "--out", tmp_path / "a.pdf").status == 0
    assert [page[:8] for page in pages] == ["Puzzle 1", "Puzzle 2"]
    assert "288 solutions" in pages[1]


def test_a_picture_strikes_and_numbers_what_its_step_does():
    board = classic(TWINS["expert"])
    account = walkthrough.account_of(board, Budget())
    pictures = StepPictures(board, account.sheet)
    chains = 0
    for step, moment in zip(account.report.steps, account.moments, strict=True):
        *_, marks, numbers = pictures.layers(moment)
        struck = [marks[at + 1] for at, each in enumerate(marks) if isinstance(each, Stroke)]
        drawn = [f"r{int(each.at[1]) + 1}c{int(each.at[0]) + 1}={each.text}" for each in struck]
        assert drawn == list(step.strikes)
        shown = {each.text for each in numbers if not isinstance(each, Area)}
        assert shown == {str(n) for n in range(1, 13) if f"({n})" in step.text}
        chains += bool(shown)
    assert chains


@pytest.mark.parametrize("name", ["board.pdf", "a.png", "missing/a.pdf"])
def test_a_name_is_refused_before_any_work(name, run, write, tmp_path):
    path = write(TEXT, name="board.pdf")
    ran = run("explain", path, "--out", tmp_path / name)
    assert (ran.status, ran.out) == (2, "")
    assert name in ran.err
    assert (tmp_path / "board.pdf").read_text().startswith(TEXT)


def test_a_board_with_no_walkthrough_leaves_the_old_file(tmp_path):
    (path := tmp_path / "a.pdf").write_bytes(b"old")
    with pytest.warns(UserWarning, match="not written"):
        explain(Board(4, "." * 16), out=path)
    assert path.read_bytes() == b"old"
    with pytest.raises(InputError, match=r"^out"):
        explain(TWIN, out=3)
