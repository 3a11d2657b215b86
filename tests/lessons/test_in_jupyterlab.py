"""The lessons and the course's cells in a real JupyterLab."""

import re
from itertools import pairwise
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from komorebi.course._checking.catalogue import exercises, lessons
from support.course import mistaken, sampled_lessons, solved

PATIENCE = 60_000
KERNEL_LINE = re.compile(r"(\.cpp|\.c|\.ph|kernel):\d")
# These lessons' first mistake is in a host call, so its report has no kernel line.
HOST_MISTAKES = {
    5: "Handle 1 has been waited for already",
    14: "The dispatcher refused command 66",
    36: "N is a multiple of 128, but N is 365",
    38: "The candidates give different answers",
}
START = "%load_ext komorebi.course\nimport komorebi as km\nfrom komorebi.course import cells"
WRITER = """%%kernel writer.cpp
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        for (volatile uint32_t spin = command.a0; spin; spin = spin + 2) {  // odd: never 0
        }
        writer.result(42);
        return true;
    });
}"""
RUN = """run = session.load(km.Program("p", {{"writer": cells / "writer.cpp"}}), deadline=1e4)
print("loaded", {0}, flush=True)
print("result", run.wait(run.submit(1, (0, 1), [{0}], result=True), timeout=1e4).result)"""


def run_cell(lab, index):
    lab.page.evaluate(
        """index => { jupyterapp.shell.currentWidget.content.activeCellIndex = index
            jupyterapp.commands.execute("notebook:run-cell") }""",
        index,
    )
    return lab.page.locator(".jp-CodeCell").nth(index).locator(".jp-OutputArea")


@pytest.mark.thorough
@sampled_lessons
def test_a_lesson_runs_through(lab, lesson):
    lab.open(lesson.notebook)
    lab.run_all()
    assert lab.tracebacks() == []
    page = lab.page
    expect(page.locator(".km-widget svg").first).to_be_visible(timeout=PATIENCE)
    expect(page.locator(".km-mistake").first).to_contain_text(
        HOST_MISTAKES.get(lesson.number, KERNEL_LINE)
    )
    own = [exercise for exercise in exercises().values() if exercise.lesson == lesson.number]
    hunts = sum(exercise.bug_hunt for exercise in own)
    expect(page.locator(".km-exercise.km-not_attempted")).to_have_count(len(own) - hunts)
    expect(page.locator(".km-exercise.km-failed")).to_have_count(hunts)
    for picture in page.locator(".jp-MarkdownCell img").all():
        assert picture.evaluate("image => image.naturalWidth") > 0
    with page.expect_download() as download:
        page.locator(".km-program a").click()
    assert f"{lesson.notebook.stem}/main.py" in ZipFile(download.value.path()).namelist()


def test_the_slider_of_lesson_16_reruns_the_card(lab):
    lab.open(lessons()[16].notebook)
    lab.run_all()
    lab.page.locator(".noUi-handle").press("ArrowRight")
    expect(lab.page.locator(".widget-output")).to_contain_text("first pop: 2", timeout=PATIENCE)


def test_an_endless_kernel_is_interrupted_and_the_next_load_works(lab):
    lab.open(lab.write(f"{START}\nsession = km.Session()", WRITER, RUN.format(1), RUN.format(0)))
    run_cell(lab, 0)
    run_cell(lab, 1)
    endless = run_cell(lab, 2)
    expect(endless).to_contain_text("loaded 1", timeout=PATIENCE)
    lab.command("notebook:interrupt-kernel")
    expect(endless).to_contain_text("KeyboardInterrupt", timeout=PATIENCE)
    expect(endless).to_contain_text("writer is running at writer.cpp:7 (core 0)")
    expect(endless).to_contain_text("run this cell again")
    assert len(endless.inner_text().splitlines()) < 10
    expect(endless.locator("pre").last).to_have_css("word-break", "normal")
    expect(run_cell(lab, 3)).to_contain_text("result 42", timeout=PATIENCE)


def test_kernel_cells_are_coloured_as_cpp_and_others_are_not(lab):
    lab.open(lab.write(START, WRITER, solved("16.1"), "volatile = 1"))
    lab.run_all()
    cells = lab.page.locator(".jp-CodeCell")
    for index, keyword in [(1, "volatile"), (2, "constexpr")]:
        expect(cells.nth(index).locator(".cm-content")).to_have_attribute("data-language", "cpp")
        word = cells.nth(index).locator(".cm-content span").get_by_text(keyword, exact=True)
        expect(word).to_have_css("color", "rgb(0, 128, 0)")
        expect(cells.nth(index).locator(".cm-lineNumbers")).to_be_visible()
    expect(cells.nth(3).locator(".cm-content")).to_have_attribute("data-language", "python")


def test_an_answer_is_coloured_file_by_file_and_a_change_as_a_diff(lab):
    files = "%%exercise P1 host.py\nimport os\n%%kernel a.cpp\nvolatile int a;"
    lab.open(lab.write(files, "%%change a.cpp as b.cpp\n kept\n-gone\n+come"))
    answer, change = lab.page.locator(".jp-CodeCell").all()
    for keyword in ("import", "volatile"):
        word = answer.locator(".cm-content span").get_by_text(keyword, exact=True)
        expect(word).to_have_css("color", "rgb(0, 128, 0)")
    expect(change.locator(".km-removed, .km-added")).to_have_text(["-gone", "+come"])


def test_wrong_numbers_are_shown_in_a_tile_view(lab):
    lab.open(lab.write(START, mistaken("20.1")))
    lab.run_all()
    expect(lab.page.locator(".km-exercise")).to_contain_text("The first is at row")
    expect(lab.page.locator(".km-exercise > pre")).to_have_css("word-break", "normal")
    expect(lab.page.locator(".km-widget")).to_contain_text("values differ, in 3 of 32 tiles")


def test_hints_open_one_at_a_time_and_end_in_the_solution(lab):
    lab.open(lab.write(START, mistaken("16.1")))
    lab.run_all()
    verdict = lab.page.locator(".km-exercise.km-failed")
    steps = [verdict.get_by_text(text, exact=True) for text in ("Hint 1 of 2", "Hint 2 of 2")]
    steps += [verdict.get_by_text("Solution", exact=True), verdict.locator(".highlight").first]
    for opened, following in pairwise(steps):
        expect(following).to_be_hidden()
        opened.click()
    expect(steps[-1]).to_be_visible()
    expect(steps[-1]).to_contain_text("(width + 31) / 32")
