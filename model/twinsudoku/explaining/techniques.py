"""The table of techniques, and the player who always takes the first one that applies."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from twinsudoku.core.settings import EXACT_LEVELS, LEVELS, Level
from twinsudoku.explaining import patterns, rule_steps
from twinsudoku.explaining.chains import MOST_LINKS, chain
from twinsudoku.explaining.position import Move, Position
from twinsudoku.explaining.trials import Reach

_SCORE_FOR_A_LINK = 0.1
_MOST_FOR_TOIL, _HALF_OF_IT_AT = 0.09, 30


class Technique(NamedTuple):
    name: str
    level: Level
    score: float
    find: Callable[[Position], Iterator[Move]]
    work: float = 7e-5
    """For one look at a 9x9, besides what it charges itself."""


TECHNIQUES = (
    Technique("hidden single", "singles", 1.0, partial(patterns.hidden_single, in_box=True), 8e-6),
    Technique("hidden single", "singles", 1.2, partial(patterns.hidden_single, in_box=False), 8e-6),
    Technique("naked single", "singles", 1.4, patterns.naked_single, 8e-6),
    Technique("rule", "singles", 1.6, rule_steps.one_rule, 8e-6),
    Technique("rule combinations", "singles", 1.8, rule_steps.filled_rule, 4e-5),
    Technique("locked candidates", "basic", 2.0, patterns.locked_candidates, 2e-4),
    Technique("naked pair", "basic", 2.2, partial(patterns.naked_subset, count=2)),
    Technique("hidden pair", "basic", 2.3, partial(patterns.hidden_subset, count=2)),
    Technique("naked triple", "basic", 2.5, partial(patterns.naked_subset, count=3)),
    Technique("hidden triple", "basic", 2.7, partial(patterns.hidden_subset, count=3)),
    Technique("whole rule", "tough", 3.0, rule_steps.whole_rule),
    Technique("required digit", "tough", 3.0, rule_steps.held_digit),
    Technique("rule of 45", "tough", 3.1, partial(rule_steps.rule_of_45, most_open=3)),
    Technique("common peer", "tough", 3.2, patterns.common_peer),
    Technique("X-wing", "tough", 3.2, partial(patterns.fish, count=2)),
    Technique("turbot fish", "tough", 3.4, patterns.turbot_fish),
    Technique("swordfish", "tough", 3.5, partial(patterns.fish, count=3)),
    Technique("XY-wing", "tough", 3.6, partial(patterns.wing, pivot_digits=2)),
    Technique("XYZ-wing", "tough", 3.8, partial(patterns.wing, pivot_digits=3)),
    Technique("W-wing", "tough", 3.9, patterns.w_wing),
    Technique("naked quad", "tough", 4.0, partial(patterns.naked_subset, count=4)),
    Technique("rules that meet", "tough", 4.1, partial(chain, reach=Reach(1, singles=False))),
    Technique("rule of 45", "tough", 4.3, partial(rule_steps.rule_of_45, most_open=8)),
    Technique("hidden quad", "tough", 4.4, partial(patterns.hidden_subset, count=4)),
    Technique("jellyfish", "tough", 4.6, partial(patterns.fish, count=4)),
    Technique("forcing chain", "expert", 5.0, partial(chain, reach=Reach(MOST_LINKS))),
    Technique(
        "grouped forcing chain", "expert", 6.3, partial(chain, reach=Reach(MOST_LINKS, groups=True))
    ),
)
"""From the easiest to the hardest. A level's scores start at a whole number."""


class Taken(NamedTuple):
    technique: Technique
    move: Move

    @property
    def score(self) -> float:
        return self.technique.score + _SCORE_FOR_A_LINK * self.move.length


def score_of(steps: Sequence[Taken]) -> float:
    """Return the hardest step's score, and a little more the more steps are above the easiest."""
    easiest = TECHNIQUES[0].score
    scores = [step.score for step in steps]
    toil = sum(scores) - easiest * len(scores)
    return round(max(scores, default=easiest) + _MOST_FOR_TOIL * toil / (toil + _HALF_OF_IT_AT), 3)


def play(at: Position, level: Level) -> Iterator[Taken]:
    """Make the easiest move again and again, until the grid is full or the level has none."""
    allowed = [each for each in TECHNIQUES if each.level in LEVELS[: LEVELS.index(level) + 1]]
    at.is_exact = level in EXACT_LEVELS
    scale = (at.sheet.size / 9) ** 1.5
    while not at.is_solved and not at.empty:
        for number, technique in enumerate(allowed):
            at.budget.spend(technique.work * scale)
            if technique.level != LEVELS[0] or technique is allowed[0]:
                at.budget.check()
            at.news = at.quiet[number] ^ at.marks if number in at.quiet else -1
            if move := next(technique.find(at), None):
                at.make(move)
                yield Taken(technique, move)
                break
            at.quiet[number] = at.marks
        else:
            return
