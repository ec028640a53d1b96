"""f-puzzles JSON and the links that carry it."""

import json
import tracemalloc
from urllib.parse import quote

import pytest
from lzstring import compress_to_base64, decompress_from_base64

from twinsudoku.base.errors import InputError
from twinsudoku.core.board import Board
from twinsudoku.formats import board_text, parse_board, read_boards
from twinsudoku.formats.fpuzzles_out import sudokupad_link

PAIR = ["R1C1", "R1C2"]
LINE = ["R1C1", "R1C2", "R2C2"]


def document(first_cell=None, **keys):
    grid = [[{} for _ in range(4)] for _ in range(4)]
    grid[0][0] = first_cell or {}
    return {"size": 4, "grid": grid} | keys


def read(text):
    notices = []
    (board,) = read_boards(text, notify=notices.append)
    return board, " ".join(notices)


def payload_of(data):
    return compress_to_base64(json.dumps(data))


@pytest.mark.parametrize(
    ("keys", "rules"),
    [
        ({"antiking": False, "arrow": [], "snake": None}, []),
        ({"diagonal+": True}, ["diagonal up"]),
        ({"diagonal+": True, "diagonal-": True}, ["diagonals"]),
        ({"disjointgroups": True}, ["disjoint"]),
        ({"negative": ["ratio", "xv"]}, ["negative black", "negative xv"]),
        ({"negative": ["ratio"], "nonconsecutive": True}, ["negative kropki"]),
        ({"difference": [{"cells": PAIR, "value": "2"}]}, ["white r1c1 r1c2 2"]),
        ({"ratio": [{"cells": PAIR, "value": 2}]}, ["black r1c1 r1c2"]),
        ({"xv": [{"cells": PAIR, "value": "v"}]}, ["v r1c1 r1c2"]),
        ({"thermometer": [{"lines": [PAIR, LINE]}]}, ["thermo r1c1 r1c2", "thermo r1c1 r1c2 r2c2"]),
        ({"slowthermometer": [{"lines": [PAIR, ["R4C4"]]}]}, ["slowthermo r1c1 r1c2"]),
        ({"whispers": [{"lines": [PAIR], "value": "3"}]}, ["whisper r1c1 r1c2 3"]),
        ({"renban": [{"lines": [[*LINE, "R1C1"]]}]}, ["renban r1c1 r1c2 r2c2"]),
        ({"killercage": [{"cells": LINE, "value": ""}]}, ["distinct r1c1 r1c2 r2c2"]),
        ({"clone": [{"cells": ["R1C1"], "cloneCells": ["R3C3"]}]}, ["clone r1c1 r3c3"]),
        ({"killercage": [{"cells": PAIR, "value": "3"}]}, ["cage 3 r1c1 r1c2"]),
        ({"killercage": [{"cells": PAIR, "value": "0"}]}, ["distinct r1c1 r1c2"]),
        ({"cage": [{"cells": PAIR, "value": "DR3"}]}, ["rootcage 3 r1c1 r1c2"]),
        ({"cage": [{"value": "antiking: true"}, {"value": "title: DR1"}]}, ["antiking"]),
        (
            {"arrow": [{"cells": ["R1C1"], "lines": [LINE, PAIR, ["R1C1"]]}]},
            ["arrow r1c1 r1c2 r2c2", "arrow r1c1 r1c2"],
        ),
        ({"arrow": [{"cells": PAIR[::-1], "lines": [LINE[1:]]}]}, ["arrow r1c2 r1c1 = r2c2"]),
        ({"arrow": [{"cells": [], "lines": [LINE]}]}, []),
        (
            {"littlekillersum": [{"cell": "R0C2", "direction": "DR", "value": "5"}]},
            ["sum 5 r1c3 r2c4"],
        ),
        (
            {"littlekillersum": [{"cell": "R2C2", "direction": "UL", "value": 5}]},
            ["sum 5 r2c2 r1c1"],
        ),
        ({"littlekillersum": [{"cell": "R0C2", "direction": "DR", "value": "0"}]}, []),
        ({"sandwichsum": [{"cell": "R0C2", "value": "0"}]}, ["sandwich 0 column 2"]),
        ({"xsum": [{"cell": "R3C5", "value": "6"}]}, ["xsum 6 right 3"]),
        ({"skyscraper": [{"cell": "R5C1", "value": "2"}]}, ["skyscraper 2 bottom 1"]),
        ({"quadruple": [{"cells": ["R2C1", *LINE], "values": [2, 2]}]}, ["quadruple r1c1 2 2"]),
        ({"quadruple": [{"cells": PAIR, "values": [2]}]}, ["contains r1c1 r1c2 2"]),
        ({"quadruple": [{"cells": ["R2C1", *LINE], "values": []}]}, []),
        *(
            ({key: [{"lines": [LINE]}]}, [f"{key.removesuffix('line')} r1c1 r1c2 r2c2"])
            for key in (
                "betweenline",
                "lockout",
                "regionsumline",
                "entropicline",
                "modularline",
                "nabner",
                "doublearrow",
                "zipperline",
            )
        ),
        *(
            ({f"{house}indexer": [{"cells": PAIR}]}, [f"{house}index r1c1 r1c2"])
            for house in ("row", "column", "box")
        ),
        ({"minimum": [{"cell": "R4C4"}]}, ["minimum r4c4"]),
        ({"first_cell": {"givenPencilMarks": [3, 1]}}, ["only r1c1 1 3"]),
        ({"first_cell": {"givenPencilMarks": None, "parity": "Odd"}}, ["odd r1c1"]),
        ({"grid": [[{"region": None}] * 4] * 4}, ["boxes none"]),
        (
            {"grid": [[{}, {}, {"region": 0}, {}], [{}, {"region": 1}, {}, {}], *[[{}] * 4] * 2]},
            ["regions aaab abbb ccdd ccdd"],
        ),
    ],
)
def test_each_key_becomes_its_rule(keys, rules):
    board, notices = read(json.dumps(document(**keys), indent=1))
    assert board_text(board).splitlines()[2:] == rules
    assert not notices


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"first_cell": {"value": 1}}, "player's entries"),
        ({"ruleset": "Digits on the line sum to 7."}, "prose"),
        ({"ruleset": "Normal sudoku rules apply." + " " * 300 + "Snakes bite."}, "prose"),
        ({"ruleset": "Normal rules", "metadata": {"rules": ["Snakes bite."]}}, "prose"),
        ({"cage": [{"value": "rules: Normal rules"}, {"value": "rules: Snakes bite."}]}, "prose"),
        ({"cage": [{"cells": PAIR, "value": "1:2"}]}, "drawings"),
        ({"cage": [{"cells": PAIR, "value": "sum: 3"}]}, "drawings"),
        ({"fogofwar": ["R1C1"]}, "fog"),
        ({"cage": [{"cells": PAIR, "value": "FOW"}]}, "fog"),
        ({"line": [{"lines": [PAIR]}]}, "drawings"),
        ({"sandwichsum": [{"cell": "R0C1", "value": "?"}]}, "no whole number"),
        ({"line": [{"lines": [PAIR], "fromConstraint": "Renban"}]}, "drawings"),
        ({"xv": [{"cells": PAIR}]}, "neither X nor V"),
    ],
)
def test_what_is_no_rule_gets_a_notice(keys, said):
    board, notices = read(json.dumps(document(**keys)))
    assert board == Board(4, "." * 16)
    assert said in notices


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"ladder": [{}], "snake": True}, "'ladder', 'snake'"),
        ({"arrow": [{}]}, "arrow: an entry needs a list of cells"),
        ({"cage": [{"cells": PAIR, "value": "DR12"}]}, "a root from 1 to 9"),
        ({"sandwichsum": [{"cell": "R0C0", "value": "3"}]}, "R0C0 faces no row or column"),
        ({"littlekillersum": [{"cell": "R0C1", "direction": "UL", "value": 3}]}, "points away"),
        ({"metadata": {"norowcol": True}}, "norowcol"),
        ({"negative": ["quadruple"]}, "quadruple"),
        ({"first_cell": {"lava": 1}}, "'lava' in a cell"),
        ({"first_cell": {"value": 5, "given": True}}, "r1c1: the value must be from 1 to 4"),
        ({"first_cell": {"region": 1}}, "5 cells, not 4"),
        ({"odd": [{"cell": "R0C1"}]}, "odd: R0C1 is outside"),
        ({"antiknight": "false"}, "true or false"),
        ({"size": 3}, "size must be from 4 to 16"),
        ({"size": 5}, "4 rows"),
        ({"title": json.loads("[" * 40 + "]" * 40)}, "nested beyond"),
    ],
)
def test_a_refusal_names_its_cause(keys, message):
    with pytest.raises(InputError, match=message):
        read(f"https://f-puzzles.com/?load={payload_of(document(**keys))}")


@pytest.mark.parametrize(
    "address",
    [
        "https://www.f-puzzles.com/?load={}",
        "f-puzzles.com/?load={}&mode=solve",
        "https://sudokupad.app/fpuzzles{}?setting-nogrid=1",
        "https://beta.sudokupad.app/sudoku/fpuz{}#top",
        "https://sudokupad.app/?puzzleid=fpuzzles{}",
        "Try this: <https://sudokupad.app/fpuzzles{}> and enjoy",
    ],
)
def test_a_link_survives_the_ways_that_it_is_passed_on(address):
    data = document({"value": 3, "given": True}, title="Owl \N{OWL}")
    payloads = (payload_of(data | {"author": "ab" * length}) for length in range(99))
    payload = next(each for each in payloads if "+" in each)
    for spelling in (payload, quote(payload), payload.replace("+", " "), payload.rstrip("=")):
        board, _ = read(address.format(spelling))
        assert (board.givens, board.title) == ("3" + "." * 15, "Owl \N{OWL}")


def test_a_doubled_slash_that_was_collapsed_is_restored():
    title = "\uffff"  # its sixteen bits are all ones, as are a slash's six
    payloads = (
        compress_to_base64(json.dumps(document(title="a" * shift + title), ensure_ascii=False))
        for shift in range(20)
    )
    payload = next(each for each in payloads if each.count("//") == 1)
    board, _ = read(f"https://sudokupad.app/fpuzzles{payload.replace('//', '/')}")
    assert board.title.endswith(title)


@pytest.mark.parametrize(
    ("link", "message"),
    [
        (f"https://sudokupad.app/fpuzzles{payload_of(document())[:-12]}", "cut short"),
        ("https://www.f-puzzles.com/?id=abcd", "on a server"),
        ("https://sudokupad.app/my-puzzle", "on a server"),
        ("https://sudokupad.app/fpuzzlesAb3dEf", "on a server"),
        ("https://sudokupad.app/scl" + "N4Ig" * 9, "scl format"),
        ("https://short.example/abcd", "cannot be read offline"),
    ],
)
def test_a_link_without_a_readable_board_says_why(link, message):
    with pytest.raises(InputError, match=message):
        read(link)


def test_a_link_that_would_unpack_to_gigabytes_is_refused_in_little_memory():
    # The letter a, then 60,000 codes that each repeat the last phrase and add a letter to it.
    bits = "00" + f"{ord('a'):08b}"[::-1] + "".join(f"{code:b}"[::-1] for code in range(4, 60_000))
    symbols = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
    payload = "".join(symbols[int(bits[at : at + 6], 2)] for at in range(0, len(bits), 6))
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="unpacks to over"):
            read(f"https://sudokupad.app/fpuzzles{payload}")
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


def exported(*lines):
    link = sudokupad_link(Board(4, "1" + "." * 15, lines))
    return json.loads(decompress_from_base64(link.split("fpuzzles", 1)[1]))


@pytest.mark.parametrize(
    ("line", "drawn"),
    [
        ("renban r1c1 r2c2", {"line": 1}),
        ("renban r1c1 r4c4", {}),
        ("doublearrow r1c1 r1c2 r1c3", {"line": 1, "circle": 2}),
        ("lockout r1c1 r1c2 r1c3", {"line": 1, "rectangle": 2}),
        ("xsum 3 left 1", {"text": 2}),
        ("rowindex r1c1 r1c2", {"cage": 1}),
        ("between r1c1 r1c2 r1c3", {}),
    ],
)
def test_a_link_draws_just_what_sudokupad_does_not(line, drawn):
    written, keys = exported(line), ("line", "circle", "rectangle", "text", "cage")
    assert {key: len(written[key]) for key in keys if key in written} == drawn


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("thermo r1c1 r1c2", "point of a blue sign"),
        ("distinct r2c2 r2c3 r3c2 r3c3", "shaded extra region"),
        ("cage 5 r2c2 r3c3", "Digits in r2c2 r3c3"),
    ],
)
def test_the_prose_of_a_link_fits_what_sudokupad_shows(line, words):
    assert words in exported(line)["ruleset"]


def test_a_link_states_its_rules_and_no_solution():
    written = exported("antiknight", "renban r1c1 r1c2")
    assert "solution" not in written
    assert "knight's move" in written["ruleset"]
    assert written["line"][0]["lines"] == written["renban"][0]["lines"] == [PAIR]


@pytest.mark.parametrize("rule", ["allow r1c1 r1c2 1-2", "forbid r1c1 r1c2 1-2", "across all same"])
def test_a_rule_that_a_link_cannot_hold_is_refused_by_name(rule):
    with pytest.raises(InputError, match=f"the rule {rule.split()[0]}"):
        sudokupad_link(parse_board(f"{'.' * 16}\n[rules]\n{rule}"))
