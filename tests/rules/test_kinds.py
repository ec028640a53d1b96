"""No rule lacks a part."""

import json
import re
from typing import get_args

import pytest

from rules.examples import EXAMPLES, SIZE, board_with
from twinsudoku.base.errors import InputError
from twinsudoku.formats import board_text, parse_board, read_boards
from twinsudoku.formats.fpuzzles_out import fpuzzles_json
from twinsudoku.rules import KINDS, compile_rules, layout_of
from twinsudoku.rules.depiction import Depiction
from twinsudoku.rules.layout import Filled
from twinsudoku.rules.looks import Look, Unseen
from twinsudoku.runs.jobs import board_key

GRID = [int(digit) for digit in "123456456123231564564231312645645312"]


@pytest.mark.parametrize("name", KINDS)
def test_a_rule_has_all_its_parts(name):
    lines = [line for line in EXAMPLES if line.split()[0] == name]
    assert lines, "docs/rules.md has no example"
    for line in lines:
        board = board_with(line)
        (rule,), layout = board.rules, layout_of(SIZE, board.rules)
        assert rule.line(SIZE) == line.lower()
        assert board_key(parse_board(board_text(board))) == board_key(board)
        assert isinstance(rule.holds(Filled(layout, GRID)), bool)
        binds = compile_rules(SIZE, board.rules) != compile_rules(SIZE, ())
        assert binds == (name != "letters")  # which only says where no clue may stand
        _check_sentences(rule, layout)
        _check_fpuzzles(rule, board)


def _check_sentences(rule, layout):
    look = rule.look(layout)
    assert isinstance(look, get_args(Look))
    stated = rule.sentence(layout, None)
    if rule.name in ("boxes", "regions"):  # the walls and the basic rule say it all
        stated = Depiction(SIZE, (rule,)).basics("1 to 6")
    assert all(layout.names([cell]) in stated for cell in rule.cells)
    is_explained = not isinstance(look, Unseen) and look.where
    for sentence in [stated, *[rule.sentence(layout, look)] * bool(is_explained)]:
        assert sentence.endswith(".") and not sentence[0].islower()
        assert not re.search(r"\{[a-z]*\}|None|  | [.,]", sentence)


def _check_fpuzzles(rule, board):
    if rule.fpuzzles is None or rule.line(SIZE) in ("negative x", "negative v"):
        with pytest.raises(InputError, match=f"the rule {rule.name}"):
            fpuzzles_json(board)
        return
    notices, written = [], fpuzzles_json(board)
    (again,) = read_boards(written, notify=notices.append)
    assert compile_rules(SIZE, again.rules) == compile_rules(SIZE, board.rules)
    assert board_key(parse_board(board_text(again))) == board_key(again)
    assert json.loads(written)["ruleset"]
    assert not notices or again.rules[0].name != rule.name


@pytest.mark.parametrize(
    ("line", "cells", "words"),
    [
        ("WHITE 01 r1c2 R01C1", (1, 0), ("01",)),
        ("black r1c1 r1c2 2", (0, 1), ("2",)),
        ("boxes 3 x 2", (), ("3", "x", "2")),
        ("only 3 r2c1 1 3", (6,), ("3", "1", "3")),
        ("across allow r1c1 2-1", (0,), ("allow", "2-1")),
    ],
)
def test_a_rule_keeps_its_spelling_since_stored_batches_know_it_by_that(line, cells, words):
    for board in (board_with(line), parse_board(board_text(board_with(line)))):
        assert [(rule.cells, rule.words) for rule in board.rules] == [(cells, words)]


def test_where_the_divider_stands_is_part_of_the_key():
    lines = ["arrow r1c1 r1c2 r1c3 r1c4", "arrow r1c1 r1c2 = r1c3 r1c4"]
    assert len({board_key(board_with(line)) for line in lines}) == 2
