"""Every part of the input is accounted for: walls, margins, stray lines, keys and credits."""

import json
import pickle
import random

import pytest

from twinsudoku import Board, InputError, read_boards
from twinsudoku.present.text_grid import ASCII, UNICODE, Frame
from twinsudoku.rules import layout_of
from twinsudoku.rules.layout import Layout

FOUR = ["1..4", "....", "....", ".3.1"]
SIX = ["346...", "1....6", "...4..", "......", "6.1.3.", "2..3.."]
NINE = "53..7.... 6..195... .98....6. 8...6...3 4..8.3..1 7...2...6 .6....28. ...419..5 ....8..79"
NINE = NINE.split()
GRID, LINE = "\n".join(FOUR), "".join(NINE)
ARRAY = [[int(cell.replace(".", "0")) for cell in row] for row in FOUR]


def read(*lines):
    notices = []
    return list(read_boards("\n".join(lines) + "\n", notify=notices.append)), " ".join(notices)


def drawn(rows, pattern, rulers=()):
    """`rulers` has the line to draw under each row that has one."""
    rulers = dict(rulers)
    under = ([rulers[at]] if at in rulers else [] for at in range(len(rows)))
    return [
        each for row, more in zip(rows, under, strict=True) for each in (pattern % (*row,), *more)
    ]


def sheet(rows, top=0, left=0, bottom=0, right=0):
    rows = ["." * left + row + "." * right for row in rows]
    rows = ["." * len(rows[0])] * top + rows + ["." * len(rows[0])] * bottom
    return [",".join(row).replace(".", "") for row in rows]


SPACED = [row.replace(".", " ") for row in SIX]
LIGHT = dict.fromkeys(range(5), "╟───┼───╫───┼───╫───┼───╢")
TALL = {
    "a frame": drawn(SIX, "| %s %s | %s %s | %s %s |", {2: "+-----+-----+-----+"}),
    "spaces as blanks": drawn(SPACED, "| %s %s | %s %s | %s %s |", {2: "+-----+-----+-----+"}),
    "only bars": drawn(SIX, "%s%s|%s%s|%s%s"),
    "only a ruler": drawn(SIX, "%s%s%s%s%s%s", {2: "------"}),
    "gaps": drawn(SIX, "%s %s  %s %s  %s %s", {2: ""}),
    "double bars": drawn(SIX, "| %s | %s || %s | %s || %s | %s |"),
    "heavy lines": drawn(SPACED, "║ %s │ %s ║ %s │ %s ║ %s │ %s ║", LIGHT | {2: "╠" + "═" * 23}),
    "the rule as well": [*drawn(SIX, "%s%s|%s%s|%s%s"), "[rules]", "boxes 3x2"],
}


@pytest.mark.parametrize("form", TALL)
def test_walls_give_tall_boxes(form):
    assert read(*TALL[form])[0] == [Board(6, "".join(SIX), ["boxes 3x2"])]


def jigsaw(rng, size):
    """Swap cells between regions for as long as each stays in one piece."""
    layout, labels = Layout(size), [cell // size for cell in range(size * size)]

    def is_whole(label):
        found = [labels.index(label)]
        for cell in found:
            found += [c for c in layout.neighbours(cell) if labels[c] == label and c not in found]
        return len(found) == size

    for _ in range(60 * size):
        a, b = rng.sample(range(size * size), 2)
        labels[a], labels[b] = labels[b], labels[a]
        if not (is_whole(labels[a]) and is_whole(labels[b])):
            labels[a], labels[b] = labels[b], labels[a]
    return "regions " + "".join("abcdefghi"[label] for label in labels)


@pytest.mark.parametrize("symbols", [ASCII, UNICODE])
@pytest.mark.parametrize("size", [4, 5, 6, 9])
def test_a_jigsaw_that_the_terminal_shows_is_read_back(size, symbols):
    rng = random.Random(size)
    for _ in range(4):
        board = Board(size, "12" + "." * (size * size - 2), [jigsaw(rng, size)])
        layout = layout_of(size, board.rules)
        (found,), _ = read(*(line.plain for line in Frame(layout, symbols).around(board.givens)))
        assert found.givens == board.givens
        assert layout_of(size, found.rules).regions == layout.regions


def test_a_jigsaw_may_have_spaces_as_blanks():
    rows = ["|     1     |   |", "|   |   |     1 |", "|       | 2 |   |", "|   |         4 |"]
    rulers = ["+---+   +---+   +", "+   +---+---+   +", "+   +---+   +---+", "+---" * 4 + "+"]
    lines = [line for pair in zip(rows, rulers, strict=True) for line in pair]
    assert read(*lines)[0] == [Board(4, ".1.....1..2....4", ["regions aaab cabb ccdb cddd"])]


@pytest.mark.parametrize(
    "lines",
    [
        sheet(NINE, top=1, left=1),
        sheet(NINE, 1, 1, 1, 1),
        sheet(
            [
                f"{r[:3]}.{r[3:6]}.{r[6:]}"
                for r in [*NINE[:3], "." * 9, *NINE[3:6], "." * 9, *NINE[6:]]
            ]
        ),
        drawn(NINE, "%s%s%s|%s%s%s|%s%s%s", {2: "-" * 11}),
        drawn(NINE, "%s" * 9, {3: ""}),
    ],
)
def test_margins_spacers_and_a_missing_ruler_leave_one_reading(lines):
    assert read(*lines)[0] == [Board(9, LINE)]


def test_grids_in_a_sheet_may_be_unevenly_spaced():
    lines = [*sheet(FOUR, bottom=1), *sheet(FOUR, bottom=3), *sheet(FOUR)]
    assert read(*lines)[0] == [Board(4, "".join(FOUR))] * 3


@pytest.mark.parametrize(
    "line", ["<table>", r"\begin{sudoku}", "grid =", "a,b,c,d", "https://a.org"]
)
def test_markup_is_no_title(line):
    assert [board.title for board in read(line, GRID)[0]] == [""]


def test_a_whole_sheet_with_two_givens_is_no_smaller_board():
    rows = ["." * 9] * 4 + ["..1......", "......2.."] + ["." * 9] * 3
    assert read(*sheet(rows))[0] == [Board(9, "".join(rows))]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (drawn(NINE, "%s%s%s%s|%s%s%s%s%s"), "line 1: the walls around r1c1 hold 36 cells"),
        (drawn(["." * 12] * 12, "%s" * 12, {1: "-" * 20}), "hold 24 cells"),
        (drawn(SIX, "%s" * 6, {2: ""}), "the empty lines may draw boxes of 3x2"),
        ([*TALL["only bars"], "[rules]", "boxes none"], "line 8: an earlier boxes rule"),
        (sheet(FOUR, top=1, left=1), "4x4 or 5x5"),
        (sheet(FOUR, bottom=1, right=1), "4x4 or 5x5"),
        (sheet(FOUR, 1, 1, 1, 1), "4x4 or 5x5 or 6x6"),
        (sheet(SIX, top=1, left=1), "6x6 or 7x7"),
        ([f"{row}  {row}" for row in FOUR * 2], "4x4 grids side by side"),
        ([f"{row}  {row}" for row in SIX * 2], "6x6 grids side by side"),
        (sheet([f"{row}.{row}" for row in [*FOUR, "....", *FOUR]]), "side by side"),
        ([".3122.", "2....3", "2....1", "1....2", "3....2", ".2213."], "clues around"),
        ([".3122", "2....", "2....", "1....", "3...."], "clues around"),
        (sheet(["..1...", ".....3", "2.....", "......", "......", "....3."]), "clues around"),
        (["pzprv3", "sudoku", "4", GRID, GRID], "line 1: a pzpr file"),
        ([GRID, "Anti-Knight"], "line 5: 'Anti-Knight' is no board"),
        ([LINE, LINE, f"{LINE} odd r1c1"], "line 3: 'odd r1c1' is no board"),
        ([LINE, "530070", LINE], "line 2: '530070' is no board"),
        ([*NINE[:2], "hello", *NINE[2:]], "line 3 is no row"),
        ([f"grid = {ARRAY}", f"cages = {ARRAY}"], "line 2: the key 'cages'"),
        ([json.dumps([ARRAY, [[0, 1], [1, 2]]])], r"'\[0, 1\]' is no board"),
        ([f'<?xml version="1.0"?><s><p>{LINE}</p><antiknight/></s>'], "the key 'antiknight'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_unclear_or_unread_stops_the_reading(lines, message):
    with pytest.raises(InputError, match=message):
        read(*lines)


@pytest.mark.parametrize(
    "line",
    [
        "Odd: r2c2, r3c3",
        "Odd: B2",
        "R1C1 < R1C2",
        "row 1 column 2 is odd",
        "Thermo A1 A2",
        "Cage 10: (0,0) (0,1)",
        "x sum 12 left 3",
        "3;0,0;0,1",
        "3 2",
        "A A B B",
    ],
)
def test_a_line_of_data_is_no_title(line):
    for lines, number in (([line, GRID], 1), ([GRID, line], 5)):
        with pytest.raises(InputError, match=f"line {number}: "):
            read(*lines)


@pytest.mark.parametrize(
    "title", ["Puzzle 12 of 2026", "12)", "4x4", "SE 7.1/1.2", "第1題", "Odd one"]
)
def test_one_line_of_words_is_a_title_and_more_get_a_notice(title):
    (board,), notices = read("sep=;", "```", title, GRID, "```")
    assert (board.title, notices) == (title, "")
    assert "line 2: this text is not applied" in read(title, "by Ann", GRID)[1]


@pytest.mark.parametrize(
    "member",
    [
        {"whiteDots": [["r1c1", "r1c2"]]},
        {"odd": ARRAY},
        {"pairs": [[0, 0, 0, 1], [1, 1, 1, 2]]},
        {"shaded": [5]},
        {"marks": "r1c1"},
        {"lines": "0,0 0,1"},
        {"antiKnight": True},
        {"boxWidth": 2},
        {"more": {"a": [1, 2]}},
    ],
    ids=str,
)
def test_a_key_with_data_is_named(member):
    with pytest.raises(InputError, match=f"key '{next(iter(member))}'"):
        read(json.dumps({"puzzle": ARRAY} | member))


def test_any_other_key_is_a_label_or_gets_a_notice():
    labels = {"puzzle": ARRAY, "id": 3, "difficulty": "easy", "diagonal": False, "cages": []}
    assert read(json.dumps(labels)) == ([Board(4, "".join(FOUR))], "")
    assert "the key 'wraps' is not applied" in read(json.dumps(labels | {"wraps": True}))[1]


@pytest.mark.parametrize("board", [GRID, LINE, json.dumps(ARRAY)])
def test_credits_belong_to_the_board_after_them(board):
    lines = ["# title: Cage #2, r1c1", "#Author:Ann", board, "", board, "", "# title: B,,,", board]
    found = [(each.title, each.author) for each in read(*lines, "", board)[0]]
    assert found == [("Cage #2, r1c1", "Ann"), ("", ""), ("B", ""), ("", "")]


@pytest.mark.parametrize(
    ("start", "opening", "closing"),
    [("", "[", "]"), ("", "[\n", "]"), ("a = ", "(", ",)"), ("", '{"a":', "}")],
)
def test_nesting_is_allowed_to_32_levels(start, opening, closing):
    assert read(f'{start}{opening * 32}"{LINE}"{closing * 32}')[0] == [Board(9, LINE)]
    with pytest.raises(InputError, match="limit of 32 levels"):
        read(f'{start}{opening * 33}"{LINE}"{closing * 33}')


def test_the_bracket_of_a_streamed_array_counts_as_a_level(monkeypatch):
    for module in ("source", "text.literals"):
        monkeypatch.setattr(f"twinsudoku.formats.{module}.MAX_JSON_LENGTH", 300)

    def array(depth):
        return ["[", *[f'["{LINE}"],'] * 5, f'{"[" * depth}"{LINE}"{"]" * depth}', "]"]

    assert len(read(*array(31), *array(31))[0]) == 12
    with pytest.raises(InputError, match=r"line 7: .* limit of 32 levels"):
        read(*array(32))


@pytest.mark.parametrize("start", ["", "data = "])
def test_an_object_past_its_limit_is_refused_before_any_line_is_cut(start, monkeypatch):
    for module in ("source", "text.literals"):
        monkeypatch.setattr(f"twinsudoku.formats.{module}.MAX_JSON_LENGTH", 300)
    monkeypatch.delattr("twinsudoku.formats.text.rows.Cutter.row")
    with pytest.raises(InputError, match="line 1: the JSON is over the limit"):
        read(start + json.dumps({"grids": [ARRAY] * 9}, indent=1))


def test_an_error_carries_its_place_also_to_another_process():
    with pytest.raises(InputError) as caught:
        read(GRID, "[rules]", "odd r5c1")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.source, error.line) == ("text", 6)
    assert str(error) == f"text, line 6: {error.cause}"
