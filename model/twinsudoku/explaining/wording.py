"""Turns a `Phrase` into a sentence. In `{0:cells}`, the method `cells` words the first value."""

from collections import Counter
from collections.abc import Iterable, Sequence
from string import Formatter
from typing import Any

from twinsudoku.base.grid import cell_name
from twinsudoku.explaining.chains import Link, Pair
from twinsudoku.explaining.parts import Part, Table
from twinsudoku.explaining.position import Phrase
from twinsudoku.explaining.sheet import Area, Choice, Sheet, union
from twinsudoku.rules import Rule
from twinsudoku.rules.lines import LineRule
from twinsudoku.rules.outside import OutsideClue
from twinsudoku.rules.own import OwnRule
from twinsudoku.rules.primitives import Sum
from twinsudoku.rules.sums import Addition, Arrow, Cage

_MOST_COMBINATIONS = 5
_MOST_CELLS_RECALLED = 6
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
    "only": "list of allowed digits",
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


def _sum_of(total: Part) -> Sum:
    (equation,) = total.constraints
    assert isinstance(equation, Sum)
    return equation


def _forced(link: Link, marks: int) -> Phrase:
    reason, kept, lost = link.reason, union(link.claims), link.lost
    match reason:
        case Part() | Table():
            said = "{2:gone}, so " * bool(lost) + "{0:name} means that {1:claims}"
            return Phrase(said, reason, (link.claims, marks), lost)
        case Pair(Choice(house=None)):
            return Phrase("{0:cells} are left with {0:digits}, a naked pair", reason.left)
        case Pair(first):
            said = "the {1:digits} of {0:name} fit only in {1:cells}, a hidden pair"
            return Phrase(said, first.house, reason.left)
        case Choice(house=None):
            return Phrase("{0:cell} cannot be {0:any_digit}, so it is {1:digit}", lost, kept)
        case Choice(house=house):
            said = "{0:gone}, so the {0:digit} of {1:name} is in {2:any_cell}"
            return Phrase(said, lost, house, kept)


def _clash(link: Link) -> Phrase:
    reason, lost = link.reason, link.lost
    if isinstance(reason, Part | Table):
        said = "{0:gone}, which leaves" if lost else "there is"
        return Phrase(said + " no way to meet {1:name}", lost, reason)
    if isinstance(reason, Choice) and reason.house:
        return Phrase(
            "{0:gone}, which leaves no place for {0:digit} in {1:name}", lost, reason.house
        )
    return Phrase("{0:gone}, and has no other candidate", lost)


class Wording(Formatter):
    """An integer is a set of candidates."""

    def __init__(self, sheet: Sheet, alphabet: str) -> None:
        self._sheet, self._alphabet = sheet, alphabet

    def quotations(self, uses: Iterable[Rule | str]) -> list[str]:
        """Only the setter's own sentence can tell what a rule made with `define` asks."""
        own = {rule.definition: rule for rule in uses if isinstance(rule, OwnRule)}
        return [f'The {self.noun(rule)} says: "{each.sentence}"' for each, rule in own.items()]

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
        several = verb.replace("must", "must each")
        return [
            f"{self.cells(union(cells))} {several if cells[1:] else verb} {digits}"
            for digits, cells in groups.items()
        ]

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

    # Chains.

    def links(self, chain: tuple[int, int, list[Link]]) -> str:
        """Each link names the earlier ones that it follows from."""
        marks, supposed, links = chain
        said, settled = list[str](), self._ruled_out([supposed])
        for whole in links:
            is_rule = isinstance(whole.reason, Part | Table)  # it need not repeat what was said
            link = whole._replace(lost=whole.lost & ~settled) if is_rule else whole
            words = self.say(_clash(link) if len(said) == len(links) - 1 else _forced(link, marks))
            causes = [f"({number})" for number in sorted(link.causes) if len(links) > 2]
            said.append(f"by {_listed(causes)}, {words}" if causes else words)
            settled |= self._ruled_out(link.claims)
        *forced, clash = said
        if len(forced) > 1:
            numbered = "; ".join(f"({n}) {link}" for n, link in enumerate(forced, 1))
            return f"Then {numbered}. But now{',' * bool(links[-1].causes)} {clash}."
        return f"Then {forced[0]}. But now {clash}." if forced else f"Then {clash}."

    def _ruled_out(self, claims: list[int]) -> int:
        """Return the other candidates of the cells that these claims are about, each alone."""
        cells = (self._sheet.cells_of(claim) for claim in claims)
        return union(
            self._sheet.span(c) ^ claim
            for c, claim in zip(cells, claims, strict=True)
            if len(c) == 1
        )

    # Houses and rules.

    def noun(self, rule: Rule) -> str:
        if isinstance(rule, OwnRule):
            return f"{rule.name} {rule.definition.look}"
        kind = "line" if isinstance(rule, LineRule) else "rule"
        kind = "clue" if isinstance(rule, OutsideClue) else kind
        return _NOUNS.get(rule.name, f"{rule.name} {kind}")

    def name(self, thing: Area | Part | Table) -> str:
        if isinstance(thing, Table):
            return self.name(thing.part)
        if isinstance(thing, Area):
            return self._name(thing.source, thing.cells)
        if thing.houses:
            return (
                f"{self._equation(_sum_of(thing))} (the rule of 45 in {self.names(thing.houses)})"
            )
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
        if len(cells) == 2 and not isinstance(rule, Cage | Addition):
            return f"the {noun} on {_listed(map(self._cell, sorted(cells)))}"
        is_own_line = isinstance(rule, OwnRule) and rule.definition.look == "line"
        if isinstance(rule, LineRule | Arrow | Addition) or is_own_line or not rule.cells:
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

    def because(self, part_and_claims: tuple[Part, int, Sequence[int]]) -> str:
        """Lead up to a conclusion, with the candidates that it needs, so that it can be checked."""
        part, marks, claims = part_and_claims
        name = "this" if part.houses else self.name(part)
        filled = self._sheet.span(
            c for c in part.cells if self._sheet.digits(marks, c).bit_count() == 1
        )
        if len(part.cells) <= _MOST_CELLS_RECALLED and (table := part.table(part.scope)):
            marks = table.within(marks | part.scope & ~filled).premises(marks, claims)
        elif len(cells := self._sheet.cells_of(union(claims))) == 1:
            marks |= self._sheet.span(cells)  # its own candidates prove nothing
        known = self._recalled(marks)
        sums = [each for each in part.constraints if isinstance(each, Sum)]
        if len(sums) != 1 or len(part.cells) == 1:
            return f"{known}{name} means that"
        if set(sums[0].weights) != {1}:
            is_arrow = isinstance(part.sources[0], Arrow) and not part.houses
            name = f"the arrow ({self._equation(sums[0])})" if is_arrow else name
        elif ways := self._combinations(part, marks):
            return (
                f"{known}{name}{' sum' * bool(part.houses)} can only be {_listed(ways, 'or')}, so"
            )
        return f"{known}{name} means that"

    def _combinations(self, part: Part, marks: int) -> list[str]:
        """Return none if there are too many to read."""
        ways = table.combinations() if (table := part.table(marks)) else []
        ways = ways if len(ways) <= _MOST_COMBINATIONS else []
        return ["+".join(str(value + 1) for value in way) for way in ways]

    def _recalled(self, marks: int) -> str:
        """Of a cell, give what it has or what it lacks, whichever is shorter."""
        cells = [own for own in self._by_cell(marks) if own.bit_count() < self._sheet.size]
        if len(cells) > _MOST_CELLS_RECALLED:
            return "with the candidates left in its cells, "
        said, lacking = [], dict[str, int]()
        for own in cells:
            lacks = self._sheet.span(self._sheet.cells_of(own)) ^ own
            if lacks.bit_count() < own.bit_count():
                digits = "/".join(self._symbols(lacks))
                lacking[digits] = lacking.get(digits, 0) | own
            else:
                said.append(f"{self.cell(own)}={'/'.join(self._symbols(own))}")
        said += (f"no {digits} in {self.any_cell(where)}" for digits, where in lacking.items())
        return f"with {_listed(said)}, " if said else ""

    def derivation(self, part: Part) -> str:
        size, equation = self._sheet.size, _sum_of(part)
        total = len(part.houses) * size * (size + 1) // 2
        houses = {house.source for house in part.houses}
        rules = [rule for rule in part.sources if isinstance(rule, Rule) and rule not in houses]
        names = _listed(self._name(rule, rule.cells) for rule in rules)
        start = f"the digits of {self.names(part.houses)} total {total}."
        left = Counter(cell for house in part.houses for cell in house.cells)
        cages = [rule for rule in rules if isinstance(rule, Cage | Addition)]
        left.subtract(cell for cage in cages for cell in cage.cells)
        caged = sum(cage.total for cage in cages)
        weights = dict(zip(equation.cells, equation.weights, strict=True))
        if (
            left != Counter(weights)
            or total - caged != equation.total
            or min(weights.values()) < -1
        ):
            return f"{start} Comparing that with {names} gives {self._equation(equation)}"
        inside, outside = ([self._cell(c) for c in weights if weights[c] == w] for w in (1, -1))
        cover = "those cells" + (f" except {_listed(inside)}" if inside else "")
        cover += f", plus {_listed(outside)}" if outside else ""
        verb = f"total {caged}, and cover" if rules[1:] else "covers"
        return f"{start} T{names[1:]} {verb} {cover}. So {self._equation(equation)}"

    def _equation(self, equation: Sum) -> str:
        sign = 1 if max(equation.weights) > 0 else -1
        left, right, total = list[str](), list[str](), sign * equation.total
        for cell, weight in zip(equation.cells, equation.weights, strict=True):
            term = f"{abs(weight)}*" * (abs(weight) > 1) + self._cell(cell)
            (left if sign * weight > 0 else right).append(term)
        (left if total < 0 else right).extend([str(abs(total))] if total else [])
        return f"{' + '.join(left)} = {' + '.join(right)}"
