"""How rules are checked and compiled together."""

from itertools import product

import pytest

from rules.examples import board_with
from twinsudoku.base.errors import InputError
from twinsudoku.formats import parse_board, read_boards
from twinsudoku.rules import KINDS, Judge, compile_rules, compiler, layout_of
from twinsudoku.rules.layout import Layout
from twinsudoku.rules.primitives import Group, Link


def compiled(rules, size=4):
    board = parse_board(f"{'.' * size**2}\n[rules]\n{rules}")
    return compile_rules(size, board.rules)


@pytest.mark.parametrize(
    ("rules", "unmarked", "marked"),
    [
        ("nonconsecutive\nblack r1c1 r1c2", lambda a, b: b - a != 1, lambda a, b: b == 2 * a),
        ("negative black\nwhite r1c1 r1c2", lambda a, b: b != 2 * a, lambda a, b: b - a == 1),
        ("negative black\nblack r1c1 r1c2 3", lambda a, b: b != 3 * a, lambda a, b: b == 3 * a),
        (
            "negative kropki\nwhite r1c2 r1c1",
            lambda a, b: b not in (a + 1, 2 * a),
            lambda a, b: b - a == 1,
        ),
        ("negative xv\nx r1c1 r1c2", lambda a, b: a + b not in (5, 10), lambda a, b: a + b == 10),
    ],
)
def test_a_negative_rule_binds_every_edge_but_the_marked(rules, unmarked, marked):
    links = {
        (each.a, each.b): each.table for each in compiled(rules, 9).items if type(each) is Link
    }
    assert len(links) == 2 * 9 * 8
    for edge, test in (((0, 1), marked), ((0, 9), unmarked), ((79, 80), unmarked)):
        for a, b in product(range(1, 10), repeat=2):
            assert links[edge][a - 1] >> (b - 1) & 1 == test(*sorted((a, b)))


def test_regions_are_boxes_or_labels():
    def regions(lines, size):
        return layout_of(size, board_with(lines, size=size).rules).regions

    assert regions("", 6)[1] == (3, 4, 5, 9, 10, 11)
    assert regions("boxes 3x2", 6)[1] == (2, 3, 8, 9, 14, 15)
    assert regions("", 7) == ()
    assert regions("regions bbba b.aa ...a ....", 4) == ((0, 1, 2, 4), (3, 6, 7, 11))


def test_a_group_within_another_is_dropped():
    assert compiled("distinct r1c1 r1c2\nboxes 3x3\nboxes 3x3", 9) == compiled("", 9)
    knights = compiled("antiknight", 9).items
    assert Group((0, 11)) not in knights  # they share a box
    assert Group((1, 12)) in knights


@pytest.mark.parametrize(
    ("rules", "admitted"),
    [
        ("across r1c1 same", {"11", "22"}),
        ("across all differ", {"12", "21"}),
        ("across r1c1 allow 1-2", {"11", "22", "12"}),
        ("across all forbid 1-2", {"11", "22", "21"}),
        ("across all forbid 1-2\nacross r1c1 differ", {"21"}),
    ],
)
def test_across_rules_choose_among_pairs_and_leave_the_grids_alone(rules, admitted):
    constraints = compiled(rules)
    pairs = list(product("12", repeat=2))
    assert {a + b for a, b in pairs if constraints.admits(a + "3" * 15, b + "4" * 15)} == admitted
    judge = Judge(4, board_with(rules, size=4).rules)
    assert {a + b for a, b in pairs if judge.admits(a + "3" * 15, b + "4" * 15)} == admitted
    assert constraints.items == compiled("").items


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("kropki r1c1 r1c2", "no rule"),
        ("white r1c1", "white A B"),
        ("white r1c1 r1c1", "r1c1 twice"),
        ("antiknight r1c1", "must be written as"),
        ("thermo r1c1 r1c2 r1c1", "r1c1 twice"),
        ("thermo r1c1 r1c2 13", "must be written as"),
        ("only r1c1 5", "5 is not a number from 1 to 4"),
        ("allow r1c1 r1c2 0-1", "0 is not a number"),
        ("clone r1c1 r1c2 r3c3", "a copy for each"),
        ("across differ", "either cells or"),
        ("across all r1c1 same", "either cells or"),
        ("across all allow", "must be written as"),
        ("killer 3 r1c1 r1c2", "did you mean cage"),
        ("cage 3 r1c1 r1c5", "line 3: r1c5 is outside the 4x4 board"),
        ("cage 3 r1c1 r1c1", "cage names r1c1 twice"),
        ("cage ten r1c1 r1c2", "TOTAL is a whole number"),
        ("cage -3 r1c1 r1c2", "TOTAL is a whole number"),
        ("cage r1c1 r1c2", "cage TOTAL CELLS"),
        ("cage 3 r1c1 = r1c2", "cage TOTAL CELLS"),
        ("arrow r1c1", "arrow A B = CELLS"),
        ("arrow r1c1 r1c1 = r2c2", "r1c1 twice"),
        ("equalsums r1c1 r1c2", "CELLS = CELLS"),
        ("between r1c1 r1c1 r1c2", "r1c1 twice running"),
        ("sandwich 3 row 5", "5 is not a number from 1 to 4"),
        ("xsum 3 middle 1", "xsum TOTAL left"),
        ("quadruple r4c1 1", "top left cell of a 2x2"),
        ("looksay 123 r1c1", "a count and its digit"),
        ("rootcage 10 r1c1", "ROOT is from 1 to 9"),
        ("squares 1/5", "5 is not a number"),
        ("boxes 2x3", "must have 4 cells"),
        ("boxes none\ndisjoint", "line 4: disjoint needs boxes"),
        ("boxes 2x2\nregions aabb aabb ccdd ccdd", "line 4: an earlier boxes"),
        ("regions aabb aabb ccdd", "16 labels"),
        ("regions aaab aabb ccdd ccdd", "region A has 5 cells"),
        ("negative black\nblack r1c1 r1c2 9", "line 4: 9 is not"),
    ],
)
def test_a_malformed_rule_is_refused(rules, message):
    with pytest.raises(InputError, match=message) as refusal:
        compiled(rules)
    assert "\n" not in str(refusal.value)


def test_a_rule_built_by_a_program_is_checked_too():
    with pytest.raises(InputError, match="cell 16"):
        compile_rules(4, (KINDS["odd"]((16,)),))


@pytest.mark.parametrize(
    ("rule", "notice"),
    [
        ("cage 99 r1c1 r1c2", "line 3: no grid obeys this cage"),
        ("renban r1c1 r1c2 r1c3 r1c4 r2c4", "it has over 4 cells"),
        ("between r1c1 r1c2", "this between restricts nothing"),
    ],
)
def test_a_pointless_rule_gets_a_notice_and_is_kept(rule, notice):
    notices = []
    (board,) = read_boards(f"{'.' * 16}\n[rules]\n{rule}", notify=notices.append)
    assert board == board_with(rule, size=4)
    assert notice in " ".join(notices)


def test_letters_get_no_notice_although_they_restrict_nothing():
    notices = []
    (board,) = read_boards(f"{'.' * 16}\n[rules]\nletters r1c1 r2c2", notify=notices.append)
    assert board.rules and not notices


def test_too_many_rules_are_refused():
    with pytest.raises(InputError, match="5,001 rules are over the limit of 5,000"):
        compiled("odd r1c1\n" * 5001)


def test_one_rule_is_refused_before_its_automaton_is_built():
    """Built in full, it would have millions of arcs."""
    digits = " ".join(map(str, range(1, 17)))
    with pytest.raises(InputError, match="line 3: this rule compiles to over 100,000 parts"):
        compiled(f"contains {Layout(16).names(range(100))} {digits} {digits}", 16)


def test_thousands_of_large_automata_are_refused_at_the_first_beyond_the_limit():
    lines = (f"xsum 70 {side} {index}" for side in ("left", "top") for index in range(1, 17))
    with pytest.raises(
        InputError, match=r"line [0-9]{2,3}: the rules compile to over 700,000 parts"
    ):
        compiled("\n".join([*lines, *(f"xsum {total} right 1" for total in range(4000))]), 16)


def test_work_counts_even_where_nothing_is_left_of_the_automaton(monkeypatch):
    monkeypatch.setattr(compiler, "MOST_MOVES", 10_000)
    compiled("\n".join(f"skyscraper 99 left {row}" for row in range(1, 10)), 9)  # built once
    with pytest.raises(InputError, match=r"line [0-9]{1,2}: the rules take over 10,000 steps"):
        compiled("\n".join(f"skyscraper {total} left 1" for total in range(10, 5000)), 9)
