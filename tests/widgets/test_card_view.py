import re

import numpy as np
import pytest
from playwright.sync_api import expect

import komorebi as km
from komorebi_widgets import CardView
from support.looks import contrasts_of, tab_to
from support.pipeline import failure, start, traced
from support.talking import Histogram
from support.threads import served_trace


@pytest.fixture(scope="module")
def group():
    return traced(4, group=(10, 5))


def cores(root, query):
    found = root.locator(f".km-core{query}")
    return found.evaluate_all("cores => cores.map(core => +core.dataset.core)")


def test_the_group_its_leader_and_its_transfers_are_drawn(show, group):
    root = show(CardView(group))
    assert cores(root, "") == list(range(120))
    assert cores(root, ":has(.km-grouped)") == [10, 11, 12, 13, 14]
    assert cores(root, ":not([data-status=idle])") == [10, 11, 12, 13, 14]
    assert cores(root, ":has(.km-leader)") == [10]
    lines = root.locator(".km-floor .km-transfer:not(.km-own)").all()
    # A core has at most one read and one write under way, but a frame may see two of each.
    assert 5 <= sum(int(line.get_attribute("data-count")) for line in lines) <= 20
    root.get_by_role("button", name="Go to the end").click()
    assert cores(root, ":not([data-status=idle])") == []


def test_the_frames_account_for_every_byte(show, group):
    root = show(CardView(group))
    totals = [0, 0]
    for frame in range(100):
        root.get_by_role("slider").fill(str(frame))
        told = root.locator(".km-sentence").inner_text().replace(",", "")
        for way, count in enumerate(re.findall(r"(\d+) (?:bytes arrive|land)", told)):
            totals[way] += int(count)
    assert totals == [group.select(kind)["count"].sum() for kind in ("read", "write")]


def test_a_multicast_is_a_line_to_each_receiver(show, bench):
    launch = bench.launch(
        cores=4,
        reader="""
            if (me_ != 0) return;
            cb_reserve_back(0, 1);
            const uint32_t at = get_write_ptr(0);
            noc_async_write_multicast(at, get_noc_multicast_addr(2, 2, 4, 2, at), 4096, 3);
            noc_async_write_barrier();
            cb_push_back(0, 1);""",
    )
    trace = launch.trace()
    sent, landed = (int(trace.select(kind)["time"][0]) for kind in ("write", "landed"))
    root = show(CardView(launch))
    root.get_by_role("slider").fill(str(50 * (sent + landed) // int(trace.events["time"][-1])))
    expect(root.locator(".km-floor .km-links.km-own")).to_have_attribute("data-count", "3")


def test_it_opens_at_traffic_between_cores_and_names_the_other_end(show, bench):
    launch = bench.launch(
        cores=3,
        reader="""
            km::spin(5000);
            if (me_ == 2) noc_semaphore_inc(on_core(0, get_semaphore(0)), 1);
            noc_async_atomic_barrier();
            km::spin(5000);""",
    )
    root = show(CardView(launch))
    expect(root.locator(".km-sentence")).to_contain_text("on the NoC with core 2.")


def test_a_frame_with_too_many_lines_says_so(bench):
    launch = bench.launch(
        cores=120,
        reader="""
            for (uint32_t to = 0; to < 6; ++to) noc_semaphore_inc(on_core(to, get_semaphore(0)), 1);
            noc_async_atomic_barrier();
            km::spin(1000000);""",
    )
    assert "600 of 720 core-to-core lines are drawn" in CardView(launch).sentence


@pytest.mark.parametrize("message_bytes", [64, 192])
def test_routed_messages_are_drawn_and_counted(show, tmp_path, message_bytes):
    with km.Session(backend="virtual") as session:
        # Four ranks send ten keys each to rank 2, and each key is forwarded once, from rank 1.
        histogram = Histogram(session, np.full(40, 2), 4, (20, 6), message_bytes=message_bytes)
        run = session.load(histogram.program)
        run.wait(histogram.submit(run, hops=1))
        run.stop()
    run.trace().save(tmp_path / "saved")
    view = CardView(km.Trace.load(tmp_path / "saved"), core=21)
    root = show(view)
    expect(root.get_by_text("routed messages")).to_be_visible()
    expect(root.locator(".km-floor .km-envelope").first).to_be_visible()
    expect(root.locator(".km-sentence")).to_contain_text("messages drawn")
    assert int(root.locator(".km-messages.km-own").get_attribute("data-count")) > 0
    pairs = {(sender, to) for frame in view._data["messages"] for sender, to, _ in frame}
    assert pairs == {(20, 21), (21, 21), (22, 21), (23, 21), (21, 22)}
    told = re.findall(r"(\d+) messages? delivered", " ".join(view._data["sentences"]))
    assert sum(map(int, told)) == 80
    root.get_by_role("button", name="Go to the end").click()
    expect(root.locator(".km-floor .km-envelope")).to_have_count(0)


def test_a_core_is_chosen_by_a_click_or_by_keys(show, page, group):
    root = show(CardView(group))
    root.locator("[data-core='13']").click()
    expect(root.locator(".km-sentence")).to_contain_text("Core 13: ")
    root.locator(".km-frame").press("s")
    expect(root.locator(".km-sentence")).to_contain_text("Core 25: idle.")


def test_tab_reaches_the_cores_and_the_arrows_then_move_among_them(show, page, group):
    root = show(CardView(group))
    frame = root.get_by_role("slider").input_value()
    tab_to(page, ".km-core")
    for key in ("ArrowDown", "ArrowLeft"):
        page.keyboard.press(key)
    assert cores(root, ":focus") == [21]
    expect(root.locator(".km-sentence")).to_contain_text("Core 21: idle.")
    assert root.get_by_role("slider").input_value() == frame


def test_it_opens_at_a_fault_and_says_that_the_run_failed(show):
    error = failure(group=(2, 6), wild_core=5)
    view = CardView(error)
    assert view.core == 5
    root = show(view)
    assert cores(root, "[data-status=failed]") == [5]
    expect(root.locator(".km-finding")).to_contain_text(error.findings[0].message)
    root.get_by_role("button", name="Go to the start").click()
    expect(root.locator(".km-title")).to_contain_text("the run failed")
    for failed in (error, failure(never_pops=True)):
        assert CardView(failed).sentence.startswith(
            f"The run fails here: {failed.findings[0].title}"
        )


@pytest.mark.parametrize(
    ("call", "receiver"),
    [("write(at, on_core(3, at), 4096)", 3), ("read(on_core(3, at), at, 4096)", 0)],
)
def test_an_arrow_points_where_the_data_goes_and_shows_in_the_dark(show, bench, call, receiver):
    launch = bench.launch(
        cores=4,
        reader=f"""
            cb_reserve_back(0, 1);
            const uint32_t at = get_write_ptr(0);
            if (me_ != 0) return;
            km::spin(500);
            noc_async_{call};
            noc_async_read_barrier();
            noc_async_write_barrier();""",
    )
    sent = int(launch.trace().select("read", "write")["time"][0])
    root = show(CardView(launch, core=40), "dark")
    root.get_by_role("slider").fill(str(100 * sent // int(launch.trace().events["time"][-1]) + 2))
    head = root.locator(".km-floor [data-kind=links]:not([data-own]) .km-heads")
    tip, core = head.bounding_box(), root.locator(f"[data-core='{receiver}']").bounding_box()
    assert core["x"] < tip["x"] + tip["width"] / 2 < core["x"] + core["width"]
    assert (contrasts_of(head) >= 3).sum() >= 15
    assert (contrasts_of(root.locator(".km-floor .km-transfer.km-links")) >= 3).sum() >= 100


def test_cores_and_their_numbers_stand_out_in_the_dark(show, group):
    root = show(CardView(group), "dark")
    for core in (10, 50):
        assert contrasts_of(root.locator(f"[data-core='{core}'] .km-part")).max() >= 3
        assert (
            contrasts_of(root.locator(".km-floor").get_by_text(str(core), exact=True)).max() >= 4.5
        )


def test_it_zooms_to_the_cores_in_use(show, group):
    root = show(CardView(group))

    def area(core):
        box = root.locator(f"[data-core='{core}'] .km-part").bounding_box()
        return box["width"] * box["height"]

    zoomed = area(13)
    assert zoomed > 10 * area(54)
    root.get_by_role("button", name="Zoom").click()
    assert area(13) == pytest.approx(area(54), rel=0.05)
    assert zoomed > 3 * area(13)


def test_a_live_view_starts_at_the_present(show):
    with km.Session() as session:
        run, submit = start(session, 40)
        submit()
        expect(show(CardView(run)).get_by_role("slider")).to_have_attribute("max", "0")
        while len(run.trace().select("read")) < 5:
            run.step(2000)
        root = show(CardView(run))
        expect(root.get_by_role("slider")).to_have_value("99")
        assert cores(root, ":not([data-status=idle])") == [0]


def test_the_figure_names_the_leader(group):
    texts = [text.get_text() for text in CardView(group).figure().axes[0].texts]
    assert [text for text in texts if "leader" in text] == ["10\nleader"]


def test_x280_cores_work_and_talk_with_the_cores_that_they_serve(show):
    view = CardView(served_trace(cores=20), core=17)
    view._frame = 50
    assert view.sentence.startswith("2 X280 cores working, 10 waiting.")
    root = show(view)
    working = root.locator("[data-x280][data-status=working]")
    assert [core.get_attribute("data-x280") for core in working.all()] == ["1.0", "1.1"]
    assert int(root.locator(".km-floor .km-ports").first.get_attribute("data-count")) > 0
    sentences = " ".join(view._data["sentences"])
    for words, count in (("asks? made", 160), ("answers? given", 160), ("tells? sent", 40)):
        assert sum(map(int, re.findall(rf"(\d+) {words}", sentences))) == count
    assert "X280\n3.3" in [text.get_text() for text in view.figure().axes[0].texts]


def test_a_dealt_range_is_named(show, x280):
    main = """kmx_event event;
        kmx_pull_run(COMMAND(1, 0, 0, 1), &(kmx_pull){.units = 7, .per = 10}, &event);"""
    x280.words(main, writer="for (uint32_t first; port.next(first);) {}", serve={0: (1, 2)})
    view = CardView(x280.run.trace())
    [view._frame] = (n for n, text in enumerate(view._data["sentences"]) if "1 range dealt" in text)
    dealt = "dealt 7 units from unit 0 by X280 core 2 of cluster 1"
    expect(show(view).locator(".km-sentence")).to_contain_text(dealt)
