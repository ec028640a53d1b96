"""A symmetry governs marks."""

from dataclasses import replace

import pytest

from definition import Definition
from strategies import empty_board
from twinsudoku import Board, Settings, solve, verify
from twinsudoku.base.budget import Budget
from twinsudoku.core.question import Question
from twinsudoku.first_pass.finding import find_twin_pair
from twinsudoku.formats.results import result_from_dict, result_to_dict
from twinsudoku.present.wording import findings

FLAGS = Settings(clues="kropki", symmetry="rot180", givens="both", work_limit=20, workers=1, seed=1)


@pytest.mark.parametrize(("parts", "givens"), [(["scan"], "1..."), (["model"], "123.")])
@pytest.mark.parametrize("clues", ["kropki", "xv,inequality"])
@pytest.mark.parametrize("symmetry", ["rot180", "rot90", "mirror", "diagonal"])
def test_each_prover_finds_the_optimum(symmetry, clues, parts, givens):
    board = Board(4, givens + "." * 12, ["white r1c1 r1c2"])
    settings = replace(FLAGS, clues=clues, symmetry=symmetry)
    standing = find_twin_pair(Question(board, settings), settings, Budget(work=20), parts=parts)
    assert standing.differing == standing.bound == Definition(board, settings, "both").optimum()


def test_the_search_gets_far_with_symmetric_dots():
    result = solve(empty_board(9), replace(FLAGS, work_limit=1.5, target=70))
    edges = {frozenset(rule.cells) for rule in Board(9, result.puzzle, result.puzzle_rules).rules}
    assert result.differing >= 70
    assert edges == {frozenset(80 - cell for cell in edge) for edge in edges}


def test_scattered_marks_are_true_only_where_they_were_allowed():
    board = empty_board(4)
    free = solve(board, replace(FLAGS, clues="inequality", symmetry="rot90", free_marks=True))
    assert "breaks the symmetry" in verify(replace(free, free_marks=False)).faults[0]
    stored = result_to_dict(free) | {"format": 2}
    del stored["free_marks"]
    assert verify(old := result_from_dict(stored))
    assert "rot90 in the digits only" in " ".join(findings(board, old))
