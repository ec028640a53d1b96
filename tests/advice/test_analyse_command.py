import re
from pathlib import Path

import pytest

import brute
from twinsudoku import read_boards

MANUAL = (Path(__file__).parents[2] / "docs" / "analyse.md").read_text(encoding="utf-8")


def test_the_example_of_the_manual(run, write):
    draft, advice = re.findall(r"```text\n(.*?)```", MANUAL, re.DOTALL)
    assert run("analyse", write(draft, name="draft.txt")) == (0, advice, "")


def test_the_manual_names_every_field(run):
    (report,) = run("analyse", "1" + "." * 15, "--json").results
    assert [name for name in report if f"`{name}`" not in MANUAL] == []


@pytest.mark.parametrize(
    "lines",
    [
        ["1" + "." * 15, "[rules]", "white r2c2 r2c3", "only r4c4 1 2 3"],
        ["12345" + "2" + "." * 19, "[rules]", "diagonals"],
        ["123456" + "456123" + "231564" + "." * 18],
    ],
)
def test_the_advice_reads_back_as_a_board_with_the_same_solutions(run, write, lines):
    (draft,) = read_boards(path := write(*lines))
    (marked,) = read_boards(run("analyse", path).out, notify=lambda _: None)
    assert brute.solutions(marked) == brute.solutions(draft) != []


def test_a_clash_is_an_answer_that_names_its_cells(run):
    status, out, _ = run("analyse", "1..1" + "." * 11 + "2")
    assert status == 0
    assert "r1c1=1 and r1c4=1 clash" in out
    assert "brings back a solution: r1c1, r1c4." in out


def test_a_limit_is_owned_up_to(run):
    out = run("analyse", "1" + "." * 80, "--work-limit", 1e-6).out
    assert "It stopped early" in out
    assert "may be spare: r1c1." in out


def test_each_board_of_a_list_gets_its_report(run, write):
    reports = run("analyse", write("1" + "." * 15, "12" + "." * 14), "--json").results
    assert [(each["name"], each["solutions"]) for each in reports] == [
        ("boards.txt:1", 72),
        ("boards.txt:2", 24),
    ]
