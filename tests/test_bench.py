"""The benchmark's tables. Its figures are not judged here."""

import pytest

from benchmarks import main
from benchmarks.measuring import spread

BOARDS = ["." * 81, "1" + "." * 80]


def test_spread_gives_the_median_and_the_range():
    assert spread([3.0, 1.0, 2.0], 1) == "2.0 (1.0-3.0)"
    assert spread([2.0, 2.0], 0) == "2"
    assert spread([]) == "-"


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


def test_a_list_with_rules_is_refused(tmp_path, capsys):
    path = tmp_path / "knights.txt"
    path.write_text(f"{BOARDS[0]}\n[rules]\nantiknight\n")
    assert main([str(path), "--parts", "counter"]) == 2
    assert "only plain 9x9" in capsys.readouterr().err
