import gc
import math
import random
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache

import pytest
from hypothesis import given

import brute
from definition import GRIDS, Definition, random_task, standing_for
from strategies import (
    empty_board,
    examples,
    givens_as_rules,
    make_rule,
    question_of,
    questions,
    random_board,
)
from strategies import random_task as random_board_and_mode
from twinsudoku import Board, Settings, solve, solve_many
from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import SYMBOLS
from twinsudoku.core.standing import Standing
from twinsudoku.counter import Counter
from twinsudoku.counter.encoding import encoding_for
from twinsudoku.first_pass.goal import Goal
from twinsudoku.first_pass.scan import listing as listing_module
from twinsudoku.first_pass.scan import scan as scan_module
from twinsudoku.first_pass.scan.kernels.pages import ROOM
from twinsudoku.first_pass.scan.kernels.tiles import FIRST_FACT, NEVER
from twinsudoku.first_pass.scan.scan import Scan, ScanWorker, Task

LONG_LIST = empty_board(5, *givens_as_rules("12"))
"""Long enough for many tiles."""


def scanner_for(scan, standing):
    return ScanWorker(scan, Counter.of(standing.question), Goal(standing))


def scanned(question, workers=1, work=None):
    standing = Standing(question, Budget())
    scan = Scan(standing)

    def take_part(_):
        scanner = scanner_for(scan, standing)
        while scan.preparing or scanner.share:
            scanner.step(Budget(work=work))

    with ThreadPoolExecutor(workers) as threads:
        list(threads.map(take_part, range(workers)))
    return standing


def assert_proves(standing, twins):
    best = max((brute.distance(*pair) for pair in twins), default=0)
    assert (standing.differing, standing.bound, standing.bound_source) == (best, best, "scan")
    assert standing.pair in (twins or [None])


@pytest.fixture(autouse=True)
def _small_parts(monkeypatch):
    """So that small boards have classes, many pages and many tasks too."""
    monkeypatch.setattr(scan_module, "_PAIRS_WORTH_CLASSES", 0)
    monkeypatch.setattr(scan_module, "_LEAST_PAGE_GRIDS", 20)
    monkeypatch.setattr(scan_module, "_TILES_OF_A_TASK", 5)


@cache
def solutions_of(board):
    return brute.solutions(board, board.givens)


@examples(18)
@given(questions(most=150))
def test_the_scan_proves_the_optimum(question):
    assert_proves(scanned(question), brute.admissible_twins(question.board, question.mode))


@pytest.mark.parametrize("size", [9, 12, 16])
def test_large_boards(size):
    question = question_of(random_board(random.Random(size), size, 100, plain=True))
    assert_proves(scanned(question), brute.admissible_twins(question.board, question.mode))


@pytest.mark.parametrize("seed", range(6))
def test_single_rows_of_a_long_list(seed):
    """With the first grid fixed, a twin that is wrongly pruned has few others to cover for it."""
    rng, grids = random.Random(seed), solutions_of(LONG_LIST)
    first = rng.choice(grids)
    twins = list(brute.twins_among(grids, [first]))
    assert len(grids) > 4096
    assert_proves(scanned(question_of(replace(LONG_LIST, givens=first), "first")), twins)
    for pair in rng.sample(twins, 5):  # `across` rules that leave just this twin
        rules = tuple(
            make_rule("across", (cell,), ("allow", f"{a}-{b}") if a != b else ("same",))
            for cell, (a, b) in enumerate(zip(*pair, strict=True))
        )
        only_one = question_of(Board(5, first, LONG_LIST.rules + rules), "first")
        assert_proves(scanned(only_one), [pair])


@pytest.mark.parametrize(
    "across", [(), (make_rule("across", (), ("all", "forbid", "1-2", "2-3", "4-1")),)]
)
def test_workers_that_share_rows_in_tiny_slices(across):
    question = question_of(empty_board(4, make_rule("boxes", words=("none",)), *across))
    assert_proves(
        scanned(question, workers=3, work=1e-5),
        brute.admissible_twins(question.board, question.mode),
    )


def test_nothing_is_proved_while_a_worker_still_holds_a_task():
    question = question_of(Board(5, "12345" + "." * 20))
    standing = Standing(question, Budget())
    scan = Scan(standing)
    scanner = scanner_for(scan, standing)
    while scan.preparing:
        scanner.step(Budget())
    holder = scanner_for(scan, standing)
    holder._task = scan.take_task()
    while scanner.share:
        scanner.step(Budget())
    assert standing.bound_source == "theorem"
    while holder.share:
        holder.step(Budget())
    assert (standing.bound, standing.bound_source) == (standing.differing, "scan")


def test_a_list_that_is_too_long_proves_nothing(monkeypatch):
    monkeypatch.setattr(listing_module, "MOST_SOLUTIONS", 11)
    standing = scanned(question_of(empty_board(4)))
    assert (standing.pair, standing.bound_source) == (None, "theorem")


def assert_each_page_finds_its_best(question, farthest_twin, rng, monkeypatch, pages=12):
    """Start each page just below its own optimum, where it prunes and shares the most.

    A wrong clause seldom changes the optimum of a whole list, but it soon changes a short page's.
    """
    monkeypatch.setattr(scan_module, "_PAIRS_WORTH_CLASSES", math.inf)
    scan = Scan(Standing(question, Budget()))
    while scan.preparing:
        scan.prepare_more(Budget())
    firsts = (
        encoding_for(question.constraints, question.facts).unpack(scan.pairing.firsts)
        if scan.pairing.pages
        else []
    )
    for _ in range(pages if firsts else 0):
        start = rng.randrange(len(firsts))
        rows = range(start, min(start + rng.choice([2, 3, 5, 9]), len(firsts)))
        best = max(farthest_twin(firsts[row]) for row in rows)
        standing = Standing(question, Budget())
        standing.differing = max(best - 1, 0)
        scanner, tiles = scanner_for(scan, standing), scan.pairing.pages[0].tiles
        scanner._page["room"] = rng.choice([0, 60, ROOM, ROOM, ROOM])
        while tiles:
            tiles = range(scanner._work_on(Task(rows, tiles), Budget()), tiles.stop)
        assert standing.differing == best


@pytest.mark.parametrize("seed", range(12))
def test_each_page_under_rules(seed, monkeypatch):
    rng = random.Random(seed)
    board, mode = random_board_and_mode(rng, rng.choice([5, 6]), 300)
    grids = brute.second_grids(board, mode)

    def farthest_twin(first):
        twins = (p for p in brute.twins_among(grids, [first]) if brute.meets_across(board, *p))
        return max((brute.distance(*pair) for pair in twins), default=0)

    assert_each_page_finds_its_best(question_of(board, mode), farthest_twin, rng, monkeypatch)


@pytest.mark.parametrize("seed", range(400, 412))
def test_each_page_under_other_clues(seed, monkeypatch):
    board, settings = random_task(seed)
    definition = Definition(board, settings, settings.givens)

    @cache
    def farthest_twin(first):
        twins = (b for b in range(len(GRIDS)) if definition.are_twins(GRIDS.index(first), b))
        return max((brute.distance(first, GRIDS[b]) for b in twins), default=0)

    question = standing_for(board, settings).question
    assert_each_page_finds_its_best(question, farthest_twin, random.Random(seed), monkeypatch)


@pytest.mark.parametrize("seed", range(504, 512))
def test_open_boards_under_other_clues(seed):
    board, settings = random_task(seed)
    board = replace(board, givens=board.givens[: seed % 3].ljust(16, "."), rules=board.rules[-1:])
    standing = scanned(standing_for(board, replace(settings, keep_givens=False)).question)
    best = Definition(board, replace(settings, keep_givens=False), settings.givens).optimum()
    assert (standing.differing, standing.bound) == (best, best)


def test_the_empty_latin_square_of_five():
    """Its 161,280 grids come down to two firsts."""
    standing = scanned(question_of(empty_board(5)))
    assert (standing.differing, standing.bound) == (18, 18)


def test_neighbouring_rows_share_their_witnesses(monkeypatch):
    """With every cell in reach of every other, no clause gets above its leaf."""
    monkeypatch.setattr(scan_module, "_LEAST_PAGE_GRIDS", 1024)
    givens = "9261..........9....152.....3.7....2.....7.......8...19.7.9...4.1.........43......"
    question, words = question_of(Board(9, givens)), []
    for reach in (scan_module._reach(question), ~scan_module._reach(question)):
        monkeypatch.setattr(scan_module, "_reach", lambda _, reach=reach: reach)
        scan = Scan(standing := Standing(question, Budget()))
        standing.differing, scanner = 42, scanner_for(scan, standing)
        while scan.preparing:
            scanner.step(Budget())
        rows, tiles = scan.pairing.pages[0]
        scanner._work_on(Task(rows, range(0)), Budget())
        planted = int(scanner._page["used"])
        while tiles:
            tiles = range(scanner._work_on(Task(rows, tiles), Budget()), tiles.stop)
        words.append(int(scanner._page["used"]) - planted)
    assert 0 < words[0] < 0.8 * words[1]


def test_the_share_that_is_done_rises_to_one():
    shares, board = [], Board(6, "123456456.....1".ljust(36, "."))
    result = next(solve_many(board, Settings(workers=1, seed=1), on_scan=shares.append))
    assert (result.status, result.bound_source) == ("optimal", "scan")
    assert shares == sorted(set(shares))
    assert shares[0] < 0.5 < shares[-1] == 1


def shared_clauses(question, best, work=None):
    """Scan the first page. Yield the firsts of each inner node with the columns of each clause."""
    scan = Scan(standing := Standing(question, Budget()))
    while scan.preparing:
        scan.prepare_more(Budget())
    standing.differing, scanner = best, scanner_for(scan, standing)
    rows, tiles = scan.pairing.pages[0]
    while tiles:
        tiles = range(scanner._work_on(Task(rows, tiles), Budget(work=work)), tiles.stop)
    firsts, words = (
        encoding_for(question.constraints, question.facts).unpack(scan.pairing.firsts),
        scanner._page["words"],
    )
    for node in scanner._page["nodes"][: 2 * len(rows) - 1]:
        clause = node["clauses"] if node["stop"] - node["start"] > 1 else 0
        while clause:
            following, quads = divmod(int(words[clause]), 2**16)
            columns = words[clause + 1 : clause + 1 + quads].view("uint16").tolist()
            yield firsts[node["start"] : node["stop"]], set(columns) - {NEVER}
            clause = following


@pytest.mark.parametrize(
    ("rules", "flags", "best"),
    [
        ([], {}, 10),
        (["slowthermo r3c1 r5c4", "slowthermo r6c2 r4c6"], {}, 10),
        (["distinct r3c1 r5c4", "distinct r6c2 r4c6"], {}, 10),
        (["between r3c1 r4c5 r6c3"], {}, 10),
        (["sum 10 r3c1 r4c5 r6c3"], {}, 10),
        ([], {"symmetry": "mirror"}, 10),
        ([], {"clues": "digits,xv"}, 10),
    ],
)
def test_a_shared_clause_has_a_witness_for_each_of_its_firsts(rules, flags, best, monkeypatch):
    """All of a first's clues but those of the clause must leave another solution."""
    monkeypatch.setattr(scan_module, "_PAIRS_WORTH_CLASSES", math.inf)
    monkeypatch.setattr(scan_module, "_LEAST_PAGE_GRIDS", 256)
    question = question_of(Board(6, "123456456".ljust(36, "."), rules), **flags)
    counter, clauses = Counter.of(question), list(shared_clauses(question, best))
    assert clauses
    for firsts, columns in clauses:
        lost = dict(divmod(column, 6) for column in columns if column < NEVER)
        facts = question.facts.bits.items()
        kept = [rule for rule, fact in facts if FIRST_FACT + fact not in columns]
        for first in firsts:
            assert all(first[cell] == SYMBOLS[value + 1] for cell, value in lost.items())
            counter.switch([rule for rule in kept if question.obeys(first, (rule,))])
            puzzle = "".join("." if cell in lost else each for cell, each in enumerate(first))
            assert counter.count(puzzle, 2, Budget()) == 2


def test_a_witness_beyond_the_best_pair_stays_with_its_own_first(monkeypatch):
    """For another first it could be the best twin, which its clause would shut out.

    The best pair is forgotten after each step, so only a witness that has just been it is shared.
    """
    monkeypatch.setattr(scan_module, "_LEAST_PAGE_GRIDS", 40)
    monkeypatch.setattr(Standing, "offer", lambda *_: None)
    question = question_of(Board(6, "123456456123".ljust(36, "."), ["across r3c1 differ"]))
    shared = [{c // 6 for c in columns} for _, columns in shared_clauses(question, 0, work=1e-9)]
    assert any(len(cells) > 1 for cells in shared)
    assert all(12 in cells for cells in shared)


def test_only_where_order_does_not_matter_are_earlier_seconds_left_out(monkeypatch):
    monkeypatch.setattr(scan_module, "_PAIRS_WORTH_CLASSES", math.inf)
    for rules, is_ordered in (([], False), (["across r2c1 forbid 2-3"], True)):
        scan = Scan(Standing(question_of(Board(5, "12345".ljust(25, "."), rules)), Budget()))
        while scan.preparing:
            scan.prepare_more(Budget())
        assert len(scan.pairing.firsts) > 256
        assert all(page.tiles.start == 0 for page in scan.pairing.pages) == is_ordered


def test_a_half_made_list_is_freed_without_waiting_for_the_collector(monkeypatch):
    made = []

    def watched(*arguments):
        made.append(weakref.ref(listing := listing_module.Listing(*arguments)))
        return listing

    monkeypatch.setattr(scan_module, "Listing", watched)
    board = Board(9, "5..1....2.3....9....7..6...4...2...8.6....3...".ljust(81, "."))
    gc.disable()
    try:
        solve(board, Settings(work_limit=0.2, workers=1, seed=1))
        assert made[-1]() is None
    finally:
        gc.enable()


def test_an_easy_board_is_scanned_in_one_step():
    question = question_of(Board(4, "1234" + "." * 12), "both")
    standing = Standing(question, budget := Budget())
    scanner_for(Scan(standing), standing).step(budget)
    assert standing.differing == standing.bound == 10


def test_the_list_of_the_empty_9x9_is_given_up_long_before_it_fills_its_memory():
    listed = []

    class Watched(Counter):
        def advance(self, *arguments):
            listed.append(len(block := super().advance(*arguments)))
            return block

    empty = listing_module.Listing(Watched.of(question_of(empty_board(9))), "." * 81, range(9))
    list(empty.fill(Budget()))
    assert not empty.is_complete
    assert sum(listed) < listing_module.MOST_SOLUTIONS // 8
