"""DeviceZoneScopedN, in the trace and in Perfetto."""

import json

import pytest

import komorebi as km
from support.fuzz import look_at

READER = """
    ZONE("whole <b>µ</b>");
    for (int turn = 0; turn < 3; ++turn) {
        ZONE("turn");
        riscv_wait(1000);
        if (turn == 1) continue;
        {
            ZONE("inner");
            riscv_wait(200);
        }
    }"""
ZONED = READER.replace("ZONE", "DeviceZoneScopedN")


def test_zones_nest_and_take_no_time(bench, tmp_path):
    launch = bench.launch(2, reader=ZONED, compute='DeviceZoneScopedN("sums"); riscv_wait(50);')
    trace = launch.trace()
    zones = [zone for zone in trace.zones(1) if zone.cpu == "reader"]
    assert [(zone.name, zone.depth) for zone in zones] == [
        *[("whole <b>µ</b>", 0), ("turn", 1), ("inner", 2)],
        *[("turn", 1), ("turn", 1), ("inner", 2)],
    ]
    assert [round(zone.end - zone.start, -2) for zone in zones] == [
        3400,
        1200,
        200,
        1000,
        1200,
        200,
    ]
    assert "inner" in zones[2].where.text
    assert {zone.cpu for zone in trace.zones() if zone.name == "sums"} == {"unpack", "math", "pack"}
    assert launch.microseconds == bench.launch(reader=READER.replace("ZONE", "(void)")).microseconds
    assert sum(row.working for row in launch.profile(0) if row.cpu == "reader") == round(
        launch.microseconds * 1350
    )

    trace.save(tmp_path / "zones.trace")
    loaded = km.Trace.load(tmp_path / "zones.trace")
    assert loaded.zones() == trace.zones()
    look_at(loaded, tmp_path)
    records = json.loads((tmp_path / "perfetto.json").read_text())["traceEvents"]
    inner = [record for record in records if record["name"] == "inner"]
    assert [round(record["dur"] * 1350, -2) for record in inner] == [200] * 4
    threads = {r["tid"]: r["args"]["name"] for r in records if r["name"] == "thread_name"}
    assert {threads[record["tid"]] for record in inner} == {"reader's zones"}


def test_a_zone_that_is_never_left_lasts_until_the_failure(bench):
    with pytest.raises(km.KernelFailed) as caught:
        bench.launch(reader='DeviceZoneScopedN("stuck"); riscv_wait(500); cb_wait_front(0, 1);')
    trace = caught.value.trace
    [zone] = trace.zones()
    assert zone.end == trace.events["time"][-1] > 500


def test_a_zone_does_not_hide_a_poll_from_the_search_for_races(bench):
    reader = """
        while (*semaphore(0) == 0) { DeviceZoneScopedN("look"); }
        cb_wait_front(0, 1);
        cb_pop_front(0, 1);"""
    writer = "cb_reserve_back(0, 1); cb_push_back(0, 1); riscv_wait(300); *semaphore(0) = 1;"
    assert bench.launch(reader=reader, writer=writer).findings == []
