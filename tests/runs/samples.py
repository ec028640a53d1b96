"""Boards and small helpers for the tests of `batch` and `tune`."""

import csv
import json
import time
from itertools import permutations

from twinsudoku.cli import main

EASY = ["".join(row) + "." * 12 for row in permutations("1234")][:12]
"""Distinct boards, each with 12 solutions."""
ENDLESS = "." * 81
"""Never proved, so under `NO_LIMIT` it runs until it is stopped."""
IMPOSSIBLE = "11" + "." * 14
NO_LIMIT = ["--work-limit", "1000000"]


def write_boards(folder, **files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / f"{name}.txt").write_text(text + "\n")
    return folder


def run(*words):
    return main([str(word) for word in words])


def rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def summary(out):
    with (out / "summary.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def lines_in(path):
    return path.read_bytes().count(b"\n") if path.exists() else 0


def wait_until(condition):
    """Wait for another process. The deadline only turns a hang into a failure."""
    deadline = time.monotonic() + 300
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def rewrite(path, **fields):
    path.write_text("".join(json.dumps(row | fields) + "\n" for row in rows(path)))
    return rows(path)


def pair_of(row):
    return row["first"], row["second"]
