"""Boards with the same rules share the building of their model."""

import pytest

from twinsudoku import Board, Settings
from twinsudoku.base.budget import Budget
from twinsudoku.core.question import Question
from twinsudoku.cpsat import building, model
from twinsudoku.cpsat.building import Blueprint

RULES = ["white r1c1 r2c2", "cage 5 r3c3 r4c4", "across r2c1 forbid 1-2"]


@pytest.fixture(autouse=True)
def nothing_built():
    building._shelf_for.cache_clear()


def built(digits, rules=RULES, extend=None, **wishes):
    board, budget = Board(4, digits.ljust(16, "."), rules), Budget()
    blueprint = Blueprint(Question(board, Settings(**wishes), extend=extend))
    assert blueprint.build(budget)
    return str(blueprint.pair.model.proto), blueprint.pair.digits, budget.spent


@pytest.mark.parametrize("mode", ["both", "first"])
def test_a_later_board_gets_its_own_model_at_its_own_cost_without_building(mode, monkeypatch):
    alone = built(".3", givens=mode)
    building._shelf_for.cache_clear()
    earlier = built("12.4")
    monkeypatch.delattr(model, "add_constraint")
    assert built(".3", givens=mode) == alone != earlier
    assert built("12.4") == earlier


def test_other_rules_get_another_model():
    assert built("1") != built("1", ["white r1c1 r2c2", "cage 6 r3c3 r4c4", RULES[-1]])


def test_a_half_built_model_is_not_shared():
    whole = built("1")
    building._shelf_for.cache_clear()
    assert not Blueprint(Question(Board(4, "." * 16, RULES))).build(Budget(work=1e-4))
    assert built("1") == whole


def test_an_extended_model_is_neither_taken_nor_shared():
    def extend(pair):
        pair.model.add(pair.first[3][3] != 2)

    extended, plain = built("1", extend=extend), built("1")
    assert built("1", extend=extend) == extended != plain
