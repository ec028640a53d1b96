"""The records are true, and their table says what the stored results say."""

from pathlib import Path

import pytest

from twinsudoku import load_results, verify

DOCS = Path(__file__).parents[1] / "docs"
RECORDS = {result.name: result for result in load_results(DOCS / "records.jsonl")}
ROWS = {
    cells[0].strip("`"): cells[1:]
    for line in (DOCS / "records.md").read_text(encoding="utf-8").splitlines()
    if line.startswith("| `") and (cells := [cell.strip() for cell in line.strip("|").split("|")])
}


def test_each_stored_record_has_a_row():
    assert RECORDS
    assert list(ROWS) == list(RECORDS)


@pytest.mark.parametrize("name", RECORDS)
def test_a_record_is_true(name):
    verdict = verify(RECORDS[name])
    assert (verdict.faults, verdict.finished) == ([], True)


@pytest.mark.parametrize("name", RECORDS)
def test_a_row_agrees_with_its_record(name):
    record = RECORDS[name]
    clues, symmetry, differing, fork, minimum, *_ = ROWS[name]
    dots = len(record.puzzle_rules)
    assert record.board == "." * 81
    assert not (dots and record.clues)
    assert clues == (f"{dots} dots" if dots else f"{record.clues} digits")
    assert symmetry == (f"`{record.symmetry}`" if record.symmetry else "-")
    assert differing == str(record.differing)
    assert fork == (f"`{record.logic}`" if record.logic else "-")
    assert minimum == ("yes" if record.minimum else "-")
