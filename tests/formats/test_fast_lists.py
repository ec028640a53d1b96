"""The fast paths for lists give the boards, notices and errors that the general reader gives."""

import random

import pytest

from strategies import random_grid
from twinsudoku import InputError, read_boards
from twinsudoku.formats import source
from twinsudoku.formats.text import lists

GRID = random_grid(random.Random(0), 9)
BOXES = [row // 3 * 3 + column // 3 for row in range(9) for column in range(9)]
PUZZLE = GRID[:40] + "." * 41
ODDITIES = {
    "nothing": [],
    "an empty line": [""],
    "a comment": ["# more"],
    "a comment of 81": ["#" + "1." * 40],
    "a solution": [PUZZLE, GRID],
    "a full grid": [GRID],
    "one blank": ["." + GRID[1:]],
    "a short line": [PUZZLE[1:]],
    "a short line and a long one": [PUZZLE[1:], PUZZLE + "1"],
    "two lines in the space of one": [PUZZLE[:40], PUZZLE[41:]],
    "a slash": [PUZZLE[:-1] + "/"],
    "a comma": [PUZZLE[:-1] + ","],
    "a colon": [PUZZLE[:-1] + ":"],
    "a letter": [PUZZLE[:-1] + "G"],
    "an accent": [PUZZLE[:-1] + "\u00e9"],
    "other blanks": [PUZZLE.replace(".", blank) for blank in "0_*x-"],
    "a ruler": ["-" * 81],
    "a map of regions": ["".join(str(box + 1) for box in BOXES)],
    "a map from zero": ["".join(map(str, BOXES))],
    "a remark": [PUZZLE + " 7.2"],
    "a variant's name": [PUZZLE + " anti-knight"],
    "a small board": ["1" + "." * 15],
    "a grid": [PUZZLE[start : start + 9] for start in range(0, 81, 9)],
    "a stray rule": ["white r1c1 r1c2"],
    "the rules": ["[rules]", "antiking"],
    "a NUL": ["\0" * 81],
}


def outcome(text):
    notices = []
    try:
        boards = list(read_boards(text, notify=notices.append))
    except InputError as error:
        return str(error)
    return [(b.name, b.title, b.givens, b.rules) for b in boards], sorted(notices)


def listed(rng, length):
    blank = rng.choice(".0")
    return ["".join(rng.choice([digit, blank]) for digit in GRID) for _ in range(length)]


@pytest.mark.parametrize("oddity", ODDITIES)
def test_an_oddity_anywhere_in_a_list(oddity, monkeypatch):
    rng = random.Random(oddity)
    monkeypatch.setattr(source, "_CHUNK", 500)
    monkeypatch.setattr(lists, "_MANY", 1)
    texts = []
    for before in range(12, 19):
        after = 0 if oddity == "the rules" else rng.choice([0, 12])
        lines = [*listed(rng, before), *ODDITIES[oddity], *listed(rng, after)]
        texts.append(rng.choice(["\n", "\r\n"]).join(lines) + rng.choice(["", "\n"]))
    fast = list(map(outcome, texts))
    monkeypatch.setattr(lists.Lists, "take", lambda *_: "")
    monkeypatch.setattr(source.Lines, "take_block", lambda *_: "")
    assert fast == list(map(outcome, texts))


def test_most_of_a_bare_list_is_never_cut_into_lines(monkeypatch):
    cuts, cut = [], source.Lines._cut
    monkeypatch.setattr(source.Lines, "_cut", lambda lines: cuts.append(1) or cut(lines))
    assert sum(1 for _ in read_boards(f"{PUZZLE}\n" * 16_000)) == 16_000
    assert len(cuts) < 20  # of three readings of twenty blocks
