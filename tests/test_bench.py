"""The benchmark's tables. Its figures are not judged here."""

import sys

import pytest

from benchmarks import main
from benchmarks.measuring import Cost, run_process, spread
from explaining.puzzles import NEEDING
from strategies import DATA
from twinsudoku import Board
from twinsudoku.formats.fpuzzles_out import fpuzzles_json

BOARDS = ["." * 81, "1" + "." * 80]


def test_spread_gives_the_median_and_the_range():
    assert spread([3.0, 1.0, 2.0], 1) == "2.0 (1.0-3.0)"
    assert spread([2.0, 2.0], 0) == "2"
    assert spread([]) == "-"


def test_a_timed_process_keeps_its_bytecode_as_an_installed_one_does(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    output = tmp_path / "output.txt"
    run_process([sys.executable, "-c", "import sys; print(sys.dont_write_bytecode)"], output=output)
    assert output.read_text() == "False\n"


@pytest.fixture
def without_qqwing(monkeypatch):
    monkeypatch.setenv("PATH", "")


def test_the_counter_part_has_a_row_for_each_list(tmp_path, capsys, without_qqwing):
    path = tmp_path / "open.txt"
    path.write_text("\n".join(BOARDS))
    assert main([str(path), "--parts", "counter", "--repeats", "1"]) == 0
    name, band, tdoku, qqwing, _ = capsys.readouterr().out.splitlines()[-1].strip("| ").split(" | ")
    assert (name, tdoku, qqwing) == ("open", "-", "-")
    assert float(band) > 0


def test_the_list_part_times_whole_processes(tmp_path, capsys, monkeypatch, without_qqwing):
    commands = []

    def run_process(command, *_, **__):
        commands.append(command)
        return Cost(len(commands), 100)

    monkeypatch.setattr("benchmarks.counting.run_process", run_process)
    (path := tmp_path / "open.txt").write_text("\n".join(BOARDS))
    flags = ["--parts", "list", "--boards", "30", "--repeats", "1"]
    assert main([str(path), *flags]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert "| 30 from open, one worker | 2.00 | 100 | - |" in lines


def test_a_list_with_rules_is_refused(tmp_path, capsys):
    path = tmp_path / "knights.txt"
    path.write_text(f"{BOARDS[0]}\n[rules]\nantiknight\n")
    assert main([str(path), "--parts", "counter"]) == 2
    assert "only plain 9x9" in capsys.readouterr().err


def test_the_variants_part_times_each_board(tmp_path, capsys):
    board = Board(4, "." * 16, ["cage 3 r1c1 r1c2"])
    path = tmp_path / "variants.jsonl"
    path.write_text(f'{{"name": "cage", "fpuzzles": {fpuzzles_json(board)}}}\n' * 2)
    assert main(["--parts", "variants", "--variants", str(path), "--repeats", "1"]) == 0
    *_, heading, _, row, _, _, _, first_sight = capsys.readouterr().out.splitlines()
    _, whole, reading = first_sight.strip("| ").split(" | ")
    assert float(reading) <= float(whole)
    name, search, in_all, _ = row.strip("| ").split(" | ")
    assert "2 boards" in heading
    assert name == "twinsudoku"
    assert float(search) <= float(in_all) > 0


def test_the_parts_on_proofs_report_what_each_process_found(tmp_path, capsys, monkeypatch):
    def run_process(command, source, environment, output):
        seconds = 6 / command[command.index("--workers") + 1]
        status = "feasible" if source.read_text().count(".") == 36 else "optimal"
        output.write_text(f'{{"status": "{status}", "differing": 9, "seconds": {seconds}}}')
        return Cost(99, 100)

    monkeypatch.setattr("benchmarks.proofs.run_process", run_process)
    (path := tmp_path / "open.txt").write_text("\n".join(BOARDS))
    flags = ["--data", DATA, "--repeats", 1, "--model-boards", path]
    assert main(["--parts", "proofs", "model", *map(str, flags)]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert "| Empty 6x6 | 9 | 0 of 1 | 3.0 | 100 |" in lines
    assert "| 9x9 with 34,282 solutions | 9 | 1 of 1 | 3.0 | 100 |" in lines
    assert lines[-1] == "| 2 boards given | 4 of 4 | 12.00 | 6.00 | 2.00 |"


def test_the_rating_part_has_a_row_for_each_board(capsys, monkeypatch):
    monkeypatch.setattr("benchmarks.fairness._RATED", ["xv.txt"])
    monkeypatch.setenv("PATH", "")
    assert main(["--parts", "rating", "--data", str(DATA), "--repeats", "1"]) == 0
    name, *_, milliseconds = capsys.readouterr().out.splitlines()[-1].strip("| ").split(" | ")
    assert name == "xv.txt"
    assert float(milliseconds) > 0


def test_the_explain_part_counts_levels_and_compares_ratings(tmp_path, capsys):
    (path := tmp_path / "rated.txt").write_text(f"{NEEDING['X-wing']} 3\n{NEEDING['pointing']} 2\n")
    assert main(["--parts", "explain", "--rated", str(path)]) == 0
    *_, row, _, order = capsys.readouterr().out.splitlines()
    assert row.startswith("| rated.txt | 2 | 2 | 0 | 1 | 1 | 0 |")
    assert order.endswith(" 1.00")
