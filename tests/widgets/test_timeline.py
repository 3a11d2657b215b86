import numpy as np
import pytest
from playwright.sync_api import expect

from komorebi_widgets import CardView, Timeline
from support.looks import tab_to
from support.pipeline import failure, line_of, traced
from support.threads import served_trace


@pytest.fixture(scope="module")
def slow_writer():
    return traced(12, delay=400)


def test_each_wait_is_drawn_as_long_as_the_trace_says(show, slow_writer):
    events = slow_writer.select("block", "wake", core=0, cpu="reader")
    times = events["time"][events["peer"] == slow_writer.waits.index("room")].astype(int)
    root = show(Timeline(slow_writer))
    bars = root.locator("[data-cpu=reader] [data-activity='waits for room in buffer 0']")
    widths = np.array([bar.bounding_box()["width"] for bar in bars.all()])
    cycles = times[1::2] - times[::2]
    assert len(cycles) == 10
    np.testing.assert_allclose(widths / widths.sum(), cycles / cycles.sum(), atol=0.001)
    expect(root.locator(".km-readout")).to_contain_text("modelled")
    bars.first.hover()
    line = line_of("reader.cpp", "reader.reserve")
    expect(root.locator(".km-readout")).to_contain_text(f"{cycles[0]} cycles")
    expect(root.locator(".km-readout")).to_contain_text(f"reader.cpp:{line}")


def test_the_bottleneck_is_named(slow_writer):
    assert Timeline(slow_writer).sentence.startswith("The bottleneck is the writer")
    assert Timeline(traced(32, pages=4)).sentence.startswith("The bottleneck is the reader")
    assert "take turns" in Timeline(traced(32, pages=1)).sentence
    assert Timeline(slow_writer, core=3).sentence == "Core 3 took no command."


def test_two_runs_share_one_scale(show):
    traces = traced(32, pages=1), traced(32, pages=4)
    root = show(Timeline(*traces))
    drawn, spans = [], []
    for trace, picture in zip(traces, root.locator(".km-runs > svg").all(), strict=True):
        boxes = [bar.bounding_box() for bar in picture.locator(".km-reach").all()]
        drawn.append(max(b["x"] + b["width"] for b in boxes) - min(b["x"] for b in boxes))
        stages = trace.command(1)[0]
        spans.append(stages["written"] - stages["taken"])
    assert drawn[0] / drawn[1] == pytest.approx(spans[0] / spans[1], rel=0.01)


def test_two_runs_of_one_program_are_told_apart(show, slow_writer):
    root = show(Timeline(slow_writer, slow_writer))
    expect(root.locator(".km-sentence b")).to_have_text(["First run.", "Second run."])
    view = Timeline(slow_writer, slow_writer, labels=["<i>one</i>", "$two$"])
    expect(show(view).locator(".km-sentence b")).to_have_text(["<i>one</i>.", "$two$."])
    assert view.figure().axes[1].get_title("left").startswith("$two$, core 0")
    with pytest.raises(ValueError, match="2 labels cannot name 1 run"):
        Timeline(slow_writer, labels=["one", "two"])
    with pytest.raises(TypeError, match="list of strings"):
        Timeline(slow_writer, slow_writer, labels="ab")


def test_dragging_and_keys_zoom(show, page, slow_writer):
    root = show(Timeline(slow_writer))
    bars = root.locator("[data-cpu=writer] .km-stretch")
    everything = bars.count()
    box = root.locator(".km-runs > svg").bounding_box()
    page.mouse.move(box["x"] + 0.4 * box["width"], box["y"] + 40)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.6 * box["width"], box["y"] + 40)
    page.mouse.up()
    assert 0 < bars.count() < everything / 3
    page.keyboard.press("0")
    assert bars.count() == everything


def test_the_keyboard_reads_every_bar_of_a_lane_even_when_zoomed_in(show, page):
    root = show(Timeline(traced(3, delay=400)))
    readout = root.locator(".km-readout")
    bars = root.locator("[data-cpu=reader] .km-stretch")
    names = bars.evaluate_all("bars => bars.map(bar => bar.ariaLabel)")
    tab_to(page, ".km-stretch")
    for _ in range(3):
        page.keyboard.press("+")
    assert bars.count() < len(names)
    for name in names:
        expect(readout).to_have_text(name)
        page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowDown")
    expect(root.locator("[data-cpu=reader] :focus")).to_have_count(0)
    expect(root.locator(".km-stretch:focus")).to_have_attribute("aria-label", readout.inner_text())


def test_it_says_that_a_run_failed(show):
    error = failure(never_pops=True)
    root = show(Timeline(error))
    expect(root.locator(".km-title")).to_contain_text("the run failed")
    expect(root.locator(".km-finding")).to_contain_text(error.findings[0].title)


def test_a_long_run_is_summarised(show):
    view = Timeline(traced(8, commands=300))
    assert len(view._repr_mimebundle_()[0]["text/html"]) < 150_000
    root = show(view)
    expect(root.locator(".km-notes")).to_contain_text("Summarised")
    assert root.locator("[data-cpu=reader] .km-share").count() >= 2
    assert view.figure().axes[0].collections


def test_the_figure_has_a_panel_for_each_run(slow_writer):
    panels = Timeline(slow_writer, slow_writer).figure().axes
    assert len(panels) == 2
    assert panels[0].get_yticklabels()[0].get_text() == "reader"


def test_a_server_is_the_bottleneck_only_of_a_core_that_waits_for_it():
    sentence = Timeline(served_trace(cores=20), core=17).sentence
    assert sentence.startswith("The bottleneck is X280 core 1 of cluster 1: it is busy for")
    assert sentence.endswith("serving 10 Tensix cores.")
    slow = Timeline(served_trace(cores=20, first_spins=20_000), core=0)
    assert slow.sentence.startswith("The bottleneck is the writer")


def test_a_servers_lane_its_messages_and_zones_are_drawn(show):
    trace = served_trace(cores=20)
    view = Timeline(trace, core=17)
    root = show(view)
    server = "X280 core 1 of cluster 1"
    expect(root.locator(f"[data-cpu='{server}'] [data-activity=working]").first).to_be_visible()
    expect(root.locator("[data-cpu='writer sends'] .km-message")).to_have_count(8 + 1)
    answers = root.locator(f"[data-cpu='{server} sends'] [aria-label*='answers core 17:']")
    expect(answers).to_have_count(8)
    answers.last.focus()
    expect(root.locator(".km-readout")).to_contain_text("answers core 17: 14, 0, 0")

    zones, bars = trace.zones(17), root.locator("[data-cpu='writer zones'] [data-zone='a step']")
    widths = np.array(
        [bar.locator("rect").evaluate("r => r.width.baseVal.value") for bar in bars.all()]
    )
    cycles = np.array([zone.end - zone.start for zone in zones])
    np.testing.assert_allclose(widths / widths.sum(), cycles / cycles.sum(), atol=0.001)
    expect(bars.first).to_have_text("a step")
    assert "a step" in [text.get_text() for text in view.figure().axes[0].texts]


def test_crowded_zones_are_joined_and_one_outside_the_commands_is_shown(bench):
    reader = """
        #include "komorebi/device/km_worker.hpp"
        void kernel_main() {
            km::Reader reader;
            { DeviceZoneScopedN("set-up"); km::spin(900); }
            reader.run([&](const km_command_t&) {
                for (int n = 0; n < 3000; ++n) { DeviceZoneScopedN("turn"); km::spin(9); }
            });
        }"""
    [lane] = Timeline(bench.command(reader=reader)[0])._data["runs"][0]["lanes"]
    assert [(name, count) for *_, name, _, count in lane["zones"]] == [
        ("set-up", 1),
        ("turn", 3000),
    ]
    assert lane["zones"][0][0] == 0


def test_threads_with_no_command_have_their_lanes(x280):
    x280.words("""
        static void job(int core, void* unused) {
            for (volatile int n = 0; n < (core ? 9000 : 10); ++n) {}
        }
        ---
        kmx_parallel(job, 0);""")
    sentence = Timeline(x280.run).sentence
    assert sentence.startswith("The bottleneck is X280 core 1 of cluster 1")
    assert sentence.endswith("2 other X280 cores are about as busy.")
    assert CardView(x280.run).sentence.startswith("3 X280 cores working, 1 waiting. 0 Tensix")
