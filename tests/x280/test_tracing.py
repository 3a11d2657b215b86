"""The X280 cores in the trace, in its file and in Perfetto."""

import json
import zipfile

import numpy as np
import pytest

import komorebi as km
from komorebi.analysis import Lane, waits_for, x280_core, x280_lanes_of
from support.fuzz import look_at
from support.threads import served_trace


def cycles_in(lane, state):
    return int(np.diff(lane.times)[lane.states == state].sum())


def test_messages_are_traced_with_their_ends_words_and_lines():
    trace = served_trace(cores=20)
    asks, answers = trace.select("ask", core=17), trace.select("answer")
    answers = answers[answers["peer"] == 17]
    assert asks[["link", "index", "count"]].tolist() == [(n + 1, n, 17) for n in range(8)]
    assert answers[["link", "index"]].tolist() == [(n + 1, 2 * n) for n in range(8)]
    assert set(map(x280_core, [*asks["peer"], *answers["core"]])) == {(1, 1)}
    assert (asks["time"] < answers["time"]).all()
    assert "port.call" in trace.sites[asks["site"][0]].text
    assert "kmx_port_answer" in trace.sites[answers["site"][0]].text
    for kind in ("tell", "receive"):
        assert sorted(trace.select(kind)["index"].tolist()) == [7] * 20 + [9] * 20


def test_a_server_works_while_it_has_messages_and_waits_when_it_has_none():
    trace = served_trace(cores=20)
    lanes = x280_lanes_of(trace)
    assert sorted(lanes) == [(cluster, core) for cluster in (1, 2, 3) for core in range(4)]
    asks = trace.select("ask")["time"]
    edges = np.percentile(asks, [10, 90])
    shares = {
        core: lane.time_in(lane.states == Lane.WORKING, edges)[0] / np.diff(edges)[0]
        for core, lane in lanes.items()
    }
    assert shares.pop((1, 0)) == shares.pop((1, 1)) == pytest.approx(1)
    assert max(shares.values()) == 0


def test_work_between_looks_is_work_and_the_librarys_waits_are_named(x280):
    x280.words("""
        static void job(int core, void* unused) { for (volatile int n = 0; n < 900 * core; ++n) {} }
        ---
        kmx_event event;
        for (int turn = 0; turn < 20; ++turn) {
            kmx_poll(&event);
            for (volatile int n = 0; n < 100; ++n) {}
        }
        RUN(1);
        kmx_parallel(job, 0);
        PAUSE(500);""")
    trace = x280.run.trace()
    lanes = x280_lanes_of(trace)
    main, waits = lanes[1, 0], {}
    for event, cycles in zip(main.events, np.diff(main.times), strict=True):
        if trace.kinds[event["kind"]] == "x280_block":
            waits.setdefault(waits_for(trace, 0, event["peer"], 0), []).append(cycles)
    assert list(waits) == ["what it polls", "a command's event", "the other cores to finish"]
    *looks, pause = waits["what it polls"]
    assert (len(looks), max(looks) < 400) == (20, True)
    assert pause == pytest.approx(500 * 1350, rel=0.05)
    for core in (1, 2, 3):
        busy = x280.run.thread.busy_cycles[core]
        assert cycles_in(lanes[1, core], Lane.WORKING) == pytest.approx(busy, abs=3)


def test_dealt_ranges_cover_the_work(x280):
    main = """kmx_event event;
        kmx_pull_run(COMMAND(1, 0, 0, 3), &(kmx_pull){.units = 43, .per = 10}, &event);"""
    x280.words(main, writer="for (uint32_t first; port.next(first);) km::spin(900);", serve=None)
    deals = x280.run.trace().select("deal")
    assert deals[["index", "count"]].tolist() == [(0, 10), (10, 10), (20, 10), (30, 10), (40, 3)]
    assert set(deals["peer"].tolist()) == {0, 1, 2}


def test_they_are_saved_as_format_2_and_go_to_perfetto(tmp_path):
    trace = served_trace(cores=20)
    trace.save(path := tmp_path / "served.trace")
    with zipfile.ZipFile(path) as archive:
        assert json.loads(archive.read("trace.json"))["format"] == 2
    loaded = km.Trace.load(path)
    assert np.array_equal(loaded.events, trace.events)
    look_at(loaded, tmp_path)

    records = json.loads((tmp_path / "perfetto.json").read_text())["traceEvents"]
    processes = {r["pid"]: r["args"]["name"] for r in records if r["name"] == "process_name"}
    threads = {r["tid"]: r["args"]["name"] for r in records if r["name"] == "thread_name"}

    def places(name):
        return {(processes[r["pid"]], threads[r["tid"]]) for r in records if r["name"] == name}

    assert places("answer") == {("X280 cluster 1", f"X280 core {core}") for core in (0, 1)}
    assert ("X280 cluster 3", "X280 core 3") in places("working") & places(
        "waits for what it polls"
    )
    assert [r["ph"] for r in records if r["name"] == "ask to answer"] == ["b", "e"] * 160
