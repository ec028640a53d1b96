"""Each rule against its meaning, spelt out again here on whole grids."""

from itertools import permutations, product

import pytest

from twinsudoku.board import Rule
from twinsudoku.errors import InputError
from twinsudoku.formats import parse_board
from twinsudoku.rules import compile_rules, regions

ROWS = list(permutations((1, 2, 3, 4)))
LATIN = [()]
for _ in range(4):
    LATIN = [
        grid + row
        for grid, row in product(LATIN, ROWS)
        if all(digit not in grid[column::4] for column, digit in enumerate(row))
    ]


def compiled(rules, size=4):
    board = parse_board(f"{'.' * size**2}\n[rules]\n{rules}")
    return compile_rules(size, board.rules)


def text(grid):
    return "".join(map(str, grid))


def distinct(grid, *groups):
    return all(len({grid[cell] for cell in group}) == len(group) for group in groups)


def moves(*steps):
    cells = product(range(16), repeat=2)
    return [(a, b) for a, b in cells if (abs(a // 4 - b // 4), abs(a % 4 - b % 4)) in steps]


MEANINGS = {
    "diagonals": lambda g: distinct(g, (0, 5, 10, 15), (3, 6, 9, 12)),
    "diagonal down": lambda g: distinct(g, (0, 5, 10, 15)),
    "diagonal up": lambda g: distinct(g, (3, 6, 9, 12)),
    "distinct r1c1 r2c3 r4c4": lambda g: distinct(g, (0, 6, 15)),
    "antiknight": lambda g: distinct(g, *moves((1, 2), (2, 1))),
    "antiking": lambda g: distinct(g, *moves((1, 1))),
    "white r3c3 r1c2": lambda g: abs(g[10] - g[1]) == 1,
    "white r1c1 r1c2 2": lambda g: abs(g[0] - g[1]) == 2,
    "black r1c1 r1c2": lambda g: {g[0], g[1]} in ({1, 2}, {2, 4}),
    "black r1c1 r1c2 3": lambda g: {g[0], g[1]} == {1, 3},
    "v r1c1 r2c2": lambda g: g[0] + g[5] == 5,
    "x r1c1 r2c2": lambda g: False,
    "allow r2c2 r1c1 1-2 3-3": lambda g: (g[5], g[0]) in ((1, 2), (3, 3)),
    "forbid r2c2 r1c1 1-2 3-3": lambda g: (g[5], g[0]) not in ((1, 2), (3, 3)),
    "thermo r3c3 r2c2 r1c1": lambda g: g[10] < g[5] < g[0],
    "thermo r1c1 r1c2\nthermo r1c2 r1c1": lambda g: False,
    "slowthermo r3c3 r2c2 r1c1": lambda g: g[10] <= g[5] <= g[0],
    "whisper r1c1 r2c2 r1c1": lambda g: abs(g[0] - g[5]) >= 2,
    "whisper r1c1 r2c2 3": lambda g: abs(g[0] - g[5]) >= 3,
    "renban r1c1 r2c2 r3c3": lambda g: {g[0], g[5], g[10]} in ({1, 2, 3}, {2, 3, 4}),
    "palindrome r1c1 r1c2 r2c3": lambda g: g[0] == g[6],
    "clone r1c1 r1c2 r3c3 r3c4": lambda g: g[0:2] == g[10:12],
    "maximum r1c1\nmaximum r1c2": lambda g: g[0] > g[4] and g[1] > max(g[2], g[5]),
    "minimum r2c2": lambda g: g[5] < min(g[1], g[4], g[6], g[9]),
    "odd r1c1 r2c2\neven r1c2": lambda g: g[0] % 2 == g[5] % 2 == 1 - g[1] % 2 == 1,
    "only r1c1 1 2 4\nonly r1c1 2 3 4": lambda g: g[0] in (2, 4),
    "distinct r1c1 r2c2 r3c3 r4c4 r1c4": lambda g: False,
}


@pytest.mark.parametrize("rules", MEANINGS)
def test_a_rule_admits_exactly_the_grids_that_it_describes(rules):
    constraints = compiled(f"boxes none\n{rules}")
    admitted = [grid for grid in LATIN if constraints.obeyed_by(text(grid))]
    assert admitted == [grid for grid in LATIN if MEANINGS[rules](grid)]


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
    links = {(a, b): table for a, b, table in compiled(rules, 9).links}
    assert len(links) == 2 * 9 * 8
    for edge, test in (((0, 1), marked), ((0, 9), unmarked), ((79, 80), unmarked)):
        for a, b in product(range(1, 10), repeat=2):
            assert links[edge][a - 1] >> (b - 1) & 1 == test(*sorted((a, b)))


@pytest.mark.parametrize(
    ("rules", "count"),
    [("", 288), ("boxes none", 576), ("boxes 1x4", 576), ("disjoint", 168), ("diagonals", 48)],
)
def test_known_numbers_of_4x4_grids(rules, count):
    assert sum(compiled(rules).obeyed_by(text(grid)) for grid in LATIN) == count


def test_regions_are_boxes_or_labels():
    assert regions(6, ())[1] == (3, 4, 5, 9, 10, 11)
    assert regions(6, (Rule("boxes", words=("3x2",)),))[1] == (2, 3, 8, 9, 14, 15)
    assert regions(7, ()) == ()
    jigsaw = Rule("regions", words=("bbba", "b.aa", "...a", "...."))
    assert regions(4, (jigsaw,)) == ((0, 1, 2, 4), (3, 6, 7, 11))


def test_a_group_within_another_is_dropped():
    assert compiled("distinct r1c1 r1c2\nboxes 3x3\nboxes 3x3", 9) == compiled("", 9)
    knights = compiled("antiknight", 9).groups
    assert (0, 11) not in knights  # they share a box
    assert (1, 12) in knights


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
    pairs = product("12", repeat=2)
    assert {a + b for a, b in pairs if constraints.admits(a + "3" * 15, b + "4" * 15)} == admitted
    assert constraints.groups == compiled("").groups
    assert not constraints.links


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("kropki r1c1 r1c2", "no rule"),
        ("white r1c1", "white A B"),
        ("white r1c1 r1c1", "r1c1 is paired with itself"),
        ("antiknight r1c1", "must be written as"),
        ("thermo r1c1 r1c2 r1c1", "r1c1 twice"),
        ("thermo r1c1 r1c2 13", "must be written as"),
        ("only r1c1 5", "5 is not a number from 1 to 4"),
        ("allow r1c1 r1c2 0-1", "0 is not a number"),
        ("clone r1c1 r1c2 r3c3", "a copy for each"),
        ("across differ", "either cells or"),
        ("across all r1c1 same", "either cells or"),
        ("boxes 2x3", "must have 4 cells"),
        ("boxes none\ndisjoint", "line 4: disjoint needs boxes"),
        ("boxes 2x2\nregions aabb aabb ccdd ccdd", "line 4: an earlier boxes"),
        ("regions aabb aabb ccdd", "16 labels"),
        ("regions aaab aabb ccdd ccdd", "region A has 5 cells"),
        ("negative black\nblack r1c1 r1c2 9", "line 4: 9 is not"),
    ],
)
def test_a_malformed_rule_is_refused(rules, message):
    with pytest.raises(InputError, match=message):
        compiled(rules)


def test_a_rule_built_by_a_program_is_checked_too():
    with pytest.raises(InputError, match="cell 16"):
        compile_rules(4, (Rule("odd", (16,)),))
