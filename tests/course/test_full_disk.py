"""Wherever the disk fills up, no work is lost, and the same command succeeds once there is room."""

import errno
import itertools
import os
import resource
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from support.course import SIXTEEN, edit, mistaken, release_again, solved, sources, write_notebook


@contextmanager
def files_of_at_most(size):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.MonkeyPatch.context() as patch:
        # Python would cache half a module, and fail to import it ever after.
        patch.setattr("sys.dont_write_bytecode", True)
        patch.setenv("PYTHONDONTWRITEBYTECODE", "1")
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)


@contextmanager
def room_for_files(count):
    written = itertools.count()

    def fsync(_):
        if next(written) >= count:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        yield


DISKS = [*((files_of_at_most, n) for n in (0, 4096)), *((room_for_files, n) for n in range(3))]


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


@pytest.mark.parametrize("words", [("update", "copy"), ("reset", "16", "copy")])
def test_a_notebook_is_whole_in_its_place_or_in_a_backup(kmr, course, words):
    kmr("export", "copy", "--lessons", "16")
    edit(SIXTEEN, "%%exercise 16.1", mistaken("16.1"))
    mine = SIXTEEN.read_bytes()
    release_again(course)
    shutil.copytree("copy", "before")
    for disk, room in DISKS:
        with disk(room):
            outcome = kmr(*words)
        assert outcome.code == 2
        assert outcome.err.startswith(f"kmr {words[0]}: copy/")
        assert mine in contents("copy").values()
        assert set(contents("copy/_backups").values()) <= {mine}
        assert not list(Path("copy").rglob(".partial*"))
        assert sources(SIXTEEN)

        assert kmr(*words).code == 0
        assert mine in contents("copy/_backups").values()
        assert "# 16. A newer title" in sources(SIXTEEN)
        assert (mistaken("16.1") in sources(SIXTEEN)) == (words[0] == "update")
        shutil.rmtree("copy")
        shutil.copytree("before", "copy")


@pytest.mark.parametrize(("disk", "room"), DISKS)
def test_an_export_that_was_cut_short_is_finished_by_the_next(kmr, disk, room):
    options = "--lessons", "16,20", "--no-solutions"
    kmr("export", "whole", *options)
    with disk(room):
        assert kmr("export", "copy", *options).code == 2
    assert kmr("export", "copy", *options).code == 0
    assert "already" in kmr("update", "copy").out
    assert contents("copy") == contents("whole")


def test_an_earlier_report_survives(kmr):
    write_notebook(Path("ann.ipynb"))
    Path("marks.json").write_text("last week's")
    with files_of_at_most(100):
        outcome = kmr("grade", "ann.ipynb", "--lessons", "16", "--json", "marks.json")
    assert (outcome.code, outcome.err) == (2, "kmr grade: marks.json: File too large\n")
    assert Path("marks.json").read_text() == "last week's"


def test_a_right_answer_is_not_failed_for_want_of_room(grade):
    write_notebook(Path("ann.ipynb"), f"{solved('16.1')}\n// {os.urandom(8).hex()}, so not cached")
    with files_of_at_most(4096):
        outcome = grade("ann.ipynb", "--lessons", "16")
    assert outcome.statuses()["16.1"] == "error"
    assert "File too large" in outcome.out
