"""An editor's stored solution shows whether every rule was read."""

import json

import pytest

from formats.maker_documents import document as maker_document
from twinsudoku import InputError, read_boards

GRID, OTHER = "1234341221434321", "2134342112434312"
UNIQUE, LOOSE, CLASHING = "." + GRID[1:], "." * 16, "11" + "." * 14
PROSE = {"ruleset": "Snakes bite."}
DRAWING = {"circle": [{"cells": ["R1C1"]}]}


def fpuzzles(givens, **keys):
    cells = [{} if symbol == "." else {"value": int(symbol), "given": True} for symbol in givens]
    return json.dumps({"size": 4, "grid": [cells[at : at + 4] for at in range(0, 16, 4)]} | keys)


def notices(text, **options):
    told = []
    assert len(list(read_boards(text, notify=told.append, **options))) == 1
    return [each for each in told if "Compiling" not in each]


@pytest.mark.parametrize(
    "text",
    [
        fpuzzles(UNIQUE, solution=[*map(int, GRID)], **PROSE, **DRAWING),
        fpuzzles(LOOSE, solution=[*GRID]),
        fpuzzles(LOOSE, solution=[0] * 16),
        fpuzzles(LOOSE, solution=["1", *"." * 15]),
    ],
)
def test_nothing_is_said_where_nothing_seems_missed(text):
    assert notices(text) == []


def test_a_solution_that_differs_from_the_only_one_is_stale():
    (notice,) = notices(fpuzzles(UNIQUE, solution=OTHER, **PROSE))
    assert "stored solution" in notice and "stale" in notice


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (fpuzzles(LOOSE, solution=GRID, **PROSE), "prose"),
        (fpuzzles(LOOSE, solution=",".join(GRID), **DRAWING), "drawings"),
        (fpuzzles(LOOSE, metadata={"solution": GRID}, **PROSE), "prose"),
        (fpuzzles(LOOSE, cage=[{"value": f"solution: {GRID}"}], **PROSE), "prose"),
        (fpuzzles(LOOSE, solution=GRID, odd=[{"cell": "R1C2"}]), "breaks the rule odd r1c2"),
        (fpuzzles(CLASHING, solution=GRID), "the given in r1c2"),
        (fpuzzles(LOOSE, solution=GRID.replace("4", "0")), "digits from 1 to 4"),
        (
            json.dumps(maker_document(cells=[{"value": int(d)} for d in GRID], comment="Snakes.")),
            "prose",
        ),
    ],
)
def test_a_missed_rule_stops_the_reading_unless_it_is_to_go_on_as_read(text, cause):
    with pytest.raises(InputError, match=f"stored solution.*{cause}.*--as-read"):
        notices(text)
    assert cause in " ".join(notices(text, as_read=True))


@pytest.mark.parametrize(
    "command", ["count", "count --list", "complete", "analyse", "convert --to grid", "solve"]
)
def test_each_command_takes_as_read(run, write, command):
    words = [*command.split(), write(fpuzzles(LOOSE, solution=GRID, **PROSE))]
    assert (run(*words).status, run(*words, "--as-read").status) == (2, 0)
