"""Traces that a release saved open whole, and everything that reads a trace reads them."""

import json
from pathlib import Path

import pytest
from released.record.traces import summary

import komorebi as km
from komorebi import analysis
from support.fuzz import look_at

HERE = Path(__file__).parent
SAVED = {
    listing.parent / name: held
    for listing in HERE.glob("*/traces.json")
    for name, held in json.loads(listing.read_text("utf-8")).items()
}


@pytest.mark.parametrize("path", SAVED, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_released_trace_holds_what_it_held(path, tmp_path):
    trace = km.Trace.load(path)
    assert summary(trace) == SAVED[path]
    look_at(trace, tmp_path)
    trace.save(tmp_path / "again.trace")
    assert summary(km.Trace.load(tmp_path / "again.trace")) == SAVED[path]


@pytest.mark.parametrize("path", ["../host/format_1.trace", "fefc3bf/ports.trace"])
def test_format_1_has_no_zones_or_x280_cores_and_may_be_asked_for_them(path, tmp_path):
    trace = km.Trace.load(HERE / path)
    assert (trace.zones(), analysis.x280_lanes_of(trace), len(trace.select("ask"))) == ([], {}, 0)
    assert analysis.lanes_of(trace)
    look_at(trace, tmp_path)
