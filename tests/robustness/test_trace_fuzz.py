"""A trace file is refused by name, or else everything that reads a trace can read it."""

import io
import json
import zipfile

import numpy as np
import pytest

import komorebi as km
from support.fuzz import damaged, look_at, rounds, wild
from support.pipeline import failure
from support.threads import served_trace

ODD = [None, True, -1, 0, 1, 7, 2**31, 2**70, 1.5, "", "x", "uint8", [], [[]], [0, 0], {}, {"": 0}]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("trace") / "saved.trace"
    failure(3, doubles=True, never_pops=True).trace.save(path)
    return path


def opens(path):
    try:
        trace = km.Trace.load(path)
    except km.KomorebiError as error:
        refusal = str(error)
    else:
        look_at(trace, path.parent)
        return True
    assert str(path) in refusal
    return False


def with_a_value_changed(rng, text):
    holder, key = (top := {"": json.loads(text)}), ""
    while holder[key] and isinstance(holder[key], dict | list) and rng.random() < 0.9:
        holder = holder[key]
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    holder[key] = wild(rng) if type(holder[key]) is int and rng.random() < 0.5 else rng.choice(ODD)
    if holder is not top and rng.random() < 0.1:
        del holder[key]
    return json.dumps(top[""])


def with_events_changed(rng, content):
    events = np.load(io.BytesIO(content))
    for _ in range(rng.choice([1, 1, 5])):
        column = events[rng.choice(events.dtype.names)]
        column[rng.randrange(len(events))] = wild(rng, 8 * column.itemsize)
    first, last = sorted(rng.randrange(len(events) + 1) for _ in range(2))
    np.save(file := io.BytesIO(), np.delete(events, range(first, rng.choice([first, first, last]))))
    return file.getvalue()


def test_damaged_bytes(saved, tmp_path):
    path, opened = tmp_path / "damaged.trace", []
    for rng in rounds(150):
        path.write_bytes(damaged(rng, saved.read_bytes()))
        opened.append(opens(path))
    assert not all(opened)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("trace.json", with_a_value_changed),
        ("events.npy", with_events_changed),
        ("events.npy", lambda rng, content: damaged(rng, content[:256]) + content[256:]),
    ],
    ids=["description", "events", "header"],
)
def test_a_whole_archive_of_wrong_things(saved, tmp_path, name, change):
    with zipfile.ZipFile(saved) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    path, opened = tmp_path / "edited.trace", []
    for rng in rounds(80):
        with zipfile.ZipFile(path, "w") as archive:
            for member, content in (members | {name: change(rng, members[name])}).items():
                archive.writestr(member, content)
        opened.append(opens(path))
    assert not all(opened)


def test_wrong_events_of_zones_and_x280_cores(tmp_path):
    served_trace(cores=2).save(path := tmp_path / "served.trace")
    with zipfile.ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    opened = []
    for rng in rounds(40):
        events = with_events_changed(rng, members["events.npy"])
        with zipfile.ZipFile(path, "w") as archive:
            for member, content in (members | {"events.npy": events}).items():
                archive.writestr(member, content)
        opened.append(opens(path))
    assert not all(opened)


def test_deep_nesting_is_refused(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "deep.trace", "w") as archive:
        archive.writestr("trace.json", "[" * 100_000)
    assert not opens(path)
