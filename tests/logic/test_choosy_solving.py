"""`logic`, `unrelated` and `puzzles`, from the first pass to `verify`."""

import json
import threading
from dataclasses import replace
from itertools import product

import pytest

import brute
from strategies import constraints_of, empty_board
from twinsudoku import Board, InputError, Settings, solve, solve_many
from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import filled_cells
from twinsudoku.core.standing import Standing
from twinsudoku.counter import Counter
from twinsudoku.formats.results import result_to_dict
from twinsudoku.verifying.player import Player
from twinsudoku.verifying.relatedness import related
from twinsudoku.verifying.verifying import verify

FAIR = "5....4....7.........3.1.9.....7...5...1.3.2..4....9..6..9.2.3.....5...4......6..2"
QUICK = {"workers": 1, "seed": 1}


def is_fair(puzzle, level):
    forks = Player(puzzle, level, Budget(), tries_fillings=True).forks(range(len(puzzle.givens)))
    return next(forks, None) is not None


@pytest.mark.parametrize("method", ["auto", "cpsat"])
def test_the_optimum_is_that_of_the_admitted_pairs(method):
    board = Board(
        9, "3...9.....9.....6....7..4....73..1.89...2.........8...5.41..7...6.....2....8....4"
    )
    grids, optima = Counter(constraints_of(board)).solutions(board.givens, 99, Budget()), set()
    pairs = sorted(brute.twins_among(grids, grids), key=lambda pair: -brute.distance(*pair))
    for flags in ({}, {"logic": "singles"}, {"logic": "basic"}, {"unrelated": True}):
        settings = Settings(work_limit=30, method=method, **QUICK, **flags)
        best = next(
            brute.distance(*pair)
            for pair in pairs
            if not (settings.unrelated and related(*pair))
            and (not settings.logic or is_fair(Board(9, brute.agreement(*pair)), settings.logic))
        )
        result = solve(board, settings)
        assert (result.status, result.differing) == ("optimal", best)
        optima.add(best)
    assert len(optima) == 4


@pytest.mark.parametrize(
    ("rules", "flags", "floor"),
    [
        ([], {"logic": "singles", "unrelated": True}, 56),
        ([], {"logic": "basic", "symmetry": "rot180"}, 54),
        ([], {"logic": "basic", "clues": "kropki"}, 40),
        (["cage 15 r1c1 r1c2 r2c1", "sandwich 9 row 5"], {"logic": "basic"}, 54),
    ],
)
def test_the_search_and_the_second_pass_keep_to_the_flags(rules, flags, floor):
    result = solve(
        Board(9, "." * 81, rules), Settings(work_limit=1, target=floor, **QUICK, **flags)
    )
    assert result.differing >= floor
    assert result.minimal
    assert is_fair(Board(9, result.puzzle, result.puzzle_rules), flags["logic"])
    assert not verify(result).faults


def test_no_admitted_pair_is_explained():
    result = solve(empty_board(4), Settings(**QUICK))
    assert result.related
    result = solve(Board(4, result.puzzle), Settings(unrelated=True, givens="both", **QUICK))
    assert result.status == "infeasible"
    assert "unrelated grids" in result.reason


@pytest.fixture(scope="module")
def fair():
    """Its logic needs a clue that the count does not."""
    board = Board(9, FAIR)
    result = solve(board, Settings(logic="singles", **QUICK))
    assert (result.logic, result.required_logic) == ("singles", "singles")
    return result


def test_verify_sees_through_a_false_rating(fair):
    clue = filled_cells(fair.puzzle)[0]
    for changes, fault in [
        ({"related": not fair.related}, "related, though"),
        ({"fork": f"r{clue // 9 + 1}c{clue % 9 + 1}"}, "no fair fork"),
        ({"fork": "nowhere"}, "no fair fork"),
        ({"fork": None}, "must come together"),
        ({"logic": "basic"}, "was to have a fair fork"),
        ({"logic": "basic", "required_logic": "basic"}, "rated too hard"),
        (dict.fromkeys(["logic", "fork", "branches", "score", "required_logic"]), "rated too hard"),
        ({"unrelated": True, "related": True}, "were to be unrelated"),
    ]:
        assert fault in " ".join(verify(replace(fair, **changes)).faults)


def test_verify_knows_which_clues_the_logic_needs(fair):
    thinnest = solve(Board(9, fair.puzzle), Settings(**QUICK))
    assert thinnest.clues < fair.clues
    assert not verify(fair).faults
    assert "not minimal" in verify(replace(fair, required_logic=None)).faults[0]
    near = solve(empty_board(4), Settings(logic="singles", unrelated=True, **QUICK))
    common = brute.agreement(near.first, near.second)
    verdict = verify(replace(near, puzzle=common, clues=len(filled_cells(common))))
    assert "not minimal" in verdict.faults[0]


def least_form(pair):
    """The same for any two 4x4 pairs that a symmetry, a relabelling and a swap join."""
    orders = [(a, a ^ 1, b, b ^ 1) for a, b in product(range(4), repeat=2) if a // 2 != b // 2]
    forms = []
    for rows, columns, turn, order in product(orders, orders, (0, 1), (1, -1)):
        cells = [c * 4 + r if turn else r * 4 + c for r, c in product(rows, columns)]
        text = "".join(grid[cell] for grid in pair[::order] for cell in cells)
        forms.append(text.translate(str.maketrans(text[:4], "1234")))
    return min(forms)


def test_many_puzzles_are_every_kind_once_and_the_most_distant_first():
    grids = brute.solutions(empty_board(4))
    firsts = [grid for grid in grids if grid.startswith("1234")]
    kinds = {least_form(pair) for pair in brute.twins_among(grids, firsts)}
    results = list(solve_many(empty_board(4), Settings(puzzles=50, **QUICK)))
    assert sorted(least_form((each.first, each.second)) for each in results) == sorted(kinds)
    distances = [each.differing for each in results]
    assert distances == sorted(distances, reverse=True)
    assert distances[-1] < distances[0]
    for each in results:
        assert each.bound == distances[0]
        assert not verify(each).faults


def test_earlier_results_are_not_repeated():
    first, second = solve_many(empty_board(6), Settings(puzzles=2, work_limit=0.1, **QUICK))
    settings = Settings(work_limit=0.1, **QUICK)
    (again,) = solve_many(
        empty_board(6), settings, others=[first], start=(first.first, first.second)
    )
    assert again.puzzle == second.puzzle != first.puzzle
    with pytest.raises(InputError, match="no two grids of size 9"):
        solve_many(empty_board(9), settings, others=[first])


def test_a_stop_ends_the_list():
    stop = threading.Event()
    results = solve_many(empty_board(6), Settings(puzzles=3, work_limit=0.1, **QUICK), stop=stop)
    assert next(results).puzzle
    stop.set()
    assert list(results) == []


def test_solve_does_not_drop_further_puzzles_in_silence():
    with pytest.raises(InputError, match="solve_many"):
        solve(empty_board(4), Settings(puzzles=2))


def test_the_command_says_when_the_puzzles_run_out(run, tmp_path):
    ran = run(
        "solve", "." * 16, "--puzzles", 50, "--json", "--unrelated", "--picture", tmp_path / "p.svg"
    )
    assert ran.status == 0
    assert f"only {len(ran.results)} of 50 puzzles" in ran.err
    assert len(list(tmp_path.glob("*.svg"))) == len(ran.results)


def test_a_later_puzzle_keeps_the_bound_that_an_earlier_run_proved(monkeypatch):
    results = solve_many(empty_board(4), Settings(puzzles=2, work_limit=0.3, **QUICK))
    first = next(results)
    monkeypatch.setattr(Standing, "tighten", lambda *_: None)
    second = next(results)
    assert (second.bound, second.bound_source) == (first.differing, first.bound_source)


def test_verify_does_not_vouch_for_logic_that_it_follows_loosely(run, write):
    board = Board(6, "." * 36, ["between r1c1 r1c2 r2c2"])
    result = solve(board, Settings(work_limit=0.1, logic="basic", **QUICK))
    line = run("verify", write(json.dumps(result_to_dict(result)))).out
    assert "that the logic needs every clue" in line
    assert "no clue can go" not in line
