"""`twinsudoku convert`."""

import pytest

from twinsudoku.cli import main
from twinsudoku.formats import read_boards

SMALL = "1....2....3....4"


@pytest.fixture
def convert(tmp_path, capsys):
    def run(text, form, *flags):
        path = tmp_path / "boards.txt"
        path.write_text(text)
        return main(["convert", str(path), "--to", form, *flags]), *capsys.readouterr()

    return run


def test_grids_share_one_rules_section(convert):
    grid = "1...\n.2..\n..3.\n...4\n"
    status, out, _ = convert(f"{SMALL}\n{SMALL}\n[rules]\nODD r1c1", "grid")
    assert (status, out) == (0, f"{grid}\n{grid}\n[rules]\nodd r1c1\n")


@pytest.mark.parametrize("form", ["line", "grid", "fpuzzles", "sudokupad"])
def test_sixteen_small_boards_stay_sixteen(convert, form):
    _, out, _ = convert(f"{SMALL}\n\n" * 16, form)
    assert [board.givens for board in read_boards(out)] == [SMALL] * 16


@pytest.mark.parametrize(
    ("rule", "form"),
    [
        ("antiking", "line"),
        ("across all differ", "sudokupad"),
        ("allow r1c1 r1c2 1-2", "fpuzzles"),
        ("sum 5 r1c1 r4c2", "fpuzzles"),
        ("cage 0 r1c1", "sudokupad"),
    ],
)
def test_a_rule_that_the_form_cannot_hold_is_refused_by_name(convert, rule, form):
    status, out, err = convert(f"{SMALL}\n[rules]\n{rule}", form)
    assert (status, out) == (2, "")
    assert f"the rule {rule.split()[0]}" in err


def test_boards_with_different_rules_make_no_file_of_grids(convert):
    links = [convert(f"{SMALL}\n[rules]\n{rule}", "sudokupad")[1] for rule in ("", "antiking")]
    status, _, err = convert("".join(links), "grid")
    assert status == 2
    assert "boards.txt:2" in err
    assert "antiking" in err


def test_the_alphabet_flag_reaches_the_reader(convert):
    assert convert("A....B....C....D", "line", "--alphabet", "A-D") == (0, f"{SMALL}\n", "")
