import brute
from strategies import empty_board, make_rule, question_of
from twinsudoku.base.budget import Budget
from twinsudoku.core.board import Board
from twinsudoku.core.standing import Standing, Watchers

EMPTY = empty_board(4)
GRIDS = brute.solutions(EMPTY, EMPTY.givens)
TWINS = sorted(brute.twins_among(GRIDS, GRIDS[:1]), key=lambda pair: brute.distance(*pair))
NEAR, FAR = TWINS[0], TWINS[-1]


def test_only_improvements_are_kept_and_reported():
    reports = []
    standing = Standing(question_of(EMPTY), Budget(), watchers=Watchers(reports.append))
    for pair in (NEAR, FAR, NEAR):
        standing.offer(*pair)
    standing.tighten(15, "cpsat")
    standing.tighten(16, "scan")
    near, far = brute.distance(*NEAR), brute.distance(*FAR)
    assert (standing.pair, standing.bound, standing.bound_source) == (FAR, 15, "cpsat")
    assert [report[1:] for report in reports] == [(near, 16), (far, 16), (far, 15)]
    assert not standing.settled.is_set()
    standing.tighten(far, "scan")
    assert standing.settled.is_set()


def test_a_target_settles_it_without_moving_the_bound():
    standing = Standing(question_of(EMPTY), Budget(), target=brute.distance(*FAR))
    standing.offer(*NEAR)
    assert not standing.settled.is_set()
    standing.offer(*FAR)
    assert standing.settled.is_set()
    assert standing.bound == 16


def test_a_pair_is_turned_round_if_only_that_order_is_admissible():
    standing = Standing(question_of(Board(4, FAR[1]), "first"), Budget())
    standing.offer(*FAR)
    assert standing.pair == FAR[::-1]


def test_a_pair_that_is_admissible_in_no_order_is_refused():
    for board in (Board(4, FAR[0]), empty_board(4, make_rule("across", (), ("all", "differ")))):
        standing = Standing(question_of(board), Budget())
        standing.offer(*FAR)
        assert standing.pair is None


def test_the_seventeen_clue_theorem_applies_to_plain_rules_only():
    assert question_of(empty_board(9)).bound_by_theorem == 81 - 16
    for rule in (
        make_rule("antiknight"),
        make_rule("odd", (0,)),
        make_rule("white", (0, 1)),
        make_rule("diagonals"),
    ):
        assert question_of(empty_board(9, rule)).bound_by_theorem == 81
