import gc
import json
from typing import NamedTuple

import pytest

from twinsudoku.cli import main


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def results(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture(autouse=True, scope="module")
def light_collections():
    """The libraries' millions of objects would be searched for cycles again and again."""
    gc.freeze()


@pytest.fixture(autouse=True)
def short_ratings(monkeypatch):
    """Most tests need no rating at `expert`, which can take longer than all the rest of a solve."""
    monkeypatch.setattr("twinsudoku.logic.rating._MOST_WORK", 0.05)


@pytest.fixture
def run(capsys):
    def run(*words):
        try:
            status = main(list(map(str, words)))
        except SystemExit as refusal:
            status = refusal.code
        return Ran(status, *capsys.readouterr())

    return run


@pytest.fixture
def write(tmp_path):
    def write(*lines, name="boards.txt"):
        (tmp_path / name).write_text("\n".join(lines) + "\n")
        return tmp_path / name

    return write
