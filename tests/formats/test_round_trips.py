"""Any board survives every form that can hold it, and a spoilt file never crashes the reader."""

from hypothesis import given, settings
from hypothesis import strategies as st

from rules.meanings import MEANINGS, Case
from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import SIZES, SYMBOLS
from twinsudoku.core.board import Board
from twinsudoku.formats import board_text, parse_board, read_boards
from twinsudoku.formats.handout import Handout
from twinsudoku.formats.writer import FORMS
from twinsudoku.rules import compile_rules
from twinsudoku.rules.layout import default_box_height
from twinsudoku.runs.jobs import board_key

SPLINTERS = [*'0159.*-_xAG|+,;#"[]{}\\/ \t\n\r\0\u00b2\u00df\u0661', "[rules]", "r1c1", "\n,,,\n"]


def seeded(examples):
    return settings(derandomize=True, database=None, deadline=None, max_examples=examples)


@st.composite
def boards(draw, sizes=SIZES):
    size, random = draw(st.sampled_from(sizes)), draw(st.randoms(use_true_random=True))
    share = random.choice([0, 0.02, 0.4, 1])
    symbols = SYMBOLS[1 : size + 1]
    givens = "".join(
        random.choice(symbols) if random.random() < share else "." for _ in range(size**2)
    )

    rows = [[(row + column) % size + 1 for column in range(size)] for row in range(size)]
    case = Case(rows, default_box_height(size), random)
    labels = "".join(random.sample(symbols * size, size**2))
    layouts = ["boxes none", f"regions {labels}", f"regions {labels.replace('1', '.')}"]
    layout = random.choice([*layouts, MEANINGS["boxes"](case)[0], "", "", ""])
    names = sorted(MEANINGS.keys() - {"boxes", "regions", "disjoint"})
    lines = [MEANINGS[name](case)[0] for name in random.sample(names, random.choice([0, 1, 3, 6]))]
    lines += ["disjoint"] * layout.startswith("regions") + ["across r1c1 same"] * (share == 1)
    return Board(size, givens, [layout, *lines])


def read(text):
    return list(read_boards(text + "\n", notify=lambda _: None))


def is_held(rule, board, form):
    if form in ("line", "grid"):
        return form == "grid"
    partition = [each for each in board.rules if each.name in ("boxes", "regions")]
    try:
        list(FORMS["fpuzzles"]([Handout(Board(board.size, board.givens, [*partition, rule]))]))
    except InputError as error:
        assert f"the rule {rule.name}" in str(error)
        return False
    return True


def written(board, form):
    """Return the board in the form, without the rules that the form cannot hold."""
    kept = [rule for rule in board.rules if is_held(rule, board, form)]
    board = Board(board.size, board.givens, kept)
    return board, "\n".join(FORMS[form]([Handout(board)]))


@seeded(25)
@given(boards())
def test_a_board_survives_every_form(board):
    assert parse_board(board_text(board)) == board
    assert board_key(parse_board(board_text(board))) == board_key(board)
    assert read(board_text(board)) == [board]
    for form in FORMS:
        held, text = written(board, form)
        (again,) = read(text)
        assert again.givens == held.givens
        assert compile_rules(again.size, again.rules) == compile_rules(held.size, held.rules)


@seeded(100)
@given(
    boards(sizes=[4, 6, 9, 10]),
    st.sampled_from([*FORMS, "sheet"]),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 3), st.sampled_from(SPLINTERS)), max_size=4),
)
def test_a_spoilt_file_gives_boards_or_one_line_of_error(board, form, edits):
    if form == "sheet":
        rows = written(Board(board.size, board.givens), "grid")[1].split()
        text = "\n".join(",".join(row).replace(".", "") for row in rows)
    else:
        text = written(board, form)[1]
    for share, length, splinter in edits:
        place = int(share * len(text))
        text = text[:place] + splinter + text[place + length :]
    try:
        assert read(text)
    except InputError as error:
        assert "\n" not in str(error)
