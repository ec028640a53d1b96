"""Every recipe runs as it is written, on a little counted work, and gives what its text says."""

import re
import shlex
from dataclasses import replace
from pathlib import Path

import pytest

from twinsudoku import Settings, count, link, load_results, read_boards, solve

ROOT = Path(__file__).parents[1]
_, *SECTIONS = (ROOT / "docs" / "recipes.md").read_text(encoding="utf-8").split("\n## ")
RECIPES = dict(section.split("\n", 1) for section in SECTIONS)
BRIEFLY = ["--work-limit", "5", "--target", "20", "--workers", "1", "--seed", "1"]


@pytest.fixture
def follow(run, tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)

    def follow(title, *flags, **words):
        """Return the last command's output."""
        recipe = RECIPES[title]
        for name, text in re.findall(r"Save this as `(.+?)`:\s+```text\n(.*?)```", recipe, re.S):
            Path(name).write_text(text)
        (commands,) = re.findall(r"```sh\n(.*?)```", recipe, re.S)
        for line in commands.splitlines():
            command, *redirection = re.split(r" (>>?) ", line)
            _, *arguments = (words.get(word, word) for word in shlex.split(command))
            ran = run(*arguments, *[*BRIEFLY, *flags] * (arguments[0] == "solve"))
            assert ran.status == 0, ran.err
            if redirection:
                with Path(redirection[1]).open("a" if redirection[0] == ">>" else "w") as file:
                    file.write(ran.out)
        return ran.out

    return follow


def puzzle_behind(output):
    (puzzle,) = read_boards(output.split()[-1], notify=print)
    assert count(puzzle).solutions == 2
    return puzzle


def test_no_recipe_lacks_a_test():
    source = Path(__file__).read_text(encoding="utf-8")
    assert [title for title in RECIPES if f'follow("{title}"' not in source] == []


def test_a_medium_hard_classic(follow):
    puzzle = puzzle_behind(follow("A medium-hard classic", "--target", 40))
    (result,) = load_results("fair.jsonl")
    shape = [symbol == "." for symbol in puzzle.givens]
    assert shape == shape[::-1]
    assert (result.related, puzzle.author) == (False, "Your Name")
    assert result.branches == ("tough", "tough")
    assert Path("fair.png").read_bytes().startswith(b"\x89PNG")


def test_a_kropki_without_givens(follow):
    puzzle = puzzle_behind(follow("A Kropki without givens", "--work-limit", 0.5))
    assert set(puzzle.givens) == {"."}
    assert {rule.name for rule in puzzle.rules} == {"white", "black"}
    assert load_results("dots.jsonl")[0].fork


def test_a_hunt_puzzle(follow):
    puzzle_behind(follow("A hunt puzzle with its write-up"))
    (result,) = load_results("hunt.jsonl")
    codes = [
        "".join(grid[c] for c in (0, 24, 40, 56, 80)) for grid in (result.first, result.second)
    ]
    assert codes == ["31415", "27182"]
    assert Path("write-up.pdf").read_bytes().startswith(b"%PDF")


def test_a_twin_of_a_published_link(follow):
    (draft,) = read_boards(ROOT / "data" / "killer.txt")
    near = solve(draft, Settings(seed=1, workers=1, work_limit=0.3, logic="basic"))
    cell = next(c for c in range(81) if near.first[c] != near.second[c])
    givens = near.puzzle[:cell] + near.first[cell] + near.puzzle[cell + 1 :]
    published = replace(draft, givens=givens, author="Another")
    puzzle = puzzle_behind(follow("A twin of a published link", LINK=link(published)))
    (result,) = load_results("twin.jsonl")
    assert result.first == near.first
    assert puzzle.author == "Your Name, after Another"


def test_a_booklet(follow):
    follow("A graded booklet", "--puzzles", 1, "--target", 40)
    levels = [level for result in load_results("book.jsonl") for level in result.branches]
    assert levels == ["tough"] * 2 + ["basic"] * 2 + ["singles"] * 2
    assert Path("book.pdf").read_bytes().startswith(b"%PDF")


def test_edit_and_check(follow):
    puzzle = puzzle_behind(follow("Edit and check"))
    assert puzzle.givens == load_results("made.jsonl")[0].puzzle


def test_a_draft(follow):
    (draft,) = read_boards(ROOT / "data" / "killer.txt")
    assert len(puzzle_behind(follow("A draft of your own")).rules) == len(draft.rules)
