"""Boards as programs print them, and the text around boards that must not be lost in silence."""

import json
import pprint
import random
import tracemalloc
from math import isqrt

import numpy as np
import pytest

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import SYMBOLS
from twinsudoku.formats import board_text, read_boards
from twinsudoku.formats.source import Block, Lines
from twinsudoku.formats.text.literals import find_literal

BOX_WIDTHS = {4: 2, 6: 3, 9: 3, 16: 4}


def made(size, seed, share=0.5):
    """Return rows of numbers, 0 for a blank. The last row is empty, unless the grid is full."""
    chance, wide = random.Random(seed), BOX_WIDTHS[size]
    high, digits = size // wide, chance.sample(range(1, size + 1), size)
    grid = [
        [digits[(wide * (r % high) + r // high + c) % size] for c in range(size)]
        for r in range(size)
    ]
    if share == 1:
        return grid
    kept = [[digit * (chance.random() < share) for digit in row] for row in grid[1:-1]]
    return [[*grid[0][:-1], 0], *kept, [0] * size]


def line(grid):
    return "".join(SYMBOLS[digit] for row in grid for digit in row)


def cells(grid, blank):
    return [[str(digit or blank) for digit in row] for row in grid]


def joined(rows, between=",", around="{}"):
    return "".join(around.format(between.join(row)) + "\n" for row in rows)


def square(text, between=""):
    size = isqrt(len(text))
    return joined([text[at : at + size] for at in range(0, len(text), size)], between)


def count(grid, first):
    return [str(first + at) for at in range(len(grid))]


def labelled(grid, corner, labels, blank=""):
    rows = [[label, *row] for label, row in zip(labels, cells(grid, blank), strict=False)]
    return [[*corner, *count(grid, 1)], *rows]


def markdown(rows, between="|", around="|{}|"):
    return joined([rows[0], [":-:"] * len(rows[0]), *rows[1:]], between, around)


def framed(grid, margin, gap, corner="+"):
    size, wide = len(grid), BOX_WIDTHS[len(grid)]
    rows = cells(grid, " ") if gap else [line([row]).replace(".", " ") for row in grid]
    rows = [[cell.rjust(len(str(size)) if gap else 1) for cell in row] for row in rows]
    boxes = [
        [margin + gap.join(r[c : c + wide]) + margin for c in range(0, size, wide)] for r in rows
    ]
    ruler = joined([["-" * len(box) for box in boxes[0]]], corner, corner + "{}" + corner)
    return ruler + joined(boxes, "|", "|{}|") + ruler


def nulls(grid):
    return [[digit or None for digit in row] for row in grid]


FORMS = {
    "pprint": lambda g: "grid = " + pprint.pformat(nulls(g)) + "  # mine",
    "tuples": lambda g: pprint.pformat(tuple(map(tuple, g))),
    "strings": lambda g: pprint.pformat(square(line(g)).split()),
    "numpy": lambda g: repr(np.array(g, np.int8)),
    "numpy floats": lambda g: str(np.array(nulls(g), float)),
    "numpy flat": lambda g: str(np.ravel(g)),
    "numpy strings": lambda g: str(np.array(cells(g, " "))),
    "numpy scalars": lambda g: str(list(map(list, np.array(g)))),
    "savetxt": lambda g: joined([[f"{digit:.18e}" for digit in row] for row in g], " "),
    "exponents": lambda g: joined([[f"{digit:.1E}".replace(".0", "") for digit in r] for r in g]),
    "indented json": lambda g: json.dumps(nulls(g), indent=2),
    "object": lambda g: json.dumps({"userId": "1" * 16, "tags": [1, 2, 3, 4], "grid": g}, indent=1),
    "flat grid key": lambda g: json.dumps({"grid": np.ravel(g).tolist()}),
    "array in a field": lambda g: f'7,"{g}",easy',
    "c": lambda g: "int b[9][9] = {\n" + joined(cells(g, 0), ", ", "{{{}}},") + "};",
    "javascript": lambda g: "b = [\n" + joined(cells(g, "null"), ", ", "[{}], // a row") + "];",
    "matlab": lambda g: "A = [" + joined(cells(g, 0), " ", "{};") + "]",
    "minizinc": lambda g: "start = [|\n" + joined(cells(g, "_"), ", ", "{}|") + "];",
    "array2d": lambda g: "x = array2d(1..9, 1..9, [\n" + joined(cells(g, "_"), ",", "{},") + "]);",
    "commas": lambda g: joined(cells(g, 0), ", ", "{},")[:-2],
    "a row a field": lambda g: ",".join(square(line(g)).split()),
    "xml": lambda g: f'<?xml version="1.0"?>\n<a><b>My 12 puzzles</b><c d="{line(g)}"/></a>',
    "header from 0": lambda g: joined([count(g, 0), *cells(g, "")]),
    "header from 1": lambda g: joined([count(g, 1), *cells(g, 0)], ";"),
    "labels": lambda g: joined(labelled(g, "x", count(g, 1)), "\t"),
    "letter labels": lambda g: joined(labelled(g, [""], "ABCDEFGHIJKLMNOP")),
    "row labels": lambda g: joined(labelled(g, "", count(g, 0), "NaN"), "  "),
    "markdown": lambda g: markdown(cells(g, "")),
    "empty header": lambda g: markdown([[" "] * len(g), *cells(g, " ")], " | ", "| {} |"),
    "numbered header": lambda g: markdown([count(g, 1), *cells(g, "")]),
    "tight frame": lambda g: framed(g, "", ""),
    "close frame": lambda g: framed(g, "", " "),
    "wide frame": lambda g: framed(g, " ", "  "),
    "frame of commas": lambda g: framed(g, " ", " ", ","),
    **{name: lambda g, name=name: f"{name},{line(g)}" for name in ('"No #2"', "#2", "a//b")},
}
MANY = {
    "spaces": lambda grids: " ".join(map(line, grids)),
    "commas": lambda grids: ",".join(map(line, grids)),
    "strings": lambda grids: json.dumps(list(map(line, grids))),
    "records": lambda grids: json.dumps([{"puzzle": line(grid)} for grid in grids], indent=1),
    "numpy": lambda grids: str(np.array(grids)),
    "statements": lambda grids: "; ".join(f"a = {grid}" for grid in grids),
}

GRID = made(9, 1)
PUZZLE, OTHER, SOLUTION = line(GRID), line(made(9, 2)), line(made(9, 1, share=1))
SHEET = cells(GRID, "")
MAP = "".join(str(row // 3 * 3 + column // 3) for row in range(9) for column in range(9))
LETTER_MAP = MAP.translate(str.maketrans("012345678", "ABCDEFGHI"))
PLAYED = PUZZLE[:8] + "{}" + SOLUTION[8] + PUZZLE[9:]


def read(text):
    notices = []
    boards = list(read_boards(text + "\n", notify=notices.append))
    return [board.givens for board in boards], " ".join(notices)


def opensudoku(cell, given, played):
    data = "".join(cell.format(digit or played, int(not digit)) for digit in given)
    return (
        f'<opensudoku>\n<game created="1700000000000" data="version: 2&#10;{data}"/></opensudoku>'
    )


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("size", BOX_WIDTHS)
def test_a_printed_board_is_read_alone_and_among_others(form, size):
    grids = [made(size, seed) for seed in range(3)]
    texts = [FORMS[form](grid) for grid in grids]
    assert read(texts[0])[0] == [line(grids[0])]
    assert read("\n\n".join(texts).replace("\n", "\r\n"))[0] == list(map(line, grids))


@pytest.mark.parametrize("form", MANY)
@pytest.mark.parametrize("size", [4, 6, 9])
def test_every_board_on_a_line_or_in_a_value_is_read(form, size):
    grids = [made(size, seed) for seed in range(3)]
    assert read(MANY[form](grids)) == (list(map(line, grids)), "")


def test_the_fast_path_leaves_a_line_of_two_boards_to_the_tokeniser():
    text = f"{PUZZLE}\n{PUZZLE}\n{PUZZLE} {OTHER}\n#7,{OTHER}\n" * 4
    assert read(text)[0] == [PUZZLE, PUZZLE, PUZZLE, OTHER, OTHER] * 4


def test_an_empty_band_of_a_16x16_is_not_four_small_boards():
    grid = [*made(16, 1)[:12], *[[0] * 16] * 4]
    bands = [joined([line([row]) for row in grid[at : at + 4]], "") for at in (0, 4, 8, 12)]
    assert read("\n".join(bands))[0] == [line(grid)]


def test_a_sheet_with_empty_rows_has_a_limit(monkeypatch):
    monkeypatch.setattr("twinsudoku.formats.text.grids.MAX_SHEET_ROWS", 20)
    with pytest.raises(InputError, match="line 21: a sheet with empty rows is over the limit"):
        read(joined(SHEET) * 3)


def test_brackets_that_only_open_are_not_followed_to_the_end_of_the_file():
    blocks = iter([Block("[\n", 1)] * 1000)
    with pytest.raises(InputError, match="nested"):
        find_literal(1, "[", Lines(blocks))
    assert len(list(blocks)) > 900


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (f"Windoku\n{square(PUZZLE)}", "line 1: this text is not applied"),
        (f"# Sudoku-X\n{PUZZLE}", "line 1: this text is not applied"),
        (f"[Killer]\n{PUZZLE}", "line 1: this text is not applied"),
        (f"https://www.sudokuwiki.org/sudokux.aspx?bd={PUZZLE}", "not applied"),
        (json.dumps({"puzzle": PUZZLE, "type": "killer"}), "not applied"),
        (json.dumps({"solution": SOLUTION, "puzzle": PUZZLE}), "may hold a board"),
        (f"{PUZZLE}\n# {OTHER}", "line 2: text that may hold a board"),
        (f"{PUZZLE} {LETTER_MAP}", "line 1: text that may hold a board"),
        (square(PUZZLE) + square(LETTER_MAP), "line 11: this text is not applied"),
        (f"{PUZZLE},{SOLUTION}", "line 1: a full grid beside"),
        (f'{{"a": 1}}\n{PUZZLE}', "line 1: the key 'a' is not applied"),
        (
            f"https://puzz.link/p?sudoku/9/9/g1\n{PUZZLE}",
            "line 1: this link to puzz.link",
        ),
        (FORMS["labels"](GRID), "line 1: labels"),
        (f":0000:x:{PUZZLE}:311 212::", "not givens"),
        (f":0000:x:{PLAYED.format('+')}:::", "not givens"),
        (joined([[*cells(GRID, 0)[0][:8], "u5"], *cells(GRID, 0)[1:]], " "), "not givens"),
        (opensudoku("{}|0|{}|", np.ravel(GRID), 5), "line 2: a player's entries"),
        (opensudoku("{}|0|0|{}|", np.ravel(GRID), 0), ""),
        (opensudoku("{}|-|{}|", np.ravel(GRID), 0), ""),
        (f"https://sudoku.coach/en/play/{PUZZLE}", ""),
        (f"Sum of all fears (1, 2)\n{square(PUZZLE)}", ""),
        (f"{PUZZLE}\nzzz 1", "line 2: this text is not applied"),
        (f"{PUZZLE}, [1, 2, 3, 4]", ""),
        (f"# old = {made(4, 1)}\n{PUZZLE}", "line 1: text that may hold a board"),
        (f"Room 101: [hard\n{square(PUZZLE)}", ""),
        (f"# Anti-king\n{PUZZLE}\n[rules]\nantiking", ""),
        (markdown([list("ABCDEFGHI"), *cells(GRID, " ")], " | ", "| {} |"), ""),
    ],
    ids=lambda value: value[:25],
)
def test_only_what_could_matter_gets_a_notice(text, said):
    givens, notices = read(text)
    assert givens == [PUZZLE]
    assert said in notices if said else not notices


@pytest.mark.parametrize(
    ("remark", "said"),
    [(f":1:{SOLUTION}", "line 3: a full grid"), (" hyper", "line 3: this text is not applied")],
)
def test_the_fast_path_gives_the_same_notices(remark, said):
    assert said in read(f"{PUZZLE}\n{PUZZLE}\n{PUZZLE}{remark}\n{PUZZLE}")[1]


@pytest.mark.parametrize(
    ("text", "givens", "said"),
    [
        ("1,2,3,4\n,,1,\n,1,,\n,,,1\n,,,", "1234..1..1.....1", "read as givens"),
        ("1,2,3,4\n1,,,\n,,1,\n,1,,\n,,,", "1.....1..1......", "labels"),
        ("|1|2|3|4|\n|-|-|-|-|\n||1|||\n|||1||\n||||1|\n|||||", ".1....1....1....", "labels"),
        (",,,,,,,\n" * 7 + ",1,,,,,,8", "." * 57 + "1.....8", ""),
        ("1,,,\n2,,,\n3,,,\n4,,,", "1...2...3...4...", ""),
        ("1234" * 4, "1234" * 4, ""),
    ],
)
def test_labels_margins_and_maps_are_told_from_givens(text, givens, said):
    found, notices = read(text)
    assert found == [givens]
    assert said in notices if said else not notices


def test_empty_rows_that_may_be_spacers_get_a_notice():
    givens, notices = read("1,,,\n,,,\n,,2,\n,,,\n,,,\n3,,,\n,,,\n,,,\n,,,\n,,,\n,4,,\n,,,")
    assert givens == ["1.........2.....", "....3...........", ".........4......"]
    assert "read as rows of blanks" in notices


@pytest.mark.parametrize("marker", ["-{}", "{}*", "[{}]", "{}a"])
def test_a_marked_candidate_stays(marker):
    text = "1 {} 3 4\n3 4 12 12\n2 13 4 13\n4 13 12 123\n"
    marked, plain = (
        next(read_boards(text.format(c), notify=print)) for c in (marker.format(24), 24)
    )
    assert "only r1c2 2 4" in board_text(marked)
    assert marked == plain


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (square(PUZZLE) + square(MAP), "line 10: this is a map of regions"),
        (f"{PUZZLE}\n{MAP}", "line 2: this is a map of regions"),
        (f"{PUZZLE};{MAP.replace('0', '9')}", "line 1: this is a map of regions"),
        (joined([["", "n/a", *[""] * 7], *SHEET[1:]]), "line 1: 'n/a'"),
        (joined([["#N/A", *SHEET[0][1:]], *SHEET[1:]]), "line 1: '#N/A'"),
        (joined([["#DIV/0!", *SHEET[0][1:]], *SHEET[1:]]), "line 1: '#DIV/0!'"),
        (joined([count(GRID, 0), *SHEET[:-1]]), "under these labels lacks a row"),
        (joined([["", *row[1:], ""] for row in SHEET]), "which empty rows and columns"),
        (square(PUZZLE) + "123456789", "if line 10 holds labels"),
        *((PUZZLE.replace(".", blank), "r1c9 holds .* is a blank") for blank in "?o#"),
        ("1 -1 3 4\n3 4 -1 -1\n2 1 4 3\n4 3 2 -1", "'-1' is neither"),
        (str([GRID[:8], [*GRID, GRID[0]]]), "8 rows of 9"),
        (pprint.pformat([*GRID[:3], GRID[3][1:], *GRID[4:]]), "line 4: a row of 8"),
        (json.dumps([PUZZLE, OTHER[1:]]), "80 cells"),
        (str(np.ones((70, 4, 4), int)), r"\.\.\. in place"),
        (json.dumps({"grid": GRID}, indent=1)[:-2], "broken JSON"),
        (f"{{'a': '{PUZZLE}', 'a': '{OTHER}'}}", "'a' twice"),
        ('<?xml version="1.0"?>\n<a>\n</b>', "line 3: broken XML"),
        (joined([["9" * 5000, *[""] * 5, "1", "2", "3", "4"]] * 9), "line 1"),
        ("<opensudoku>\ud800", "broken XML"),
        (opensudoku("{}|0|{}|", np.ravel(GRID)[1:], 0), "line 2: .* this OpenSudoku game"),
        ("https://example.org/penpa-edit/#m=solve&p=7VRN", "link to example.org/penpa"),
        ("sigh.github.io/Interactive-Sudoku-Solver/?q=.~R1C1_5", "Interactive-Sudoku-Solver"),
        ("https://www.sudokuwiki.org/sudoku.htm?bd=S9B" + "0a01" * 40, "link to www.sudokuwiki"),
    ],
    ids=lambda value: value[:25],
)
def test_a_refusal_names_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_an_array_over_the_limit_is_read_an_item_at_a_time(monkeypatch):
    for module in ("source", "text.literals"):
        monkeypatch.setattr(f"twinsudoku.formats.{module}.MAX_JSON_LENGTH", 1000)
    assert read(json.dumps([GRID] * 9, indent=1))[0] == [PUZZLE] * 9
    with pytest.raises(InputError, match="over the limit"):
        read(json.dumps({"grids": [GRID] * 9}, indent=1))


def test_a_long_list_of_grids_needs_no_more_memory_than_a_short_one(tmp_path):
    def peak(boards):
        path = tmp_path / "grids.txt"
        path.write_text(square(PUZZLE, " " * 12) * boards)
        tracemalloc.start()
        try:
            assert sum(board.givens == PUZZLE for board in read_boards(path)) == boards
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(200) < 1.3 * peak(100)


@pytest.mark.parametrize(
    "arguments",
    [
        *({"source": source} for source in (np.array(GRID), GRID, None, PUZZLE.encode(), 7)),
        {"source": PUZZLE, "alphabet": list("123456789")},
        {"source": PUZZLE, "notify": "print"},
    ],
)
def test_an_argument_of_the_wrong_type_is_bad_input(arguments):
    with pytest.raises(InputError, match=r"not (ndarray|list|NoneType|bytes|int|str)"):
        next(read_boards(**arguments))
