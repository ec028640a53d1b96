"""`verify` searches again behind a claim of `optimal` or `infeasible`."""

import json
from dataclasses import replace

import pytest

from twinsudoku import Board, Settings, solve, verify
from twinsudoku.formats.results import result_from_dict, result_to_dict
from twinsudoku.verifying import proofs

BOARD = Board(4, "12" + "." * 14)
QUICK = {"workers": 1, "seed": 1}


def claiming_to_be_best(result, source):
    return replace(result, status="optimal", bound=result.differing, bound_source=source)


@pytest.mark.parametrize(("source", "other"), [("scan", "the CP-SAT model"), ("cpsat", "a scan")])
def test_a_true_proof_is_repeated_by_the_other_method(source, other):
    verdict = verify(claiming_to_be_best(solve(BOARD, Settings(**QUICK)), source), time_limit=200)
    assert verdict
    assert verdict.confirmed[-1] == f"no better pair exists, proved again by {other}"
    assert not verdict.unchecked


def test_it_says_when_only_the_same_method_ends_in_time(monkeypatch):
    monkeypatch.setattr(proofs, "_SHARE_OF_THE_OTHER_METHOD", 0)
    verdict = verify(claiming_to_be_best(solve(BOARD, Settings(**QUICK)), "scan"))
    assert verdict.confirmed[-1].endswith("by a scan, the same method as before")


@pytest.mark.parametrize("source", ["scan", "cpsat"])
def test_a_false_proof_is_refuted(source):
    near = solve(Board(4, "12343412" + "." * 8), Settings(**QUICK))
    false = claiming_to_be_best(replace(near, board=BOARD.givens), source)
    assert "a twin pair differs in" in verify(false).faults[0]
    none = solve(Board(4, "11" + "." * 14))
    assert "no solution at all" in verify(none).confirmed[0]
    false = replace(none, board=BOARD.givens, bound_source=source)
    assert "a twin pair differs in" in verify(false).faults[0]


def test_neither_a_proof_nor_a_better_pair_is_undecided(run, write, monkeypatch):
    monkeypatch.setattr(proofs, "Budget", lambda _, budget=proofs.Budget: budget(work=0))
    ran = run("verify", write(json.dumps(result_to_dict(solve(BOARD)))))
    assert (ran.status, "undecided" in ran.out) == (1, True)


def test_an_old_result_is_judged_by_what_its_release_could_know():
    """Its release saw too little in a rootcage to find the fork."""
    rules = ["boxes none", "rootcage 4 r4c4 r3c3", "rootcage 4 r4c1 r3c2", "whisper r1c4 r2c3"]
    rules += ["thermo r1c1 r2c1", "thermo r1c2 r2c2", "thermo r3c3 r3c4"]
    today = solve(Board(4, "." * 16, rules), Settings(logic="basic", **QUICK))
    assert today.status == "optimal"
    stored = {"name": "", "board": today.board, "status": "infeasible", "givens": "both"}
    stored |= {"bound": 0, "bound_source": "scan", "required_logic": "basic"}
    old = verify(result_from_dict(stored | {"format": 2}))
    assert (old.faults, old.unchecked) == ([], ["that no twin pair exists"])
    assert verify(result_from_dict(stored | {"format": 3, "logic_edition": 2})).faults


def test_a_level_that_a_rating_did_not_know_is_not_held_against_it():
    result = solve(BOARD, Settings(**QUICK))
    unrated = replace(result, logic=None, fork=None, branches=None, score=None)
    assert "rated too hard" in verify(unrated).faults[0]
    assert verify(replace(unrated, rated_levels=()))


def test_a_bound_that_is_looser_than_the_theorem_holds():
    result = solve(Board(9, "." * 81), Settings(target=20, **QUICK))
    assert verify(replace(result, bound=result.bound + 1))
    assert not verify(replace(result, bound=result.bound - 1))
