"""Turns a `Phrase` into a sentence. In `{0:cells}`, the method `cells` words the first value."""

from collections.abc import Iterable, Sequence
from string import Formatter
from typing import Any

from twinsudoku.base.grid import cell_name
from twinsudoku.explaining.parts import Part
from twinsudoku.explaining.position import Phrase
from twinsudoku.explaining.sheet import Area, Sheet, union
from twinsudoku.rules import Rule
from twinsudoku.rules.lines import LineRule
from twinsudoku.rules.outside import OutsideClue
from twinsudoku.rules.primitives import Sum
from twinsudoku.rules.sums import Addition, Arrow, Cage

_MOST_COMBINATIONS = 5
_MOST_CELLS_RECALLED = 4
_SIDES = ("left", "right", "top", "bottom")
_NOUNS = {
    "arrow": "arrow",
    "black": "black dot",
    "boxindex": "box indexer",
    "cage": "cage",
    "columnindex": "column indexer",
    "diagonal": "diagonal",
    "diagonals": "diagonal",
    "disjoint": "disjoint group",
    "distinct": "cage",
    "doublearrow": "double arrow",
    "negative": "missing mark",
    "quadruple": "quadruple",
    "regionsum": "region sum line",
    "rowindex": "row indexer",
    "slowthermo": "slow thermo",
    "sum": "sum",
    "thermo": "thermo",
    "v": "V",
    "white": "white dot",
    "x": "X",
    "xsum": "X-sum clue",
}
"""Any other rule is called a line, a clue or a rule."""


def _listed(items: Iterable[str], last: str = "and") -> str:
    *others, final = items
    return f"{', '.join(others)} {last} {final}" if others else final


def _clauses(clauses: Sequence[str]) -> str:
    *others, final = clauses
    mark = ";" if len(others) > 1 else ","
    return f"{f'{mark} '.join(others)}{mark} and {final}" if others else final


class Wording(Formatter):
    """An integer is a set of candidates."""

    def __init__(self, sheet: Sheet, alphabet: str) -> None:
        self._sheet, self._alphabet = sheet, alphabet

    def say(self, phrase: Phrase) -> str:
        return self.format(phrase.template, *phrase.values)

    def format_field(self, value: Any, format_spec: str) -> str:
        """A capital letter in the method's name starts a sentence."""
        words: str = getattr(self, format_spec.lower())(value)
        return words[0].upper() + words[1:] if format_spec[0].isupper() else words

    # Cells and digits.

    def cells(self, candidates: int, last: str = "and") -> str:
        return _listed(map(self._cell, self._sheet.cells_of(candidates)), last)

    def any_cell(self, candidates: int) -> str:
        return self.cells(candidates, "or")

    def digits(self, candidates: int, last: str = "and") -> str:
        return _listed(self._symbols(candidates), last)

    def _symbols(self, candidates: int) -> list[str]:
        return [self._alphabet[value + 1] for value in self._sheet.values_of(candidates)]

    def any_digit(self, candidates: int) -> str:
        return self.digits(candidates, "or")

    cell, digit = cells, digits

    def _cell(self, cell: int) -> str:
        return cell_name(cell, self._sheet.size)

    def _by_cell(self, candidates: int) -> list[int]:
        scopes = (self._sheet.choices[cell].scope for cell in self._sheet.cells_of(candidates))
        return [candidates & scope for scope in scopes]

    def _alike(self, candidates: int, verb: str) -> list[str]:
        """Return a clause for each group of cells that have the same digits."""
        groups: dict[str, list[int]] = {}
        for own in self._by_cell(candidates):
            groups.setdefault(self.any_digit(own), []).append(own)
        return [f"{self.cells(union(cells))} {verb} {digits}" for digits, cells in groups.items()]

    def gone(self, strikes: int) -> str:
        return _clauses(self._alike(strikes, "cannot be"))

    def seers(self, strikes_and_places: tuple[int, int]) -> str:
        strikes, places = strikes_and_places
        verb = "sees" if strikes.bit_count() == 1 else "see"
        seen = "both" if places.bit_count() == 2 else "all of them"
        return f"{self.cells(strikes)}, which {verb} {seen}, cannot be {self.digit(strikes)}"

    def claims(self, claims_and_marks: tuple[Sequence[int], int]) -> str:
        """Of a cell, say what is left or what goes, whichever is shorter."""
        claims, marks = claims_and_marks
        kept, struck, held = 0, 0, dict[str, int]()
        for claim in claims:
            cell, *others = self._sheet.cells_of(claim)
            gone = marks & self._sheet.choices[cell].scope & ~claim
            if others:
                held[self.cells(claim)] = held.get(self.cells(claim), 0) | claim
            elif claim.bit_count() <= gone.bit_count() + 1 or not gone:
                kept |= claim
            else:
                struck |= gone
        clauses = [*self._alike(kept, "must be"), *self._alike(struck, "cannot be")]
        return _clauses(clauses + [f"{c} must include {self.digits(d)}" for c, d in held.items()])

    def links(self, links: list[Phrase]) -> str:
        *forced, clash = map(self.say, links)
        if len(forced) > 1:
            forced = [f"({number}) {link}" for number, link in enumerate(forced, 1)]
        return f"Then {'; '.join(forced)}. But now {clash}." if forced else f"Then {clash}."

    # Houses and rules.

    def noun(self, rule: Rule) -> str:
        kind = "line" if isinstance(rule, LineRule) else "rule"
        kind = "clue" if isinstance(rule, OutsideClue) else kind
        return _NOUNS.get(rule.name, f"{rule.name} {kind}")

    def name(self, thing: Area | Part) -> str:
        if isinstance(thing, Area):
            return self._name(thing.source, thing.cells)
        if thing.houses:
            return f"{self._equation(thing)} (the rule of 45 in {self.names(thing.houses)})"
        return self._name(thing.sources[0], thing.cells)

    def _name(self, rule: Rule | str, cells: Sequence[int]) -> str:
        if isinstance(rule, str):
            return rule
        noun = self.noun(rule)
        if isinstance(rule, OutsideClue):
            line = "row" if rule.side in ("left", "right", "row") else "column"
            side = f" at the {rule.side}" if rule.side in _SIDES else ""
            return f"the {noun} {rule.total}{side} of {line} {rule.index}"
        if isinstance(rule, Cage | Addition):
            noun = f"{rule.total} {noun}"
        if len(cells) == 2 and not isinstance(rule, Cage):
            return f"the {noun} on {_listed(map(self._cell, sorted(cells)))}"
        if isinstance(rule, LineRule | Arrow | Addition) or not rule.cells:
            ends = rule.cells or sorted(cells)
            return f"the {noun} from {self._cell(ends[0])} to {self._cell(ends[-1])}"
        return f"the {noun} at {self._cell(min(set(rule.cells) & set(cells) or cells))}"

    def any_name(self, areas: Sequence[Area]) -> str:
        return _listed(map(self.name, areas), "or")

    def names(self, houses: Sequence[Area]) -> str:
        """Return such as `rows 1, 2 and 3`. Several houses are always of one kind."""
        if len(houses) == 1:
            return self.name(houses[0])
        kinds, numbers = zip(*(self.name(house).split() for house in houses), strict=True)
        return f"{kinds[0]}{'es' if kinds[0] == 'box' else 's'} {_listed(numbers)}"

    def because(self, part_and_marks: tuple[Part, int, int]) -> str:
        """Lead up to a conclusion, from a sum's few combinations or the other cells' few digits."""
        part, marks, changed = part_and_marks
        name = "this sum" if part.houses else self.name(part)
        known = self._recalled(marks & ~self._sheet.span(self._sheet.cells_of(changed)))
        sums = [each for each in part.constraints if isinstance(each, Sum)]
        is_plain_sum = len(sums) == 1 and set(sums[0].weights) == {1} and len(part.cells) > 1
        if is_plain_sum and (table := part.table(marks)):
            ways = ["+".join(str(v + 1) for v in way) for way in table.combinations()]
            if len(ways) <= _MOST_COMBINATIONS:
                return f"{known}{name} can only be {_listed(ways, 'or')}, so"
        return f"{known}{name} means that"

    def _recalled(self, marks: int) -> str:
        cells = [own for own in self._by_cell(marks) if own.bit_count() < self._sheet.size]
        if len(cells) > 2:
            cells = [own for own in cells if own.bit_count() <= self._sheet.size // 2]
        if not 0 < len(cells) <= _MOST_CELLS_RECALLED:
            return ""
        return f"with {_listed(map(self._pencil_marks, cells))}, "

    def _pencil_marks(self, own: int) -> str:
        lacking = self._sheet.span(self._sheet.cells_of(own)) ^ own
        if lacking.bit_count() < own.bit_count():
            return f"no {'/'.join(self._symbols(lacking))} in {self.cell(own)}"
        return f"{self.cell(own)}={'/'.join(self._symbols(own))}"

    def derivation(self, part: Part) -> str:
        size, count = self._sheet.size, len(part.houses)
        houses = {house.source for house in part.houses}
        rules = [rule for rule in part.sources if isinstance(rule, Rule) and rule not in houses]
        return (
            f"the digits of {self.names(part.houses)} total {count * size * (size + 1) // 2}. "
            f"Comparing that with {_listed(self._name(rule, rule.cells) for rule in rules)} gives "
            f"{self._equation(part)}"
        )

    def _equation(self, part: Part) -> str:
        (equation,) = part.constraints
        assert isinstance(equation, Sum)
        sign = 1 if max(equation.weights) > 0 else -1
        left, right, total = list[str](), list[str](), sign * equation.total
        for cell, weight in zip(equation.cells, equation.weights, strict=True):
            term = f"{abs(weight)}*" * (abs(weight) > 1) + self._cell(cell)
            (left if sign * weight > 0 else right).append(term)
        (left if total < 0 else right).extend([str(abs(total))] if total else [])
        return f"{' + '.join(left)} = {' + '.join(right)}"
