import json
from contextlib import closing

import pytest

from twinsudoku.base.errors import InputError
from twinsudoku.base.files import Saver
from twinsudoku.formats.results import FORMAT
from twinsudoku.runs.folder import settle_seed
from twinsudoku.runs.journal import Journal


def row(key, status="unknown", **more):
    return {"format": 1, "name": key, "board": "", "status": status, "key": key} | more


def line(key, **more):
    return json.dumps(row(key, **more)).encode() + b"\n"


def test_a_crash_at_any_byte_loses_only_the_unfinished_row(tmp_path):
    path, last = tmp_path / "results.jsonl", line("b")
    for length in range(len(last) + 1):
        path.write_bytes(line("a") + last[:length])
        with closing(Journal(path, print)) as journal:
            journal.append(row("c"))
            whole = length >= len(last) - 1
            assert [each["key"] for each in journal] == (["a", "b", "c"] if whole else ["a", "c"])
            assert journal.is_finished("b") == whole
            assert journal.get("c") == row("c")


@pytest.mark.parametrize(
    "damage",
    [
        b"\0\0\xff\n",
        b"[1]\n",
        b'{"key": "x"}\n',
        b"[" * 100_000 + b"\n",
        line("x", differing="many"),
        line("x", trace=[[0.1]]),
    ],
    ids=["binary", "list", "no result", "nested", "field", "trace"],
)
def test_a_damaged_line_is_set_aside_and_its_neighbours_stay(tmp_path, damage):
    path, notices = tmp_path / "results.jsonl", []
    path.write_bytes(line("a") + damage + b"\n" + line("b"))
    with closing(Journal(path, notices.append)) as journal:
        assert [journal.get(key) for key in "axb"] == [row("a"), None, row("b")]
    assert path.read_bytes() == line("a") + line("b")
    assert (tmp_path / "results.damaged").read_bytes() == damage
    assert "line 2" in notices[0]


def test_a_later_format_is_refused_and_left_as_it_is(tmp_path):
    path, content = tmp_path / "results.jsonl", b"torn\n" + line("a", format=FORMAT + 1)
    path.write_bytes(content)
    with pytest.raises(InputError, match="later release"):
        Journal(path, print)
    assert path.read_bytes() == content


def test_an_error_is_unfinished_and_is_not_written_twice(tmp_path):
    with closing(Journal(tmp_path / "results.jsonl", print)) as journal:
        journal.append(row("a", "error"))
        journal.append(row("a", "error"))
        assert not journal.is_finished("a")
        journal.append(row("a"))
        assert journal.is_finished("a")
        assert [each["status"] for each in journal] == ["error", "unknown"]


def test_the_folder_keeps_its_first_seed(tmp_path):
    with closing(Journal(tmp_path / "results.jsonl", print)) as journal:
        drawn = settle_seed(journal, Saver(), None)
        assert settle_seed(journal, Saver(), drawn + 1) == drawn + 1
        assert settle_seed(journal, Saver(), None) == drawn


def test_a_lost_seed_is_recovered_from_the_rows(tmp_path):
    (tmp_path / "results.jsonl").write_bytes(line("a", batch_seed=0))
    with closing(Journal(tmp_path / "results.jsonl", print)) as journal:
        assert settle_seed(journal, Saver(), None) == 0
