"""Any JSON value in any place of a document gives a sound board or one line of error."""

import json
from contextlib import suppress
from random import Random

import pytest

from formats.maker_documents import READINGS, document
from rules.examples import EXAMPLES, board_with
from twinsudoku.base.errors import InputError
from twinsudoku.formats import board_text, parse_board, read_boards
from twinsudoku.formats.fpuzzles_out import fpuzzles_json
from twinsudoku.runs.jobs import board_key

VALUES = [None, True, 0, 1, -1, 99, 2.5, 1e400, 10**30, "", "3", "X\n", "\u00b2", "R1C1", "R0C0"]
VALUES += [[], [None], [0], [[]], [[0, 0]], [{}], ["R1C1"], [["R1C1", "R1C1"]], {}, {"a": []}]
OPTIONAL = ["region", "value", "given", "parity", "cage", "metadata", "negative", "type", "name"]


def fpuzzles_documents():
    for line in EXAMPLES:
        with suppress(InputError):  # not every rule has a key
            yield json.loads(fpuzzles_json(board_with(line)))


def maker_documents():
    return (document(constraint) for constraint, _ in READINGS)


def places(node):
    """Yield each container with each key; of a list, only the first."""
    if isinstance(node, dict):
        yield from ((node, key) for key in OPTIONAL if key not in node)
    for key in node if isinstance(node, dict) else range(len(node))[:1]:
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


@pytest.mark.parametrize("documents", [fpuzzles_documents, maker_documents])
def test_a_wrong_value_never_gives_a_traceback(documents):
    random, boards, errors = Random(1), [], []
    for text in list(map(json.dumps, documents())) * 6:
        node, key = random.choice(list(places(spoilt := json.loads(text))))
        node[key] = random.choice(VALUES)
        try:
            boards += read_boards(json.dumps(spoilt), notify=lambda _: None)
        except InputError as error:
            errors.append(str(error))
    assert len(boards) > 50 < len(errors)
    assert [error for error in errors if "\n" in error] == []
    for board in boards:
        assert board_key(parse_board(board_text(board))) == board_key(board)
