"""Any board survives every form that can hold it, and a spoilt file never crashes the reader."""

import json
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from twinsudoku.board import Board, Rule
from twinsudoku.errors import InputError
from twinsudoku.formats import board_text, parse_board, read_boards
from twinsudoku.formats.writer import FORMS
from twinsudoku.grid import SIZES, SYMBOLS
from twinsudoku.rules import compile_rules, regions

SWITCHES = ["diagonals", "diagonal up", "antiknight", "antiking", "nonconsecutive"]
SWITCHES += ["negative kropki", "negative black", "negative xv"]
ON_CELLS = ["distinct", "thermo", "slowthermo", "whisper", "renban", "palindrome"]
ON_CELLS += ["odd", "even", "maximum", "minimum"]
TEXT_ONLY = {"allow", "forbid", "across"}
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

    def cells(count):
        return tuple(random.sample(range(size**2), count))

    def digit():
        return str(random.randint(1, size))

    name, *words = random.choice(SWITCHES).split()
    labels = "".join(random.sample(symbols.lower() * size, size**2))
    height = random.choice([each for each in range(1, size + 1) if size % each == 0])
    layouts = [f"boxes {height}x{size // height}", "boxes none", f"regions {labels}"]
    layout, shape = random.choice([*layouts, f"regions {labels.replace('1', '.')}"]).split()
    cell = cells(1)
    choices = [
        Rule(layout, (), (shape,)),
        Rule(name, (), tuple(words)),
        *(Rule(name, cells(random.randint(2, size))) for name in random.sample(ON_CELLS, 4)),
        Rule(random.choice(["white", "black", "x", "v"]), cells(2)),
        Rule(random.choice(["white", "black", "whisper"]), cells(2), (digit(),)),
        Rule("clone", cells(4)),
        *(Rule("only", cell, (digit(), digit())) for _ in range(2)),
        Rule(random.choice(["allow", "forbid"]), cells(2), (f"{digit()}-{digit()}",)),
        Rule("across", cells(2), (random.choice(["same", "differ"]),)),
    ]
    rules = tuple(random.sample(choices, random.choice([0, 1, 3, 6])))
    if regions(size, rules) and random.random() < 0.1:
        rules += (Rule("disjoint"),)
    return Board(size, givens, rules)


def read(text):
    return list(read_boards(text + "\n", notify=lambda _: None))


def written(board, form):
    """Return the board in the form, without the rules that the form cannot hold."""
    kept = [rule for rule in board.rules if form == "grid" or rule.name not in TEXT_ONLY]
    board = Board(board.size, board.givens, () if form == "line" else tuple(kept))
    return board, "\n".join(FORMS[form]([board]))


@seeded(60)
@given(boards())
def test_a_board_survives_every_form(board):
    assert parse_board(board_text(board)) == board
    assert read(board_text(board)) == [board]
    for form in FORMS:
        held, text = written(board, form)
        (again,) = read(text)
        assert again.givens == held.givens
        assert compile_rules(again.size, again.rules) == compile_rules(held.size, held.rules)


@seeded(300)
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


JSON = st.recursive(
    st.sampled_from([None, True, 0, 1, -1, 2.5, 1e400, "", "3", "X", "R1C1", "R9C9"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["cell", "cells", "lines", "value"]), inner, max_size=3)
    ),
    max_leaves=6,
)


@seeded(150)
@given(boards(sizes=[4]), JSON, st.randoms(use_true_random=True))
def test_any_json_value_in_any_place_gives_a_sound_board_or_our_error(board, value, random):
    node = document = json.loads(written(board, "fpuzzles")[1])
    while True:
        key = random.choice([*node, "region"] if isinstance(node, dict) else range(len(node)))
        child = node.get(key) if isinstance(node, dict) else node[key]
        if not child or not isinstance(child, dict | list) or random.random() < 0.3:
            break
        node = child
    node[key] = value
    with suppress(InputError):
        (found,) = read(json.dumps(document))
        assert parse_board(board_text(found)) == found
