"""Chains: suppose a candidate, follow what it forces, and keep the steps that the clash needs.

Nothing is supposed inside a chain, so it is never a search.
"""

from bisect import insort
from collections.abc import Iterator
from itertools import accumulate, combinations, compress, count
from operator import or_
from typing import NamedTuple

from twinsudoku.explaining.parts import Part, Table
from twinsudoku.explaining.position import Move, Phrase, Position, Scan
from twinsudoku.explaining.rule_steps import open_totals
from twinsudoku.explaining.sheet import Choice, union
from twinsudoku.explaining.totals import MOST_USES
from twinsudoku.explaining.trials import Reach, Trial, Trials
from twinsudoku.rules import Rule
from twinsudoku.rules.primitives import mask_of, members

MOST_LINKS = 12
MOST_CELLS = 30
"""Of a step, besides those of its rules."""
_MOST_OPEN_IN_A_TOTAL = 6
_CLASHES_TRIED = 4
_WORK_FOR_A_PROOF, _WORK_FOR_A_LINK, _WORK_FOR_A_CAUSE = 6e-5, 1e-5, 2e-5
_WORK_FOR_A_LOOK = 2e-6


class Pair(NamedTuple):
    """Two choices that have the same two options: a naked or a hidden pair."""

    first: Choice
    second: Choice
    scope: int
    left: int
    """Its four candidates."""

    def is_broken(self, marks: int) -> bool:
        ours, theirs = self.first.options(marks), self.second.options(marks)
        return not ours or not theirs or (ours | theirs).bit_count() < 2


Reason = Choice | Pair | Part | Table
Rules = list[Part | Table]
_Key = tuple[int, int]
"""Facts with the same round and the same reason are one link."""


class Link(NamedTuple):
    """A forced step, or the clash."""

    reason: Reason
    claims: list[int]
    lost: int
    """What the reason has lost since the chain began."""
    causes: set[int]
    """The facts that took it, and in the end the numbers of their links."""


def chain(at: Position, reach: Reach) -> Iterator[Move]:
    """One scan refutes many candidates, its leads. They are taken before the next scan.

    While a harder kind's leads go one after another, and set off nothing else, there is no scan.
    """
    if not (reach.singles or at.book.parts):
        return
    harder = mask_of(c for kind, scan in at.scans.items() if kind > reach for c in scan.leads)
    if last := at.scans.get(reach):
        leads = [each for each in last.leads if at.marks >> each & 1]
        if leads and not last.leads[leads[0]].basis & last.marks & ~at.marks:
            yield last.leads[leads[0]]
        for trials in last.trials.clashing(at.marks, leads, at.budget) if leads else ():
            yield from _proofs(at, trials, last.trials.rules, reach)
        if harder & at.marks and not last.marks & at.sheet.everywhere & ~at.marks & ~harder:
            return
    rules = _rules_for(at, reach)
    source = last.trials if last and last.trials.rules == rules else Trials(at.sheet, reach, rules)
    scan = at.scans[reach] = Scan(at.marks, source, {})
    choices = at.sheet.choices[: len(at.sheet.cells)]
    cells = sorted((members(at.marks & choice.scope) for choice in choices), key=len)
    candidates = [each for cell in cells if len(cell) > 1 for each in cell]
    for trials in source.clashing(at.marks, candidates, at.budget):
        moves = sorted(_proofs(at, trials, rules, reach), key=lambda m: (m.length, not m.name))
        scan.leads.update({move.strikes.bit_length() - 1: move for move in moves})
        yield from moves


def _rules_for(at: Position, reach: Reach) -> Rules:
    """A sum with too many fillings to list is slow, and seldom says anything."""
    parts = at.book.parts + (open_totals(at, _MOST_OPEN_IN_A_TOTAL) if reach.groups else [])
    rules = map(at.in_full, parts)
    return [r for r in rules if isinstance(r, Table) or not (r.houses or r.is_slack(at.marks))]


def _proofs(at: Position, trials: list[Trial], rules: Rules, reach: Reach) -> Iterator[Move]:
    """Yield the shortest chain that is found for each trial, if it is short enough to show."""
    for whole in trials:
        at.budget.check()
        is_one_link = reach.links == 1 < len(whole.marks)
        trial, needed = _by_one_rule(at, whole, rules) if is_one_link else (whole, rules)
        if not trial.clashes:
            continue
        trace, best, most = _Trace(at, trial, needed, reach), None, reach.links
        for clash in trial.clashes[:_CLASHES_TRIED]:
            links = trace.links_to(clash, most) if most >= len(trial.marks) - 1 else None
            if links and (move := _move(at, 1 << trial.candidate, links)):
                best, most = move, move.length - 1
        at.budget.spend(trace.work * (at.sheet.size / 9) ** 1.5)
        if best:
            yield best


def _by_one_rule(at: Position, trial: Trial, rules: Rules) -> tuple[Trial, Rules]:
    """Most clashes after one round take several rules. Keep one that a single rule brings about."""
    marks = trial.marks[0]
    gone = at.marks & at.sheet.everywhere ^ marks
    touched = [rule for rule in rules if rule.scope & gone]
    at.budget.spend(_WORK_FOR_A_LINK + len(touched) * _WORK_FOR_A_LOOK)
    for rule in touched:
        if (outcome := rule.outcome(marks & rule.scope)) and (strikes := outcome.strikes & marks):
            for clash in trial.clashes:
                if strikes & clash.scope and clash.is_broken(marks & ~strikes):
                    return trial._replace(placed=trial.placed[:1], clashes=[clash]), [rule]
    return trial._replace(clashes=[]), []


class _Trace:
    """Works back from a clash, and keeps for each needed fact the facts that it cannot lack.

    A *fact* is a claim that came about in some round. It has a number, and a place in each list.
    """

    def __init__(self, at: Position, trial: Trial, rules: Rules, reach: Reach) -> None:
        self._sheet, self._rules, self._reach = at.sheet, rules, reach
        self._start = at.marks & at.sheet.everywhere
        self._marks, self.work = trial.marks, _WORK_FOR_A_PROOF
        self._explained, known = self._start ^ trial.marks[0], trial.placed[0] | at.placed
        self._rounds, self._claims, self._strikes = [0], [1 << trial.candidate], [self._explained]
        self._reasons: dict[int, Reason] = {}
        """Of the facts that are no single. A single's is chosen once it is needed."""
        self._pairs: dict[Pair, Pair] = {}
        for number, placed in enumerate(trial.placed[1:], 1):
            for each in members(placed & ~known):
                self._note(number, 1 << each, at.sheet.rivals[each])
            known |= placed

    def _note(self, number: int, claim: int, strikes: int) -> None:
        self._rounds.append(number)
        self._claims.append(claim)
        self._strikes.append(strikes & self._marks[0])
        self._explained |= strikes & self._marks[number - 1]

    def links_to(self, clash: Reason, most: int) -> list[Link] | None:
        """Return `None` as soon as it is plain that they would be more than `most`."""
        self._needed: dict[int, int] = {}
        """What is wanted of each fact."""
        keys: dict[int, _Key] = {}
        links: dict[_Key, Link] = {}
        waiting: list[tuple[int, int, Reason]] = []
        new = end = self._support(clash, 0, len(self._marks))
        while new and end:
            for fact in new.causes - keys.keys():
                if not (reason := self._reasons.get(fact) or self._reason_to_place(fact)):
                    return None
                keys[fact] = self._rounds[fact], id(reason)
                insort(waiting, (self._rounds[fact], fact, reason))
            if not waiting:
                places = {key: place for place, key in enumerate(reversed(links), 1)}
                return [
                    link._replace(causes={places[keys[cause]] for cause in link.causes})
                    for link in (*reversed(links.values()), end)
                ]
            # Each round before the earliest that is needed so far will add a link.
            if len(set(keys.values())) + waiting[0][0] - 1 > most:
                return None
            number, fact, reason = waiting.pop()
            claim = self._claims[fact]
            if cell := self._narrowed_cell(fact):
                claim = self._start & cell & ~self._needed[fact]
            if new := self._support(reason, claim, number):
                _, claims, lost, causes = links.get(keys[fact], (reason, [], 0, set()))
                links[keys[fact]] = Link(
                    reason, [claim, *claims], lost | new.lost, causes | new.causes
                )
        return None

    def _support(self, reason: Reason, claim: int, before_round: int) -> Link | None:
        """Find the earlier facts whose strikes break the reason, unless the claim is true."""
        rounds, strikes, needed = self._rounds, self._strikes, self._needed
        whole = self._start & reason.scope & ~claim
        marks, used = whole & self._marks[0], set()
        self._explain(marks & ~self._marks[before_round - 1])
        touching = compress(count(), map(marks.__and__, strikes))
        found = sorted(
            [(f not in needed, rounds[f], f) for f in touching if rounds[f] < before_round]
        )
        earlier = [0, *accumulate([strikes[fact] for _, _, fact in found], or_)]
        self.work += _WORK_FOR_A_LINK * (1 + len(found) * (not isinstance(reason, Choice)))
        if not reason.is_broken(marks & ~earlier.pop()):
            return None
        for _, _, fact in reversed(found):
            left = marks & ~earlier.pop()
            if (gone := strikes[fact] & left) and not reason.is_broken(left):
                if self._narrowed_cell(fact):  # say no more of the cell than matters
                    for each in members(gone) if gone & gone - 1 else ():
                        if reason.is_broken(left & ~gone | 1 << each):
                            gone ^= 1 << each
                    marks &= ~gone
                else:
                    marks &= ~strikes[fact]
                needed[fact] = needed.get(fact, 0) | gone
                used.add(fact)
        return Link(reason, [claim], whole ^ marks, used)

    def _explain(self, lost: int) -> None:
        """Find a fact for each of these candidates that no placed digit struck."""
        while lost := lost & ~self._explained:
            bit = lost & -lost
            number = next(n for n, marks in enumerate(self._marks) if not marks & bit)
            self.work += _WORK_FOR_A_CAUSE
            for reason, claim in self._news(bit, number):
                if (strikes := self._sheet.struck_by_all(claim)) & bit:
                    self._reasons[len(self._claims)] = reason
                    self._note(number, claim, strikes)
                    break
            self._explained |= bit

    def _news(self, bit: int, number: int) -> Iterator[tuple[Reason, int]]:
        """Yield what came about in this round, and may bear on this candidate."""
        sheet, marks = self._sheet, self._marks[number - 1]
        gone = marks ^ (self._marks[number - 2] if number > 1 else self._start)
        candidate = bit.bit_length() - 1
        yield from self._of_rules(marks, gone, bit)
        if self._reach.groups:
            first = len(sheet.cells) + candidate % sheet.width
            for choice in sheet.choices[first :: sheet.size]:
                if choice.scope & gone and not choice.scope & marks & ~sheet.rivals[candidate]:
                    yield choice, marks & choice.scope
        yield from self._of_rules(marks, gone, sheet.rivals[candidate] & marks)
        for choices in sheet.pairable(candidate // sheet.width) if self._reach.groups else ():
            with_two = [each for each in choices if (each.scope & marks).bit_count() == 2]
            for one, other in combinations(with_two, 2):
                if one.options(marks) == other.options(marks):
                    pair = Pair(one, other, scope := one.scope | other.scope, marks & scope)
                    pair = self._pairs.setdefault(pair, pair)  # its two facts are one link
                    both = zip(
                        members(marks & one.scope), members(marks & other.scope), strict=True
                    )
                    yield from ((pair, 1 << a | 1 << b) for a, b in both)

    def _of_rules(self, marks: int, gone: int, near: int) -> Iterator[tuple[Reason, int]]:
        for rule in [rule for rule in self._rules if rule.scope & near and rule.scope & gone]:
            self.work += _WORK_FOR_A_CAUSE
            if outcome := rule.outcome(marks & rule.scope):
                yield from ((rule, claim) for claim in outcome.cells + outcome.held)

    def _reason_to_place(self, fact: int) -> Reason | None:
        """Prefer the choice that has the fewest candidates still to account for."""
        bit, number = self._claims[fact], self._rounds[fact]
        marks = self._marks[number - 1]
        choices = self._sheet.choices_of(bit.bit_length() - 1) if self._reach.singles else ()
        if singles := [choice for choice in choices if marks & choice.scope == bit]:
            if not singles[1:]:
                return singles[0]
            paid = union([self._strikes[f] for f in self._needed if self._rounds[f] < number])
            owed = self._marks[0] & ~paid
            return min(singles, key=lambda choice: (owed & choice.scope).bit_count())
        return next((rule for rule, claim in self._of_rules(marks, -1, bit) if claim == bit), None)

    def _narrowed_cell(self, fact: int) -> int:
        """If a rule leaves one cell several candidates, return the cell's scope."""
        if not isinstance(self._reasons.get(fact), Part | Table):
            return 0
        claim = self._claims[fact]
        scope = self._sheet.choices[claim.bit_length() // self._sheet.width].scope
        return scope if claim & claim - 1 and not claim & ~scope else 0


def _move(at: Position, supposed: int, links: list[Link]) -> Move | None:
    """The last link is the clash."""
    reasons, left = [link.reason for link in links], tuple(union(k.claims) for k in links[:-1])
    uses: dict[Rule | str, None] = {}
    seen = supposed | union(left)
    for reason in reasons:
        if isinstance(reason, Part | Table):
            uses |= dict.fromkeys(reason.sources)
            seen |= reason.scope
        elif house := (reason.first if isinstance(reason, Pair) else reason).house:
            uses[house.source] = None
        else:
            seen |= reason.scope
    said = "Suppose that {0:cell} is {0:digit}. {1:links} So {0:cell} is not {0:digit}."
    why = Phrase(said, supposed, (at.marks, supposed, links))
    basis, name = union(reason.scope for reason in reasons), _name(at, supposed, reasons)
    move = Move(why, basis, 0, supposed, tuple(uses), seen, name, left, reasons[-1].scope)
    return (
        move if len(uses) <= MOST_USES and len(move.other_cells(at.sheet)) <= MOST_CELLS else None
    )


def _name(at: Position, supposed: int, reasons: list[Reason]) -> Phrase | None:
    """A chain of either-or choices, which the candidate sees at both ends, has a name."""
    choices = [
        r for r in reasons if isinstance(r, Choice) and (r.scope & at.marks).bit_count() == 2
    ]
    ends = sum(bool(at.sheet.struck_by_all(supposed) & at.marks & each.scope) for each in choices)
    if len(choices) < len(reasons) or ends != 2:
        return None
    if not any(choice.house for choice in choices):
        return Phrase("XY-chain")
    is_one_digit = len(at.sheet.values_of(union(choice.scope for choice in choices))) == 1
    return Phrase("X-chain" if is_one_digit else "alternating inference chain")
