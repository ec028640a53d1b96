"""Suppose every candidate at once, each in a trial of its own, and see which end in a clash.

The marks are an array with a row for each cell and digit, and each bit of a row is one trial:

                 trial 0 1 2 3 ...
    r1c1 may be 1      1 0 0 1
    r1c1 may be 2      0 1 0 1

So one operation on rows takes a step in all trials. It keeps no reasons: `chains` finds those.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise, zip_longest
from typing import NamedTuple

import numpy as np

from twinsudoku.base.budget import Budget
from twinsudoku.explaining.fillings import side_by_side
from twinsudoku.explaining.parts import Part, Table
from twinsudoku.explaining.sheet import Choice, Sheet
from twinsudoku.rules.distinctness import houses_of
from twinsudoku.rules.primitives import mask_of, members

Rows = np.ndarray

_MOST_WORDS_AT_ONCE = 1 << 16
"""More would not stay in the processor's cache."""
_WORK_FOR_A_ROUND, _WORK_FOR_A_WORD, _WORK_FOR_A_LOOSE_CELL = 1.7e-4, 1e-9, 3e-6


class Reach(NamedTuple):
    """What a kind of chain may use. A harder kind compares as greater."""

    links: int
    singles: bool = True
    groups: bool = False
    """Locked candidates, pairs and the rule of 45."""


class Trial(NamedTuple):
    candidate: int
    marks: list[int]
    """The set of candidates after the supposition, and after each round."""
    placed: list[int]
    """Those that are known to be true by then."""
    clashes: list[Choice | Part | Table]


class Trials:
    """It serves for as long as the marks only lose candidates."""

    def __init__(self, sheet: Sheet, reach: Reach, rules: list[Part | Table]) -> None:
        self._sheet, self._reach, self.rules = sheet, reach, rules
        self._tables = [rule for rule in rules if isinstance(rule, Table)]
        self._loose = [rule for rule in rules if isinstance(rule, Part)]
        self._clashes: list[Choice | Part | Table] = [*sheet.choices, *self._tables, *self._loose]
        self._plan = _plan(sheet)
        self._fillings = _Fillings(sheet, self._tables) if self._tables else None
        self._rows = self._plan.rows * (1 + 2 * reach.groups)  # that a round goes through
        self._rows += self._fillings.rows if self._fillings else 0

    def clashing(self, marks: int, candidates: list[int], budget: Budget) -> Iterator[list[Trial]]:
        """Yield, round by round, the trials that have just come to a clash."""
        sheet, plan, reach = self._sheet, self._plan, self._reach
        count, words = len(candidates), -(-len(candidates) // 64)
        history = np.empty((reach.links + 1, 2, len(sheet.cells), sheet.width, words), np.uint64)
        every = _packed(np.ones(count, bool))
        alive = _bits(sheet, [marks & sheet.everywhere]) * every
        true = np.zeros_like(alive)
        order, (cells, values) = np.arange(count), np.divmod(candidates, sheet.width)
        np.bitwise_or.at(true, (cells, values, order // 64), 1 << order.astype(np.uint64) % 64)
        alive &= ~plan.rivals(true)
        going = every
        for number in range(reach.links + 1):
            budget.check()
            budget.spend(_WORK_FOR_A_ROUND + _WORK_FOR_A_WORD * self._rows * (words + 1))
            history[number, :, :, -1] = 0
            history[number, 0, :, :-1], history[number, 1, :, :-1] = alive, true
            once, twice = plan.per_choice(alive)
            holding, left = [once], alive.copy()
            if self._fillings:
                possible = self._fillings.possible(alive)
                holding.append(np.bitwise_or.reduceat(possible, self._fillings.starts))
            if self._loose:
                holding.append(self._narrow_loose(history[number, 0], going, left, budget))
            broken = ~np.concatenate(holding) & going
            ended = np.bitwise_or.reduce(broken)
            if ended.any():
                ends = np.flatnonzero(_unpacked(ended)).tolist()
                yield [self._trial(candidates[t], t, history[: number + 1], broken) for t in ends]
            going = going & ~ended
            if number == reach.links or not going.any():
                return
            if self._fillings:
                true |= self._fillings.narrow(possible, left) & twice[: len(alive), None]
            if reach.singles:
                true |= alive & plan.in_any(~twice)
            if reach.groups:
                left &= ~(plan.locked.struck(alive) | plan.struck_by_pairs(alive, twice))
            left &= ~plan.rivals(true)
            going &= np.bitwise_or.reduce((left ^ alive).reshape(-1, words))
            if not going.any():
                return
            alive = left

    def _trial(self, candidate: int, place: int, history: Rows, broken: Rows) -> Trial:
        byte, bit = place // 8, 1 << place % 8
        own = history.view(np.uint8)[..., byte].reshape(2 * len(history), -1) & bit
        sets = _integers(own)
        clashes = np.flatnonzero(broken.view(np.uint8)[:, byte] & bit).tolist()
        return Trial(candidate, sets[::2], sets[1::2], [self._clashes[each] for each in clashes])

    def _narrow_loose(self, now: Rows, going: Rows, left: Rows, budget: Budget) -> Rows:
        """A part with too many fillings to list is asked about each trial by itself."""
        sheet, places = self._sheet, np.flatnonzero(_unpacked(going))
        each_marks = _integers(_unpacked(now.reshape(-1, len(going))).T[places])
        holding = np.ones((len(self._loose), 64 * len(going)), bool)
        strikes = [0] * holding.shape[1]
        for holds, part in zip(holding, self._loose, strict=True):
            own = [marks & part.scope for marks in each_marks]
            budget.check()
            budget.spend(len(set(own)) * len(part.cells) * _WORK_FOR_A_LOOSE_CELL)
            for place, outcome in zip(places.tolist(), map(part.outcome, own), strict=True):
                if not outcome:
                    holds[place] = False
                elif outcome.strikes:
                    strikes[place] |= outcome.strikes & sheet.everywhere
        if any(strikes):
            left &= ~_packed(_bits(sheet, strikes))
        return _packed(holding)


class _Seers:
    """Finds the candidates that see every place left for a digit in some cells."""

    def __init__(self, sheet: Sheet, groups: Sequence[tuple[tuple[int, ...], Sequence[int]]]):
        """A group has its cells and a row for each. A further row is for the digit's absence."""
        unseen: list[list[int]] = []
        views: list[list[int]] = [[] for _ in sheet.cells]
        for cells, rows in groups:
            for seen, onlookers in _views(sheet, cells).items():
                for cell in onlookers:
                    views[cell].append(len(unseen))
                unseen.append([row for at, row in enumerate(rows) if at not in seen])
        self._unseen, self._views = _columns(unseen), _columns(views)
        self.rows = (self._unseen.size + self._views.size) * sheet.size

    def struck(self, places: Rows) -> Rows:
        return _any(~_any(places, self._unseen), self._views)


@lru_cache(2048)
def _views(sheet: Sheet, cells: tuple[int, ...]) -> dict[tuple[int, ...], list[int]]:
    """Return the other cells that see several of these, by the places of those that they see."""
    views: dict[int, list[int]] = {}
    own = mask_of(cells)
    for cell, peers in enumerate(sheet.peers):
        if (seen := peers & own) & seen - 1 and cell not in cells:
            views.setdefault(seen, []).append(cell)
    return {tuple(map(cells.index, members(seen))): others for seen, others in views.items()}


class _Plan:
    """Which rows to combine for the steps of plain sudoku."""

    def __init__(self, sheet: Sheet) -> None:
        houses = [house.cells for house in sheet.houses]
        self.houses = _columns(houses)
        self._spots = _places(len(sheet.cells), self.houses.ravel().tolist())
        self.locked = _Seers(sheet, [(cells, cells) for cells in houses])
        rows = np.array([choice.candidates for choice in sheet.choices]).T
        self.choices = rows - rows // sheet.width
        self._homes = _places(sheet.size**3, self.choices.T.ravel().tolist()) // sheet.size
        in_a_house = houses_of(sheet.size, houses).peers
        others = [members(a & ~b) for a, b in zip(sheet.peers, in_a_house, strict=True)]
        self._other_peers = _columns(others)
        self.rows = 12 * self.choices.size + self._other_peers.size * sheet.size

    def per_choice(self, marks: Rows) -> tuple[Rows, Rows]:
        """Return where each choice has a candidate, and where it has several."""
        return _once_and_twice(marks.reshape(-1, marks.shape[2]).take(self.choices, 0))

    def in_any(self, choices: Rows) -> Rows:
        return _any(choices, self._homes).reshape(-1, len(self.choices), choices.shape[1])

    def rivals(self, true: Rows) -> Rows:
        once, twice = self.per_choice(true)
        struck: Rows = self.in_any(once) & ~true | self.in_any(twice)
        struck |= _any(true, self._other_peers)
        return struck

    def struck_by_pairs(self, alive: Rows, twice: Rows) -> Rows:
        """Swap a house's places and digits, and a hidden pair is a naked one."""
        rows = alive.reshape(-1, alive.shape[2]).take(self.choices, 0)
        with_two = twice & ~_once_and_twice(_so_far(rows)[:-1] & rows[1:])[1]
        houses, cells = alive.take(self.houses, 0), len(alive)
        naked = _outside_pairs(houses.transpose(2, 0, 1, 3), with_two.take(self.houses, 0))
        of_digits = with_two[cells:].reshape(houses.shape[1:]).swapaxes(0, 1)
        hidden = _outside_pairs(houses.transpose(0, 2, 1, 3), of_digits)
        struck = naked.transpose(1, 2, 0, 3) | hidden.transpose(0, 2, 1, 3)
        return _any(struck.reshape(-1, *alive.shape[1:]), self._spots)


_plan = lru_cache(8)(_Plan)


def _outside_pairs(options: Rows, with_two: Rows) -> Rows:
    """`options` runs by option, choice and house."""
    options, paired = options.copy(), np.zeros(with_two.shape, np.uint64)
    for gap in range(1, len(paired)):
        unlike = np.bitwise_or.reduce(options[:, gap:] ^ options[:, :-gap])
        paired[gap:] |= (alike := with_two[gap:] & ~unlike)
        paired[:-gap] |= alike
    options &= paired
    struck: Rows = np.bitwise_or.reduce(options, 1, keepdims=True) & ~options
    return struck


class _Fillings:
    """All tables as one. Each has a *slot* for each cell, and one for the digits that it lacks."""

    def __init__(self, sheet: Sheet, tables: list[Table]) -> None:
        firsts, self._homes, self._seers = _slots(sheet, tuple(t.part.cells for t in tables))
        candidates, classes, partners, uses = zip(*(table.halves for table in tables), strict=True)
        self._candidates, counts = side_by_side(candidates), [*map(len, classes)]
        self.starts = starts = np.cumsum(counts) - counts
        shift = 2 * starts.repeat(counts)
        self._classes = _Unions(np.concatenate(classes) + shift, np.arange(len(shift)))
        self._partners = self._classes.keys.searchsorted(np.concatenate(partners) + shift)
        shifts = np.repeat([firsts * sheet.size, starts], [each.shape[1] for each in uses], 1)
        self._uses = _Unions(*np.concatenate(uses, 1) + shifts)
        self._slots = sum(len(table.part.cells) + 1 for table in tables) * sheet.size
        self.rows = self._candidates.size + 2 * shifts.size + 20 * self._slots + self._seers.rows

    def possible(self, alive: Rows) -> Rows:
        """Return where each half is in some filling."""
        fits = ~_any(~alive.reshape(-1, alive.shape[2]), self._candidates)
        possible: Rows = fits & self._classes.of(fits).take(self._partners, 0)
        return possible

    def narrow(self, possible: Rows, left: Rows) -> Rows:
        """Strike from `left`. Return the candidates that a table leaves alone in their cells."""
        slots = np.zeros((self._slots, possible.shape[1]), np.uint64)
        slots[self._uses.keys] = self._uses.of(possible)
        slots = slots.reshape(-1, *left.shape[1:])
        _, twice = _once_and_twice(slots.swapaxes(0, 1))
        left &= ~(_any(~slots, self._homes) | self._seers.struck(slots))
        return _any(slots & ~twice[:, None], self._homes)


class _Unions:
    """For each key, the union of the rows that stand beside it."""

    def __init__(self, keys: Rows, rows: Rows) -> None:
        self._rows, counts = rows[keys.argsort(kind="stable")], np.bincount(keys)
        self.keys = np.flatnonzero(counts)
        self._starts = (np.cumsum(counts) - counts)[self.keys]

    def of(self, rows: Rows) -> Rows:
        return np.bitwise_or.reduceat(rows.take(self._rows, 0), self._starts)


@lru_cache(32)
def _slots(sheet: Sheet, parts: tuple[tuple[int, ...], ...]) -> tuple[Rows, Rows, _Seers]:
    firsts = [0, *accumulate(len(cells) + 1 for cells in parts)][:-1]
    rows = [(c, range(at, at + len(c) + 1)) for c, at in zip(parts, firsts, strict=True)]
    homes = _places(len(sheet.cells), [cell for cells in parts for cell in (*cells, -1)])
    return np.array(firsts), homes, _Seers(sheet, rows)


def _places(count: int, numbers: list[int]) -> Rows:
    """Return where each number below `count` stands in this list."""
    places: list[list[int]] = [[] for _ in range(count + 1)]
    for place, number in enumerate(numbers):
        places[number].append(place)
    return _columns(places[:-1])


def _columns(lists: Sequence[Sequence[int]]) -> Rows:
    """Return a column for each list, filled up with -1."""
    return np.array([*zip_longest(*lists, fillvalue=-1)] or [(-1,) * len(lists)], np.intp)


def _any(rows: Rows, columns: Rows) -> Rows:
    """Return the union of the rows that each column names."""
    rows = np.concatenate([rows, np.zeros((1, *rows.shape[1:]), np.uint64)])
    step = _MOST_WORDS_AT_ONCE // (columns.shape[1] * rows[0].size + 1) + 1
    found: Rows = np.bitwise_or.reduce(rows.take(columns[:step], 0))
    for start in range(step, len(columns), step):
        found |= np.bitwise_or.reduce(rows.take(columns[start : start + step], 0))
    return found


def _so_far(rows: Rows) -> Rows:
    """Return each row's union with those before it. NumPy's `accumulate` is far slower."""
    for before, row in pairwise(rows := rows.copy()):
        row |= before
    return rows


def _once_and_twice(rows: Rows) -> tuple[Rows, Rows]:
    so_far = _so_far(rows)
    return so_far[-1], np.bitwise_or.reduce(so_far[:-1] & rows[1:])


def _bits(sheet: Sheet, sets: list[int]) -> Rows:
    """Return a 0 or a 1 for each cell, digit and set of candidates."""
    count = len(sheet.cells) * sheet.width
    data = b"".join([each.to_bytes(count // 8 + 1, "little") for each in sets])
    bits = _unpacked(np.frombuffer(data, np.uint8).reshape(len(sets), -1))
    return bits[:, :count].T.reshape(-1, sheet.width, len(sets))[:, :-1]


def _integers(bits: Rows) -> list[int]:
    return [int.from_bytes(row, "little") for row in np.packbits(bits, -1, bitorder="little")]


def _unpacked(words: Rows) -> Rows:
    return np.unpackbits(words.view(np.uint8), -1, bitorder="little")


def _packed(bits: Rows) -> Rows:
    words = np.zeros((*bits.shape[:-1], -(-bits.shape[-1] // 64)), np.uint64)
    packed = np.packbits(bits, -1, bitorder="little")
    words.view(np.uint8)[..., : packed.shape[-1]] = packed
    return words
