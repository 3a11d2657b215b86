"""Lessons run in the book's own pages, on the real kernel."""

import json
import re
import subprocess

import pytest
from playwright.sync_api import expect

from komorebi.course._checking.catalogue import problems
from support.axe import violations
from support.course import KMR, mistaken, scored, solved
from support.reader import PATIENCE

WAIT = {"timeout": PATIENCE}
MARKUP = '<img src=x onerror="window.ran = true"> https://example.invalid/'
WATCH_PROGRESS = """() => {
    const size = document.querySelector(".km-here-size");
    window.sizes = new Set();
    new MutationObserver(() => sizes.add(size.textContent)).observe(size, {childList: true});
}"""
EVERY_VIEW = """
from komorebi import cta
from komorebi_widgets import *
run = session.load(program, trace=3)
run.wait(run.submit(1, group=(0, 3), args=[100], result=True))
trace = run.trace()
run.submit(1, group=(0, 3), args=[5], result=True)
numbers = np.random.default_rng(7).integers(0, 2**31, (32 * 40, 32))
(cells / "twice.ph").write_text(%r)
with km.Session() as other:
    twice = cta.compile(cells / "twice.ph")
    launch = twice.launch(other, (4,), np.ones(256, "float32"), np.zeros(256, "float32"))
tiles, card, coverage = TileView(numbers, dtype="uint32"), CardView(run), CoverageView(launch)
debug = DebugView(run, core=0, cpu="writer")
display(tiles, BufferView(trace), Timeline(trace), card, coverage, debug)
cycles = run.cycles
"""
TWICE = """kernel twice(a: tensor<f32>[N], b: tensor<f32>[N]) {
  let first = 64 * ctx.block.x
  b[first :+ 64] = 2.0 * a[first :+ 64]
}"""
ENDLESS_KERNEL = """%%kernel writer.cpp
#include "komorebi/device/km_worker.hpp"
void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t&) {
        for (volatile uint32_t i = 0;; i = i + 1) {}
        return true;
    });
}"""
WAIT_FOR_EVER = """run = session.load(program)
print("loaded")
run.wait(run.submit(1, group=(0, 1)), timeout=None)"""
# Each step is within clang's limits, and there are 2^40 of them.
ENDLESS_COMPILE = (
    """%%kernel writer.cpp
#define A0 0 +
"""
    + "".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(40))
    + "#if A40 0\n#endif"
)


def fetched_bytes(site, site_url, urls):
    paths = (site / url.removeprefix(site_url).partition("?")[0] for url in set(urls))
    return {path: path.stat().st_size for path in paths if path.is_file()}


def test_a_readers_whole_path(reader, page, site, site_url, tmp_path):
    reader.open(16)
    assert not [url for url in page.urls if re.search(r"/(python|compiler|lite|page/live)", url)]
    load = reader.cell("session.load(program")
    recorded = load.output.inner_text().strip()
    alternative_text = reader.cell("plt.subplots").output.locator("img").get_attribute("alt")

    page.evaluate(WATCH_PROGRESS)
    reader.run_here()
    load.button("Run").click()
    load.ends()
    sizes = [re.fullmatch(r"(\d+) of (\d+) MB", size) for size in page.evaluate("[...sizes]")]
    assert len({size[1] for size in sizes if size}) > 2
    assert load.output.locator(".jp-OutputArea").inner_text().strip() == recorded
    plot = reader.cell("plt.subplots").output.locator("img[src^='data:image/png']")
    assert plot.evaluate("(picture) => picture.naturalWidth") > 300
    expect(plot).to_have_attribute("alt", alternative_text)
    expect(reader.cell("BufferView(run").words).to_contain_text("Not run yet")

    slider = reader.cell("interact(").run()
    expect(slider.output).to_contain_text("pages in the buffer: 1,", **WAIT)
    slider.output.get_by_role("slider").press("ArrowRight")
    expect(slider.output).to_contain_text("pages in the buffer: 2,", **WAIT)

    exercise = reader.cell("%%exercise 16.1")
    exercise.write(mistaken("16.1")).run()
    expect(reader.cell('hasty_reader.cpp")').output).to_contain_text("hasty_reader.cpp:")
    expect(exercise.output).to_contain_text("✗ Exercise 16.1: failed")
    expect(reader.tick("16. Reading")).to_have_count(0)
    exercise.write(solved("16.1")).run()
    expect(exercise.output).to_contain_text("✓ Exercise 16.1: passed")
    expect(reader.tick("16. Reading")).to_have_text("1/3")
    wrong = reader.cell("%%exercise 16.2").write(mistaken("16.2")).run()
    expect(wrong.output).to_contain_text("✗ Exercise 16.2: failed")

    page.evaluate("document.documentElement.dataset.theme = 'dark'")
    page.set_viewport_size({"width": 360, "height": 740})
    page.wait_for_function("document.querySelector('.bd-article').scrollWidth <= 360")
    ours = ".km-here, .bd-header-article, .cell_input, .widget-slider"
    assert violations(page, ours) == []
    page.set_viewport_size({"width": 1400, "height": 1000})

    # The next visit: nothing large is downloaded again, and the work is there.
    page.urls.clear()
    page.reload()
    expect(reader.tick("16. Reading")).to_have_text("1/3")
    reader.run_here()
    exercise.holds(solved("16.1"))
    expect(reader.status).to_have_text("Ready", **WAIT)
    again = fetched_bytes(site, site_url, [url for url in page.urls if "/python/" in url])
    assert again
    assert [path for path in again if not path.name.endswith((".js", ".mjs", ".json"))] == []

    command = [KMR, "grade", reader.download(tmp_path), "--lessons", "16"]
    subprocess.run([*command, "--json", tmp_path / "report.json"], capture_output=True)
    report = json.loads((tmp_path / "report.json").read_text())
    verdicts = {entry["id"]: entry["status"] for entry in report["submissions"][0]["exercises"]}
    assert verdicts == {"16.1": "passed", "16.2": "failed", "16.3": "not_attempted"}

    exercise.button("Reset").click()
    exercise.holds(exercise.original)
    expect(reader.tick("16. Reading")).to_have_count(0)
    exercise.button("Undo reset").click()
    expect(reader.tick("16. Reading")).to_have_text("1/3")


@pytest.mark.thorough
def test_the_views_are_live_and_stop_ends_what_is_endless(reader, page):
    reader.open(2).run_here()
    kernel, load = reader.cell("%%kernel writer.cpp"), reader.cell("session.load(program)")
    views, after = reader.cell("BufferView(run"), reader.cell("whole_program(2)")

    kernel.write(kernel.original.replace("+= i", "+= j"))
    views.run("blocked")
    expect(load.output).to_contain_text("writer.cpp:9:")
    reader.is_told("failed, so the cells after it were not run")
    kernel.button("Reset").click()
    kernel.run()
    views.write(EVERY_VIEW % TWICE).run()

    for name in ("BufferView", "Timeline"):
        view = views.output.get_by_role("group", name=name, exact=True)
        view.get_by_label("Core", exact=True).select_option("2")
        expect(view.locator(".km-title")).to_contain_text("core 2", **WAIT)
    card = views.output.locator(".km-cardview")
    expect(card).to_contain_text("advances the card")
    card.get_by_role("button", name="Go to the end").click()
    card.get_by_role("button", name="Step", exact=True).click()
    views.output.locator(".km-coverageview").get_by_role("button", name="Lanes").click()
    debug = views.output.locator(".km-debugview")
    where = debug.locator(".km-sentence").inner_text()
    debug.get_by_role("button", name="Step", exact=True).click()
    expect(debug.locator(".km-sentence")).not_to_have_text(where, **WAIT)
    after.write(
        "tiles.page = 30\n"
        "print(run.cycles > cycles, coverage.mode, numbers[32 * 30, 0])\n"
        f"print({MARKUP!r})"
    ).run()
    stepped, mode, far_value = after.output.inner_text().split()[:3]
    assert (stepped, mode) == ("True", "lanes")
    expect(views.output.locator(".km-tileview")).to_contain_text(far_value, **WAIT)
    expect(after.output).to_contain_text(MARKUP)
    assert after.output.locator("img, a").count() == 0

    for endless, waiting, sign in (
        (ENDLESS_KERNEL, WAIT_FOR_EVER, "loaded"),
        (ENDLESS_COMPILE, 'print("compiling")\nsession.load(program)', "compiling"),
    ):
        kernel.write(endless).run()
        load.write(waiting).start()
        expect(load.output).to_contain_text(sign, **WAIT)
        page.wait_for_timeout(1500)
        expect(load.words).to_have_text("Running")
        reader.button("Stop").click()
        expect(load.words).to_have_text("Stopped")
        kernel.holds(endless)
        expect(card).to_contain_text("has stopped")

    kernel.write(kernel.original.replace("+= i", "+= 2 * i"))
    load.write(load.original.rpartition("\n")[0]).run()
    expect(load.output).to_contain_text("the card: 10100")

    reader.provoked.append("unreachable")
    load.write("import os; os.abort()").start()
    reader.is_told("Python has crashed")
    expect(reader.button("Run here")).to_be_visible()


def test_the_link_opens_the_lesson_in_jupyterlite(reader, page):
    reader.open(16)
    page.route("**/python/start.js", lambda route: route.abort())  # its kernel has tests of its own
    page.get_by_role("link", name="JupyterLite").click()
    expect(page.locator(".jp-Notebook h1")).to_contain_text("16. Reading from DRAM", **WAIT)


def test_a_problem_is_scored_and_its_best_is_kept(reader, page, site_url, tmp_path):
    silver = problems()["P3"].references[1].cycles
    cell = reader.open("P3").run_here().cell("%%exercise P3")
    expect(page.locator(".km-best")).to_be_hidden()
    cell.write(scored("P3", "silver")).run()
    expect(cell.output).to_contain_text("Problem P3: passed, silver")
    best = f"Your best in this browser: {silver:,} modelled cycles, silver."
    expect(page.locator(".km-best")).to_have_text(best)
    expect(reader.tick("Problem 3.")).to_have_text("✓")
    cell.write(scored("P3", "bronze")).run()
    expect(cell.output).to_contain_text("Problem P3: passed, bronze")
    expect(page.locator(".km-best")).to_have_text(best)

    call = [KMR, "grade", reader.download(tmp_path), "--problems", "--lessons", "P3"]
    assert "bronze" in subprocess.check_output(call, text=True)
    page.goto(f"{site_url}book/exercises.html")
    row = page.locator(".km-problems tr", has_text="P3.")
    expect(row.locator(".km-best")).to_have_text(f"{silver:,}, silver")


def test_an_answer_is_coloured_file_by_file(reader):
    cell = reader.open("P3").run_here().cell("%%exercise P3")
    cell.write("%%exercise P3 host.py\nimport os  # one\n%%kernel a.cpp\nvolatile int a;  // two")
    expect(cell.editor.locator(".c1")).to_have_text(["# one", "// two"])
    expect(cell.editor.locator(".km-here-magic")).to_have_count(2)


def test_running_a_prediction_unfolds_it_and_a_change_is_a_diff(reader, page):
    reader.open(16).run_here()
    tagged = (one for one in reader.originals if "prediction" in str(one.stored["metadata"]))
    cell = reader.cell(next(tagged).source)
    expect(cell.output).to_be_hidden()
    expect(cell.run().output).to_be_visible()
    change = reader.cell("%%change").write("%%change a.cpp as b.cpp\n kept\n-gone\n+come")
    expect(change.editor.locator(".km-here-removed, .km-here-added")).to_have_text(
        ["-gone", "+come"]
    )
