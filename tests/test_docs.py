"""The examples in the documentation run, and do what the text says."""

import doctest
import re
from pathlib import Path

import pytest

import brute
import twinsudoku

ROOT = Path(__file__).parents[1]


def test_the_readme_example_proves_an_optimum(monkeypatch, capsys):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    monkeypatch.chdir(ROOT)
    exec(example, {})
    count, status, differing, puzzle = capsys.readouterr().out.split()
    assert int(count) > 2
    assert status == "optimal"
    assert 0 < int(differing) <= puzzle.count(".")


@pytest.mark.parametrize("page", ["contest.md", "model.md"])
def test_the_examples_of_a_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outcome = doctest.testfile(str(ROOT / "docs" / page), module_relative=False)
    assert outcome.attempted
    assert not outcome.failed


def test_the_python_page_runs_and_has_every_public_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = ROOT / "docs" / "python.md"
    outcome = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert outcome.attempted
    assert not outcome.failed
    text = page.read_text(encoding="utf-8")
    assert [name for name in twinsudoku.__all__ if not re.search(rf"[`.]{name}\b", text)] == []


def test_the_worked_example_of_the_method_is_true():
    _, *blocks = re.findall(
        r"```text\n(.*?)```", (ROOT / "docs" / "method.md").read_text("utf-8"), re.S
    )
    (a, b, c), (first, second, common, puzzle) = (
        map("".join, zip(*map(str.split, block.splitlines()[1:]), strict=True)) for block in blocks
    )

    def solutions(givens):
        return set(twinsudoku.solutions(twinsudoku.Board(4, givens)))

    assert {a, b, c} < solutions(brute.agreement(a, b))
    assert (brute.distance(a, b), brute.distance(a, c)) == (12, 4)
    assert common == brute.agreement(first, second)
    assert solutions(common) == solutions(puzzle) == {first, second}
    board = twinsudoku.Board(4, brute.agreement(a, b))
    assert brute.optimum(board, "both") == brute.distance(first, second) == 10
    assert not brute.spare_clues(board, puzzle)


def test_links_between_pages_lead_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}

    links = [
        (page.parent / path if path else page, anchor)
        for page in [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]
        for path, anchor in re.findall(
            r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
        )
    ]
    assert links
    assert [(p, a) for p, a in links if not p.exists() or (a and a not in anchors(p))] == []
