"""`export_model` and `extend`."""

from itertools import permutations

import pytest
from ortools.sat import cp_model_pb2
from ortools.sat.python import cp_model

import brute
from definition import GRIDS
from strategies import empty_board
from twinsudoku import Board, InputError, OutOfTimeError, Settings, solve, solve_many, verify

QUICK = {"workers": 1, "seed": 1}
SMALL = Board(4, "1" + "." * 15, ["white r1c2 r2c3"])


def optimum_of(text):
    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    model.proto.parse_text_format(text)
    solver.parameters.num_workers = 1
    return round(solver.objective_value) if solver.solve(model) == cp_model.OPTIMAL else None


@pytest.mark.parametrize("flags", [{}, {"clues": "digits,xv"}, {"unrelated": True}])
def test_the_exported_model_has_the_proved_optimum(flags, tmp_path):
    path = tmp_path / "pair.pb.txt"
    result = solve(SMALL, Settings(method="cpsat", export_model=path, **QUICK, **flags))
    assert result.bound_source == "cpsat"
    assert optimum_of(path.read_text()) == result.differing


def test_a_board_without_a_solution_has_a_model_too(tmp_path):
    solve(Board(4, "11" + "." * 14), Settings(export_model=tmp_path / "none.txt"))
    assert optimum_of((tmp_path / "none.txt").read_text()) is None


def test_any_other_name_gets_the_binary_form_and_a_list_is_numbered(tmp_path):
    list(solve_many(SMALL, Settings(export_model=tmp_path / "m.pb", puzzles=2, **QUICK)))
    for name in ("m-1.pb", "m-2.pb"):
        proto = cp_model_pb2.CpModelProto.FromString((tmp_path / name).read_bytes())
        assert proto.variables[0].name == "first_r1c1"


def test_the_commands_save_models_and_spare_other_files(run, write, tmp_path):
    boards = write("12" + "." * 14, "1" + "." * 15)
    assert run("solve", boards, "--export-model", tmp_path / "m.txt").status == 0
    assert "all_diff" in (tmp_path / "m-2.txt").read_text()
    (tmp_path / "m-1.txt").write_text("mine")
    assert run("solve", boards, "--export-model", tmp_path / "m.txt").status == 2
    alone = write("." * 16, name="alone.txt")
    assert run("solve", alone, "--export-model", alone).status == 2
    assert ((tmp_path / "m-1.txt").read_text(), alone.read_text()) == ("mine", "." * 16 + "\n")
    out = tmp_path / "out"
    assert run("batch", alone, "--out", out, "--export-model", out / "m.txt").status == 0
    assert "all_diff" in (out / "m-alone.txt").read_text()
    assert "0 to solve" in run("batch", alone, "--out", out).err


@pytest.mark.parametrize("method", ["auto", "cpsat"])
@pytest.mark.parametrize("gap", [5, 13])
def test_extend_chooses_among_the_twin_pairs(gap, method):
    """The constraints hold for few relabellings, and in one order only."""

    def extend(pair):
        first, second = (sum(grid[i][i] for i in range(4)) for grid in (pair.first, pair.second))
        pair.model.add(second == first + gap)
        pair.model.add(pair.first[0][0] + pair.first[0][1] + pair.differs[0][1] == 8)

    def obeys(first, second):
        ours, theirs = (sum(map(int, grid[::5])) for grid in (first, second))
        return theirs == ours + gap and int(first[0]) + int(first[1]) + (first[1] != second[1]) == 8

    fitting = [pair for pair in permutations(GRIDS, 2) if obeys(*pair)]
    twins = set(brute.twins_among(GRIDS, {first for first, _ in fitting})).intersection(fitting)
    best = max((brute.distance(*pair) for pair in twins), default=None)
    result = solve(empty_board(4), Settings(method=method, work_limit=60, **QUICK), extend=extend)
    assert (result.status, result.differing) == ("optimal" if best else "infeasible", best)
    assert result.extended
    assert (result.first, result.second) in twins if best else "extend" in result.reason
    verdict = verify(result)
    assert verdict
    assert "the constraints that extend added" in verdict.unchecked


def test_a_start_or_a_proposal_that_breaks_the_extension_is_passed_over():
    free = solve(empty_board(6), Settings(target=20, **QUICK))
    digit = next(d for d in range(1, 7) if str(d) not in (free.first[0], free.second[0]))
    result = solve(
        empty_board(6),
        Settings(work_limit=0.7, **QUICK),
        start=(free.first, free.second),
        extend=lambda pair: pair.model.add(pair.first[0][0] == digit),
    )
    assert (result.first[0], result.differing >= 20) == (str(digit), True)


@pytest.mark.parametrize("error", [ZeroDivisionError(), OutOfTimeError()])
def test_an_exception_of_the_function_reaches_its_author(error):
    def extend(_):
        raise error

    with pytest.raises(type(error)) as caught:
        solve(SMALL, extend=extend)
    assert caught.value is error


@pytest.mark.parametrize(
    ("extend", "message"),
    [
        (lambda pair: pair.model.minimize(pair.first[0][0]), "may not set an objective"),
        (lambda pair: pair.model.new_int_var(2, 1, "x"), "CP-SAT refuses"),
        ("x", "extend must be a function"),
    ],
)
def test_a_bad_extension_is_refused(extend, message):
    with pytest.raises(InputError, match=message):
        solve(SMALL, extend=extend)
