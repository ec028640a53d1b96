"""How far the search gets on empty boards, under flags that shape the puzzle and strong rules."""

from typing import Any

from benchmarks.measuring import print_header, print_row, spread
from twinsudoku import Board, Result, Settings, read_boards, solve
from twinsudoku.base.grid import BLANK

_HEART = ".XX...XX.X..X.X..XX...X...XX.......XX..X.X..X.X..X..X...X...X.....X.X.......X...."
_CODE = "code r1c1 r3c7 r5c5 r7c3 r9c9 31415 27182"
_HEAVY = (9, "nonconsecutive"), (12, "antiknight"), (16, "antiknight")
Cases = dict[str, tuple[Any, dict[str, Any]]]
RECORD: Cases = {
    "`--target 62`": ([], {"target": 62}),
    "`--unrelated --target 61`": ([], {"unrelated": True, "target": 61}),
}
SHAPED: Cases = {
    "`--logic basic`": ([], {"logic": "basic"}),
    "`--logic singles --unrelated`": ([], {"logic": "singles", "unrelated": True}),
    "`--logic basic --clues kropki`": ([], {"logic": "basic", "clues": "kropki"}),
    "`--clues kropki`": ([], {"clues": "kropki"}),
    "`--clues kropki --fewest`": ([], {"clues": "kropki", "fewest": True}),
    "`--clues kropki --symmetry rot180`": ([], {"clues": "kropki", "symmetry": "rot180"}),
    "`--symmetry rot180`": ([], {"symmetry": "rot180"}),
    "`--pattern`, a heart of 25 cells": ([], {"pattern": _HEART}),
    "Two codes of five digits": ([_CODE], {}),
}
GRADED: Cases = {
    "Exactly `basic`": ([], {"logic": "basic", "at_least": "basic"}),
    "Exactly `tough`, `--symmetry rot180 --unrelated`": (
        [],
        {"logic": "tough", "at_least": "tough", "symmetry": "rot180", "unrelated": True},
    ),
    "Exactly `expert`": ([], {"logic": "expert", "at_least": "expert"}),
    "`--logic tough --clues kropki`": ([], {"logic": "tough", "clues": "kropki"}),
}


def measure(cases: Cases, seeds: int, limit: float) -> None:
    print_header(f"Empty 9x9, {limit:g} s", "Differing", "Reached after, s", "Marks", "Each seed")
    for name, (rules, flags) in cases.items():
        results = [
            solve(
                Board(9, BLANK * 81, rules),
                Settings(time_limit=limit, seed=seed, workers=2, **flags),
            )
            for seed in range(1, seeds + 1)
        ]
        distances = [result.differing or 0 for result in results]
        print_row(
            name,
            spread(distances, 1),
            spread([_seconds_to_best(result) for result in results], 1),
            spread([len(result.puzzle_rules) for result in results if result.puzzle_rules], 1),
            " ".join(map(str, distances)),
        )


def measure_heavy(seeds: int, scale: float) -> None:
    limit = 10 * scale
    print_header(f"Empty board, {limit:g} s", "Differing", "Clues", "Seconds", "Minimal")
    for size, rule in _HEAVY:
        (board,) = read_boards(f"{BLANK * size**2}\n[rules]\n{rule}")
        results = [
            solve(board, Settings(time_limit=limit, seed=seed, workers=2))
            for seed in range(1, seeds + 1)
        ]
        print_row(
            f"{size}x{size} {rule}",
            spread([each.differing or 0 for each in results], 0),
            spread([each.clues or 0 for each in results], 0),
            spread([each.seconds for each in results], 1),
            f"{sum(bool(each.minimal) for each in results)} of {seeds}",
        )


def _seconds_to_best(result: Result) -> float:
    reached = (step.seconds for step in result.trace if step.differing == result.differing)
    return next(reached, result.seconds)
