"""`holds`, the compiled constraints and the meaning spelt out again all give one verdict."""

from collections import Counter
from functools import cache
from itertools import permutations, product
from math import gcd
from random import Random

import pytest

from rules.examples import board_with
from rules.meanings import MEANINGS, Case
from twinsudoku.base.grid import SIZES, SYMBOLS
from twinsudoku.rules import KINDS, Judge, compile_rules
from twinsudoku.rules.across import PairRule
from twinsudoku.rules.primitives import Automaton, Domain, Group, Link, Sum


def is_met(constraint, digits):
    match constraint:
        case Domain(cell, allowed):
            return allowed >> digits[cell] - 1 & 1
        case Group(cells):
            return len({digits[cell] for cell in cells}) == len(cells)
        case Link(a, b, table):
            return table[digits[a] - 1] >> digits[b] - 1 & 1
        case Sum(cells, weights, total):
            return total == sum(digits[c] * w for c, w in zip(cells, weights, strict=True))
        case Automaton(cells, layers):
            states = [0]
            for cell, arcs in zip(cells, layers, strict=True):
                bit = 1 << digits[cell] - 1
                states = [arc.target for arc in arcs if arc.source in states and arc.digits & bit]
                assert len(states) <= 1
            return states == [0]
    raise AssertionError(f"unknown primitive: {constraint}")


def verdicts(board, digits):
    """Return what `holds` says of a grid, and what the constraints say."""
    compiled = compile_rules(board.size, board.rules).items
    judged = Judge(board.size, board.rules).obeys("".join(SYMBOLS[digit] for digit in digits))
    return judged, all(is_met(constraint, digits) for constraint in compiled)


def shifted(size, height):
    width = size // height
    return [
        [(r % height * width + r // height + c) % size for c in range(size)] for r in range(size)
    ]


@cache
def cases(size):
    """Shuffled grids, and regular ones, which alone obey the rules on the whole board."""
    random, lines = Random(size), range(size)
    heights = [h for h in range(2, size) if size % h == 0]
    grids = [(shifted(size, h), h) for h in heights]
    steps = [step for step in lines if gcd(step, size) == 1][:3]
    grids += [([[(step * r + c) % size for c in lines] for r in lines], 0) for step in steps]
    for rows, height in grids * 2:
        tall, wide = (height, size // height) if height else (size, size)
        down, across = (
            [start + k for start in range(0, size, span) for k in random.sample(range(span), span)]
            for span in (tall, wide)
        )
        labels = random.sample(lines, size)
        grids.append(([[labels[rows[r][c]] for c in across] for r in down], height))
    return [([[digit + 1 for digit in row] for row in rows], height) for rows, height in grids]


def test_every_rule_on_one_grid_has_its_meaning_spelt_out():
    assert set(MEANINGS) == {name for name, kind in KINDS.items() if not issubclass(kind, PairRule)}


@pytest.mark.parametrize("name", MEANINGS)
def test_a_rule_means_the_same_three_times_over_at_every_size(name):
    random, sizes_with = Random(name), Counter()
    for size in SIZES:
        pool = [Case(rows, height, random) for rows, height in cases(size)]
        wanted, seen = (6 if size < 7 else 1), Counter()
        for _ in range(200 if KINDS[name].names_cells() else 40):
            case = random.choice(pool)
            lines, is_obeyed = MEANINGS[name](case) or ("", None)
            if lines and seen[is_obeyed] < wanted:
                seen[is_obeyed] += 1
                shape = f"{case.height}x{size // case.height}" if case.height else "none"
                layout = "" if name in ("boxes", "regions") else f"boxes {shape}"
                board = board_with(layout, lines, size=size)
                assert verdicts(board, list(case.at.values())) == (is_obeyed, is_obeyed), lines
            if seen.total() == 2 * wanted:
                break
        sizes_with.update(seen.keys())
    assert min(sizes_with[True], sizes_with[False]) >= 3


@cache
def latin_squares():
    grids = [()]
    for _ in range(4):
        grids = [
            grid + row
            for grid, row in product(grids, permutations((1, 2, 3, 4)))
            if all(digit not in grid[column::4] for column, digit in enumerate(row))
        ]
    return grids


@pytest.mark.parametrize(
    ("lines", "count"),
    [("", 288), ("boxes none", 576), ("boxes 1x4", 576), ("disjoint", 168), ("diagonals", 48)],
)
def test_known_numbers_of_4x4_grids(lines, count):
    board = board_with(lines, size=4)
    found = Counter(verdicts(board, grid) for grid in latin_squares())
    assert found == Counter({(True, True): count, (False, False): 576 - count})


LOOSE = "regions aa.. aa.. ..bb ..bb"
CORNERS = {
    f"{LOOSE}\nregionsum r1c1 r1c3 r2c2 r3c3": lambda g: g[0] + g[5] == g[10],
    f"{LOOSE}\nregionsum r1c1 r3c3 r2c2": lambda g: g[0] == g[10] == g[5],
    f"{LOOSE}\nboxindex r1c3 r4c1": lambda g: True,
    "regionsum r1c1 r1c2 r2c2": lambda g: True,
    "regionsum r1c2 r1c3 r2c3 r2c2": lambda g: g[1] == g[2] + g[6] == g[5],
    "arrow r1c1 r2c2 r2c2": lambda g: g[0] == 2 * g[5],
    "arrow r1c1 r2c3": lambda g: g[0] == g[6],
    "arrow r1c2 r1c1 = r2c1 r2c2 r2c3 r2c4 r3c1": lambda g: (g[1], g[0]) == (1, g[8]),
    "lockout r1c1 r1c2": lambda g: abs(g[0] - g[1]) > 1,
    "entropic r1c1 r1c2": lambda g: {g[0], g[1]} != {2, 3},
    "sandwich 0 col 2": lambda g: abs(g[1::4].index(1) - g[1::4].index(4)) == 1,
    "xsum 1 right 2": lambda g: g[7] == 1,
    "skyscraper 1 bottom 1": lambda g: g[12] == 4,
    "quadruple r2c2 3 3": lambda g: (g[5:7] + g[9:11]).count(3) == 2,
    "clone r1c1 r1c2 r1c1 r3c3": lambda g: g[1] == g[10],
    "only r1c1 1 2 4\nonly r1c1 2 3 4": lambda g: g[0] in (2, 4),
}
HOPELESS = [
    "cage 99 r1c1 r1c2",
    "cage 0 r1c1",
    "sum 1 r1c1 r2c3",
    "x r1c1 r1c2",
    "thermo r1c1 r1c2 r1c3 r1c4 r2c4",
    "nabner r1c1 r1c2 r1c3 r1c4 r2c4",
    "quadruple r1c1 1 2 3 4 4",
    "arrow r1c1 r1c2 r1c3 = r2c1",
    "sandwich 999999999 row 1",
    "xsum 0 left 1",
    "skyscraper 5 left 1",
]


@pytest.mark.parametrize("lines", [*CORNERS, *HOPELESS])
def test_a_corner_case_admits_exactly_its_grids(lines):
    board = board_with(lines, size=4)
    plain = board_with(LOOSE if LOOSE in lines else "", size=4)
    for grid in latin_squares()[::3]:
        expected = lines in CORNERS and CORNERS[lines](grid) and verdicts(plain, grid)[0]
        assert verdicts(board, grid) == (expected, expected), grid


@pytest.mark.parametrize(("pill", "total"), [("r1c1 r1c10", 110), ("r1c10 r1c2", 102)])
def test_a_digit_above_9_takes_two_places_in_a_pill(pill, total):
    digits = [digit + 1 for row in shifted(12, 3) for digit in row]
    for extra in (0, 1):
        shaft = ["r1c10"] * 9 + ["r1c1"] * (total - 90 + extra)
        board = board_with(f"arrow {pill} = {' '.join(shaft)}", size=12)
        assert verdicts(board, digits) == (not extra, not extra)
