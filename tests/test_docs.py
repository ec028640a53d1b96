"""The examples in the documentation run, and do what the text says."""

import doctest
import re
from pathlib import Path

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


def test_the_contest_page_example():
    outcome = doctest.testfile(str(ROOT / "docs" / "contest.md"), module_relative=False)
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


def test_links_between_pages_lead_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    targets = [
        page.parent / target
        for page in pages
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert targets
    assert [target for target in targets if not target.exists()] == []
