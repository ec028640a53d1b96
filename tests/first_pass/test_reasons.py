"""Why there is no pair."""

import pytest

from twinsudoku import Board, Settings, solve

SOLVED = "1234341221434321"


@pytest.mark.parametrize(
    ("givens", "rules", "flags", "reason"),
    [
        ("", ["code r1c1 r1c4 11 23"], {"logic": "basic"}, "r1c1=1 and r1c4=1 clash"),
        ("", ["code r1c1 r2c2 12 33"], {}, "the second solution cannot spell its code"),
        ("4", ["code r1c1 1 2"], {}, "r1c1 would hold both 4 and 1"),
        ("", ["odd r1c1", "even r4c4", "code r1c1 1 2"], {}, "with the rule 'odd r1c1'"),
        ("12", ["cage 5 r2c1 r2c2", "odd r4c4"], {}, "clash with the rule 'cage 5 r2c1 r2c2'"),
        ("11", ["odd r4c4"], {}, "the givens r1c1=1 and r1c2=1 clash$"),
        (
            SOLVED,
            ["odd r1c1"],
            {"clues": "rules", "keep_givens": True},
            "try without --keep-givens$",
        ),
        (SOLVED, ["odd r1c1"], {"givens": "both"}, "try --clues digits,rules$"),
    ],
)
def test_the_cause_is_named(givens, rules, flags, reason):
    result = solve(Board(4, givens.ljust(16, "."), rules), Settings(workers=1, **flags))
    assert result.status == "infeasible"
    assert reason in f"{result.reason}$"
