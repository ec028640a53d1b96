"""Chains: suppose a candidate, follow what it forces, and keep the steps that the clash needs.

Nothing is supposed inside a chain, so it is never a search.
"""

from collections.abc import Iterator, Sequence
from itertools import compress
from operator import eq, gt
from typing import NamedTuple

from twinsudoku.explaining.parts import Part, Table
from twinsudoku.explaining.position import Move, Phrase, Position
from twinsudoku.explaining.rule_steps import open_totals
from twinsudoku.explaining.sheet import Choice, mask_of, union
from twinsudoku.explaining.totals import MOST_USES
from twinsudoku.rules import Rule
from twinsudoku.rules.primitives import members

MOST_LINKS = 12
MOST_CELLS = 30
"""Of a rule in a chain, and of a step besides those of its rules."""
_MOST_OPEN_IN_A_TOTAL = 6
_CLASHES_TRIED = 4
_TRIALS_AT_ONCE = 4
_WORK_FOR_A_FACT = 8e-6
_WORK_FOR_A_ROUND = 8e-6
_WORK_FOR_GROUPS = 2.5e-7
"""For each choice."""
_WORK_FOR = {Table: 6e-7, Part: 1e-5}


class Reach(NamedTuple):
    """What a kind of chain may use. A harder kind compares as greater."""

    links: int
    singles: bool = True
    groups: bool = False
    """Locked candidates, pairs and the rule of 45."""


class Pair(NamedTuple):
    """Two choices that have the same two options: a naked or a hidden pair."""

    first: Choice
    second: Choice
    scope: int
    left: int
    """Its four candidates."""

    def is_broken(self, marks: int) -> bool:
        ours, theirs = (
            {place for place, each in enumerate(choice.candidates) if marks >> each & 1}
            for choice in (self.first, self.second)
        )
        return not ours or not theirs or len(ours | theirs) < 2


Reason = Choice | Pair | Part | Table


class Fact(NamedTuple):
    """One of the claim's candidates is true, as was found in this round."""

    round: int
    reason: Reason | None
    claim: int
    strikes: int


Round = list[tuple[Reason, tuple[int, ...]]]
"""The claims that follow at once from what is known, by their reasons."""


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
    own, harder = (
        [c for kind, leads in at.leads.items() if test(kind, reach) for c in leads]
        for test in (eq, gt)
    )
    parts = at.book.parts + (open_totals(at, _MOST_OPEN_IN_A_TOTAL) if reach.groups else [])
    rules = [at.in_full(part) for part in parts if len(part.cells) <= MOST_CELLS]
    waiting = [each for each in harder if at.marks >> each & 1]
    for lead in [each for each in own if at.marks >> each & 1] + waiting[:1]:
        yield from _scan(at, [lead], reach, rules)
    since = at.scanned.get(reach, -1) & at.sheet.everywhere & ~at.marks
    if waiting and not since & ~mask_of(harder):
        return
    at.scanned[reach] = at.marks
    choices = at.sheet.choices[: len(at.sheet.cells)]
    cells = sorted((members(at.marks & choice.scope) for choice in choices), key=len)
    moves = _scan(at, [each for cell in cells if len(cell) > 1 for each in cell], reach, rules)
    at.leads[reach] = [move.strikes.bit_length() - 1 for move in moves]
    yield from moves


def _scan(
    at: Position, candidates: list[int], reach: Reach, rules: list[Part | Table]
) -> list[Move]:
    """Advance all trials round by round, until some end in a chain."""
    trials = [_trial(at, candidate, reach, rules) for candidate in candidates]
    work = (_WORK_FOR_A_ROUND + sum(_WORK_FOR[type(r)] for r in rules)) * (at.sheet.size / 9) ** 1.5
    found: list[Move] = []
    for _ in range(reach.links + 1):
        going = []
        for start in range(0, len(trials), _TRIALS_AT_ONCE):
            at.budget.check()
            at.budget.spend(work * len(batch := trials[start : start + _TRIALS_AT_ONCE]))
            for trial in batch:
                if (move := next(trial, False)) is None:
                    going.append(trial)
                elif isinstance(move, Move):
                    found.append(move)
        if found:
            break
        trials = going
    return sorted(found, key=lambda move: (move.length, not move.name))


def _trial(
    at: Position, candidate: int, reach: Reach, rules: list[Part | Table]
) -> Iterator[Move | None]:
    """Yield once a round: nothing, until there is a clash that is short enough to show."""
    sheet = at.sheet
    before, marks = at.marks, at.marks & sheet.after[candidate]
    rounds: list[Round] = []
    while marks != before:
        empty, singles = sheet.empty_and_single(marks)
        gone, before = before ^ marks, marks
        changed = gone & sheet.everywhere
        touched = [] if empty else [rule for rule in rules if changed & rule.scope]
        outcomes = [rule.outcome(marks & rule.scope) for rule in touched]
        if empty or None in outcomes:
            broken = [rule for rule, each in zip(touched, outcomes, strict=True) if not each]
            clashes = [*sheet.flagged(empty), *broken][:_CLASHES_TRIED]
            moves = _proofs(at, candidate, rounds, clashes, reach)
            yield from sorted(moves, key=lambda move: move.length)
            return
        yield None
        found: Round = []
        for rule, outcome in zip(touched, outcomes, strict=True):
            if outcome and (strikes := outcome.strikes & before):
                found.append((rule, outcome.cells + outcome.held))
                marks &= ~strikes
        for choice in sheet.flagged(singles) if reach.singles else ():
            last = marks & choice.scope
            if last and (placed := marks & sheet.after[last.bit_length() - 1]) != marks:
                found.append((choice, (last,)))
                marks = placed
        for reason, claim in _groups(at, before, gone) if reach.groups else ():
            if strikes := sheet.struck_by_all(claim) & marks:
                found.append((reason, (claim,)))
                marks ^= strikes
        rounds.append(found)


def _groups(at: Position, marks: int, gone: int) -> Iterator[tuple[Reason, int]]:
    """Yield the claims of the locked candidates and the pairs that have just come about."""
    sheet, options = at.sheet, at.sheet.options(marks)
    at.budget.spend(_WORK_FOR_GROUPS * len(options))
    pairs = set[tuple[int, int]]()
    for number in compress(range(len(options)), sheet.options(gone)):
        own, choice = options[number], sheet.choices[number]
        if choice.house and own & own - 1 and sheet.seers(number, own) & marks:
            yield choice, marks & choice.scope
        if own.bit_count() == 2:
            alike = [other for other in sheet.partners(number) if options[other] == own]
            pairs.update((min(number, other), max(number, other)) for other in alike)
    for first, second in ((sheet.choices[a], sheet.choices[b]) for a, b in sorted(pairs)):
        ours, theirs = members(marks & first.scope), members(marks & second.scope)
        pair = Pair(first, second, scope := first.scope | second.scope, marks & scope)
        yield from ((pair, 1 << a | 1 << b) for a, b in zip(ours, theirs, strict=True))


def _proofs(
    at: Position, candidate: int, rounds: list[Round], clashes: Sequence[Reason], reach: Reach
) -> Iterator[Move]:
    at.budget.check()
    start = at.marks & at.sheet.everywhere
    facts = [Fact(0, None, 1 << candidate, at.sheet.rivals[candidate] & start)]
    for number, found in enumerate(rounds, 1):
        for reason, claims in found:
            struck = ((claim, at.sheet.struck_by_all(claim) & start) for claim in claims)
            facts += [Fact(number, reason, *each) for each in struck if each[1] & ~facts[0].strikes]
    at.budget.spend(len(facts) * len(clashes) * _WORK_FOR_A_FACT)
    return filter(None, (_proof(at, facts, clash, reach) for clash in clashes))


def _proof(at: Position, facts: list[Fact], clash: Reason, reach: Reach) -> Move | None:
    """Work back from the clash, and keep for each needed fact the facts that it cannot lack."""
    sheet, start = at.sheet, at.marks & at.sheet.everywhere
    strikes = [fact.strikes for fact in facts]
    needed = {0: strikes[0]}

    def support(reason: Reason, claim: int, before_round: int) -> Link:
        """Find the earlier facts whose strikes break the reason, unless the claim is true."""
        whole = start & reason.scope & ~claim
        marks, used = whole & ~strikes[0], set()
        causes = [i for i, f in enumerate(facts) if f.round < before_round and strikes[i] & marks]
        causes.sort(key=lambda index: index not in needed)
        while causes:
            index = causes.pop()
            left = marks & ~union([strikes[other] for other in causes])
            if not reason.is_broken(left):
                gone = strikes[index] & left
                if _is_narrowing(at, facts[index]):  # say no more of the cell than matters
                    for each in members(gone):
                        if reason.is_broken(left & ~gone | 1 << each):
                            gone ^= 1 << each
                    marks &= ~gone
                else:
                    marks &= ~strikes[index]
                needed[index] = needed.get(index, 0) | gone
                used.add(index)
        return Link(reason, [claim], whole ^ marks, used)

    end = support(clash, 0, len(facts))
    links: dict[tuple[int, Reason | None], Link] = {}
    for index in range(len(facts) - 1, 0, -1):
        number, reason, claim, _ = facts[index]
        if reason and index in needed:
            if _is_narrowing(at, facts[index]):
                claim = start & sheet.span(sheet.cells_of(claim)) & ~needed[index]
            if (number, reason) not in links and len(links) == reach.links:
                return None
            new = support(reason, claim, number)
            _, claims, lost, causes = links.get((number, reason), (reason, [], 0, set()))
            links[number, reason] = Link(
                reason, [claim, *claims], lost | new.lost, causes | new.causes
            )
    numbers = {key: number for number, key in enumerate(reversed(links), 1)}
    numbered = [
        link._replace(causes={numbers[facts[cause][:2]] for cause in link.causes})
        for link in (*reversed(links.values()), end)
    ]
    return _move(at, facts[0].claim, numbered)


def _is_narrowing(at: Position, fact: Fact) -> bool:
    """Return whether a rule leaves one cell several candidates."""
    if not isinstance(fact.reason, Part | Table):
        return False
    return len(at.sheet.cells_of(fact.claim)) == 1 < fact.claim.bit_count()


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
