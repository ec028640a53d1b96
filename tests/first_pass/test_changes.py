"""`--max-changes`, against every puzzle near a 4x4 board."""

import random
from dataclasses import replace
from itertools import combinations, product

import pytest

import brute
from definition import GRIDS, MARKS, NAMES, Definition, random_task, solutions_of
from strategies import DATA
from twinsudoku import Board, InputError, Settings, read_boards, solve, solve_many, verify
from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import BLANK, filled_cells, with_cell
from twinsudoku.core.question import Question
from twinsudoku.first_pass.finding import find_twin_pair
from twinsudoku.formats.results import finished_puzzle
from twinsudoku.present.sheet import lay_out
from twinsudoku.present.solved import Solved
from twinsudoku.present.wording import changes_made, findings
from twinsudoku.verifying.player import Player


def puzzles_near(definition, a, b, limit):
    """Yield each set of the pair's clues that is within the limit and has just these solutions."""
    board, flags = definition.board, definition.flags
    digits, lines = definition.clues(a, b)
    orbits = {frozenset(definition.orbit(cell)) for cell in filled_cells(digits)}
    given, own = set(filled_cells(board.givens)), set(definition.lines)
    pinned = set(filled_cells(flags.pattern or "")) | (given if flags.keep_givens else set())
    usual = {orbit for orbit in orbits if orbit & (given | pinned)} | {
        frozenset([r]) for r in own & set(lines)
    }
    free = [orbit for orbit in orbits if not orbit & pinned]
    free += {
        definition.joined(line, lines) for line in lines if definition.may_go or line not in own
    }
    if len(own - set(lines)) + len(given - set(filled_cells(digits))) > limit:
        return
    for count in range(limit + 1):
        for flipped in combinations(free, count):
            chosen = set().union(*usual.symmetric_difference(flipped))
            rules = {clue for clue in chosen if isinstance(clue, str)}
            cells = chosen - rules
            puzzle = "".join(s if cell in cells else BLANK for cell, s in enumerate(digits))
            is_near = len(cells ^ given) + len(rules ^ own) <= limit
            if is_near and solutions_of(puzzle, rules) == 1 << a | 1 << b:
                yield Board(4, puzzle, sorted(rules))


def optimum(board, settings):
    definition = Definition(board, settings, settings.givens)
    firsts, seconds = (
        [at for at in range(len(GRIDS)) if mask >> at & 1]
        for mask in (definition.firsts, definition.seconds)
    )
    pairs = [(brute.distance(GRIDS[a], GRIDS[b]), a, b) for a, b in product(firsts, seconds)]
    for distance, a, b in sorted(pairs, reverse=True):
        if definition.are_twins(a, b):
            for puzzle in puzzles_near(definition, a, b, settings.max_changes):
                player = settings.logic and Player(
                    puzzle, settings.logic, Budget(), tries_fillings=True
                )
                if not player or [*player.forks(range(16))]:
                    return distance
    return 0


def task(seed):
    """Further givens bring the board near to having twins, or down to one solution."""
    rng, (board, settings) = random.Random(seed), random_task(seed)
    if seed % 3:
        settings = replace(settings, pattern=None, symmetry=None)
    if settings.pattern or settings.symmetry:
        settings = replace(settings, keep_givens=False)
    definition, givens = Definition(board, settings, "both"), board.givens
    grid = rng.choice([grid for at, grid in enumerate(GRIDS) if definition.firsts >> at & 1])
    most = rng.choice([6, 12, 24] if settings.givens == "both" else [1, 1, 4])
    for cell in rng.sample(sorted(set(range(16)) - definition.coded), 14):
        if solutions_of(givens, definition.lines).bit_count() > most:
            givens = with_cell(givens, cell, grid[cell])
    has_marks = any(kind in settings.clues for kind in MARKS)  # too many for a higher limit
    is_shaped = bool(settings.pattern or settings.symmetry)
    limit = rng.choice([0, 1, 2, 2, 3, 3]) + 3 * (is_shaped and not has_marks)
    return replace(board, givens=givens), replace(settings, max_changes=limit)


def check(board, settings):
    best, result = optimum(board, settings), solve(board, settings)
    assert (result.status, result.bound) == ("optimal" if best else "infeasible", best)
    if best:
        assert result.minimal
        assert result.changes <= settings.max_changes
    return result


@pytest.mark.parametrize("seed", range(60))
def test_the_scan_alone_proves_the_optimum(seed):
    board, settings = task(seed)
    standing = find_twin_pair(Question(board, settings), settings, Budget(work=60), parts=["scan"])
    assert standing.differing == standing.bound == optimum(board, settings)


@pytest.mark.parametrize("seed", [1000, 1001, 1003, 1006, 1007, 1009, 1010, 1011])
def test_the_model_alone_proves_the_optimum(seed):
    board, settings = task(seed)
    check(board, replace(settings, method="cpsat"))


@pytest.mark.parametrize("seed", range(2000, 2007))
def test_all_parts_together_give_a_true_result(seed):
    board, settings = task(seed)
    logic = "singles" if seed % 2 else None
    result = check(board, replace(settings, logic=logic, workers=1 + seed % 3 // 2))
    assert verify(result)


UNIQUE = Board(4, ".....2.141......", ["cage 4 r3c3 r4c3", "cage 5 r1c1 r1c2", "cage 6 r3c1 r4c1"])
FLAGS = Settings(clues="digits,rules", max_changes=2, work_limit=20, workers=1, seed=1)


@pytest.fixture(scope="module")
def result():
    return solve(UNIQUE, FLAGS)


def test_the_setter_is_told_what_changed(result):
    assert (result.givens, result.differing) == (
        "first",
        optimum(UNIQUE, replace(FLAGS, givens="first")),
    )
    assert "2 changes to the board, of at most 2." in findings(UNIQUE, result)
    made = changes_made(UNIQUE, finished_puzzle(UNIQUE, result))
    assert sum(line.count(";") + 1 for line in made) == result.changes == 2
    drawn = repr(lay_out(Solved.fresh(UNIQUE, result)))
    assert all(line in drawn for line in made)


@pytest.mark.parametrize(
    ("claims", "fault"),
    [
        ({"changes": 1}, "makes 2 changes"),
        ({"changes": None}, "makes 2 changes"),
        ({"max_changes": 1}, "over the limit of 1"),
    ],
)
def test_verify_holds_a_result_to_its_limit(result, claims, fault):
    assert fault in verify(replace(result, **claims)).faults[0]


def test_verify_repeats_the_proof():
    result = solve(UNIQUE, replace(FLAGS, max_changes=1))
    assert "a twin pair differs in" in verify(replace(result, max_changes=2)).faults[0]


def test_only_an_added_clue_can_be_spare():
    board = Board(4, "1234341221434321".replace("1", ".").replace("2", "."))
    result = solve(board, replace(FLAGS, givens="both"))
    assert (result.changes, result.clues, result.minimal) == (1, 9, True)
    assert verify(result)
    spare = next(
        c for c in range(16) if result.puzzle[c] == BLANK and result.first[c] == result.second[c]
    )
    puzzle = with_cell(result.puzzle, spare, result.first[spare])
    fuller = replace(result, puzzle=puzzle, clues=10, changes=2, score=None)
    assert "not minimal" in verify(fuller).faults[0]


def test_a_limit_that_is_too_low_is_named_with_one_that_serves():
    result = solve(
        Board(4, ".....134..4..41.", ["cage 7 r2c3 r2c4", "cage 4 r3c1 r4c1", "cage 5 r3c3 r4c3"]),
        replace(FLAGS, max_changes=1),
    )
    assert (result.status, result.reason) == (
        "infeasible",
        "no puzzle within 1 change of the board has exactly two solutions, "
        "nor does any within 2; --max-changes 3 gives one",
    )
    with pytest.raises(InputError, match="max-changes"):
        Settings(max_changes=-1)


def test_a_plain_board_needs_sixteen_clues():
    board = Board(9, "1" + BLANK * 80)
    assert Question(board, Settings(max_changes=15)).bound_by_theorem == 65
    result = solve(board, replace(FLAGS, max_changes=2))
    assert (result.status, result.bound_source, bool(verify(result))) == (
        "infeasible",
        "theorem",
        True,
    )


def test_the_search_alone_finds_the_optimum():
    flags = replace(FLAGS, givens="first", max_changes=4)
    flags = replace(flags, target=optimum(UNIQUE, flags))
    standing = find_twin_pair(Question(UNIQUE, flags), flags, Budget(work=5), parts=["search"])
    assert (standing.differing, standing.bound) == (flags.target, 16)


def test_further_puzzles_and_an_extension_keep_to_the_limit(result):
    first, second = solve_many(UNIQUE, replace(FLAGS, puzzles=2))
    assert first.second != second.second
    assert verify(second)
    cell = next(cell for cell in range(16) if result.first[cell] != result.second[cell])
    other = solve(UNIQUE, FLAGS, extend=lambda v: v.model.add(v.differs[cell // 4][cell % 4] == 0))
    same = replace(UNIQUE, rules=(*UNIQUE.rules, f"across {NAMES([cell])} same"))
    assert other.bound == other.differing == optimum(same, replace(FLAGS, givens="first"))


def test_a_pair_that_is_too_easy_holds_the_bound_up(result):
    hard = solve(UNIQUE, replace(FLAGS, at_least="tough", work_limit=0.1))
    assert (hard.status, hard.bound) == ("unknown", result.differing)


@pytest.mark.parametrize("parts", [["scan"], ["model"]])
@pytest.mark.parametrize("symmetry", ["rot180", "mirror", "rot90"])
def test_a_symmetric_mark_brings_its_images(symmetry, parts):
    board = Board(4, ".....32..14.....")
    settings = replace(FLAGS, clues="inequality", symmetry=symmetry, givens="both", max_changes=4)
    standing = find_twin_pair(Question(board, settings), settings, Budget(work=60), parts=parts)
    assert standing.differing == standing.bound == optimum(board, settings) > 0


def test_unrelated_grids_keep_to_the_limit():
    (board,) = read_boards(DATA / "ordinary.txt")
    flags = replace(FLAGS, max_changes=2, work_limit=2)
    free, unrelated = solve(board, flags), solve(board, replace(flags, unrelated=True))
    assert (unrelated.status, unrelated.related) == ("optimal", False)
    assert unrelated.changes <= 2
    assert unrelated.differing <= free.differing
    assert verify(unrelated)
