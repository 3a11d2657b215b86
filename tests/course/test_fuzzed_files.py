"""Whatever a file holds, `kmr` reports on it without a traceback, and loses none of it."""

import csv
import io
import json
import os
import random
import shutil
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import pytest

from support import fuzz
from support.course import SIXTEEN, release_again, solved, unsolved, write_notebook
from support.downloads import DOWNLOADS, OWN, ROSTERS, zipped

RECORD = Path("copy/.komorebi-course.json")
ODD_TEXTS = [
    *("", "\0", "\ud800", "\x1b[2J", "\r", "../x", "=1+1", "9" * 5000, "name", '"', "\u2028"),
    *("%%exercise", "%%exercise 16.1", "%%exercise 016.01\nx", "%%exercise 999.999\n\udfff"),
]
ODD_VALUES = [None, True, -1, 2**70, 1.5, float("nan"), [], {}, [[16]], [None], [99], *ODD_TEXTS]
ODD_BYTES = [
    b"\0",
    b"\xff\xfe",
    b"\xef\xbb\xbf",
    b"[" * 5000,
    b"9" * 5000,
    b"\xff" * 4,
    b'"',
    b"\n",
]


def with_other_bytes(rng, data):
    if rng.random() < 0.5:
        return fuzz.damaged(rng, data)
    for _ in range(rng.randint(1, 3)):
        at = rng.choice([0, *rng.choices(range(len(data) + 1), k=5)])
        new = rng.choice([b"", rng.randbytes(1), rng.randbytes(4), rng.choice(ODD_BYTES)])
        data = data[:at] + new + data[at + rng.choice([0, 1, *[len(new)] * 5, len(data)]) :]
    return data


def with_another_value(rng, value):
    if not isinstance(value, dict | list) or not value or rng.random() < 0.1:
        return rng.choice(ODD_VALUES)
    changed = value.copy()
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if rng.random() < 0.1:
        del changed[key]
    else:
        changed[key] = with_another_value(rng, value[key])
    return changed


def damaged(rng, data):
    if rng.random() < 0.3:
        return with_other_bytes(rng, data)
    value = json.loads(data)
    for _ in range(rng.randint(1, 4)):
        value = with_another_value(rng, value)
    return json.dumps(value).encode(rng.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"]))


def damaged_zip(rng, notebook):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in rng.sample(["a", "/b", "../c", "d\\e", "é/f", "g.ipynb/", "\x1b", "./h"], 2):
            method = rng.choice([zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA])
            archive.writestr(zipfile.ZipInfo(f"{name}.ipynb"), notebook, method)
    # Most of what steers a reader is in the index, at the end.
    return data.getvalue()[:-150] + with_other_bytes(rng, data.getvalue()[-150:])


# Things that are not what their names promise.
ODD_ENTRIES = [
    os.mkfifo,
    Path.mkdir,
    lambda path: path.symlink_to(path.name),
    lambda path: path.symlink_to("nowhere"),
    lambda path: path.symlink_to("x" * 300),
    lambda path: path.symlink_to("."),
]


def test_no_submission_costs_another_learner_anything(kmr):
    write_notebook(Path("class/good.ipynb"), solved("16.1"))
    plain = write_notebook(Path("plain.ipynb"), unsolved("16.1"), "x = 1").read_bytes()
    for number, rng in enumerate(fuzz.rounds(150)):
        Path(f"class/{number}.ipynb").write_bytes(damaged(rng, plain))
        Path(f"class/zip {number}.zip").write_bytes(damaged_zip(rng, plain))
    for number, make in enumerate(ODD_ENTRIES):
        Path(f"class/in {number}").mkdir()
        for name in (f"odd {number}.ipynb", f"odd zip {number}.zip", f"in {number}/a.ipynb"):
            make(Path("class", name))
    Path("class", "deep", *"a" * 60).mkdir(parents=True)
    Path(os.fsdecode(b"class/\xff\n=.ipynb")).write_bytes(plain)

    reports = "--json", "r.json", "--csv", "r.csv", "--junit", "r.xml"
    outcome = kmr("grade", "--class", "class", "--lessons", "16", *reports)
    assert (outcome.code, outcome.err) == (1, "")
    assert "\x1b" not in outcome.out
    assert "deep: The folder a is over the limit of 50 levels." in outcome.out
    graded = {one["name"]: one for one in json.loads(Path("r.json").read_text())["submissions"]}
    assert [name for name, one in graded.items() if one["points"]] == ["good"]
    with Path("r.csv").open(encoding="utf-8-sig", newline="") as table:
        rows = list(csv.DictReader(table))
    suites = ElementTree.parse("r.xml").getroot()
    assert len(graded) == len(rows) == len(suites) == len(list(Path("class").iterdir()))


def test_a_roster_is_read_or_refused(kmr):
    write_notebook(Path("class/ann.ipynb"))
    for rng in fuzz.rounds(60):
        roster = Path("roster").with_suffix(rng.choice([".csv", ".tsv", ".txt"]))
        text = f'id,name\r\n1,Ann\r\n2,"Bö, {rng.choice(ODD_TEXTS)}"\r\n'
        encoding = rng.choice(["utf-8", "utf-16", "utf-32", "cp1252"])
        roster.write_bytes(with_other_bytes(rng, text.encode(encoding, "replace")))
        outcome = kmr("grade", "--class", "class", "--lessons=16", "--roster", roster, "--csv=r")
        assert "\nann " in outcome.out if outcome.code == 1 else roster.name in outcome.err


@pytest.mark.usefixtures("grade_class")
@pytest.mark.parametrize("platform", DOWNLOADS)
def test_a_platforms_download_and_roster_are_read_or_refused(kmr, platform):
    for rng in fuzz.rounds(15):
        files = {
            f"{number}" + with_other_bytes(rng, name.encode()).decode(errors="replace"): data
            for number, (name, data) in enumerate(DOWNLOADS[platform].items())
        }
        Path("all.zip").write_bytes(zipped(DOWNLOADS[platform] | files))
        Path("roster.csv").write_bytes(with_other_bytes(rng, ROSTERS[platform].encode()))
        flags = "--roster=roster.csv", "--gradebook=marks.csv", "--feedback=pages"
        outcome = kmr("grade", "--class", "all.zip", *OWN, *flags)
        assert "Marks entered" in outcome.out if outcome.code < 2 else "roster.csv" in outcome.err


def run_every_command(kmr, rng):
    """On the copy, in any order."""
    commands = [["update"], ["reset", "16"], ["export"], ["progress"], ["lab", "--lesson=16"]]
    for command, *words in rng.sample(commands, len(commands)):
        outcome = kmr(command, *words, "copy")
        assert outcome.code == 0 or (outcome.code == 2 and "copy" in outcome.err), outcome.err


@pytest.fixture
def fresh_copy(kmr, course, monkeypatch):
    """Makes a copy that is due for an update, with one small notebook that holds notes."""
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", "/")  # so that `kmr lab` starts no server
    for lesson in course.iterdir():
        if lesson.name != SIXTEEN.parent.name:
            shutil.rmtree(lesson)
    kmr("export", "copy", "--lessons", "16")
    write_notebook(SIXTEEN, "# my notes", "%%exercise 16.50\nint mine;")
    Path("copy").rename("before")
    release_again(course)

    def make():
        shutil.rmtree("copy", ignore_errors=True)
        shutil.copytree("before", "copy")

    return make


@pytest.mark.parametrize("file", [SIXTEEN, RECORD], ids=["notebook", "record"])
def test_a_copy_with_a_damaged_file_keeps_the_notebook(kmr, fresh_copy, file):
    for rng in fuzz.rounds(30):
        fresh_copy()
        file.write_bytes(damaged(rng, file.read_bytes()))
        mine = SIXTEEN.read_bytes()
        run_every_command(kmr, rng)
        assert mine in [path.read_bytes() for path in Path("copy").rglob("*.ipynb")]
        if SIXTEEN.read_bytes() != mine:
            nbformat.validate(nbformat.read(SIXTEEN, 4))


@pytest.mark.parametrize("name", [SIXTEEN, SIXTEEN.parent, RECORD, "copy/_backups", "copy"])
def test_something_else_in_a_files_place_is_no_crash(kmr, fresh_copy, name):
    for number, make in enumerate(ODD_ENTRIES):
        fresh_copy()
        if Path(name).exists():
            Path(name).rename(f"aside {number}")
        make(Path(name))
        run_every_command(kmr, random.Random(number))
        Path("copy").rename(f"used {number}")
