"""Sums and automata in the counter and in the model, against brute force over `holds`."""

import random
from itertools import permutations

import pytest

import brute
from strategies import DATA, WIDE_LINES, constraints_of, random_board, random_grid, with_wild_givens
from twinsudoku import Board, read_boards
from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import BLANK, SYMBOLS
from twinsudoku.counter import Counter, planning
from twinsudoku.counter.encoding import encoding_for
from twinsudoku.counter.implied import implied_sums
from twinsudoku.cpsat.one_grid import other_solution
from twinsudoku.rules.layout import Filled, Layout
from twinsudoku.rules.primitives import Group, Sum


def listed(board, puzzle=None):
    counter = Counter(constraints_of(board))
    return sorted(counter.solutions(puzzle or board.givens, 10**6, Budget()))


def listed_by_the_model(board):
    found = []
    while grid := other_solution(constraints_of(board), board.givens, found, Budget()):
        found.append(grid)
    return sorted(found)


@pytest.mark.parametrize("name", WIDE_LINES)
def test_the_counter_lists_what_obeys_the_rule(name):
    rng = random.Random(name)
    for size in (4, 6, 9, rng.choice([10, 12, 16])):
        board = random_board(rng, size, 40, names=[name, name, name, "cage"])
        assert listed(board) == brute.solutions(board) != []
        doubtful = with_wild_givens(rng, board)
        assert listed(doubtful) == brute.solutions(doubtful)


@pytest.mark.parametrize("name", WIDE_LINES)
def test_the_model_lists_what_obeys_the_rule(name):
    rng = random.Random(name)
    board = random_board(rng, rng.choice([4, 5]), 8, names=[name, name, name, "cage"])
    assert listed_by_the_model(board) == brute.solutions(board) != []


def caged(rng, size, grid, longest):
    """Cover a grid with cages of neighbours."""
    layout, free, lines = Layout(size), set(range(size**2)), []
    while free:
        cage = [min(free)]
        for _ in range(longest - 1):
            near = {other for cell in cage for other in layout.neighbours(cell)} & free
            options = sorted(c for c in near if grid[c] not in {grid[cell] for cell in cage})
            cage += rng.sample(options, min(len(options), 1))
        free -= set(cage)
        lines.append(f"cage {sum(SYMBOLS.index(grid[c]) for c in cage)} {layout.names(cage)}")
    return Board(size, BLANK * size**2, lines)


@pytest.mark.parametrize("size", [4, 6, 9, 12])
def test_implied_sums_hold_in_the_grid_that_the_cages_came_from(size):
    rng = random.Random(size)
    grid = random_grid(rng, size)
    board = caged(rng, size, grid, 3)
    arrows = random_board(rng, size, 1, names=["arrow", "zipper", "sum"])
    for each, solution in ((board, grid), (arrows, brute.solutions(arrows)[0])):
        items = constraints_of(each).items
        houses = [i.cells for i in items if isinstance(i, Group) and len(i.cells) == size]
        implied = implied_sums(size, houses, [i for i in items if isinstance(i, Sum)])
        assert implied or each is arrows
        for equation in implied:
            digits = [SYMBOLS.index(solution[cell]) for cell in equation.cells]
            assert sum(map(int.__mul__, digits, equation.weights)) == equation.total


def work_to_count(board, puzzle=None):
    encoding_for.cache_clear()
    counter = Counter(constraints_of(board))
    assert counter.count(puzzle or board.givens, 2, Budget(work=5))
    encoding_for.cache_clear()
    return int(counter.solver["ticks"])


def test_implied_sums_shorten_the_search_of_killers(monkeypatch):
    boards = [caged(rng, 9, random_grid(rng, 9), 4) for rng in map(random.Random, range(6))]
    with_them = sum(map(work_to_count, boards))
    monkeypatch.setattr(planning, "implied_sums", lambda *_: [])
    assert 2 * with_them < sum(map(work_to_count, boards))


def test_a_long_refutation_is_slow_to_forget_its_failures():
    """The nine broken diagonals add up to one more than a grid does."""
    diagonals = [[9 * row + (row + shift) % 9 for row in range(9)] for shift in range(9)]
    lines = [f"sum {45 + (0 in cells)} {Layout(9).names(cells)}" for cells in diagonals]
    counter = Counter(constraints_of(board := Board(9, BLANK * 81, lines)))
    counter.begin(board.givens)
    while counter.solver["fruitless"] < 6000:
        assert not counter.finished
        counter.advance(1, Budget(work=0.001))
    assert 1e4 < counter.solver["bump"] < 1e7  # at the rate of its start, it would be over 1e12


@pytest.mark.parametrize("renban", [True, False])
def test_the_digits_of_a_line_or_a_quadruple_are_reasoned_on_as_a_set(renban):
    """Each of these needs a 5 in the top left box, so none can stand in r3c3."""
    line = "renban r1c1 r1c2 r1c3 r2c1 r2c2" if renban else "quadruple r1c1 5"
    board = Board(9, BLANK * 81, [line, "only r3c3 1 5 9"])
    counter = Counter(constraints_of(board))
    counter.begin(board.givens)
    counter.advance(1, Budget())
    first_frame = counter.solver["stack"][0]
    assert not first_frame[4, 0] >> 20 & 1


def test_more_wide_constraints_than_there_are_bits_to_wake_them_by():
    rng = random.Random(0)
    grid, layout = random_grid(rng, 6), Layout(6)
    kept = [cell for cell in range(36) if grid[cell] not in "12"]
    triples = rng.sample(list(permutations(kept, 3)), 400)
    ones = [cell for cell in range(36) if grid[cell] == "1"]
    triples.append((*kept[-2:], ones[-1]))
    lines = [f"sum {sum(int(grid[c]) for c in cells)} {layout.names(cells)}" for cells in triples]
    board = Board(6, BLANK * 36, lines)
    assert len(planning.plan_for(constraints_of(board)).wide) > 256
    puzzle = "".join(BLANK if symbol in "12" else symbol for symbol in grid)
    assert listed(board) == brute.solutions(board, puzzle)


def test_a_sum_too_loose_to_follow_one_by_one():
    layout, grid = Layout(9), random_grid(random.Random(0), 9)
    cells = range(0, 81, 2)
    line = f"sum {sum(int(grid[cell]) for cell in cells)} {layout.names(cells)}"
    board = Board(9, BLANK * 27 + grid[27:], [line])
    assert listed(board) == brute.solutions(board)
    loose = Counter(constraints_of(board)).solutions(BLANK * 81, 50, Budget())
    assert len(loose) == 50
    assert all(brute.obeys(board, each) for each in loose)


@pytest.mark.parametrize("name", ["killer", "arrow"])
def test_the_sample_boards_have_many_solutions_that_obey_them(name):
    (board,) = read_boards(DATA / f"{name}.txt")
    grids = listed(board)
    assert len(set(grids)) == len(grids) > 100
    assert all(brute.obeys(board, grid) for grid in grids[:: len(grids) // 50])


@pytest.mark.parametrize("name", ["sandwich {} row 1", "xsum {} left 1", "skyscraper {} left 1"])
def test_an_outside_clue_allows_just_the_rows_that_obey_it(name):
    size, layout = 5, Layout(5)
    rows = ["".join(row) for row in permutations("12345")]
    for total in range(17):
        board = Board(size, BLANK * size**2, [name.format(total)])
        counter, (clue,) = Counter(constraints_of(board)), board.rules
        found = {grid[:size] for grid in listed(board, BLANK * 5 + "12345" + BLANK * 15)}
        allowed = [row for row in rows if clue.holds(Filled(layout, list(map(int, row))))]
        assert found == {row for row in allowed if all(map(str.__ne__, row, "12345"))}
        assert [row for row in rows if counter.count(row + BLANK * 20, 1, Budget())] == allowed


def test_a_board_of_loose_sandwiches_takes_little_work():
    lines = [f"sandwich 18 {side} {n}" for side in ("row", "column") for n in range(1, 7)]
    board = Board(9, BLANK * 81, lines)
    assert work_to_count(board) < 5e7


def test_an_automaton_on_a_house_knows_that_no_digit_comes_twice():
    """With 2, 3 and 4 to come, a 1 in front would show more than two of the five."""
    lines = ["skyscraper 2 left 1", "only r1c2 2 3", "only r1c3 2 3", "only r1c4 1 4"]
    counter = Counter(constraints_of(Board(5, BLANK * 25, lines)))
    assert [type(each) for each in planning.plan_for(counter.constraints).wide] == [
        planning.HouseAutomaton
    ]
    rows = {grid[:5] for grid in counter.solutions(BLANK * 25, 10**5, Budget())}
    assert rows == {"42315", "43215"}
