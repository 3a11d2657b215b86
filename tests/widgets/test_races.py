"""A race's two accesses, from the card to the report, the trace file and each view."""

import json
import zipfile

import pytest
from playwright.sync_api import expect

import komorebi as km
from komorebi_widgets import BufferView, CardView, Timeline
from support.bench import Bench

# Each even core's writer stores into the next core, whose reader loads from there unawares.
WRITER = """
    if (writer.me() % 2) return true;
    km::spin(writer.me() ? 20000 : 21000);
    noc_async_write(command.a0 + 16, on_core(writer.me() + 1, command.a0), 16);  // the write
    noc_async_write_barrier();
    km::spin(20000);"""
READER = """
    if (reader.me() % 2 == 0) return;
    km::spin(20500);
    volatile uint32_t seen = km::l1(command.a0)[2];  // the load"""


@pytest.fixture(scope="module")
def trace(tmp_path_factory):
    bench = Bench(tmp_path_factory.mktemp("race"))
    with bench.session as session:
        words = session.tensor([[0] * 8] * 4, "uint32", shard_grid=(4, 1))
        run, _ = bench.command(4, [words.address], reader=READER, writer=WRITER)
        assert len(bench.log) == 1
        return run.trace()


def marks_in(root):
    return root.locator(".km-access-mark").all()


def test_two_lines_are_one_finding_on_any_cores_and_in_either_order(trace):
    [race] = trace.findings
    sides = {one.cpu: (one.where.text.split("// ")[1], one.cores) for one in race.accesses}
    assert sides == {"writer": ("the write", (0, 2)), "reader": ("the load", (1, 3))}
    assert (race.where, race.cores) == (race.accesses[0].where, race.accesses[0].cores)
    assert "(writer, cores 0, 2)" in str(race)
    assert "(reader, cores 1, 3)" in str(race)
    [write] = (one for one in race.accesses if one.cpu == "writer")
    assert abs(write.time - int(trace.select("write", core=write.core)["time"][0])) < 100


def test_a_saved_race_comes_back_and_the_first_release_can_read_its_file(trace, tmp_path):
    trace.save(tmp_path / "race")
    assert km.Trace.load(tmp_path / "race").findings == trace.findings
    saved = json.loads(zipfile.Path(tmp_path / "race", "trace.json").read_text())
    assert (saved["format"], "accesses" in saved["findings"][0]) == (1, False)


def test_the_timeline_zooms_in_on_the_lanes_of_both(show, trace):
    accesses = trace.findings[0].accesses
    view = Timeline(trace)
    root = show(view)
    for access, mark, picture in zip(
        accesses, marks_in(root), root.locator(".km-runs > svg").all(), strict=True
    ):
        lane, box = picture.locator(f"[data-cpu={access.cpu}] text").first, mark.bounding_box()
        assert abs(lane.bounding_box()["y"] - box["y"]) < 13
    left, right = (mark.bounding_box()["x"] for mark in marks_in(root))
    assert (right - left) * (1 if accesses[0].time < accesses[1].time else -1) > 100
    expect(root).to_contain_text(f"on cores {accesses[0].core} and {accesses[1].core}")
    expect(root.locator(".km-finding")).to_contain_text("nothing orders these two accesses")
    assert [len(axes.texts) for axes in view.figure().axes] == [1, 1]


def test_the_card_marks_both_cores_and_all_that_were_warned(show, trace):
    root = show(CardView(trace))
    for access, mark in zip(trace.findings[0].accesses, marks_in(root), strict=True):
        core = root.locator(f".km-core[data-core='{access.core}'] .km-part").bounding_box()
        assert core["x"] < mark.bounding_box()["x"] < core["x"] + core["width"]
    expect(root.locator(".km-core[data-warned]")).to_have_count(4)
    expect(root.locator(".km-finding")).to_be_visible()
    assert 40 < int(root.get_by_role("slider").input_value()) < 60


def test_the_buffer_view_opens_at_an_access_with_both_lines_marked(show, trace):
    accesses = trace.findings[0].accesses
    [write] = (one for one in accesses if one.cpu == "writer")
    view = BufferView(trace, write.core)
    assert BufferView(trace).core == accesses[0].core
    assert 0 < view.step < view.steps
    root = show(view)
    for number, access in enumerate(accesses, 1):
        line = root.locator(f"[data-role={access.cpu}] [data-line='{access.where.line}']")
        expect(line.locator(".km-badge")).to_have_text(str(number))
    root.get_by_role("button", name="Go to the end").click()
    root.get_by_role("button", name=f"Step {view.step}", exact=True).click()
    expect(root.locator(".km-clock")).to_contain_text(f"step {view.step} of")
