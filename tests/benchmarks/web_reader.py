"""Times a reader of the built site in Chromium, and weighs their tab. It needs Linux.

Arguments name the lessons whose memory is measured, or are `all`. speed.md has the method.
"""

import re
import shutil
import statistics
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
from playwright.sync_api import expect, sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1]))

from komorebi.course._checking.catalogue import exercises, lessons
from support.browser import CHROMIUM_NAMES
from support.course import solved
from support.reader import Reader
from support.site import SITE, served

# The text of the cell that gives each lesson's first result from the card.
FIRST_RESULTS = {1: "ripples.submit", 20: "session.load("}
LARGEST = (1, 20, 23, 28, 34, 41)
VISITS, EDITS = 3, 5


@contextmanager
def first_visit(playwright, url, lesson):
    path = next(filter(None, map(shutil.which, CHROMIUM_NAMES)))
    with playwright.chromium.launch(executable_path=path) as browser:
        yield Reader(browser.new_page(viewport={"width": 1280, "height": 720}), url).open(lesson)


def first_result(reader, lesson):
    started = time.monotonic()
    reader.run_here().cell(FIRST_RESULTS[lesson]).run()
    return time.monotonic() - started


def megabytes_awaited(reader, lesson):
    """With the compiler's large files refused, to prove that the result does not wait for them."""
    asked = set()
    context = reader.page.context
    context.route(re.compile(r"/compiler/.*\.gzip"), lambda route: route.abort())
    context.on("requestfinished", lambda request: asked.add(request.url.partition("?")[0]))
    first_result(reader, lesson)
    files = (SITE / url.removeprefix(reader.site_url) for url in asked)
    return sum(file.stat().st_size for file in files if file.is_file()) / 1e6


def edit(reader, file, number):
    kernel = reader.cell(f"%%kernel {file}")
    statement = f"volatile int edited = {number}; (void)edited;"
    kernel.write(kernel.original.replace("kernel_main() {", f"kernel_main() {{ {statement}"))
    started = time.monotonic()
    kernel.start()
    reader.cell(FIRST_RESULTS[20]).run()
    return time.monotonic() - started


def peak_megabytes(reader, lesson):
    reader.run_here()
    for id in (id for id, exercise in exercises().items() if exercise.lesson == lesson):
        cell = reader.cell(f"%%exercise {id} ").write(solved(id)).run()
        expect(cell.output).to_contain_text(f"✓ Exercise {id}")
    processes = psutil.Process().children(recursive=True)
    tabs = [each for each in processes if "--type=renderer" in " ".join(each.cmdline())]
    statuses = (Path(f"/proc/{tab.pid}/status").read_text() for tab in tabs)
    return max(int(re.search(r"VmHWM:\s*(\d+)", text)[1]) for text in statuses) * 1024 / 1e6


def row(work, value, target, unit):
    missed = ", missed" * (value > target)
    print(f"| {work} | {value:,.{0 if unit == 'MB' else 1}f} {unit} | {target:,} {unit}{missed} |")


def main(playwright, url, weighed):
    print("| Work | Here | Target |\n|---|---|---|")
    for lesson in FIRST_RESULTS:
        times = []
        for _ in range(VISITS):
            with first_visit(playwright, url, lesson) as reader:
                times.append(first_result(reader, lesson))
        row(f"From Run here to lesson {lesson}'s first result", statistics.median(times), 10, "s")
    with first_visit(playwright, url, 1) as reader:
        row("The download that lesson 1's waits for", megabytes_awaited(reader, 1), 30, "MB")
    with first_visit(playwright, url, 20) as reader:
        first_result(reader, 20)
        for role in ("reader", "compute"):
            times = [edit(reader, f"{role}.cpp", number) for number in range(EDITS + 1)]
            row(f"Edit the {role} kernel and rerun", statistics.median(times[1:]), 1.2, "s")
    for lesson in weighed:
        with first_visit(playwright, url, lesson) as reader:
            row(f"The tab's memory in lesson {lesson}", peak_megabytes(reader, lesson), 1000, "MB")


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    chosen = lessons() if sys.argv[1:] == ["all"] else [*map(int, sys.argv[1:])] or LARGEST
    with served(SITE) as site_url, sync_playwright() as driver:
        main(driver, site_url, chosen)
