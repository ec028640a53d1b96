"""Marks, rules, symmetries, shapes and codes as clues, against their definitions on 4x4 boards."""

import random
from dataclasses import replace
from functools import cache
from itertools import product

import pytest

import brute
from strategies import empty_board, fitting_rule, problem_of
from twinsudoku import Board, InputError, Settings, solve
from twinsudoku.budget import Budget
from twinsudoku.clues import Design, dispensable_rules
from twinsudoku.grid import BLANK, filled_cells
from twinsudoku.pair.pursuit import Pursuit
from twinsudoku.pair.scan import Scan, ScanWorker
from twinsudoku.pair.search import FreeSearcher, Search
from twinsudoku.pair.standing import Standing
from twinsudoku.rules import layout_of
from twinsudoku.rules.layout import Layout
from twinsudoku.verifying import verify

GRIDS = brute.solutions(empty_board(4))
NAMES = Layout(4).names
IMAGES = {
    None: lambda r, c: [],
    "rot180": lambda r, c: [(3 - r, 3 - c)],
    "rot90": lambda r, c: [(c, 3 - r), (3 - r, 3 - c), (3 - c, r)],
    "mirror": lambda r, c: [(r, 3 - c)],
    "diagonal": lambda r, c: [(c, r)],
}
MARKS = {
    "kropki": ["white {} {}", "black {} {}"],
    "xv": ["x {} {}", "v {} {}"],
    "inequality": ["thermo {} {}", "thermo {1} {0}"],
}


@cache
def obeying(line):
    """Return the grids that obey a rule, as a mask over `GRIDS`."""
    board = Board(4, BLANK * 16, [line])
    return sum(brute.obeys(board, grid) << index for index, grid in enumerate(GRIDS))


@cache
def holding(cell, symbol):
    return sum((grid[cell] == symbol) << index for index, grid in enumerate(GRIDS))


def solutions_of(digits, lines):
    grids = (1 << len(GRIDS)) - 1
    for cell in filled_cells(digits):
        grids &= holding(cell, digits[cell])
    for line in lines:
        grids &= obeying(line)
    return grids


class Definition:
    """Twin pairs, word for word."""

    def __init__(self, board, flags, mode):
        self.board, self.flags = board, flags
        self.lines = [rule.line(4) for rule in board.rules if rule.name != "code"]
        self.coded = {cell for rule in board.rules if rule.name == "code" for cell in rule.cells}
        self.may_go = "rules" in flags.clues and not flags.keep_givens
        self.firsts = self.seconds = solutions_of(board.givens, self.lines)
        if mode == "first":
            self.seconds = solutions_of("", [] if self.may_go else self.lines)
        taken = [set(rule.cells) for rule in board.rules if rule.name != "code"]
        forms = [form for kind in MARKS if kind in flags.clues for form in MARKS[kind]]
        self.marks = [
            [form.format(*NAMES(edge).split()) for form in forms]
            for edge in Layout(4).edges()
            if set(edge) not in taken
        ]

    def orbit(self, cell):
        return {cell, *(4 * r + c for r, c in IMAGES[self.flags.symmetry](*divmod(cell, 4)))}

    def clues(self, a, b):
        first, second, both, givens = GRIDS[a], GRIDS[b], 1 << a | 1 << b, self.board.givens
        free = {
            cell
            for cell in range(16)
            if first[cell] == second[cell]
            and cell not in self.coded
            and ("digits" in self.flags.clues or givens[cell] != BLANK)
        }
        cells = {cell for cell in free if self.orbit(cell) <= free}
        if self.flags.pattern:
            if not cells >= set(filled_cells(self.flags.pattern)):
                return None
            cells = set(filled_cells(self.flags.pattern))
        if self.flags.keep_givens and not cells >= set(filled_cells(givens)):
            return None
        lines = [line for line in self.lines if obeying(line) & both == both]
        for options in self.marks:
            lines += [line for line in options if obeying(line) & both == both][:1]
        return "".join(first[cell] if cell in cells else BLANK for cell in range(16)), lines

    def are_twins(self, a, b):
        clues = self.clues(a, b)
        return (
            a != b
            and self.firsts >> a & self.seconds >> b & 1
            and bool(clues)
            and solutions_of(*clues) == 1 << a | 1 << b
            and brute.meets_across(self.board, GRIDS[a], GRIDS[b])
        )

    def optimum(self):
        firsts, seconds = (
            [at for at in range(len(GRIDS)) if mask >> at & 1]
            for mask in (self.firsts, self.seconds)
        )
        pairs = [(brute.distance(GRIDS[a], GRIDS[b]), a, b) for a, b in product(firsts, seconds)]
        return next((d for d, a, b in sorted(pairs, reverse=True) if self.are_twins(a, b)), 0)

    def assert_is_minimal_puzzle(self, result):
        a, b = GRIDS.index(result.first), GRIDS.index(result.second)
        both, digits, lines = 1 << a | 1 << b, result.puzzle, list(result.puzzle_rules)
        all_digits, all_lines = self.clues(a, b)
        assert self.are_twins(a, b)
        assert solutions_of(digits, lines) == both
        assert brute.fits(all_digits, digits)
        assert set(all_lines) >= set(lines) >= set([] if self.may_go else self.lines)
        for cell in filled_cells(all_digits):
            orbit = self.orbit(cell)
            is_given = any(self.board.givens[each] != BLANK for each in orbit)
            is_pinned = self.flags.pattern or (self.flags.keep_givens and is_given)
            assert {digits[each] != BLANK for each in orbit} in ([{True}, {bool(is_pinned)}])
            if digits[cell] != BLANK and not is_pinned:
                fewer = "".join(BLANK if c in orbit else s for c, s in enumerate(digits))
                assert solutions_of(fewer, lines) != both
        for line in lines:
            if self.may_go or line not in self.lines:
                assert solutions_of(digits, set(lines) - {line}) != both


def random_task(seed, *, marks=True):
    """Return a board and settings that can be met together."""
    rng = random.Random(seed)
    while True:
        grid, other = rng.sample(GRIDS, 2)
        share = rng.choice([0.1, 0.2, 0.3])
        givens = "".join(symbol if rng.random() < share else BLANK for symbol in grid)
        rules = [fitting_rule(rng, empty_board(4), grid) for _ in range(rng.choice([0, 1, 3]))]
        rules = [rule for rule in rules if rule.name not in ("maximum", "minimum")]
        if rng.random() < 0.25:
            cells = rng.sample(range(16), 2)
            codes = ("".join(each[cell] for cell in cells) for each in (grid, other))
            rules.append(f"code {NAMES(cells)} {' '.join(codes)}")
        kinds = ["digits", "digits", "rules", *(MARKS if marks else ())]
        symmetry = rng.choice([None, *IMAGES])
        shape = {4 * r + c for cell in rng.sample(range(16), 3) for r, c in [divmod(cell, 4)]}
        shape |= {4 * r + c for cell in shape for r, c in IMAGES[symmetry](*divmod(cell, 4))}
        shape |= set(rng.sample(range(16), 0 if symmetry else 2))
        keep_givens = rng.random() < 0.2
        settings = Settings(
            clues=rng.sample(kinds, rng.randint(1, 3)),
            symmetry=symmetry,
            pattern=rng.choice([None, None, "".join(".X"[cell in shape] for cell in range(16))]),
            keep_givens=keep_givens,
            givens="both" if keep_givens else rng.choice(["both", "first"]),
            work_limit=60,
            workers=1,
            seed=seed,
        )
        board = Board(4, givens, rules)
        try:
            Design(board, settings)
        except InputError:
            continue
        return board, settings


def assert_is_the_optimum(board, settings):
    definition = Definition(board, settings, settings.givens)
    best, result = definition.optimum(), solve(board, settings)
    assert (result.status, result.bound) == ("optimal" if best else "infeasible", best)
    if best:
        assert (result.differing, result.minimal) == (best, True)
        definition.assert_is_minimal_puzzle(result)
    return result


@pytest.mark.parametrize("seed", range(30))
def test_all_parts_together_prove_the_optimum(seed):
    result = assert_is_the_optimum(*random_task(seed))
    if seed % 3 == 0:
        assert verify(result).faults == []


@pytest.mark.parametrize("seed", range(2, 14))
def test_the_model_alone_proves_the_optimum(seed):
    board, settings = random_task(seed, marks=False)
    is_small = "rules" not in settings.clues or filled_cells(board.givens)[2:]
    mode = settings.givens if is_small else "both"
    assert_is_the_optimum(board, replace(settings, method="cpsat", givens=mode))


def standing_for(board, settings):
    flags = {name: getattr(settings, name) for name in ("clues", "symmetry", "pattern")}
    problem = problem_of(board, settings.givens, keep_givens=settings.keep_givens, **flags)
    return Standing(problem, Budget())


@pytest.mark.parametrize("seed", range(100, 160))
def test_the_scan_alone_proves_the_optimum(seed):
    board, settings = random_task(seed)
    standing = standing_for(board, settings)
    pursuit = Pursuit(standing)
    if seed % 2:  # so that counts and rows are broken off, and must be taken up again
        pursuit._record["count_ticks"] = 1
    worker = ScanWorker(Scan(standing), standing.problem.counter(), pursuit)
    while worker.promise:
        worker.step(Budget(work=1e-5 if seed % 2 else None))
    best = Definition(board, settings, settings.givens).optimum()
    assert (standing.differing, standing.bound) == (best, best)


@pytest.mark.parametrize("seed", range(200, 240))
def test_the_search_alone_offers_only_twins(seed, monkeypatch):
    board, settings = random_task(seed)
    standing, offers = standing_for(board, settings), []
    monkeypatch.setattr(standing, "offer", lambda *pair: offers.append(pair))
    grid = brute.solutions(board, limit=1)[0]
    searcher = FreeSearcher(Search(standing, grid), Pursuit(standing), random.Random(seed))
    budget = Budget(work=0.02)
    while not budget.exhausted:
        searcher.step(budget)
    definition = Definition(board, settings, settings.givens)
    assert all(definition.are_twins(*map(GRIDS.index, pair)) for pair in offers)
    assert bool(offers) == bool(definition.optimum())


@pytest.mark.parametrize(
    ("lines", "dispensable"),
    [
        (["antiking", "white r1c1 r1c2", "sandwich 0 row 1"], [1, 2]),
        (["nonconsecutive", "white r1c1 r1c2", "v r3c3 r3c4", "white r1c1 r4c4"], [2, 3]),
        (["negative xv", "v r1c1 r1c2", "black r3c3 r3c4"], [2]),
        (["maximum r1c1", "maximum r1c2", "maximum r4c4"], [2]),
        (["across r1c1 differ", "code r2c2 1 2"], []),
    ],
)
def test_a_rule_whose_loss_would_forbid_something_stays(lines, dispensable):
    rules = Board(4, BLANK * 16, lines).rules
    assert dispensable_rules(layout_of(4, rules)) == tuple(rules[at] for at in dispensable)


@pytest.mark.parametrize(
    ("lines", "flags", "message"),
    [
        ([], {"pattern": "X" + BLANK * 35}, "36 cells, but a 4x4 board has 16"),
        ([], {"pattern": ".X" + BLANK * 14, "symmetry": "mirror"}, "r1c2 is marked, but r1c3"),
        ([], {"pattern": ".X" + BLANK * 14, "clues": "xv"}, "r1c2, but digits are no kind"),
        ([], {"pattern": ".X" + BLANK * 14, "keep_givens": True}, "r1c1, but the pattern leaves"),
        (["code r1c2 1 2"], {"pattern": ".X" + BLANK * 14}, "r1c2, but it is part of a code"),
        (["code r4c4 1 2"], {"keep_givens": True, "symmetry": "rot180"}, "keep-givens needs"),
        (["negative kropki"], {"clues": "kropki"}, "under the rule 'negative kropki'"),
        (["nonconsecutive"], {"clues": "xv,kropki"}, "kropki marks cannot be placed"),
        (["negative xv"], {"clues": "xv"}, "xv marks cannot be placed"),
        (["code r1c2 r1c3 12 3"], {}, "code 3 has a length of 1, but the rule names 2 cells"),
        (["code r1c2 5 1"], {}, "5, no digit of size 4"),
        ([], {"clues": "dots"}, "must be one of digits, kropki"),
        ([], {"clues": "kropki", "method": "cpsat"}, "cannot place kropki marks"),
        ([], {"pattern": "0" * 16}, "write each empty cell as a dot"),
    ],
)
def test_what_cannot_be_met_is_refused(lines, flags, message):
    with pytest.raises(InputError, match=message):
        solve(Board(4, "1" + BLANK * 15, lines), Settings(**flags))


def test_a_board_without_a_pair_is_told_that_its_rules_could_go():
    board = Board(4, BLANK * 16, [f"only {NAMES([c])} {s}" for c, s in enumerate(GRIDS[0])])
    assert "--clues digits,rules" in solve(board).reason
    result = solve(board, Settings(clues="digits,rules"))
    assert (result.status, result.first) == ("optimal", GRIDS[0])


HEART = ".XX...XX.X..X.X..XX...X...XX.......XX..X.X..X.X..X..X...X...X.....X.X.......X...."


@pytest.mark.parametrize(
    ("lines", "flags", "work", "floor"),
    [
        ([], {"clues": "kropki"}, 0.5, 74),
        ([], {"symmetry": "rot180"}, 1, 54),
        ([], {"pattern": HEART}, 1, 42),
        (["code r1c1 r2c4 r3c7 r5c5 r7c3 r9c9 161873 141421"], {}, 0.5, 45),
    ],
)
def test_the_search_gets_far_on_the_empty_9x9(lines, flags, work, floor):
    settings = Settings(work_limit=work, workers=1, seed=1, **flags)
    assert solve(Board(9, BLANK * 81, lines), settings).differing >= floor


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"puzzle_rules": ()}, "lacks the rule diagonal up"),
        ({"clue_kinds": "digits"}, "may not have"),
        ({"pattern": "X" * 24 + BLANK, "clue_kinds": "digits,kropki"}, "must hold a clue"),
        ({"puzzle_rules": ("dots",)}, "rules cannot be read"),
        ({"symmetry": "spiral"}, "settings cannot be met"),
    ],
)
def test_verify_holds_a_puzzle_to_its_settings(changes, fault):
    board = Board(5, "12345" + BLANK * 20, ["diagonal up"])
    result = solve(board, Settings(clues="kropki", work_limit=20, workers=1, seed=1))
    assert verify(result).faults == []
    assert fault in "; ".join(verify(replace(result, **changes)).faults)


def test_verify_finds_a_spare_mark_and_a_broken_symmetry():
    board, settings = empty_board(4), Settings(clues="inequality", workers=1, seed=1)
    result = solve(board, settings)
    every = Design(board, settings).common_clues(result.first, result.second).rules
    fuller = replace(result, puzzle_rules=tuple(rule.line(4) for rule in every))
    assert "not minimal: thermo" in verify(fuller).faults[0]
    lopsided = replace(
        solve(Board(4, "12" + BLANK * 14), Settings(keep_givens=True)), symmetry="rot90"
    )
    assert "breaks the symmetry" in "; ".join(verify(lopsided).faults)
