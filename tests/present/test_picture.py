import re
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import matplotlib
import pytest
from matplotlib.image import imread

from rules.examples import EXAMPLES
from twinsudoku.core.board import Board
from twinsudoku.formats import parse_board
from twinsudoku.present.canvas import paint
from twinsudoku.present.picture import picture_bytes
from twinsudoku.present.shapes import Area, Disc, Label, Layer, Placed, Sheet, Stroke
from twinsudoku.present.sheet import lay_out
from twinsudoku.present.solved import Solved

SMALL = Board(4, "." * 16)

DRAWN = [
    "boxes 3x2",
    "regions aaaaab cabbbb cccccb dddddd eeefff eeefff",
    "diagonals",
    "diagonal up",
    "diagonal down",
    "distinct r1c1 r2c1 r2c2",
    "white r1c1 r1c2",
    "white r1c1 r1c2 3",
    "black r1c1 r1c2",
    "black r1c1 r1c2 3",
    "x r1c1 r1c2",
    "v r1c1 r1c2",
    "thermo r1c1 r1c2",
    "thermo r1c2 r1c1",
    "thermo r1c1 r1c2 r2c3",
    "slowthermo r1c1 r1c2 r2c3",
    "whisper r1c1 r1c2 r2c3",
    "whisper r1c1 r1c2 2\nwhisper r2c2 r2c3",
    "renban r1c1 r1c2 r2c3",
    "palindrome r1c1 r1c2 r2c3",
    "maximum r2c2",
    "minimum r2c2",
    "odd r1c1",
    "even r1c1",
    "only r1c1 1 3",
    *(f"{name} r1c1 r1c2 r2c3" for name in ("nabner", "between", "lockout", "entropic", "modular")),
    *(f"{name} r1c1 r1c2 r2c3" for name in ("sequence", "regionsum", "doublearrow", "zipper")),
    *(f"{name} r1c1 r1c2" for name in ("circles", "rowindex", "columnindex", "boxindex")),
    *(f"{name} 3 left 1" for name in ("sandwich", "xsum", "skyscraper", "room")),
    *(f"{name} 12 r1c1 r1c2" for name in ("cage", "looksay")),
    *(f"{name} 3 r2c1 r1c2" for name in ("sum", "diagonalxsum", "cage")),
    "rootcage 3 r1c1 r1c2",
    "setline r1c1 r1c2 r2c3 1/2 3/4",
    "quadruple r1c1 1 2",
    "arrow r1c1 r1c2 r2c3",
    "arrow r1c1 r1c2 = r2c3",
    "arrow r1c1 r2c2 r3c2\narrow r1c1 r2c2 r3c3",
    "arrow r1c1 r2c2 r3c2\narrow r1c3 r2c2 r3c2",
    "clone r1c1 r1c2 r3c3 r3c4\nclone r3c3 r3c4 r5c1 r5c2",
]
STATED = {
    "boxes none": "There are no boxes.",
    "regions aaaaaa bbbbbb cccccc dddddd eeeeee ......": "lie in no region: r6c1 r6c2",
    "regions aaabbb aaabbb cccddd cccddd eeefff fffeee": "apart: r5c1 r5c2 r5c3 r6c4",
    "disjoint": "same place in their boxes",
    "antiknight": "knight's move",
    "antiking": "king's move",
    "nonconsecutive": "not consecutive",
    "negative kropki": "neither consecutive nor in a ratio of 1 to 2.",
    "negative black\nblack r1c1 r1c2 3": "with no dot on it are not in a ratio of 1 to 3.",
    "odd r1c1\nthermo r1c1 r1c2 r1c3": "Each digit in r1c1 is odd.",
    "negative xv": "neither 10 nor 5",
    "squares 1/2 3/4": "each of the sets {1,2}, {3,4}.",
    "distinct r1c1 r5c5": "Digits in r1c1 r5c5 do not repeat.",
    "white r1c1 r2c2": "Digits in r1c1 r2c2 differ by 1.",
    "black r1c6 r2c1 3": "r1c6 r2c1 are in a ratio of 1 to 3.",
    "x r1c1 r3c1\nx r1c1 r4c1": "r1c1 r3c1 sum to 10. The same goes for r1c1 r4c1.",
    "cage 3 r1c1 r1c2\ncage 4 r1c2 r1c3": "sum to 3. Digits in r1c2 r1c3 do not repeat",
    "cage 3 r1c1 r2c2": "A red tie at a corner joins two parts of a cage.",
    "sum 5 r1c1 r4c2": "Digits in r1c1 r4c2 sum to 5",
    "thermo r1c1 r1c2 r4c4": "rise along the line r1c1 r1c2 r4c4.",
    "thermo r1c1 r1c2 r1c3\nthermo r2c2 r1c2 r2c3": "r1c2 r1c3. The same goes for r2c2 r1c2 r2c3.",
    "whisper r1c1 r4c4": "r1c1 r4c4 differ by at least 3.",
    "renban r1c1 r1c2\nrenban r1c2 r1c3": "The same goes for r1c2 r1c3.",
    "arrow r1c2 r1c1 = r2c1": "Digits in r2c1 sum to the number in r1c2 r1c1",
    "xsum 5 left 2\nsandwich 3 row 2": "digits in row 2 from the left",
    "quadruple r1c1 1 2 3 4 5": "r1c1 r1c2 r2c1 r2c2 include 1 2 3 4 5.",
    "clone r1c1 r1c2 r4c5 r4c4": "in r1c1 r1c2 and in r4c5 r4c4 are the same",
    "clone r1c1 r3c3\nclone r1c5 r5c5": "in r1c1 and in r3c3 are the same",
    "equal r1c1 r3c3": "Digits in r1c1 r3c3 are all the same.",
    "only r1c1 1 2\nonly r1c1 2 3": "r1c1 is one of 1 2. The digit in r1c1 is one of 2 3.",
    "allow r1c1 r1c2 1-2 3-4": "r1c1 r1c2, in that order, are one of the pairs 1-2 3-4.",
    "forbid r1c1 r1c2 1-2": "r1c1 r1c2, in that order, are none of the pairs 1-2.",
    "across r1c1 same": "r1c1 must agree.",
    "across all differ": "all cells must differ.",
    "across all forbid 1-2": "that differs, the first and the second hold none of 1-2.",
}


def board_with(rules):
    return parse_board(f"{'.' * 36}\n[rules]\n{rules}")


def grids(sheet):
    """Return the shapes of the puzzle and of each solution."""
    return [shapes for shapes, *_ in sheet.parts if len(shapes) > 15 and type(shapes[0]) is Label]


def prose(sheet):
    lines = [shapes[0] for shapes, *_ in sheet.parts if len(shapes) == 1]
    return " ".join(line.text for line in lines if isinstance(line, Label))


@pytest.mark.parametrize("line", EXAMPLES)
def test_no_rule_is_missing_from_the_key(result_for, line):
    plain, board = board_with(""), board_with(line)
    before, after = (
        prose(lay_out(Solved.fresh(each, result_for(plain)))) for each in (plain, board)
    )
    assert after != before or line == "boxes 3x2"  # its walls say it all


def test_no_two_rules_look_alike_even_without_colour(solved):
    looks = set()
    for rules in ["", *DRAWN]:
        board = board_with(rules)
        sheet = lay_out(solved(board))
        looks.add(frozenset(_in_grey(shape) for shape in grids(sheet)[0]))
        assert not re.search("r[1-6]c", prose(sheet)), rules
    assert len(looks) == len(DRAWN) + 1


def _in_grey(shape):
    return shape if isinstance(shape, Disc) else replace(shape, colour="grey")


@pytest.mark.parametrize(("rules", "words"), STATED.items())
def test_what_cannot_be_drawn_is_stated(solved, rules, words):
    board = board_with(rules)
    assert words in prose(lay_out(solved(board)))


def test_marks_stand_where_their_cells_are(solved):
    board = board_with("white r2c3 r3c3\nthermo r5c2 r5c1")
    puzzle = grids(lay_out(solved(board)))[0]
    assert (2.5, 2) in [shape.centre for shape in puzzle if isinstance(shape, Disc)]
    (sign,) = [shape for shape in puzzle if isinstance(shape, Stroke) and len(shape.points) == 3]
    top, tip, _ = sign.points
    assert tip[0] > 1 > top[0] and tip[1] == 4.5  # it points at r5c2, the smaller


def test_a_cage_is_tied_where_its_cells_meet_only_at_a_corner(solved):
    board = board_with("cage 9 r1c3 r2c2 r2c1 r3c1")
    puzzle = grids(lay_out(solved(board)))[0]
    (tie,) = [each for each in puzzle if type(each) is Stroke and each.layer == Layer.EDGE_MARKS]
    assert [sum(each) / 2 for each in zip(*tie.points, strict=True)] == pytest.approx([2, 1])


def test_of_lines_that_run_together_the_narrower_lies_on_top(solved):
    names = ("between", "zipper", "thermo", "renban", "whisper", "entropic")
    board = board_with("\n".join(f"{name} r1c1 r1c2 r1c3" for name in names))
    puzzle = grids(lay_out(solved(board)))[0]
    lines = [each for each in puzzle if type(each) is Stroke and (1.5, 0.5) in each.points]
    widths = [line.width for line in sorted(lines, key=lambda line: line.layer)]
    assert len(widths) == len(names) and widths == sorted(widths, reverse=True)


def test_just_the_differing_cells_are_shaded(result_for):
    result = result_for(SMALL)
    puzzle, *solutions = grids(lay_out(Solved.fresh(SMALL, result)))
    assert not any(isinstance(shape, Area) for shape in puzzle)
    for shapes, grid in zip(solutions, (result.first, result.second), strict=True):
        corners = [shape.points[0] for shape in shapes if isinstance(shape, Area)]
        assert [4 * y + x for x, y in corners] == [0, 1, 6, 7, 8, 11, 13, 14]
        assert "".join(shape.text for shape in shapes[1:] if isinstance(shape, Label)) == grid


def test_the_boards_alphabet_is_used_and_explained(solved):
    board = replace(parse_board(f"{'.' * 256}\n[rules]\nodd r1c1"), alphabet=".0123456789ABCDEF")
    sheet = lay_out(solved(board))
    symbols = {shape.text for shape in grids(sheet)[1][1:] if isinstance(shape, Label)}
    assert symbols == set("0123456789ABCDEF")
    assert "0123456789ABCDEF count as 1 to 16" in prose(sheet)


def test_a_result_without_a_pair_shows_the_board_and_the_reason(result_for):
    board = Board(4, "11" + "." * 14)
    sheet = lay_out(
        Solved.fresh(board, result_for(board, status="infeasible", reason="r1c1 and r1c2 clash"))
    )
    (shapes,) = [shapes for shapes, *_ in sheet.parts if len(shapes) > 1]
    assert [shape.text for shape in shapes if isinstance(shape, Label)] == ["Board", "1", "1"]
    assert "r1c1 and r1c2 clash" in prose(sheet)


@pytest.mark.parametrize(
    ("kind", "start"), [("svg", b"<?xml"), ("png", b"\x89PNG"), ("pdf", b"%PDF")]
)
def test_each_format_is_drawn_the_same_every_time(result_for, kind, start):
    one, other = (picture_bytes(SMALL, result_for(SMALL), kind) for _ in range(2))
    assert one.startswith(start) and one == other


def test_every_drawing_is_painted_within_the_margins(tmp_path, result_for):
    table = " ".join(f"{a}-{b}" for a in range(1, 7) for b in range(1, 7))
    rules = [*DRAWN[1:], "xsum 9 right 6", "room 1 top 1", f"allow r1c1 r6c6 {table}"]
    board = replace(board_with("\n".join(rules)), title="A RATHER LONG TITLE " * 30)
    (tmp_path / "all.png").write_bytes(picture_bytes(board, result_for(board), "png"))
    pixels = imread(tmp_path / "all.png")
    assert pixels.min() < 0.2
    assert all(edge.min() == 1 for edge in (pixels[:9], pixels[-9:], pixels[:, :9], pixels[:, -9:]))


@pytest.mark.filterwarnings("error")
def test_a_title_is_only_text(result_for, caplog):
    board = replace(SMALL, title="$\\broken{$ --><script>&\x00 스도쿠")
    svg = ElementTree.fromstring(picture_bytes(board, result_for(board), "svg"))
    assert not [element for element in svg.iter() if "script" in element.tag]
    assert not caplog.records


def test_the_callers_matplotlib_settings_neither_matter_nor_change(result_for):
    expected = picture_bytes(SMALL, result_for(SMALL), "svg")
    with matplotlib.rc_context({"text.usetex": True, "savefig.facecolor": "black"}):
        before = matplotlib.rcParams.copy()
        assert picture_bytes(SMALL, result_for(SMALL), "svg") == expected
        assert all(matplotlib.rcParams[key] == before[key] for key in before if key != "backend")


def test_planning_pictures_loads_no_matplotlib():
    script = "import sys, twinsudoku.cli.solve; print('matplotlib' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"False"


def test_a_hebrew_title_runs_from_right_to_left():
    def glyphs(text):
        svg = paint(Sheet(3, 1, [Placed([Label((1, 0.5), text, 0.5)])]), "svg").decode()
        return re.findall('<use xlink:href="(.*?)"', svg)

    alef, bet = "\N{HEBREW LETTER ALEF}", "\N{HEBREW LETTER BET}"
    assert glyphs(alef + bet) == [*glyphs(bet), *glyphs(alef)] != []
