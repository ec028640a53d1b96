import random
import tomllib

import pytest

from twinsudoku.base.files import Saver
from twinsudoku.core.board import Board
from twinsudoku.core.result import Progress, Result
from twinsudoku.core.settings import Settings
from twinsudoku.runs.tune.analysis import ladder, need, neediest_first, smallest_limit, with_margin
from twinsudoku.runs.tune.plots import save_plots
from twinsudoku.runs.tune.report import Report, Trial, recommendation, report_to_dict
from twinsudoku.runs.tune.tables import print_report
from twinsudoku.runs.tune.traces import NEVER, BoardRuns, Goal, Run


def run(*steps, share=1.0):
    trace = tuple(Progress(*step) for step in steps)
    status = "optimal" if trace and trace[-1].differing == trace[-1].bound else "feasible"
    return Run(Result(name="", board="", status=status, seconds=10), trace, 10, share)


def board(best, *runs, name="board"):
    return BoardRuns(Board(4, "." * 16, name=name), runs, best)


QUICK = run((0.001, 0, 16), (0.004, 8, 16), (0.03, 12, 16), (0.7, 12, 12))
SLOW = run((0.015, 10, 16), (3.0, 12, 16))
STUCK = run((0.004, 9, 16))


def test_the_ladder_reads_each_limit_off_the_traces():
    rungs = {rung.limit: rung for rung in ladder([board(12, QUICK, SLOW)], Goal(), 7)}
    assert list(rungs) == [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 7]

    def figures(limit):
        rung = rungs[limit]
        return rung.with_pair, rung.at_best, rung.proved, rung.mean_gap, rung.worst_gap

    assert figures(0.002) == (0, 0, 0, 12, 12)
    assert figures(0.02) == (1, 0, 0, 3, 4)
    assert figures(1) == (1, 0.5, 0.5, 1, 2)
    assert figures(5) == (1, 1, 0.5, 0, 0)


@pytest.mark.parametrize(
    ("goal", "limit"),
    [
        (Goal(), NEVER),
        (Goal(share=0.6), 3.0),
        (Goal(share=0.3), 0.03),
        (Goal(gap=3), 0.03),
        (Goal(gap=99), 0.015),
        (Goal(share=0.3, proved=True), 0.7),
        (Goal(share=0.6, proved=True), NEVER),
    ],
    ids=str,
)
def test_the_smallest_limit_follows_the_goal(goal, limit):
    assert smallest_limit([board(12, QUICK, SLOW, STUCK)], goal) == limit


def test_the_smallest_limit_agrees_with_counting_runs():
    generator = random.Random(1)
    for _ in range(50):
        runs = [run((generator.uniform(0, 9), 12, 16), share=0.9) for _ in range(20)]
        wanted = generator.randint(1, 20)
        limit = smallest_limit([board(12, *runs)], Goal(share=wanted / 20))
        assert sum(each.distance_at(limit) == 12 for each in runs) == wanted
        assert sum(each.distance_at(limit - 1e-9) == 12 for each in runs) == wanted - 1


def test_a_limit_leaves_room_for_the_second_pass():
    assert smallest_limit([board(12, run((0.9, 12, 16), share=0.9))], Goal()) == 1
    assert smallest_limit([board(12, run((9.1, 12, 16), share=0.9))], Goal()) == 10


def test_the_margin_rounds_up_and_stays_within_what_was_measured():
    assert [with_margin(limit, 10) for limit in (0.001, 0.1, 1.01, 7)] == [0.11, 0.3, 2.2, 10]


def test_finding_and_proving_are_timed_apart():
    needs = need(board(12, QUICK), Goal())
    assert (needs.seconds_to_find, needs.seconds_to_prove) == (0.03, 0.7)


def report(*boards, trials=(), **settings):
    return Report(
        goal=Goal(),
        settings=Settings(**settings),
        max_time=10,
        boards=neediest_first(boards, Goal()),
        left_out=[],
        trials=list(trials),
        comparisons=[],
    )


def test_an_unmet_goal_is_said_and_its_boards_are_named(capsys):
    unmet = report(board(12, QUICK), board(12, STUCK, name="[b]hard"), board(0, run(), name="bare"))
    print_report(unmet)
    text = capsys.readouterr().out
    assert "No limit up to 10 s meets the goal" in text
    assert "need most: [b]hard (1 of 1 run fell short), bare (" in text
    assert report_to_dict(unmet)["smallest_limit"] is None


def test_a_board_that_the_recommended_limit_leaves_without_a_pair_is_named(capsys):
    trial = Trial(0.2, 20, 19, 0, passed=True, without_pair=("large.txt",))
    print_report(report(board(12, QUICK), trials=[trial]))
    assert "Some found no pair: large.txt." in capsys.readouterr().out


def test_the_recommendation_carries_its_settings_but_no_seed():
    parameters = {"search_branching": "FIXED_SEARCH", "relative_gap_limit": 1e-07, "flag": True}
    settings = {"workers": 2, "keep_givens": True, "cpsat": parameters}
    trials = [Trial(0.2, 5, 3, 0, passed=False), Trial(0.4, 5, 5, 0, passed=True)]
    text = recommendation(report(board(12, QUICK), trials=trials, seed=1, **settings))
    assert tomllib.loads(text) == settings | {"time_limit": 0.4}
    text = recommendation(report(board(12, QUICK), trials=trials[:1]))
    assert tomllib.loads(text) == {"time_limit": 10}
    assert "No limit was confirmed" in text


@pytest.mark.filterwarnings("error::UserWarning")
def test_plots_take_any_name_and_replace_older_pages(tmp_path):
    Saver().save(tmp_path / "distance-2.png", b"older")
    boards = [board(12, QUICK, name=r"$\bad{$ 数独"), board(0, run(), name="x" * 300)]
    save_plots(report(*boards), tmp_path, Saver())
    paths = sorted(tmp_path.glob("*.png"))
    assert [path.name for path in paths] == ["distance.png", "goal.png"]
    assert [path.read_bytes()[:4] for path in paths] == [b"\x89PNG"] * 2
