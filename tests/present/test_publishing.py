"""`draw`: pictures for the player, and booklets."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from matplotlib.image import imread

from twinsudoku import Board, InputError, draw
from twinsudoku.formats.links import link_json
from twinsudoku.formats.results import result_to_dict
from twinsudoku.present.booklet import Booklet
from twinsudoku.present.canvas import paint
from twinsudoku.present.picture import PAPERS
from twinsudoku.present.shapes import Area, Label
from twinsudoku.present.sheet import lay_out

SMALL = Board(4, "." * 16)
HUNT = Board(4, "." * 16, ["code r1c1 r2c4 r3c1 122 211", "across r4c2 allow 1-2"])
FAIR = {"fork": "r1c2", "logic": "singles", "related": True}
RELEASED = Path(__file__).parents[1] / "released" / "format1" / "solved.jsonl"


def words(sheet):
    labels = (shape for shapes, *_ in sheet.parts for shape in shapes if isinstance(shape, Label))
    return " ".join(label.text for label in labels if len(label.text) > 1)


def pages(solved, paper="a4", title="", author="", answers=True):
    return list(Booklet(PAPERS[paper], title, author).pages(solved, answers=answers))


@pytest.fixture
def saved(write):
    return lambda *results: write(*(json.dumps(result_to_dict(each)) for each in results))


def test_a_players_page_is_the_same_whatever_the_search_found(result_for):
    one = result_for(HUNT, **FAIR)
    other = replace(one, first=one.second, second=one.first, name="x", bound=9, related=False)
    decoy = Board(4, "." * 16, ["code r1c1 r2c4 r3c1 211 122"])
    assert lay_out(HUNT, one, puzzle_only=True) == lay_out(decoy, other, puzzle_only=True)
    assert pages([(HUNT, one)])[0] == pages([(decoy, other)])[0]
    assert lay_out(HUNT, one) != lay_out(decoy, other)


def test_the_player_is_told_what_to_do_and_the_fork_is_starred(result_for):
    result = result_for(HUNT, **FAIR)
    for sheet in (lay_out(HUNT, result, puzzle_only=True), pages([(HUNT, result)])[0]):
        assert re.search("exactly two solutions.*r1c2.*holds 1 or 2.*lettered", words(sheet))
        (star,) = {each for shapes, *_ in sheet.parts for each in shapes if type(each) is Area}
        assert all(1.5 < x < 2 and 0 < y < 0.5 for x, y in star.points)


def test_puzzles_are_numbered_and_the_answers_follow_on_pages_of_their_own(result_for):
    solved = [(board, result_for(board, **FAIR)) for board in (SMALL, HUNT, SMALL)]
    *front, back = map(words, pages(solved, title="Owls", author="B"))
    assert front[0].startswith("Owls by B Puzzle 1")
    for text in (" ".join(front), back):
        assert re.findall(r"Puzzle (\d)", text) == ["1", "2", "3"]
    assert back.startswith("Answers") and "read 122 in the first solution" in back
    assert not re.search("proved|CP-SAT|minimal|board.txt", " ".join([*front, back]))
    assert len(pages(solved, title="Owls", author="B", answers=False)) == len(front)


@pytest.mark.parametrize("paper", PAPERS)
def test_two_ordinary_puzzles_share_a_page(result_for, paper):
    board = Board(9, "." * 81)
    solved = [(board, result_for(board, **FAIR))] * 4
    assert len(pages(solved, paper, "Owls", "B", answers=False)) == 2


def test_nothing_leaves_the_margins_and_no_rule_is_lost(tmp_path, result_for):
    table = " ".join(f"{a}-{b}" for a in range(1, 7) for b in range(1, 7))
    wordy = Board(6, "." * 36, [f"allow r1c1 r6c6 {table} {'1-1 ' * n}" for n in range(24)])
    wide = Board(16, "." * 256, ["xsum 9 right 6", "sandwich 0 row 1"], title="W" * 200)
    sheets = pages([(b, result_for(b)) for b in (wordy, wide)], "letter", "M" * 99, answers=False)
    text = " ".join(map(words, sheets))
    assert text.count("6-6") == 24 and "Puzzle 1, continued" in text
    for sheet in sheets:
        (tmp_path / "page.png").write_bytes(paint(sheet, "png"))
        pixels, edge = imread(tmp_path / "page.png"), 65  # 11 mm
        sides = pixels[:edge], pixels[-edge:], pixels[:, :edge], pixels[:, -edge:]
        assert pixels.min() < 0.2 and all(side.min() == 1 for side in sides)


@pytest.mark.parametrize(("paper", "box"), [("a4", b"595.2"), ("Letter", b"612 792")])
def test_a_booklet_is_one_file_of_its_paper(run, saved, tmp_path, result_for, paper, box):
    file = saved(result_for(SMALL), result_for(SMALL, status="unknown"), result_for(SMALL))
    ran = run("draw", file, "--out", tmp_path / "b.pdf", "--paper", paper, "--title", "$a <b")
    assert (ran.status, ran.out) == (0, f"{tmp_path / 'b.pdf'}\n")
    assert "line 2: a result that has no puzzle was left out" in ran.err
    assert (tmp_path / "b.pdf").read_bytes().count(b"/MediaBox [ 0 0 " + box) == 2


def test_results_of_one_name_get_a_file_each(tmp_path, result_for):
    results = [result_for(SMALL), result_for(SMALL, status="unknown"), result_for(SMALL, **FAIR)]
    with pytest.warns(UserWarning, match="result 2"):
        paths = draw(iter(results), str(tmp_path / "a.svg"), puzzle_only=True)
    assert [path.name for path in paths] == ["a-1.svg", "a-3.svg"]
    assert paths[0].read_bytes() != paths[1].read_bytes()
    assert draw(results[1], tmp_path / "a.svg") == [tmp_path / "a.svg"]


def test_the_heading_can_be_set_and_the_setter_stays_credited(tmp_path, result_for):
    result = result_for(SMALL, title="Old", author="A. Setter")
    (path,) = draw(result, tmp_path / "a.svg", puzzle_only=True, title="New", author="B")
    texts = re.findall("<!-- (.*?) -->", path.read_text())
    assert "New" in texts and "by B, after A. Setter" in texts and "Old" not in texts


def test_a_letter_that_no_font_has_gets_a_notice(tmp_path, result_for):
    with pytest.warns(UserWarning, match="no installed font"):
        draw(result_for(SMALL), tmp_path / "a.svg", title="\N{LINEAR B SYLLABLE B008 A}\U00016800")


def test_results_of_format_1_are_drawn(run, tmp_path):
    assert run("draw", RELEASED, "--out", tmp_path / "a.svg").status == 0
    picture = (tmp_path / "a-1.svg").read_text()
    assert "exactly two solutions" in picture and not re.search("fork|related|trial", picture)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"first": "12"}, "line 2: first is not 16 cells"),
        ({"second": "." * 16}, "line 2: second is not 16 cells"),
        ({"puzzle": None}, "line 2: puzzle is not 16 cells"),
        ({"board": "123"}, "line 2: the board has 3 cells"),
        ({"puzzle_rules": ("boxes 3x3",)}, "line 2: boxes of 3x3"),
        (FAIR | {"fork": "here"}, "line 2: the fork"),
    ],
)
def test_a_spoilt_result_stops_all_drawing(run, write, tmp_path, result_for, changes, message):
    whole = result_to_dict(result_for(SMALL))
    file = write(json.dumps(whole), json.dumps(whole | changes))
    ran = run("draw", file, "--out", tmp_path / "a.svg")
    assert ran.status == 2 and message in ran.err
    assert not list(tmp_path.glob("*.svg"))


def test_a_board_is_no_result(run, write, tmp_path):
    ran = run("draw", write("1" + "." * 15), "--out", tmp_path / "a.svg")
    assert ran.status == 2 and "solve --json" in ran.err


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"paper": "a4"}, "must end in .pdf"),
        ({"paper": "a5"}, "a4 or letter"),
        ({"title": 5}, "title must be of type"),
        ({"results": SMALL}, "must be of type Result"),
        ({"results": []}, "no puzzle to draw"),
    ],
)
def test_bad_arguments_are_refused(tmp_path, result_for, changes, message):
    with pytest.raises(InputError, match=message):
        draw(**{"results": result_for(SMALL), "path": tmp_path / "a.svg"} | changes)


def test_the_manuals_example_prints_a_booklet_and_a_link(tmp_path, monkeypatch, capsys):
    manual = (Path(__file__).parents[2] / "docs" / "publishing.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    monkeypatch.chdir(tmp_path)
    exec(example, {})
    assert (tmp_path / "twins.pdf").read_bytes().startswith(b"%PDF")
    assert "by singles" in link_json(capsys.readouterr().out.strip())
