import re

import numpy as np
import pytest
from playwright.sync_api import expect

import komorebi as km
from komorebi_widgets import BufferView
from support.looks import PHONE, screen_faults, tab_to
from support.pipeline import failure, line_of, numbers, start, traced

DRAWN = """root => {
    const all = (query, read) => [...root.querySelectorAll(query)].map(read);
    const pairs = (query, read) => Object.fromEntries(all(query, read));
    return {
        sentence: root.querySelector(".km-sentence").textContent,
        pages: all("[data-buffer='0'] .km-page", page => page.dataset.state),
        pointers: pairs("[data-buffer='0'] [data-pointer]",
            p => [p.dataset.pointer, +p.dataset.at]),
        cpus: pairs("[data-cpu]", cpu => [cpu.dataset.cpu, cpu.dataset.status]),
        dram: all(".km-dram-page", page => page.dataset.state),
        dest: all("[data-register='1']", register => register.dataset.state),
        lines: pairs(".km-marker", m => [m.textContent, +m.closest(".km-line").dataset.line]),
    };
}"""


@pytest.fixture(scope="module")
def copy():
    return traced(5, pages=3, delay=400)


def drawn(root):
    return root.evaluate(DRAWN)


def walk(root, steps):
    """What is drawn after each press of the right arrow."""
    for _ in range(steps):
        root.locator(".km-frame").press("ArrowRight")
        yield drawn(root)


def step_to(view, words):
    while words not in view.sentence:
        view.step += 1
    return view


def test_pages_and_pointers_follow_the_traces_pushes_and_pops(show, copy):
    view = BufferView(copy)
    moves = [copy.kinds[kind] for kind in copy.select("push", "pop", core=0)["kind"]]
    seen, histories = [], [["free"] for _ in range(3)]
    for now in walk(show(view), view.steps):
        seen += re.findall(r" (push|pop)e?s ", now["sentence"])
        pushed, popped = seen.count("push"), seen.count("pop")
        assert now["pointers"] == {"write": pushed % 3, "read": popped % 3}
        full = {page for page in range(3) if now["pages"][page] in ("ready", "being read")}
        assert full == {tile % 3 for tile in range(popped, pushed)}
        for history, state in zip(histories, now["pages"], strict=True):
            history += [state] * (state != history[-1])
    assert seen == moves
    cycle = ["reserved", "being filled", "ready", "being read", "free"]
    assert histories == [["free", *cycle * 2], ["free", *cycle * 2], ["free", *cycle]]


def test_a_wait_is_told_and_its_line_is_lit(show, copy):
    view = step_to(BufferView(copy), "The reader waits: buffer 0 is full.")
    now = drawn(show(view))
    assert now["sentence"] == view.sentence
    assert now["cpus"]["reader"] == "waiting"
    assert now["lines"]["reader"] == line_of("reader.cpp", "reader.reserve")
    assert "free" not in now["pages"]


def test_transfers_and_the_wrap_are_told(copy):
    view = step_to(BufferView(copy), "The write pointer wraps to page 0.")
    step_to(view, "Tile 3 of tensor A lands in page 0 of buffer 0.")
    step_to(view, "The writer starts sending page 0 of buffer 0 to tile 3 of tensor B.")
    assert view.step < view.steps


def test_a_tile_passes_through_unpack_dest_and_pack(show):
    view = BufferView(traced(1, doubles=True))
    root = show(view)
    steps = list(walk(root, view.steps))
    states = [now["dest"][0] for now in steps]
    order = sorted(set(states) - {"free"}, key=states.index)
    assert order == ["reserved", "being filled", "ready", "being read"]
    packing = next(now for now in steps if "dest register 1 into page 0" in now["sentence"])
    assert packing["lines"]["pack"] == line_of("double.cpp", "pack_tile")
    root.get_by_role("button", name="Page 0 of buffer 16").click()
    shown = root.locator(".km-number").all_inner_texts()
    assert shown == [str(n) for n in (2 * numbers(1)[:8, :8]).flat]


def test_a_clicked_page_shows_its_tile_at_that_step(show, copy):
    view = step_to(BufferView(copy), "pushes page 1")
    root = show(view)
    root.get_by_role("button", name="Page 1 of buffer 0").click()
    tiles = numbers(5).reshape(5, 32, 32).astype(str)
    root.locator(".km-faces").click(position={"x": 220, "y": 3})
    assert root.locator(".km-number").all_inner_texts() == list(tiles[1, :8, 24:].flat)
    root.get_by_role("button", name="Go to the end").click()
    assert root.locator(".km-number").all_inner_texts() == list(tiles[4, :8, 24:].flat)


def test_space_chooses_a_page_and_the_arrows_stay_in_a_clicked_tile(show, page, copy):
    view = step_to(BufferView(copy), "pushes page 1")
    root = show(view)
    tab_to(page, "[data-page='page0.1']")
    page.keyboard.press("Space")
    root.locator(".km-number[data-at='33']").click()
    page.keyboard.press("ArrowRight")
    expect(root.locator(".km-facts")).to_contain_text(f"row 1, column 2{numbers(5)[33, 2]}")
    expect(root.locator(".km-clock")).to_contain_text(f"step {view.step} of")


def test_lit_lines_that_are_far_apart_stay_in_sight_while_the_rest_scrolls(show, page):
    page.set_viewport_size(PHONE)
    root = show(step_to(BufferView(traced(2, doubles=True)), "asks for tile 1"))
    lines = root.locator("[data-role=compute] .km-lines")
    assert lines.locator(".km-line[data-status]").count() == 3
    for top in (0, 9999):
        lines.evaluate("(lines, top) => lines.scrollTop = top", top)
        assert screen_faults(root.locator(".km-frame"), samples=0) == []


def test_a_read_is_a_read_however_long_ago_it_started(bench):
    launch = bench.launch(
        reader="""
            if (me_ != 0) return;
            cb_reserve_back(0, 1);
            for (uint32_t n = 0; n < 510000; ++n)
                noc_async_read(on_core(1, get_write_ptr(0) + 2048), get_write_ptr(0), 2048);
            noc_async_read_barrier();""",
        cores=2,
    )
    trace = launch.trace()
    assert trace.truncated
    view = BufferView(trace, step=-1)
    landings = {step["sentence"] for step in view._data["steps"] if step["kind"] == "landed"}
    assert landings == {"Data from core 1 lands in page 0 of buffer 0."}


def test_each_landing_of_a_multicast_names_its_receiver(bench):
    launch = bench.launch(
        cores=4,
        reader="""
            if (me_ != 0) return;
            cb_reserve_back(0, 1);
            const uint32_t at = get_write_ptr(0);
            noc_async_write_multicast(at, get_noc_multicast_addr(2, 2, 4, 2, at), 4096, 3);
            noc_async_write_barrier();""",
    )
    told = " ".join(step["sentence"] for step in BufferView(launch)._data["steps"])
    assert re.findall(r"write to core (\d) lands", told) == ["1", "2", "3"]


def test_it_says_how_to_keep_the_tiles(show):
    root = show(step_to(BufferView(traced(1, trace=0)), "pushes page 0"))
    root.get_by_role("button", name="Page 0 of buffer 0").press("Enter")
    expect(root.locator(".km-panel")).to_contain_text("trace=N")


def test_play_scrub_and_step_back(show, copy):
    view = BufferView(copy)
    root = show(view)
    clock = root.locator(".km-clock")
    root.get_by_role("slider").fill(str(view.steps - 9))
    root.get_by_role("button", name="Step back").click()
    expect(clock).to_contain_text(f"step {view.steps - 10} of")
    root.get_by_label("Speed").select_option("16")
    root.get_by_role("button", name="Play").click()
    expect(clock).to_contain_text(f"step {view.steps} of")
    expect(root.get_by_role("button", name="Play")).to_be_visible()


def test_it_opens_at_a_fault_on_the_core_that_made_it(show):
    error = failure(group=(2, 6), wild_core=5)
    view = BufferView(error)
    assert (view.core, view.step) == (5, view.steps)
    root = show(view)
    assert drawn(root)["cpus"]["reader"] == "failed"
    blamed = root.locator(".km-line[data-status=failed]")
    expect(blamed).to_have_attribute("data-line", str(line_of("reader.cpp", "0x7fff0000")))
    expect(root.locator(".km-finding")).to_contain_text(error.findings[0].title)
    root.get_by_role("button", name="Step back").click()
    assert root.locator(".km-finding").count() == 0


def test_it_opens_at_a_deadlock(show):
    root = show(BufferView(failure(never_pops=True)))
    assert drawn(root)["pages"] == ["being read", "ready"]
    expect(root.locator("[data-cpu=reader]")).to_contain_text("waits for room")
    assert root.locator(".km-finding[data-severity=error]").count() == 1


def test_a_long_run_is_held_in_part_and_is_right_anywhere(show):
    trace = traced(700, pages=3)
    view = step_to(BufferView(trace, step=4000), "pushes page")
    assert len(view._repr_mimebundle_()[0]["text/html"]) < 150_000
    root = show(view)
    expect(root.locator(".km-notes")).to_contain_text("A long run")
    # The first step that is held was rebuilt from a summary. Reaching it by steps must agree.
    root.get_by_role("button", name="Go to the start").click()
    rebuilt = drawn(root)
    stepped = drawn(show(BufferView(trace, step=int(root.get_by_role("slider").input_value()))))
    assert rebuilt == stepped


def test_many_pages_share_cells(show):
    root = show(BufferView(traced(3, pages=200), step=-1))
    assert root.locator(".km-page").count() == 50
    expect(root.locator("[data-buffer]")).to_contain_text("4 a cell")


def test_a_core_that_took_no_command_says_so(show, copy):
    expect(show(BufferView(copy, 9)).locator(".km-notes")).to_contain_text("took no command")


def test_the_figure_shows_the_current_step(copy):
    view = step_to(BufferView(copy), "is full")
    axes = view.figure().axes[0]
    assert "is full" in axes.get_title("left")
    assert len(axes.patches) == 3
    assert any("reader: waits for room in buffer 0" in text.get_text() for text in axes.texts)


def test_bad_arguments_are_named(copy):
    with pytest.raises(TypeError, match="a run, its trace or the error"):
        BufferView(np.eye(2))
    with pytest.raises(ValueError, match="no trace"):
        BufferView(km.ProgramError("did not compile"))
    with pytest.raises(ValueError, match="no core 120"):
        BufferView(copy, 120)
    with pytest.raises(TypeError, match="whole number"):
        BufferView(copy, "0")
    view = BufferView(copy, np.int64(0), step=3)
    with pytest.raises(ValueError, match=f"steps 0 to {view.steps}"):
        view.step = 10**6
    assert view.step == 3


@pytest.mark.parametrize(("rows", "columns"), [(3, 3), (2, 5), (4, 2)])
def test_a_tensors_tiles_lie_as_they_do_in_the_tensor(show, rows, columns):
    with km.Session() as session:
        run, _ = start(session)
        grid = session.tensor(np.ones((32 * rows, 32 * columns - 7)), "bfloat16", "tile")
        run.wait(run.submit(1, (0, 1), [grid.address, grid.address, grid.pages]))
        root = show(BufferView(run.trace()))
    boxes = [page.bounding_box() for page in root.locator(".km-dram-page rect").all()]
    assert (len({box["y"] for box in boxes}), len({box["x"] for box in boxes})) == (rows, columns)


def test_a_compute_kernel_that_touches_no_tile_is_not_called_missing(show, copy, bench):
    expect(show(BufferView(copy)).locator("[data-cpu=math]")).to_contain_text("works on no tile")
    alone = BufferView(bench.launch(reader=""))
    expect(show(alone).locator("[data-cpu]", has_text="has no kernel")).to_have_count(4)
