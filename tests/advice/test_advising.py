"""`analyse` against brute force, by a whole list and by the questions that need none."""

import random
from dataclasses import replace

import pytest
from hypothesis import given

import brute
from strategies import _LINES, WIDE_LINES, doubtful_boards, examples, random_board
from twinsudoku import Board, InputError, analyse
from twinsudoku.advice import advising
from twinsudoku.base.grid import BLANK, SYMBOLS, cell_name, with_cell


@pytest.fixture(params=["listed", "asked"])
def way(request, monkeypatch):
    """A board with more solutions than can be listed is asked about digit by digit."""
    if request.param == "asked":
        monkeypatch.setattr(advising, "DEFAULT_COUNT_LIMIT", 1)
    return request.param


def expected(board):
    grids = brute.solutions(board)

    def is_unchanged(other):
        return brute.solutions(other, limit=len(grids) + 1) == grids

    cells = range(board.size**2)
    additions = set()
    for cell in cells:
        for symbol in {grid[cell] for grid in grids if board.givens[cell] == BLANK}:
            left = [grid for grid in grids if grid[cell] == symbol]
            if len(left) <= 2:
                differing = brute.distance(*left) if len(left) == 2 else None
                name = cell_name(cell, board.size)
                additions.add((name, SYMBOLS.index(symbol), len(left), differing))
    outside = ("sandwich", "xsum", "skyscraper", "room")
    return grids, {
        "candidates": tuple("".join(sorted({grid[cell] for grid in grids})) for cell in cells),
        "additions": additions,
        "spare_givens": tuple(
            cell_name(cell, board.size)
            for cell in cells
            if board.givens[cell] != BLANK
            and is_unchanged(replace(board, givens=with_cell(board.givens, cell, BLANK)))
        ),
        "spare_rules": tuple(
            rule.line(board.size)
            for rule in dict.fromkeys(board.rules)
            if (rule.cells or rule.name in outside)
            and is_unchanged(replace(board, rules=[r for r in board.rules if r != rule]))
        ),
    }


def check(board, way="listed"):
    grids, wanted = expected(board)
    found = analyse(board, work_limit=60)
    additions = {(a.cell, a.digit, a.solutions, a.differing) for a in found.additions}
    assert {name: getattr(found, name) for name in wanted} | {"additions": additions} == wanted
    distances = [each.differing or 0 for each in found.additions]
    assert distances == sorted(distances, reverse=True)
    assert found.finished
    assert (found.reason is None) == bool(grids)
    assert found.exact or way == "asked"
    assert found.solutions == len(grids) if found.exact else found.solutions <= len(grids)
    return found


@pytest.mark.parametrize("name", [*_LINES, *WIDE_LINES])
def test_every_kind_of_rule(name, way):
    rng = random.Random(name)
    for size, most in [(6, 2)] if name == "x" else [(4, 2), (4, 12)]:
        check(random_board(rng, size, most, names=[name]), way)


@examples(8)
@given(board=doubtful_boards(sizes=(4, 5), most=20))
def test_mixed_rules_and_boards_with_no_solution(board):
    check(board)


@pytest.mark.parametrize(
    "rules",
    [
        ["nonconsecutive", "white r1c1 r1c2", "white r3c3 r3c4"],
        ["negative xv", "v r1c1 r1c2", "v r1c3 r1c4"],
        ["only r1c1 1 2", "clone r1c1 r1c2 r3c2 r3c3"],
    ],
)
def test_rules_that_depend_on_each_other(rules, way):
    check(Board(4, "1" + "." * 15, rules), way)


def test_a_dot_whose_loss_forbids_something_is_not_spare(way):
    rules = ["boxes none", "nonconsecutive", "white r1c1 r1c2"]
    (grid,) = brute.solutions(Board(6, "." * 36, rules[:2]), limit=1)
    assert check(Board(6, grid, rules), way).spare_rules == ()


def test_a_mark_that_is_written_twice_is_one_clue():
    board = Board(
        4, "." * 16, ["v r1c1 r1c2", "v r1c2 r1c1", "v r1c3 r1c4", "odd r4c4", "odd r4c4"]
    )
    assert analyse(board).spare_rules == ("v r1c1 r1c2", "v r1c3 r1c4")
    assert analyse(replace(board, rules=board.rules[:2])).spare_rules == ()


def test_rules_between_the_grids_play_no_part():
    board = Board(4, "12" + "." * 14)
    assert analyse(replace(board, rules=["across r2c1 differ"])) == analyse(board)


def test_a_few_solutions_are_counted_even_if_the_listing_makes_no_headway(monkeypatch):
    monkeypatch.setattr(advising, "DEFAULT_COUNT_LIMIT", 0)
    board = Board(4, "1234341221......")
    found = analyse(board)
    assert (found.solutions, found.exact) == (len(brute.solutions(board)), True)


def test_what_a_limit_leaves_open_is_named_and_the_rest_is_true():
    board = Board(6, "123456" + "456123" + "2" + "." * 23, ["white r5c1 r5c2"])
    whole, cut = analyse(board), []
    for work in (1e-9, 1e-4, 3e-4, 1e-3, 3e-3):
        part = analyse(board, work_limit=work)
        cut.append(not part.finished)
        for sure, unsure, true in zip(
            part.candidates, part.undecided_candidates, whole.candidates, strict=True
        ):
            assert set(sure) <= set(true) <= set(sure + unsure)
        assert set(part.additions) <= set(whole.additions)
        for kind in ("givens", "rules"):
            sure, true = (set(getattr(each, f"spare_{kind}")) for each in (part, whole))
            assert sure <= true <= sure | set(getattr(part, f"undecided_{kind}"))
    assert cut[0]


def test_an_open_board_gets_its_true_candidates():
    found = analyse(Board(9, "12345678" + "." * 73), work_limit=5)
    assert (found.solutions, found.exact, found.finished) == (1_000_000, False, True)
    assert found.candidates[8:10] == ("9", "456789")


@pytest.mark.parametrize("arguments", [{"time_limit": 0}, {"work_limit": "1"}, {"board": "." * 16}])
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(InputError, match="must be"):
        analyse(**{"board": Board(4, "." * 16)} | arguments)
