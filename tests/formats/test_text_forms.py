"""Every text form, as its makers write it and as Windows and spreadsheets resave it."""

import io
import sys
import tracemalloc
from dataclasses import astuple

import pytest

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import SYMBOLS, cell_name
from twinsudoku.formats import board_text, read_boards

SOLUTION = "".join(str((3 * (r % 3) + r // 3 + c) % 9 + 1) for r in range(9) for c in range(9))
PUZZLE = "".join(digit if cell * cell % 7 == 2 else "." for cell, digit in enumerate(SOLUTION))
OTHER = PUZZLE[::-1]
ZEROS = PUZZLE.replace(".", "0")
LARGE = "".join(
    SYMBOLS[(4 * (r % 4) + r // 4 + c) % 16 + 1] if (r * r + 2 * c) % 5 < 2 else "."
    for r in range(16)
    for c in range(16)
)
SMALL = "1....2....3....4"


def split(cells, width):
    return [cells[start : start + width] for start in range(0, len(cells), width)]


def rows(cells, between="", blank="."):
    cells = [blank if cell == "." else cell for cell in cells]
    return "".join(between.join(row) + "\n" for row in split(cells, round(len(cells) ** 0.5)))


def boxed(cells, ruler, row="| {} | {} | {} |", between=" ", framed=True):
    lines = [row.format(*map(between.join, split(each, 3))) for each in split(list(cells), 9)]
    inner = f"\n{ruler}\n".join("\n".join(band) for band in split(lines, 3))
    return f"{ruler}\n{inner}\n{ruler}\n" if framed else f"{inner}\n"


def read(text, **options):
    notices = []
    return list(read_boards(text + "\n", notify=notices.append, **options)), " ".join(notices)


def rules(board):
    return board_text(board).splitlines()[2:]


def givens(text, **options):
    return [board.givens for board in read(text, **options)[0]]


FRAME = "+-------+-------+-------+"
NUMBERS = [str(SYMBOLS.index(symbol)) for symbol in LARGE]
HEX = LARGE.translate(str.maketrans(SYMBOLS[1:], "0123456789ABCDEF"))
MARKS = [
    "".join(sorted({digit, "1", "5"})) if given == "." else given
    for given, digit in zip(PUZZLE, SOLUTION, strict=True)
]

ONE_BOARD = {
    **{f"line with {blank}": PUZZLE.replace(".", blank) for blank in ".0_*xX- "},
    **{f"rows with {blank}": rows(PUZZLE, blank=blank) for blank in ".0_*xX-"},
    **{f"line and {tail}": PUZZLE + tail for tail in (" ED=7.1/1.2/1.2", "#hard", ";Ann", "\t9")},
    "tdoku": f"{PUZZLE}:1:{SOLUTION}",
    "solution beside": f"{ZEROS} {SOLUTION}",
    "solution first": f"{SOLUTION},{ZEROS}",
    "exchange": f"000018343050 {ZEROS}  1.2",
    "rows on one line": " ".join(split(ZEROS, 9)),
    "a field a cell": ",".join(ZEROS),
    "kaggle": f"id,puzzle,solution,clues,difficulty\n1,{PUZZLE},{SOLUTION},23,2.2",
    "quoted": f'"quizzes";"solutions"\n"{ZEROS}";"{SOLUTION}"\n;\n',
    "count first": f"49151\n{ZEROS}",
    "spaced": rows(PUZZLE, " "),
    "spaced stars": rows(PUZZLE, " ", "*"),
    "bands": boxed(PUZZLE, "", "{} {} {}", "", framed=False),
    "sdk": f"#AAnn\n#B1.2.2026\n[Puzzle]\n{rows(PUZZLE)}[State]\n{rows(OTHER)}",
    "ss": boxed(PUZZLE, "-" * 11, "{}|{}|{}", "", framed=False) + "\nI001\nE02009",
    "ss with dashes": boxed(PUZZLE.replace(".", "-"), "-" * 11, "{}|{}|{}", "", framed=False),
    "ss with bangs": boxed(PUZZLE, "---!---!---", "{}!{}!{}", "", framed=False),
    "framed ss": boxed(PUZZLE, " *-----------*", " |{}|{}|{}|", ""),
    "forum": f"[code]{boxed(PUZZLE, FRAME)}[/code]",
    "dotted frame": boxed(PUZZLE, ".-------.-------.-------."),
    "spaced ruler": boxed(ZEROS, "- - - - - - - - - - -", "{} | {} | {}", framed=False),
    "unicode frame": boxed(PUZZLE, "├───────┼───────┼───────┤", "│ {} │ {} │ {} │"),
    "spaces as blanks": boxed(PUZZLE.replace(".", " "), FRAME),
    "tight spaces": boxed(PUZZLE.replace(".", " "), "+-----+-----+-----+", "|{}|{}|{}|"),
    "euler": f"Grid 01\n{rows(ZEROS)}",
    "dated": f"25-12-2026\n{'=' * 9}\n{rows(PUZZLE)}",
    "underlined": f"Mondays\n{'-' * 9}\n{rows(PUZZLE)}{'-' * 81}",
    "qqwing": f"{rows(PUZZLE)}\n{rows(SOLUTION)}\nThe solution to the puzzle is unique.",
    "clipboard": "\n".join(
        boxed(grid, FRAME) for grid in (PUZZLE, "1" + PUZZLE[1:], ["1", *MARKS[1:]])
    ),
    "python": "[" + ",\n ".join(str(list(map(int, row))) for row in split(ZEROS, 9)) + "]",
    **{f"sheet with {d!r} {b!r}": rows(PUZZLE, d, b) for d in ",;\t" for b in ("", "0", "_", "X")},
    "json rows": str([list(map(int, row)) for row in split(ZEROS, 9)]),
    "link as a remark": f"{PUZZLE} https://sudokupad.app/fpuzzlesN4Ig",
    "padded sheet": rows(PUZZLE, " , ", " "),
    "sheet of floats": rows([f"{cell}.0" if cell != "." else "" for cell in PUZZLE], ","),
    "titled sheet": f"Monday,,,,,,,,\n,,,,,,,,\n{rows(PUZZLE, ',', '')}",
    "sheet and empty rows": rows(PUZZLE, ";", "") + ";;;;;;;;\n" * 3,
    "sheet with a last delimiter": rows(ZEROS, ",").replace("\n", ",\n"),
    "sheet with a margin": ",,,,,,,,,\n," + rows(ZEROS, ",").replace("\n", "\n,")[:-1],
}
RESAVES = {
    "as it is": lambda text: text.encode(),
    "bom and crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "double spaced": lambda text: text.replace("\n", "\n\n").encode(),
    "titled": lambda text: "Café no. 12 of 2026\n\n".encode("cp1252") + text.encode(),
}


@pytest.mark.parametrize("form", ONE_BOARD)
def test_each_form_gives_the_same_board_however_it_is_saved(form, tmp_path):
    for how, resave in RESAVES.items():
        path = tmp_path / "board.dat"
        path.write_bytes(resave(ONE_BOARD[form]))
        (board,) = read_boards(path, notify=lambda _: None)
        assert (board.givens, board.rules, board.name) == (PUZZLE, (), "board.dat"), how


@pytest.mark.parametrize(
    ("text", "alphabet", "notice"),
    [
        (LARGE, SYMBOLS, ""),
        (rows(LARGE).lower(), SYMBOLS, ""),
        (rows(LARGE, " ", "0"), SYMBOLS, ""),
        ("\n".join(split(rows(LARGE), 4 * 17)), SYMBOLS, ""),
        (rows(NUMBERS, ", "), SYMBOLS, ""),
        (rows(NUMBERS, " "), SYMBOLS, ""),
        ("".join(number.zfill(2) for number in NUMBERS), SYMBOLS, ""),
        (rows(HEX, blank="-"), ".0123456789ABCDEF", "0123456789ABCDEF"),
        (
            rows(LARGE.translate(str.maketrans(SYMBOLS[1:], "ABCDEFGHIJKLMNOP"))),
            ".ABCDEFGHIJKLMNOP",
            "ABCDEFGHIJKLMNOP",
        ),
    ],
)
def test_the_alphabets_of_16x16(text, alphabet, notice):
    (board,), said = read(text)
    assert (board.givens, board.alphabet) == (LARGE, alphabet)
    assert notice in said if notice else not said


def test_an_alphabet_can_be_named():
    assert givens("W....O....R....D", alphabet="word") == [SMALL]
    assert givens("9" + "." * 255, alphabet="0-9A-F") == ["A" + "." * 255]
    with pytest.raises(InputError, match="4 to 16 different"):
        givens(SMALL, alphabet="1-16")


@pytest.mark.parametrize(("count", "sizes"), [(15, [4] * 15), (16, [16]), (32, [4] * 32)])
def test_only_sixteen_lines_of_sixteen_are_one_board(count, sizes):
    assert [board.size for board in read(f"{SMALL}\n" * count)[0]] == sizes


def test_forms_and_sizes_may_be_mixed():
    text = f"{SMALL}\n\n{rows(LARGE)}{rows(LARGE)}\n{PUZZLE}\n{rows(OTHER)}{rows(SMALL)}{SMALL}"
    assert givens(text) == [SMALL, LARGE, LARGE, PUZZLE, OTHER, SMALL, SMALL]


@pytest.mark.parametrize("blank", "-_*")
def test_a_row_of_blanks_is_no_ruler(blank):
    puzzle = "." * 9 + PUZZLE[9:]
    assert givens(rows(puzzle, blank=blank)) == [puzzle]
    assert givens(rows("." * 81, blank=blank)) == ["." * 81]


@pytest.mark.parametrize("count", [1, 2, 5])
def test_a_sheet_tells_rows_of_blanks_from_spacers(count):
    sparse = "1..4...........1"
    assert givens(",,,\n".join([rows(sparse, ",", "")] * count)) == [sparse] * count


def test_only_a_grid_that_completes_the_puzzle_before_it_is_dropped():
    wrong = SOLUTION[::-1]
    boards, said = read(f"{PUZZLE}\n{SOLUTION}\n{SOLUTION}\n{PUZZLE}\n{wrong}")
    assert [board.givens for board in boards] == [PUZZLE, SOLUTION, PUZZLE, wrong]
    assert [board.name for board in boards] == ["text:1", "text:2", "text:3", "text:4"]
    assert "line 2" in said


@pytest.mark.parametrize(
    "text",
    [
        boxed(MARKS, FRAME),
        boxed([f"#{marks}*" if len(marks) == 3 else marks for marks in MARKS], FRAME),
        rows(MARKS, " "),
        rows(MARKS, ","),
        "".join(d if d in marks else "." for marks in MARKS for d in "123456789"),
    ],
)
def test_pencil_marks_are_givens_and_only_rules(text):
    (board,), said = read(text)
    assert board.givens == PUZZLE
    lists = [(cell, marks) for cell, marks in enumerate(MARKS) if len(marks) > 1]
    assert rules(board) == [f"only {cell_name(cell, 9)} {' '.join(marks)}" for cell, marks in lists]
    assert "only rule" in said


def test_64_symbols_are_candidates_only_where_they_cannot_be_an_8x8():
    assert givens("1" + "." * 63) == ["1" + "." * 63]
    (board,), _ = read("1..." + "...." + "1234" * 14)
    assert board.givens == "1" + "." * 15
    assert rules(board) == ["only r1c2 1", "only r1c2 2"]


def test_rules_apply_to_every_board_at_its_own_size():
    boards, _ = read(f"{SMALL}\n{PUZZLE}\n[Rules],,\n# a dot\nWHITE R1C1, r2c1  # here\n")
    assert list(map(rules, boards)) == [["white r1c1 r2c1"]] * 2


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (f"{PUZZLE}\nantinight", "line 2: this text is not applied"),
        (f"{PUZZLE} anti-knight", "line 1: this text is not applied"),
        (f"{SMALL}\n[rules]\nthermo r1c1 r1c2 r1c3 r1c4 r2c4", "line 3: no grid obeys"),
        (ONE_BOARD["sdk"], "not givens"),
        (ONE_BOARD["titled sheet"], "left out"),
    ],
)
def test_what_is_passed_over_gets_a_notice(text, said):
    assert said in read(text)[1]


def test_a_notice_comes_once_and_is_a_warning_by_default():
    with pytest.warns(UserWarning, match="solution") as caught:
        assert len(list(read_boards(f"{PUZZLE}\n{SOLUTION}\n" * 3))) == 3
    assert len(caught) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no board"),
        ("Dear diary", "line 1: 'Dear diary' is no board"),
        (f"{PUZZLE}\n{PUZZLE[1:]}", "line 2: 80 cells"),
        (f"{PUZZLE}\n{PUZZLE}5", "line 2: 82 cells"),
        (f"{PUZZLE}\n{PUZZLE[:3]}", "line 2: .* is no board"),
        (f"{PUZZLE}\n{PUZZLE[:7]}\n{PUZZLE}", "line 2: .* 1 row of 7"),
        (f"{ZEROS[1:]},{SOLUTION}", "line 1: 80 cells"),
        (f"{PUZZLE}\n?{PUZZLE[1:]},{SOLUTION}", r"line 2: r1c1 holds '\?'"),
        ("quizzes,solutions\n4.30021E+78,8.64371E+80", "line 2: a spreadsheet"),
        (rows(PUZZLE)[1:], "line 2: a row of 9 cells, but line 1 has 8"),
        (rows(PUZZLE)[:34] + rows(PUZZLE)[35:], "line 4: a row of 8 cells"),
        (rows(PUZZLE)[:80], "8 rows of 9"),
        (rows(PUZZLE) + PUZZLE[:9], "line 10: .* 1 row of 9"),
        (rows("?" + PUZZLE[1:]), r"line 1: '\?' is neither"),
        (rows(PUZZLE[:40] + "o" + PUZZLE[41:]), "line 5: 'o' is neither"),
        (rows(LARGE)[: 17 * 15], "15 rows of 16"),
        ("7" + "." * 35, "r1c1 holds '7'"),
        (rows(["17", *NUMBERS[1:]], ","), "r1c1 holds '17'"),
        (rows(["n/a", *ZEROS[1:]], ","), "line 1: 'n/a' is neither"),
        ("5" + SMALL[1:], "r1c1 holds '5'"),
        (rows(LARGE)[:40] + "1" + rows(LARGE)[40:], "line 3: a row of 17 cells"),
        (f"{rows(PUZZLE)}[State]\n{rows(PUZZLE)}antiking", r"line 20: .* under a \[rules\]"),
        ("0G" + "." * 254, "--alphabet"),
        ("21" + "." * 727, "r1c1 has '2' in the place of 1"),
        (",,,\n,,,\n,1,,\n,,,\n,,,", "unclear"),
        (f"{SMALL}\nAntiKnight", r"line 2: .* under a \[rules\]"),
        (f"whte r1c1 r1c2\n{SMALL}", r"line 1: .* under a \[rules\]"),
        (f"{SMALL} [rules] antiknight", "a line of its own"),
        (f"[rules]\nantiknight\n{SMALL}", "line 1: no board comes before"),
        (f"{SMALL}\n[rules]\n\nthermos r1c1 r1c2", "line 4: .* did you mean thermo"),
        (f"{SMALL}\n[rules]\n{SMALL}", "line 3: .* is no rule"),
        (f"{PUZZLE}\n{SMALL}\n[rules]\nodd r5c1", "line 4: r5c1 is outside the 4x4"),
        (f"{SMALL}\n[rules]\ndisjoint\nboxes 3x3", "line 4: boxes of 3x3"),
        (f"{SMALL}\n{'.' * 1_100_000}", "line 2: over the limit"),
        ("1\x002\x003\x00", "NUL"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_input_names_its_line_and_cause_before_any_board(text, message):
    with pytest.raises(InputError, match=message):
        next(read_boards(text + "\n", notify=lambda _: None))


def test_a_source_may_be_a_typed_board_or_standard_input(monkeypatch):
    for text in (PUZZLE, SMALL, LARGE):
        assert [board.givens for board in read_boards(text)] == [text]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(PUZZLE.encode("utf-16"))))
    assert [(board.name, board.givens) for board in read_boards("-")] == [("stdin", PUZZLE)]


@pytest.mark.parametrize("name", ["missing.txt", "2026122511263400.txt", "."])
def test_a_path_that_is_no_file_is_named(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=f"^{name}: "):
        next(read_boards(name))


def test_a_long_list_needs_no_more_memory_than_a_short_one(tmp_path):
    def peak(count):
        path = tmp_path / f"{count}.txt"
        path.write_text(f"{ZEROS}\n" * count + "[rules]\nantiking")
        tracemalloc.start()
        try:
            assert sum(len(board.rules) for board in read_boards(path)) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(40_000) < 1.5 * peak(10_000)


def test_the_fast_path_for_lists_reads_as_the_tokeniser_does():
    lines = [PUZZLE, f"7,{OTHER},x", "", "# hard", PUZZLE.replace(".", "_") + " by Ann", SOLUTION]
    lines += [f"{SOLUTION[::-1]} {OTHER}", SMALL, ZEROS, "*" * 81, f"{OTHER} killer"]
    fast, fast_notices = read("\n".join(lines * 3))
    slow, slow_notices = read("\n".join(f" {line}" for line in lines * 3))
    assert len(fast) == 21
    assert [astuple(board) for board in fast] == [astuple(board) for board in slow]
    assert sorted(fast_notices.split()) == sorted(slow_notices.split())


def test_a_file_over_the_limit_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr("twinsudoku.formats.source.MAX_FILE_BYTES", 100)
    (tmp_path / "long.txt").write_text("." * 256)
    with pytest.raises(InputError, match=r"long\.txt: over the limit"):
        next(read_boards(tmp_path / "long.txt"))
