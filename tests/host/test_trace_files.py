import json
import zipfile
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest

import komorebi as km
from komorebi_widgets import BufferView
from support.pipeline import failure, line_of, traced


@pytest.fixture(scope="module")
def trace():
    return traced(6, delay=400, group=(0, 2))


def rewritten(path, name, change):
    with zipfile.ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for member, content in members.items():
            archive.writestr(member, change(content) if member == name else content)


def test_a_saved_trace_comes_back_whole(tmp_path):
    trace = failure(never_pops=True).trace
    trace.save(str(tmp_path / "stuck.trace"))
    loaded = km.Trace.load(tmp_path / "stuck.trace")
    assert trace.findings
    assert trace.contents
    assert np.array_equal(loaded.events, trace.events)
    assert list(loaded.sites) == list(trace.sites)
    for name in {field.name for field in fields(trace)} - {"events", "sites"}:
        assert getattr(loaded, name) == getattr(trace, name)
    assert repr(BufferView(loaded)) == repr(BufferView(trace))


def test_a_trace_of_format_1_opens():
    trace = km.Trace.load(Path(__file__).with_name("format_1.trace"))
    assert (trace.program, len(trace.select("push")), len(trace.contents)) == ("copy", 2, 2)
    assert BufferView(trace).sentence.endswith("pages were waited for but never popped.")


@pytest.mark.parametrize(
    ("member", "change", "words"),
    [
        ("trace.json", lambda text: text.replace(b'"format": 1', b'"format": 99'), "format 99"),
        ("trace.json", lambda text: b"[]", "damaged"),
        ("events.npy", lambda data: data[:-9], "damaged"),
        ("contents.bin", lambda data: data[:-1], "wrong length"),
    ],
)
def test_a_newer_or_damaged_file_is_refused(tmp_path, trace, member, change, words):
    trace.save(path := tmp_path / "run.trace")
    rewritten(path, member, change)
    with pytest.raises(km.KomorebiError, match=words):
        km.Trace.load(path)


def test_other_files_and_missing_ones_are_named(tmp_path, trace):
    (tmp_path / "notes.txt").write_text("hello")
    with pytest.raises(km.KomorebiError, match="not a saved trace"):
        km.Trace.load(tmp_path / "notes.txt")
    with pytest.raises(FileNotFoundError):
        km.Trace.load(tmp_path / "none.trace")
    with pytest.raises(FileNotFoundError, match="no folder"):
        trace.save(tmp_path / "none/run.trace")


def test_perfettos_json_has_each_wait_and_transfer(tmp_path, trace):
    trace.to_perfetto(tmp_path / "run.json")
    records = json.loads((tmp_path / "run.json").read_text())["traceEvents"]
    processes = {r["args"]["name"] for r in records if r["name"] == "process_name"}
    assert processes == {"dispatcher", "core 0", "core 1"}
    waits = [r for r in records if r["name"] == "waits for room in buffer 0"]
    blocks = trace.select("block")
    blocks = blocks[blocks["peer"] == trace.waits.index("room")]
    assert sorted(round(wait["ts"] * 1350) for wait in waits) == blocks["time"].tolist() != []
    line = line_of("reader.cpp", "reader.reserve")
    assert {wait["args"]["line"] for wait in waits} == {f"reader.cpp:{line}"}
    assert sorted(r["ph"] for r in records if r["name"] == "read") == ["b"] * 12 + ["e"] * 12


def test_a_cpus_slices_do_not_overlap_in_perfettos_whole_nanoseconds(tmp_path, trace):
    trace.to_perfetto(tmp_path / "run.json")
    records = json.loads((tmp_path / "run.json").read_text())["traceEvents"]
    ends, gaps = {}, []
    for record in (r for r in records if r["ph"] == "X"):
        start = round(record["ts"] * 1000)
        if record["tid"] in ends:
            gaps.append(start - ends[record["tid"]])
        ends[record["tid"]] = start + round(record["dur"] * 1000)
    assert min(gaps) == 0
