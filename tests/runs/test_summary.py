import pytest

from runs.samples import summary
from twinsudoku.core.result import Result
from twinsudoku.runs.batch.summary import MOST_ROWS, SummaryLine, print_table, write_summary
from twinsudoku.runs.reporting import duration


def save(folder, lines):
    with (folder / "summary.csv").open("wb") as file:
        return write_summary(file, lines)


def line(name, status="optimal", **fields):
    return SummaryLine(name, status, Result(name=name, board="", status=status, **fields))


@pytest.mark.parametrize("name", ["=1+1", "+a", "-a", "@a", " =a", "007", "1e5", "3:2", "1-2"])
def test_text_that_a_spreadsheet_would_interpret_is_quoted(tmp_path, name):
    save(tmp_path, [line(name, "error", reason=name)])
    (row,) = summary(tmp_path)
    assert row["name"] == row["reason"] == f"'{name}"


def test_ordinary_names_stay_and_grids_are_no_numbers(tmp_path):
    names = ["01.txt", 'a,"b".txt', "数独.txt"]
    save(tmp_path, [line(n, first="1234341221434321") for n in names])
    assert [row["name"] for row in summary(tmp_path)] == names
    assert summary(tmp_path)[0]["first"] == "1234 3412 2143 4321"


def test_a_long_table_is_abridged_but_keeps_its_failures(tmp_path, capsys):
    summary_lines = [line(f"board{number}") for number in range(1000)]
    summary_lines.append(line("[red]\x1b[2J\udcff", "error", reason="[/bold] is no board"))
    tally = save(tmp_path, summary_lines)
    print_table(summary_lines, tally, numbered=False)
    text = capsys.readouterr().out
    assert len(text.splitlines()) < MOST_ROWS + 10
    assert r"[red]\x1b[2J\udcff: [/bold] is no board" in text
    assert "1,001 boards: 1,000 optimal, 1 error" in text
    assert len(summary(tmp_path)) == 1001


def test_durations_read_well_at_their_edges():
    seconds = [0, 0.001, 0.0234, 0.9999, 2.5, 600, 36_000]
    assert [*map(duration, seconds)] == [
        "0 ms",
        "1 ms",
        "23.4 ms",
        "1 s",
        "2.5 s",
        "10 min",
        "10.0 h",
    ]


def test_the_puzzles_own_rules_are_listed(tmp_path):
    rules = ("white r1c1 r1c2", "v r2c1 r2c2")
    save(tmp_path, [line("dots", puzzle_rules=rules)])
    assert summary(tmp_path)[0]["puzzle_rules"] == "white r1c1 r1c2; v r2c1 r2c2"
