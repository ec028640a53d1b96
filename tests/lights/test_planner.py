"""Plans against breadth-first search, and against a slow exact count on wider panels."""

import random
from collections import Counter
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest

from twinsudoku.base.errors import InputError
from twinsudoku.lights import Flip, Swap, packing, planner, solve_lights

AMPLE = 600
INSTANT = 1e-9


def random_rows(rng, height, width):
    return [[rng.getrandbits(1) for _ in range(width)] for _ in range(height)]


def rows_from_pool(rng, height, width, patterns):
    picks = rng.choices(range(patterns), k=width)
    return [[row[pick] for pick in picks] for row in random_rows(rng, height, patterns)]


def walsh(height, width):
    return [[(row & column).bit_count() % 2 for column in range(width)] for row in range(height)]


def scrambled(rng, rows):
    order = rng.sample(range(len(rows[0])), len(rows[0]))
    flips = [rng.getrandbits(1) for _ in rows]
    return [[row[column] ^ flip for column in order] for row, flip in zip(rows, flips, strict=True)]


def played(rows, moves):
    rows = [list(row) for row in rows]
    for move in moves:
        if isinstance(move, Flip):
            rows[move.row] = [1 - lamp for lamp in rows[move.row]]
        else:
            for row in rows:
                row[move.left], row[move.right] = row[move.right], row[move.left]
    return rows


def fewest_by_search(start, target):
    moves = [*map(Flip, range(len(start)))]
    moves += [Swap(*pair) for pair in combinations(range(len(start[0])), 2)]
    goal = tuple(map(tuple, target))
    layer, seen, depth = {tuple(map(tuple, start))}, set(), 0
    while layer and goal not in layer:
        seen |= layer
        layer = {tuple(map(tuple, played(rows, [move]))) for rows in layer for move in moves} - seen
        depth += 1
    return depth if layer else None


@cache
def fewest_swaps(arcs):
    """Try every swap that puts the first misplaced column right."""
    arcs = [(held, wanted) for held, wanted in arcs if held != wanted]
    if not arcs:
        return 0
    (held, wanted), *rest = arcs
    return 1 + min(
        fewest_swaps(tuple(sorted([*rest[:index], (held, other[1]), *rest[index + 1 :]])))
        for index, other in enumerate(rest)
        if other[0] == wanted
    )


def fewest_by_trying_all_flips(start, target):
    wanted, lengths = list(zip(*target, strict=True)), []
    for flips in product((0, 1), repeat=len(start)):
        rows = played(start, [Flip(row) for row, flip in enumerate(flips) if flip])
        held = list(zip(*rows, strict=True))
        if Counter(held) == Counter(wanted):
            lengths.append(sum(flips) + fewest_swaps(tuple(sorted(zip(held, wanted, strict=True)))))
    return min(lengths)


def check_plan(start, target, plan):
    assert played(start, plan.moves) == target
    assert len(set(plan.moves)) == len(plan.moves)
    assert plan.bound <= len(plan.moves)
    assert (plan.status == "optimal") == (plan.bound == len(plan.moves))


def test_small_panels_match_breadth_first_search():
    rng, answers = random.Random(1), Counter()
    for _ in range(150):
        height, width = rng.choice([(1, 1), (1, 6), (2, 4), (2, 6), (3, 4), (3, 5), (4, 3)])
        start = random_rows(rng, height, width)
        target = scrambled(rng, start)
        if rng.random() < 0.4:
            rng.shuffle(target[0])
        plan = solve_lights(start, target, time_limit=AMPLE)
        fewest = fewest_by_search(start, target)
        answers[plan.status] += 1
        if fewest is None:
            assert (plan.status, plan.moves, plan.bound) == ("infeasible", (), None)
        else:
            check_plan(start, target, plan)
            assert len(plan.moves) == plan.bound == fewest
    assert answers["infeasible"] > 5 and answers["optimal"] > 50


def tangled_case(rng):
    """Eight patterns three times each: every set of flips works, and cycles overlap."""
    start = scrambled(rng, [[column >> row & 1 for column in range(24)] for row in range(3)])
    return start, scrambled(rng, start)


@pytest.mark.parametrize("seed", range(4))
def test_repeated_columns_get_a_shortest_plan_over_all_flips(seed):
    start, target = tangled_case(random.Random(seed))
    fewest = fewest_by_trying_all_flips(start, target)
    plan = solve_lights(start, target, time_limit=AMPLE)
    check_plan(start, target, plan)
    assert len(plan.moves) == plan.bound == fewest

    hurried = solve_lights(start, target, time_limit=INSTANT)
    check_plan(start, target, hurried)
    assert hurried.bound <= fewest


def test_cpsat_is_exact_without_help_from_the_greedy_split(monkeypatch):
    split, pack, runs = planner.split_greedily, packing.pack_cycles, []
    monkeypatch.setattr(planner, "split_greedily", lambda arcs, deadline: split(arcs, 0))
    monkeypatch.setattr(planner, "most_cycles", lambda arcs, deadline: arcs.total())
    monkeypatch.setattr(planner, "_FIRST_CYCLES", 1)
    monkeypatch.setattr(packing, "pack_cycles", lambda *given: runs.append(1) or pack(*given))
    rng = random.Random(2)
    for _ in range(60):
        start = scrambled(
            rng, [[column % 7 >> row & 1 for column in range(21)] for row in range(3)]
        )
        target = scrambled(rng, start)
        plan = solve_lights(start, target, time_limit=AMPLE)
        check_plan(start, target, plan)
        assert len(plan.moves) == plan.bound == fewest_by_trying_all_flips(start, target)
    assert len(runs) >= 3


@pytest.mark.parametrize("seed", range(4))
def test_distinct_columns_get_a_shortest_plan_whatever_the_limit(seed):
    rng = random.Random(seed)
    start = walsh(8, 8)
    target = scrambled(rng, start)
    plan = solve_lights(start, target, time_limit=INSTANT)
    check_plan(start, target, plan)
    assert len(plan.moves) == plan.bound == fewest_by_trying_all_flips(start, target)


def test_one_swap_is_found_among_many_sets_of_flips():
    start = walsh(64, 64)
    assert solve_lights(start, played(start, [Swap(0, 41)])).moves == (Swap(0, 41),)


def test_a_wide_panel_is_proved():
    rng = random.Random(3)
    start = rows_from_pool(rng, 20, 200, patterns=16)
    target = scrambled(rng, start)
    plan = solve_lights(start, target, time_limit=AMPLE)
    check_plan(start, target, plan)
    assert plan.status == "optimal"


def test_too_many_cycles_end_the_search_with_an_honest_gap(monkeypatch):
    monkeypatch.setattr(planner, "_MOST_CYCLES", 5)
    rng = random.Random(3)
    start = rows_from_pool(rng, 20, 200, patterns=30)
    target = scrambled(rng, start)
    plan = solve_lights(start, target, time_limit=AMPLE)
    check_plan(start, target, plan)
    assert plan.status == "feasible"


def test_the_reason_names_the_row_whose_count_cannot_match():
    plan = solve_lights(["1100", "1000"], ["0101", "1100"])
    assert plan.reason == "row 2 has 1 of 4 lamps lit, or 3 once flipped, but the target has 2"


def test_a_near_miss_is_blamed_on_the_columns():
    assert "no set of flips" in solve_lights(["1100", "1100"], ["1100", "1010"]).reason


def test_rows_may_be_strings_lists_or_arrays():
    target = [[0, 1, 1], [0, 0, 1]]
    for start in (["100", "001"], [[1, 0, 0], [0, 0, 1]], np.array([[1, 0, 0], [0, 0, 1]], bool)):
        assert solve_lights(start, target).moves == (Flip(0),)


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ([[0, 2]], r"start\[0\] holds 2"),
        (["01", "0"], r"start\[1\] has length 1"),
        ([0, 1], r"start\[0\] is not a row"),
        ("01", "not one string"),
        ([], "at least one row"),
        (["011"], "the start is 1x3, but the target is 1x2"),
    ],
)
def test_malformed_matrices_are_refused(start, message):
    with pytest.raises(InputError, match=message):
        solve_lights(start, ["01"])
