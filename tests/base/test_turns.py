from itertools import islice

from twinsudoku.base.budget import Budget
from twinsudoku.base.turns import finish, in_turns


def task(name, shares, budget, log, cost=1):
    for share in shares:
        if share != 0:
            budget.spend(cost)
            log.append(name)
        yield share


def test_work_is_shared_out_by_the_shares_and_the_costs():
    budget, log = Budget(), []
    tasks = [task("a", [None] * 99, budget, log), task("b", [3] * 99, budget, log)]
    list(islice(in_turns([*tasks, task("c", [1] * 99, budget, log, cost=2)], budget), 45))
    assert [log.count(name) for name in "abc"] == [10, 30, 5]


def test_resting_earns_no_credit():
    budget, log = Budget(), []
    tasks = [task("a", [0] * 20 + [1] * 9, budget, log), task("b", [1] * 99, budget, log)]
    finish(in_turns(tasks, budget), budget)
    assert log.count("a") == 9
    assert "aaa" not in "".join(log)


def test_it_ends_when_all_rest_or_the_budget_is_spent():
    budget, log = Budget(work=5), []
    finish(in_turns([task("a", iter(int, 1), budget, log)], budget), budget)
    finish(in_turns([task("b", [1] * 99, budget, log)], budget), budget)
    assert log == ["b"] * 5
