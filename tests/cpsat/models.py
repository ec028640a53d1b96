"""Whole models, for tests to look into."""

from twinsudoku.base.budget import Budget
from twinsudoku.cpsat.cuts import Cuts
from twinsudoku.cpsat.model import PairModel
from twinsudoku.cpsat.solver import run


def built(question):
    pair = PairModel(question)
    list(pair.add_constraints())
    return Cuts(pair, Budget())


def all_pairs(cuts):
    pair = cuts.pair.copy()
    pair.model.clear_objective()
    parameters = {"enumerate_all_solutions": True, "cp_model_presolve": False}
    return set(map(pair.read, run(pair.model, Budget(), parameters).solutions))


def allows(cuts, grids):
    pair = cuts.pair.copy()
    for variable, symbol in zip(pair.first + pair.second, "".join(grids), strict=True):
        pair.limit(variable, [int(symbol)])
    return bool(run(pair.model, Budget(), {"cp_model_presolve": False}).solutions)
