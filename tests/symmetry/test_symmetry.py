import random
from itertools import chain, repeat

import pytest

import brute
from strategies import empty_board, make_rule, question_of, random_grid
from twinsudoku import Board
from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import BLANK, SYMBOLS, filled_cells
from twinsudoku.counter import Counter
from twinsudoku.first_pass.search.trials import Trials
from twinsudoku.symmetry.involutions import cell_involutions, line_involutions
from twinsudoku.symmetry.mirrors import Symmetry, symmetries
from twinsudoku.symmetry.puzzles import symmetric_puzzle

LATIN = make_rule("boxes", words=("none",))


def kinds_of(board, **settings):
    return [each for each in symmetries(question_of(board, **settings)) if each]


def image(symmetry, grid):
    return "".join(
        SYMBOLS[[0, *(value + 1 for value in symmetry.values)][SYMBOLS.index(grid[cell])]]
        for cell in symmetry.cells
    )


@pytest.mark.parametrize(
    "rules",
    [
        (),
        (LATIN,),
        (make_rule("diagonal", words=("up",)),),
        (LATIN, make_rule("antiknight")),
        (make_rule("odd", (0,)), make_rule("even", (15,))),
        (make_rule("thermo", (0, 15)),),
        (make_rule("thermo", (1, 4)), make_rule("white", (10, 15))),
        (LATIN, make_rule("v", (5, 10))),
        (make_rule("cage", (0, 1, 4), ("7",)),),
        (LATIN, make_rule("sum", (0, 5), ("4",)), make_rule("sum", (10, 15), ("6",))),
        (
            make_rule("sandwich", (), ("2", "row", "1")),
            make_rule("sandwich", (), ("2", "col", "1")),
        ),
    ],
)
def test_a_symmetry_maps_the_solutions_onto_themselves(rules):
    board = empty_board(4, *rules)
    grids = set(brute.solutions(board, board.givens))
    found = kinds_of(board)
    assert found
    for symmetry in found:
        assert {image(symmetry, grid) for grid in grids} == grids


@pytest.mark.parametrize("size", [5, 6, 8, 9, 12, 16])
def test_symmetries_of_larger_boards(size):
    board, grid = empty_board(size), random_grid(random.Random(size), size)
    found = kinds_of(board)
    assert found
    for symmetry in found[:: len(found) // 100 + 1]:
        assert brute.obeys(board, image(symmetry, grid))
        assert image(symmetry, image(symmetry, grid)) == grid


def test_the_9x9_has_the_known_numbers_of_involutions_and_of_kinds():
    assert [len(line_involutions(9, width, 9999)[0]) for width in (3, 9)] == [136, 2620]
    maps, kinds = cell_involutions(9, 3, 136)
    assert len({row.tobytes() for row in maps}) == 136**2 + 6**4
    assert len(set(kinds.tolist())) == 22
    assert len(kinds_of(empty_board(9))) == 22 * 5 - 1


def test_rules_that_lie_anywhere_keep_their_symmetry():
    """No turn or reflection of the board joins these cells."""
    board = Board(9, BLANK * 81, ["thermo r1c1 r2c4", "thermo r3c8 r2c6"])
    assert any(each.cells[0] == 25 for each in kinds_of(board))


def test_givens_come_with_their_images_and_are_their_own_where_they_can_be():
    board = Board(9, "123456789" + BLANK * 72)
    found = kinds_of(board)
    assert {len(filled_cells(each.givens)) for each in found} >= {9, 17}
    for each in found:
        assert brute.fits(each.givens, board.givens)
        assert image(each, each.givens) == each.givens


def test_the_clues_own_symmetry_is_kept():
    found = kinds_of(empty_board(9), symmetry="rot180")
    assert found
    for each in found:
        assert all(each.cells[80 - cell] == 80 - each.cells[cell] for cell in range(81))


def test_related_grids_are_not_sought_if_they_are_not_wanted():
    assert kinds_of(empty_board(9), unrelated=True) == []


def test_a_start_is_found_in_a_kind_where_clues_seldom_fit():
    rows, columns = (1, 0, 2, 4, 3, 5, 6, 7, 8), (1, 0, 2, 4, 3, 5, 7, 6, 8)
    cells = tuple(9 * row + column for row in rows for column in columns)
    symmetry = Symmetry(cells, (1, 0, 3, 2, 4, 5, 6, 7, 8), BLANK * 81)
    question = question_of(empty_board(9))
    counter, orbits = Counter.of(question), question.orbits
    puzzle = symmetric_puzzle(counter, symmetry, orbits, 0.02, random.Random(1), Budget(work=3))
    assert image(symmetry, puzzle) == puzzle
    assert counter.count(puzzle, 3, Budget()) == 2


@pytest.mark.parametrize(
    ("size", "rules", "flags"), [(16, ["antiknight"], {}), (9, [], {"symmetry": "rot180"})]
)
def test_a_start_is_found_with_little_work(size, rules, flags):
    board = Board(size, BLANK * size**2, rules)
    question, symmetry = question_of(board, **flags), kinds_of(board, **flags)[0]
    counter, orbits = Counter.of(question), question.orbits
    for seed in range(3):
        rng, budget = random.Random(seed), Budget(work=0.7)
        puzzle = symmetric_puzzle(counter, symmetry, orbits, 0.003, rng, budget)
        assert image(symmetry, puzzle) == puzzle
        assert all(len({puzzle[cell] == BLANK for cell in orbit}) == 1 for orbit in orbits)
        assert counter.count(puzzle, 3, Budget()) == 2


def test_the_league_tries_every_kind_again_and_again_and_favours_the_best():
    kinds = [Symmetry((), (top,), "") for top in (50, 60, 40, 55)]
    trials, rng, runs = Trials(chain(kinds, repeat(None, 3))), random.Random(0), []
    for _ in range(300):
        if fixture := trials.choose(rng):
            runs.append(fixture)
            trials.note_work(fixture, 1)
            trials.note_full_run(fixture.symmetry, fixture.symmetry.values[0])
    trials = [each.symmetry for each in runs if each.is_trial]
    assert trials[:11] == (kinds * 3)[1:]
    assert len(trials) < len(runs) / 5
    assert [each.symmetry for each in runs].count(kinds[1]) > 0.85 * len(runs)


def test_while_no_run_finds_a_start_most_work_goes_to_the_first_kind():
    kinds = [Symmetry((), (number,), "") for number in range(100)]
    trials, runs = Trials(iter(kinds)), []
    for _ in range(100):
        runs.append(trials.choose(random.Random(0)))
        trials.note_work(runs[-1], 1)
    assert not runs[0].is_trial
    assert {each.symmetry for each in runs if not each.is_trial} == {kinds[0]}
    assert 20 < sum(each.is_trial for each in runs) < 35


def test_a_trial_ends_once_it_falls_behind():
    trials = Trials(iter(()))
    kinds = [Symmetry((), (top,), "") for top in (50, 55, 40, 39, 56, 45, 50)]
    kept = [trials.keeps_pace(kind, 1, kind.values[0]) for kind in kinds]
    assert kept == [True, True, True, False, True, False, True]
    assert trials.keeps_pace(kinds[3], 2, 39)
