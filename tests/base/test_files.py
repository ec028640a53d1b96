"""Which files may be replaced, and what is left when a write fails."""

import errno
import os
import shutil
import stat

import pytest

from twinsudoku.base import files
from twinsudoku.base.errors import InputError
from twinsudoku.base.files import LEDGER, Saver


@pytest.fixture
def path(tmp_path):
    return tmp_path / "p.svg"


def refused(path, cause, saver=None, **how):
    before = path.read_bytes()
    with pytest.raises(InputError, match=cause):
        (saver or Saver()).save(path, b"new", **how)
    assert path.read_bytes() == before


@pytest.mark.parametrize("content", [b"mine", b""])
def test_a_users_file_is_replaced_only_if_its_name_was_typed(path, content):
    path.write_bytes(content)
    refused(path, "did not write")
    Saver().save(path, b"new", typed=True)
    assert [each.read_bytes() for each in path.parent.iterdir()] == [b"new"]


def test_our_own_file_is_replaced_until_the_user_changes_it(path):
    for content in (b"one", b"two"):
        Saver().save(path, content)
    path.write_bytes(b"twa")
    refused(path, "changed since")


def test_a_copy_under_another_name_is_the_users(path):
    Saver().save(path, b"one")
    refused(shutil.copy(path, path.with_name("q.svg")), "did not write")


def test_a_copied_folder_is_still_ours(path, tmp_path_factory):
    Saver().save(path, b"one")
    copy = shutil.copytree(path.parent, tmp_path_factory.mktemp("copy") / "moved") / path.name
    Saver().save(copy, b"two")
    assert (path.read_bytes(), copy.read_bytes()) == (b"one", b"two")


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_the_input_is_never_replaced_under_any_name(path, link):
    Saver().save(path, b"board")
    link(path, alias := path.with_name("alias.svg"))
    for name in (path, alias):
        refused(name, "the input", Saver([str(path), "." * 625, "a\0b", None]), typed=True)


@pytest.mark.parametrize("typed", [True, False])
def test_a_bare_board_replaces_only_a_bare_board(path, typed):
    for content in (b"bare", b"barer"):
        Saver().save(path, content, typed=typed, no_puzzle=True)
    Saver().save(path, b"puzzle", typed=typed)
    refused(path, "has no puzzle", typed=typed, no_puzzle=True)


def test_a_failed_write_leaves_the_old_file_which_is_still_ours(path):
    Saver().save(path, b"old")
    with pytest.raises(OSError, match=r"no room.*p\.svg"), Saver().saving(path) as file:
        file.write(b"half")
        raise OSError(errno.ENOSPC, "no room")
    assert {each.name for each in path.parent.iterdir()} == {LEDGER, path.name}
    assert path.read_bytes() == b"old"
    Saver().check(path)


def test_a_link_and_the_permissions_stay(path):
    target = path.with_name("target.svg")
    target.write_bytes(b"old")
    target.chmod(0o640)
    path.symlink_to(target)
    Saver().save(path, b"new", typed=True)
    assert path.is_symlink()
    assert (target.read_bytes(), stat.S_IMODE(target.stat().st_mode)) == (b"new", 0o640)


def test_a_link_to_nothing_is_the_users(path):
    path.symlink_to("elsewhere.svg")
    with pytest.raises(InputError, match="did not write"):
        Saver().check(path)


def test_a_write_protected_file_stays(path, monkeypatch):
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "access", lambda *_: False)  # the superuser may write anything
    refused(path, "cannot be written", typed=True)


def test_a_pipe_is_written_to_and_stays_a_pipe(path):
    os.mkfifo(path)
    reader = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    Saver().save(path, b"new", typed=True)
    assert (os.read(reader, 9), path.is_fifo()) == (b"new", True)
    os.close(reader)


def test_two_writers_at_once_leave_one_whole_file(path):
    one, other = Saver(), Saver()
    with one.saving(path) as file:
        file.write(b"one, ")
        other.save(path, b"the other")
        file.write(b"whole")
    assert path.read_bytes() == b"one, whole"
    other.check(path)


def test_a_torn_ledger_costs_only_the_torn_line(path):
    Saver().save(path, b"one")
    with path.with_name(LEDGER).open("ab") as ledger:
        ledger.write(b'\n["q.svg", "12')
    Saver().save(path, b"two")
    Saver().check(path)


def test_each_line_of_a_ledger_is_read_once(tmp_path, monkeypatch):
    read, loads = [], files.json.loads
    monkeypatch.setattr(files.json, "loads", lambda line: read.append(line) or loads(line))
    saver = Saver()
    for number in [*range(30)] * 2:
        saver.save(tmp_path / f"{number}.svg", b"same")
    assert len([line for line in read if line.strip()]) == 30


def test_another_writer_during_the_check_does_not_make_the_file_the_users(path, monkeypatch):
    Saver().save(path, b"one")
    digest = files._digest

    def overtaken(path):
        monkeypatch.undo()
        Saver().save(path, b"two")
        return digest(path)

    monkeypatch.setattr(files, "_digest", overtaken)
    assert Saver().entry(path)
