"""`draw`: pictures for the player, and booklets."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from matplotlib.image import imread

from twinsudoku import Board, InputError, Result, Settings, draw, link, solve
from twinsudoku.core.settings import LEVELS
from twinsudoku.formats.handout import HandoutOptions
from twinsudoku.formats.links import link_json
from twinsudoku.formats.results import result_to_dict
from twinsudoku.present import publishing
from twinsudoku.present.booklet import Booklet
from twinsudoku.present.canvas import paint
from twinsudoku.present.picture import PAPERS
from twinsudoku.present.shapes import POINTS_PER_CELL, Area, Label
from twinsudoku.present.sheet import lay_out
from twinsudoku.present.solved import Solved

SMALL = Board(4, "." * 16)
HUNT = Board(4, "." * 16, ["code r1c1 r2c4 r3c1 122 211", "across r4c2 allow 1-2"])
FAIR = {"fork": "r1c2", "logic": "singles", "branches": ("singles",) * 2, "related": True}
RELEASED = Path(__file__).parents[1] / "released" / "format1" / "solved.jsonl"
NO_PAIR = Result(name="board.txt", board=SMALL.givens, status="unknown")


@pytest.fixture(scope="module")
def true():
    return solve(SMALL, Settings(seed=1, workers=1))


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
    ours, theirs = Solved.fresh(HUNT, one), Solved.fresh(decoy, other)
    assert ours.handout == theirs.handout
    assert lay_out(ours, puzzle_only=True) == lay_out(theirs, puzzle_only=True)
    assert pages([ours])[0] == pages([theirs])[0]
    assert lay_out(ours) != lay_out(theirs)


def test_the_player_is_told_what_to_do_and_the_fork_is_starred(solved):
    hunt = solved(HUNT, **FAIR)
    for sheet in (lay_out(hunt, puzzle_only=True), pages([hunt])[0]):
        assert re.search("exactly two solutions.*r1c2.*holds 1 or 2.*lettered", words(sheet))
        (star,) = {each for shapes, *_ in sheet.parts for each in shapes if type(each) is Area}
        assert all(1.5 < x < 2 and 0 < y < 0.5 for x, y in star.points)


def test_puzzles_are_numbered_and_the_answers_follow_on_pages_of_their_own(solved):
    three = [solved(board, **FAIR) for board in (SMALL, HUNT, SMALL)]
    *front, back = map(words, pages(three, title="Owls", author="B"))
    assert front[0].startswith("Owls by B In every puzzle")
    for text in (" ".join(front), back):
        assert re.findall(r"Puzzle (\d)", text) == ["1", "2", "3"]
    assert back.startswith("Answers") and "read 122 in the first solution" in back
    assert not re.search("proved|CP-SAT|minimal|board.txt", " ".join([*front, back]))
    assert len(pages(three, title="Owls", author="B", answers=False)) == len(front)


def test_what_all_puzzles_share_is_said_once(solved):
    rules = (["antiking", "odd r1c1"], ["antiking"], ["antiking", "odd r1c1"])
    options = HandoutOptions(text="Hoot.")
    three = [solved(Board(6, "." * 36, each), **FAIR).shown(options) for each in rules]
    text = " ".join(map(words, pages(three, answers=False)))
    said = ("Normal sudoku", "king's move", "two solutions", "Hoot.", "odd", "starred")
    assert [text.count(each) for each in said] == [1, 1, 1, 1, 2, 3]


def test_a_booklet_without_a_hint_has_one_grid_and_no_label(solved):
    hidden = solved(SMALL, **FAIR).shown(HandoutOptions(hint="none"))
    (page,) = pages([hidden] * 2, answers=False)
    assert not re.search("(?i)solution|singles|star", words(page))
    assert sum(len(shapes) > 9 for shapes, *_ in page.parts) == 2


def test_a_sorted_booklet_goes_by_the_label_and_then_by_the_score(solved, monkeypatch, tmp_path):
    def rated(title, logic, branch, score):
        fork = logic and {"fork": "r1c2", "logic": logic, "branches": ("singles", branch)}
        return solved(replace(SMALL, title=title), rated_levels=LEVELS, score=score, **fork or {})

    puzzles = [
        rated("Five", None, None, None),
        rated("Three", "basic", "basic", 2.5),
        rated("Four", "expert", "expert", 5.2),
        rated("One", "tough", "singles", 3.1),
        rated("Two", "basic", "basic", 2.1),
    ]
    printed, each = [], iter(puzzles)
    monkeypatch.setattr(publishing, "prepared", lambda *_: next(each))
    monkeypatch.setattr(
        "twinsudoku.present.canvas.paint_pages", lambda sheets, *_: printed.extend(sheets) or b""
    )
    with pytest.warns(UserWarning, match="same two solutions"):
        draw([puzzle.result for puzzle in puzzles], tmp_path / "a.pdf", paper="a4", sort=True)
    assert re.findall(r"\d: ([A-Z]\w+ \w+)", " ".join(map(words, printed))) == [
        *("One Singles", "Two Basic", "Three Basic", "Four Expert", "Five Trial")
    ]


@pytest.mark.parametrize(("count", "answer_pages"), [(1, 1), (10, 1), (20, 2)])
def test_the_answers_fill_their_pages(solved, count, answer_pages):
    sheets = pages([solved(Board(9, "." * 81), **FAIR)] * count)
    back = [sheet for sheet in sheets if "cells differ" in words(sheet)]
    cell = max(scale for *_, scale in back[0].parts if scale != 1)
    assert len(back) == answer_pages and (cell * POINTS_PER_CELL > 24) == (count == 1)


def test_common_rules_that_fill_a_page_run_on(solved):
    wordy = solved(SMALL).shown(HandoutOptions(text="Hoot.\n" * 90))
    sheets = pages([wordy] * 2, answers=False)
    assert " ".join(map(words, sheets)).count("Hoot.") == 90
    assert all(y < sheet.height for sheet in sheets for _, (_, y), _ in sheet.parts)


@pytest.mark.parametrize("paper", PAPERS)
def test_two_ordinary_puzzles_share_a_page(solved, paper):
    four = [solved(Board(9, "." * 81), **FAIR)] * 4
    assert len(pages(four, paper, "Owls", "B", answers=False)) == 2


def test_nothing_leaves_the_margins_and_no_rule_is_lost(tmp_path, solved):
    table = " ".join(f"{a}-{b}" for a in range(1, 7) for b in range(1, 7))
    wordy = Board(6, "." * 36, [f"allow r1c1 r6c6 {table} {'1-1 ' * n}" for n in range(24)])
    wide = Board(16, "." * 256, ["xsum 9 right 6", "sandwich 0 row 1"], title="W" * 200)
    sheets = pages([solved(wordy), solved(wide)], "letter", "M" * 99, answers=False)
    text = " ".join(map(words, sheets))
    assert text.count("6-6") == 24 and "Puzzle 1, continued" in text
    for sheet in sheets:
        (tmp_path / "page.png").write_bytes(paint(sheet, "png"))
        pixels, edge = imread(tmp_path / "page.png"), 65  # 11 mm
        sides = pixels[:edge], pixels[-edge:], pixels[:, :edge], pixels[:, -edge:]
        assert pixels.min() < 0.2 and all(side.min() == 1 for side in sides)


@pytest.mark.parametrize(("paper", "box"), [("a4", b"595.2"), ("Letter", b"612 792")])
def test_a_booklet_is_one_file_of_its_paper(run, saved, tmp_path, true, paper, box):
    file = saved(true, NO_PAIR, true)
    ran = run("draw", file, "--out", tmp_path / "b.pdf", "--paper", paper, "--title", "$a <b")
    assert (ran.status, ran.out) == (0, f"{tmp_path / 'b.pdf'}\n")
    assert "line 2: a result that has no puzzle was left out" in ran.err
    assert (tmp_path / "b.pdf").read_bytes().count(b"/MediaBox [ 0 0 " + box) == 2


def test_results_of_one_name_get_a_file_each(tmp_path, true):
    results = [true, NO_PAIR, replace(true, title="Other")]
    with pytest.warns(UserWarning, match="result 2"):
        paths = draw(iter(results), str(tmp_path / "a.svg"), puzzle_only=True)
    assert [path.name for path in paths] == ["a-1.svg", "a-3.svg"]
    assert paths[0].read_bytes() != paths[1].read_bytes()
    assert draw(NO_PAIR, tmp_path / "a.svg") == [tmp_path / "a.svg"]


@pytest.mark.parametrize(
    ("author", "credit"),
    [(None, "after A. Setter"), ("B", "by B, after A. Setter"), ("A. Setter", "by A. Setter")],
)
def test_the_heading_can_be_set_and_the_setter_stays_credited(tmp_path, true, author, credit):
    result = replace(true, title="Old", author="A. Setter")
    (path,) = draw(result, tmp_path / "a.svg", puzzle_only=True, title="New", author=author)
    texts = re.findall("<!-- (.*?) -->", path.read_text())
    assert "New" in texts and credit in texts and "Old" not in texts


def test_a_booklet_credits_the_original_setter_as_its_source(tmp_path, true):
    (path,) = draw(replace(true, author="A. Setter"), tmp_path / "a.pdf", paper="a4")
    assert b"/Author (after A. Setter)" in path.read_bytes()


def test_a_letter_that_no_font_has_gets_a_notice(tmp_path, true):
    with pytest.warns(UserWarning, match="no installed font"):
        draw(true, tmp_path / "a.svg", title="\N{LINEAR B SYLLABLE B008 A}\U00016800")


def test_a_name_that_was_not_typed_is_replaced_only_if_we_wrote_it(run, saved, tmp_path, true):
    file, mine = saved(true, true), tmp_path / "a-2.svg"
    mine.write_text("mine")
    assert run("draw", file, "--out", tmp_path / "a.svg").status == 2
    ran = run("solve", SMALL.givens, "--puzzles", 2, "--picture", tmp_path / "a.svg")
    assert (ran.status, ran.out) == (2, "")
    assert mine.read_text() == "mine" and list(tmp_path.glob("*.svg")) == [mine]
    mine.unlink()
    for _ in range(2):
        assert run("draw", file, "--out", tmp_path / "a.svg", "--puzzle-only").status == 0


def test_the_input_is_never_replaced(run, write, true):
    board = write(SMALL.givens, name="board.svg")
    results = write(json.dumps(result_to_dict(true)), name="results.pdf")
    before = board.read_bytes(), results.read_bytes()
    assert run("solve", board, "--picture", board)[:2] == (2, "")
    assert run("draw", results, "--out", results).status == 2
    assert run("draw", results, "--out", results, "--paper", "a4").status == 2
    assert (board.read_bytes(), results.read_bytes()) == before


def test_a_board_without_a_puzzle_does_not_replace_a_puzzles_picture(run, saved, tmp_path, true):
    (path,) = draw(true, tmp_path / "a.svg")
    before = path.read_bytes()
    assert run("draw", saved(NO_PAIR), "--out", path).status == 2
    ran = run("solve", "11" + "." * 14, "--picture", path)
    assert ran.status == 2 and "No twin pair" in ran.out and path.read_bytes() == before


@pytest.mark.parametrize("paper", [None, "a4"])
def test_a_failed_write_leaves_the_old_file(tmp_path, true, monkeypatch, paper):
    def full(_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "a.pdf").write_text("old")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match="No space"):
        draw(true, path, paper=paper)
    assert path.read_text() == "old"


def test_results_of_format_1_are_rated_and_drawn(run, tmp_path):
    assert run("draw", RELEASED, "--out", tmp_path / "a.svg").status == 0
    picture = (tmp_path / "a-1.svg").read_text()
    assert "exactly two solutions" in picture and "starred cell" in picture


def swapped(text):
    return text.translate(str.maketrans("12", "21"))


def a_cell_that_agrees(result):
    cell = next(c for c in range(16) if result.first[c] == result.second[c])
    return f"r{cell // 4 + 1}c{cell % 4 + 1}"


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda _: {"puzzle": "." * 16, "clues": 0}, "a third solution"),
        (lambda r: {"puzzle": r.first, "clues": 16}, "does not hold the puzzle's clues"),
        (lambda r: {"second": swapped(r.second[:2]) + "1" * 14}, "the second grid"),
        (lambda r: {"differing": r.differing + 1}, "cells differ, not"),
        (lambda r: {"fork": a_cell_that_agrees(r)}, "no fair fork"),
        (lambda _: dict.fromkeys(["fork", "logic", "branches", "score"]), "rated too hard"),
        (lambda r: {"related": not r.related}, "related"),
        (lambda _: {"logic": None}, "must come together"),
        (lambda _: {"fork": "here"}, "no fair fork"),
        (lambda _: {"fork": "r9c9"}, "r9c9"),
        (lambda _: {"first": "12"}, "first is not 16 cells"),
        (lambda _: {"board": "123"}, "the board has 3 cells"),
        (lambda _: {"puzzle_rules": ("boxes 3x3",)}, "boxes of 3x3"),
    ],
)
def test_nothing_is_published_of_a_false_result(run, write, tmp_path, true, edit, message):
    whole, false = result_to_dict(true), replace(true, **edit(true))
    file = write(json.dumps(whole), json.dumps(whole | edit(true)))
    ran = run("draw", file, "--out", tmp_path / "a.svg")
    assert ran.status == 2 and re.search(f"line 2: .*{message}", ran.err.replace("R9C9", "r9c9"))
    assert not list(tmp_path.glob("*.svg"))
    ran = run("convert", write(json.dumps(whole | edit(true))), "--to", "sudokupad")
    assert (ran.status, ran.out) == (2, "")
    with pytest.raises(InputError, match=f"(?i){message}"):
        link(false)
    assert false._repr_svg_() is None


def test_a_picture_gives_the_proof_as_the_searchs_word(true):
    assert re.search("The search reported: .*proved best", words(lay_out(Solved.checked(true))))


def test_an_edited_result_is_still_counted(run, saved, true):
    assert run("count", saved(replace(true, puzzle="." * 16, fork="here"))).out == "288\n"


def test_a_board_needs_exactly_two_solutions(run, write, tmp_path):
    ran = run("draw", write("1" + "." * 15), "--out", tmp_path / "a.svg")
    assert ran.status == 2 and "solve --json" in ran.err


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"path": "a.jpg"}, "must end in .svg"),
        ({"path": "missing/a.svg"}, "no folder"),
        ({"paper": "a4"}, "must end in .pdf"),
        ({"paper": "a5"}, "a4 or letter"),
        ({"title": 5}, "title must be of type"),
        ({"results": SMALL.givens}, "must be of type Result or Board"),
        ({"results": SMALL}, "it has more than two solutions"),
        ({"sort": True}, "only a booklet"),
        ({"hint": "star"}, "hint must be one of"),
        ({"branch": 3}, "from 1 to 2"),
        ({"branch": True}, "from 1 to 2"),
        ({"text": "a" * 5001}, "over the limit"),
        ({"results": []}, "no puzzle to draw"),
    ],
)
def test_bad_arguments_are_refused(tmp_path, true, changes, message):
    with pytest.raises(InputError, match=message):
        draw(**{"results": true, "path": tmp_path / "a.svg"} | changes)


def test_the_manuals_example_prints_a_booklet_and_a_link(tmp_path, monkeypatch, capsys):
    manual = (Path(__file__).parents[2] / "docs" / "publishing.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    monkeypatch.chdir(tmp_path)
    exec(example, {})
    assert (tmp_path / "twins.pdf").read_bytes().startswith(b"%PDF")
    assert "by singles" in link_json(capsys.readouterr().out.strip())
