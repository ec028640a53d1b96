"""Sudoku Maker's JSON and links."""

import json
from itertools import permutations, product
from random import Random

import pytest
from lzstring import compress_to_base64

from formats.maker_documents import READINGS, clue, document
from twinsudoku.base.errors import InputError
from twinsudoku.formats import read_boards
from twinsudoku.formats.documents import board_in_link
from twinsudoku.formats.maker.catalogue import READERS
from twinsudoku.rules import compile_rules
from twinsudoku.rules.primitives import Link


def read(data):
    notices = []
    (board,) = read_boards(data if type(data) is str else json.dumps(data), notify=notices.append)
    return board, " ".join(notices)


def lines(data):
    board, _ = read(data)
    return "; ".join(rule.line(board.size) for rule in board.rules)


def test_every_type_has_a_reading():
    assert set(READERS) <= {constraint["type"] for constraint, _ in READINGS}


@pytest.mark.parametrize(("constraint", "expected"), READINGS, ids=lambda each: str(each)[:30])
def test_each_type_becomes_its_rules(constraint, expected):
    assert lines(document(constraint)) == expected


def test_without_regions_there_are_no_boxes():
    assert lines(document(constraints=[])) == "boxes none"


def test_a_fortress_spares_only_the_neighbours_in_its_own_list():
    found = lines(document({"type": 102, "cells": [0, 1]}, {"type": 102, "cells": [0]}))
    assert found == "maximum r1c1 r1c2; maximum r1c1; thermo r1c2 r1c1"


@pytest.mark.parametrize(("version", "expected"), [("1.0.0", ""), ("1.4.0", "xsum 0 top 1")])
def test_zero_is_no_clue_in_the_first_format(version, expected):
    assert lines(document(clue(502, outerCell=1, value=0), version=version)) == expected


def test_a_link_holds_givens_and_a_heading():
    cells = [{"value": 3, "given": True}, {"value": 1}, *[{}] * 14]
    puzzle = document(cells=cells, name="Owl", author="Nobody")["puzzle"]
    texts = (
        json.dumps({"formatVersion": "1.2.0", "sudoku": puzzle, "x": k**9}) for k in range(999)
    )
    payload = next(each for each in map(compress_to_base64, texts) if {"+", "/"} <= set(each))
    payload = payload.replace("/", "-").rstrip("=")
    for spelling in (payload, payload.replace("+", "%2B"), payload.replace("+", " ")):
        board, notices = read(link := f"https://sudokumaker.app/?puzzle={spelling}")
        assert (board.givens, board.title) == ("3" + "." * 15, "Owl")
        assert board_in_link(link).author == "Nobody"
        assert "player's entries" in notices


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (document({"type": 1000, "disabled": True}), "switched off"),
        (document({"type": 4000}), "fog"),
        (document({"type": 2001}), "drawings"),
        (document(comment="Snakes bite."), "prose"),
        (document(version="1.7.0"), "was read as 1.6.0"),
    ],
)
def test_what_is_no_rule_gets_a_notice(data, said):
    board, notices = read(data)
    assert not board.rules
    assert said in notices


CUSTOM = {"type": "custom", "width": 4, "height": 4, "maxDigit": 4}


ROWS = [list(range(start, start + 4)) for start in range(0, 16, 4)]
COLUMNS = [list(range(start, 16, 4)) for start in range(4)]


def test_a_custom_board_may_get_its_rows_and_columns_from_cages():
    cages = {"type": 301, "cages": [{"cells": cells} for cells in ROWS]}
    groups = [{"type": 305, "cells": cells} for cells in COLUMNS]
    assert lines(document(cages, *groups, **CUSTOM)) == ""
    with pytest.raises(InputError, match="repeat in a row or column"):
        read(document(cages, *groups[1:], **CUSTOM))
    with pytest.raises(InputError, match="JavaScript"):
        read(document({"type": 1000}, **CUSTOM))


def test_rows_that_are_stored_as_regions_are_no_rule():
    rows = {"type": 1, "regions": [cell // 5 for cell in range(25)]}
    assert lines(document(size=5, cells=[{}] * 25, constraints=[rows])) == ""


def test_cells_in_no_region_are_a_piece_of_a_region_sum_line():
    regions = {"type": 1, "regions": [0, 0, -1, -1] * 2 + [-1] * 8}
    found = lines(document(constraints=[regions, {"type": 404, "lines": [[0, 1, 2, 3]]}]))
    assert found.endswith("equalsums r1c1 r1c2 = r1c3 r1c4")


def test_a_custom_board_may_be_a_plain_one():
    assert lines(document({"type": 2003}, {"type": 12}, **CUSTOM)) == "antiking"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (document({"type": 1000, "definition": {"name": "Ivy"}}), r"'Ivy' \(custom JavaScript\)"),
        (document({"type": 777}, {"type": 778}), "type 777, type 778"),
        (document(version="2.0.0"), "format '2.0.0' is not known"),
        (document(**CUSTOM), "repeat in a row or column"),
        (document(**CUSTOM | {"maxDigit": 9}), "4x4 with the digits 1 to 9"),
        (document(**CUSTOM | {"height": 5}), "4x5"),
        (document(size=5), "type 1: regions needs 25 numbers"),
        (document(cells=[{}]), "needs 16 cells"),
        (document({"type": 100, "cells": [16]}), "type 100: each of cells must be from 0 to 15"),
        (document(clue(200, edge=8)), "edge 8 does not lie between two cells"),
        (document(clue(200, edge=28)), "edge 28 does not lie between two cells"),
        (document(clue(501, outerCell=0, value=2)), "faces no row or column"),
        (document(clue(503, outerCell=1, diagonal=1, value=2)), "cannot run along a diagonal"),
        (document(clue(500, outerCell=1, diagonal=1, value=2)), "does not point into the grid"),
        (document({"type": 16, "groups": [0]}), "each with a digit"),
    ],
)
def test_a_refusal_names_its_cause(data, message):
    with pytest.raises(InputError, match=message):
        read(data)


def _fits(kind, value, a, b):
    return {200: abs(a - b) == value, 201: a == value * b or b == value * a, 202: a + b == value}[
        kind
    ]


def _is_allowed(constraints, size, edge, a, b):
    """Maker's dots and negative rules on one edge, spelt out again."""
    here = [(c, dot["value"]) for c in constraints for dot in c["clues"] if dot["edge"] == edge]
    for constraint in constraints:
        kind, banned = (
            (200, [1]) if constraint["type"] == 15 else (constraint["type"], constraint["negative"])
        )
        is_lifted = False
        for other, value in here:
            is_lifted |= other is constraint
            if (kind, other["type"]) == (200, 200):
                is_lifted |= value == 1 and 1 in banned
            if (kind, other["type"]) == (201, 200):
                is_lifted |= other["overrideNegativeRatios"]
            if (kind, other["type"]) == (200, 201) and other["overrideNegativeDifferences"]:
                is_lifted |= any(
                    i * (value - 1) in banned for i in range(1, 9) if i * value <= size
                )
        if not is_lifted and any(_fits(kind, value, a, b) for value in banned):
            return False
    return all(_fits(other["type"], value, a, b) for other, value in here)


@pytest.mark.parametrize("seed", range(40))
def test_negative_rules_ban_just_what_maker_bans(seed):
    random, size = Random(seed), 6
    edges = {
        2 * size * r + c: (r * size + c - 1, r * size + c) for r in range(6) for c in range(1, 6)
    }
    edges |= {
        2 * size * r + size + c: (r * size + c, r * size + size + c)
        for r in range(5)
        for c in range(6)
    }
    marked, constraints = random.sample(sorted(edges), 4), []
    for kind in random.choices([15, 200, 200, 201, 201, 202], k=random.randint(1, 4)):
        values = {15: [1], 200: [1, 1, 2, 3], 201: [2, 2, 3], 202: [5, 10]}[kind]
        dotted = random.sample(marked, random.randint(0, 2) * (kind != 15))
        flags = ("overrideNegativeRatios", "overrideNegativeDifferences")
        constraints.append(
            {"type": kind, "negative": random.choices(values, k=random.randint(0, 2))}
            | {"clues": [{"edge": edge, "value": random.choice(values)} for edge in dotted]}
            | {flag: random.random() < 0.6 for flag in flags}
        )
    board, _ = read(document(size=size, cells=[{}] * 36, constraints=constraints))
    items = compile_rules(size, board.rules).items
    tables = {(item.a, item.b): item.table for item in items if isinstance(item, Link)}
    for (edge, cells), (a, b) in product(edges.items(), permutations(range(1, size + 1), 2)):
        is_allowed = cells not in tables or tables[cells][a - 1] >> b - 1 & 1
        assert is_allowed == _is_allowed(constraints, size, edge, a, b), (edge, a, b)
