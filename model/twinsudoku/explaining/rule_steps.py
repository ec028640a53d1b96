"""The techniques that reason about one rule, or about one total that the rule of 45 gives."""

from collections.abc import Iterator
from math import prod

from twinsudoku.explaining.parts import MOST_CELLS, Part, Table, outcome_of
from twinsudoku.explaining.position import Move, Phrase, Position
from twinsudoku.explaining.sheet import union
from twinsudoku.rules.primitives import members

_PARTS_AT_ONCE = 4
_WORK_FOR_A_PART = 3e-6
"""Times the square of the number of its cells, up to a full house."""
_WORK_FOR_A_TABLE = 3e-6
_WORK_FOR_A_TRY = 5e-6
"""For each cell."""
_MOST_TRIES = 2000
"""For one digit, as in `logic.kernels.fillings`."""
_MOST_TRIES_IF_LONG = 100
"""Over many cells, a digit that is not ruled out at once seldom ever is, and each try is slow."""
_FEW = 5_000_000
"""With fewer ways to pick a candidate for each cell, a list of fillings is worth trying."""
_BY_PEERS = "{1:Because} {2:claims}, as cells that see each other differ."


def one_rule(at: Position) -> Iterator[Move]:
    """Take the part that leaves some cell the fewest candidates, as a player's eye would."""
    parts = [part for part in at.book.parts if part.scope & at.news]
    at.budget.spend(sum(min(len(p.cells), at.sheet.size) ** 2 for p in parts) * _WORK_FOR_A_PART)
    found: list[tuple[int, int, Part, tuple[int, ...]]] = []
    for number, part in enumerate(parts, 1):
        if not number % _PARTS_AT_ONCE:
            at.budget.check()
        outcome = part.outcome(at.marks & part.scope)
        if outcome and outcome.cells:
            found.append((min(map(int.bit_count, outcome.cells)), len(found), part, outcome.cells))
    if found:
        *_, part, claims = min(found)
        move = _narrowing(at, part, claims, "{1:Because} {2:claims}.")
        yield move._replace(name=Phrase("{0:noun}", *part.sources))


def filled_rule(at: Position) -> Iterator[Move]:
    for part in (part for part in at.book.wholes if part.scope & at.news):
        marks = at.marks & part.scope
        if not at.is_exact and len(part.cells) > MOST_CELLS and part.is_slack(marks):
            continue
        is_small = part in at.tables or prod((marks & s).bit_count() for s in part.scopes) < _FEW
        if is_small and isinstance(table := at.in_full(part), Table):
            outcome = table.outcome(marks)
        else:
            outcome = outcome_of(part, marks, _fitting(at, part, marks) or marks)
        if outcome and outcome.cells:
            yield _narrowing(at, part, outcome.cells, _BY_PEERS)


def _fitting(at: Position, part: Part, marks: int) -> int:
    """Return the candidates that are in some filling, without listing every one."""
    found = at.fillings[part] = [f for f in at.fillings.get(part, ()) if not f & ~marks]
    fitting = union(found)
    for candidate in members(marks & ~fitting):
        if not fitting >> candidate & 1:
            filling = _filling(at, part, marks & at.sheet.after[candidate], fitting)
            found += [filling] if filling else []
            fitting |= 1 << candidate if filling is None else filling
    return fitting


def _filling(at: Position, part: Part, marks: int, known: int) -> int | None:
    """Return one way to fill the part, 0 if there is none, or `None` if it takes too long."""
    scopes, trials = part.scopes, [marks]
    for _ in range(_MOST_TRIES if len(scopes) <= MOST_CELLS else _MOST_TRIES_IF_LONG):
        if not trials:
            return 0
        at.budget.check()
        at.budget.spend(len(scopes) * _WORK_FOR_A_TRY)
        marks, before = trials.pop(), 0
        while marks != before:
            before = marks = part.narrowed(marks)
            for scope in scopes:
                if (own := marks & scope).bit_count() == 1:
                    marks &= at.sheet.after[own.bit_length() - 1]
        unsure = [own for scope in scopes if (own := marks & scope).bit_count() > 1]
        if marks and not unsure:
            return marks
        own = min(unsure, key=int.bit_count, default=0)
        # The last is tried first, and a digit not yet known to fit spares a later search.
        order = members(own & known) + members(own & ~known)
        trials += [marks & at.sheet.after[each] for each in order]
        if len(unsure) > MOST_CELLS:  # a long rule is loose, so a leap often lands on a filling
            for own in unsure[::2]:
                for each in _middle(members(marks & own & ~known) or members(marks & own)):
                    marks &= at.sheet.after[each]
            trials.append(marks)
    return None


def _middle(items: list[int]) -> list[int]:
    return items[len(items) // 2 :][:1]


def whole_rule(at: Position) -> Iterator[Move]:
    for part, table in _tables(at, at.book.parts):
        outcome = table.outcome(at.marks & part.scope)
        if outcome and outcome.cells:
            yield _narrowing(at, part, outcome.cells, _BY_PEERS)


def held_digit(at: Position) -> Iterator[Move]:
    for part, table in _tables(at, at.book.parts):
        yield from _holding(at, part, table, "{1:Because}")


def rule_of_45(at: Position, most_open: int) -> Iterator[Move]:
    for part, table in _tables(at, open_totals(at, most_open)):
        outcome = table.outcome(at.marks & part.scope)
        if outcome and outcome.cells:
            said = "{0:Derivation}." + " {1:Because} {2:claims}." * (len(part.cells) > 1)
            yield _narrowing(at, part, outcome.cells, said)
        yield from _holding(at, part, table, "{0:Derivation}. {1:Because}")


def open_totals(at: Position, most_open: int) -> list[Part]:
    """Return the totals with at most so many cells still to fill, those with the fewest first."""
    flags = at.marks & at.sheet.everywhere << 1 & ~at.sheet.everywhere
    counts = {part: (flags & part.scope << 1).bit_count() for part in at.totals()}
    return sorted((p for p in counts if 0 < counts[p] <= most_open), key=counts.__getitem__)


def _tables(at: Position, parts: list[Part]) -> Iterator[tuple[Part, Part | Table]]:
    parts = [part for part in parts if part.scope & at.news]
    at.budget.spend(len(parts) * _WORK_FOR_A_TABLE)
    return ((part, at.in_full(part)) for part in parts)


def _narrowing(at: Position, part: Part, claims: tuple[int, ...], said: str) -> Move:
    """A cell that is left one digit gets it in the same step."""
    marks, kept = at.marks & part.scope, union(claims)
    places = union(claim for claim in claims if claim.bit_count() == 1)
    strikes = marks & at.sheet.span(at.sheet.cells_of(kept ^ places)) & ~kept
    why = Phrase(said, part, (part, marks, claims), (claims, marks))
    return Move(why, part.scope, places, strikes, part.sources, part.scope)


def _holding(at: Position, part: Part, table: Part | Table, said: str) -> Iterator[Move]:
    marks = at.marks & part.scope
    for places in outcome.held if (outcome := table.outcome(marks)) else ():
        if strikes := at.sheet.struck_by_all(places) & at.marks & at.sheet.everywhere:
            ending = " one of {2:cells} must be {2:digit}. So {3:seers}."
            why = Phrase(said + ending, part, (part, marks, [places]), places, (strikes, places))
            yield Move(why, part.scope, strikes=strikes, uses=part.sources, seen=part.scope)
