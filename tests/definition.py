"""Twin pairs under every kind of clue, word for word, on 4x4 boards."""

import random
from functools import cache
from itertools import product

import brute
from strategies import empty_board, fitting_rule, question_of
from twinsudoku import Board, InputError, Settings
from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import BLANK, filled_cells
from twinsudoku.core.question import Question
from twinsudoku.core.standing import Standing
from twinsudoku.rules.layout import Layout

GRIDS = brute.solutions(empty_board(4))
NAMES = Layout(4).names
IMAGES = {
    None: lambda r, c: [],
    "rot180": lambda r, c: [(3 - r, 3 - c)],
    "rot90": lambda r, c: [(c, 3 - r), (3 - r, 3 - c), (3 - c, r)],
    "mirror": lambda r, c: [(r, 3 - c)],
    "diagonal": lambda r, c: [(c, r)],
}
_OF_PAIRS = ("code", "across")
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
        self.lines = [rule.line(4) for rule in board.rules if rule.name not in _OF_PAIRS]
        self.coded = {cell for rule in board.rules if rule.name == "code" for cell in rule.cells}
        self.may_go = "rules" in flags.clues and not flags.keep_givens
        self.firsts = self.seconds = solutions_of(board.givens, self.lines)
        if mode == "first":
            self.seconds = solutions_of("", [] if self.may_go else self.lines)
        taken = [set(rule.cells) for rule in board.rules if rule.name != "code"]
        forms = [form for kind in MARKS if kind in flags.clues for form in MARKS[kind]]
        self.marks = {
            frozenset(edge): [form.format(*NAMES(edge).split()) for form in forms]
            for edge in Layout(4).edges()
            if set(edge) not in taken
        }
        self.edge_of = {line: edge for edge, lines in self.marks.items() for line in lines}

    def edge_orbit(self, edge):
        symmetry = None if self.flags.free_marks else self.flags.symmetry
        images = zip(*(IMAGES[symmetry](*divmod(cell, 4)) for cell in edge), strict=True)
        return {edge, *(frozenset(4 * r + c for r, c in image) for image in images)}

    def joined(self, line, lines):
        """Return those of the lines that come and go with this one."""
        orbit = self.edge_orbit(self.edge_of[line]) if line in self.edge_of else ()
        return frozenset([line, *(each for each in lines if self.edge_of.get(each) in orbit)])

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
        marks = {
            edge: line
            for edge, options in self.marks.items()
            for line in options[::-1]
            if obeying(line) & both == both
        }
        lines += [line for edge, line in marks.items() if self.edge_orbit(edge) <= marks.keys()]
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
                assert (joined := self.joined(line, all_lines)) <= set(lines)
                assert solutions_of(digits, set(lines) - joined) != both


def random_task(seed):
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
        kinds = ["digits", "digits", "rules", *MARKS]
        symmetry = rng.choice([None, *IMAGES])
        shape = {4 * r + c for cell in rng.sample(range(16), 3) for r, c in [divmod(cell, 4)]}
        shape |= {4 * r + c for cell in shape for r, c in IMAGES[symmetry](*divmod(cell, 4))}
        shape |= set(rng.sample(range(16), 0 if symmetry else 2))
        keep_givens = rng.random() < 0.2
        settings = Settings(
            clues=rng.sample(kinds, rng.randint(1, 3)),
            symmetry=symmetry,
            free_marks=seed % 5 == 0,
            pattern=rng.choice([None, None, "".join(".X"[cell in shape] for cell in range(16))]),
            keep_givens=keep_givens,
            givens="both" if keep_givens else rng.choice(["both", "first"]),
            work_limit=60,
            workers=1,
            seed=seed,
        )
        board = Board(4, givens, rules)
        try:
            Question(board, settings)
        except InputError:
            continue
        return board, settings


def standing_for(board, settings):
    flags = {
        name: getattr(settings, name) for name in ("clues", "symmetry", "free_marks", "pattern")
    }
    question = question_of(board, settings.givens, keep_givens=settings.keep_givens, **flags)
    return Standing(question, Budget())
