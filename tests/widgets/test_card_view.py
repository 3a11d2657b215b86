import re

import numpy as np
import pytest
from playwright.sync_api import expect

import komorebi as km
from komorebi_widgets import CardView
from support.pipeline import failure, traced
from support.talking import Histogram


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


def test_it_opens_at_a_fault(show):
    view = CardView(failure(group=(2, 6), wild_core=5))
    assert view.core == 5
    assert cores(show(view), "[data-status=failed]") == [5]


def test_the_figure_names_the_leader(group):
    texts = [text.get_text() for text in CardView(group).figure().axes[0].texts]
    assert [text for text in texts if "leader" in text] == ["10\nleader"]
