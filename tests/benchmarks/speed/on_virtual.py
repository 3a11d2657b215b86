"""Our side of each row, with the card's checks on, as they are by default."""

import gc
import os
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
import zlib
from pathlib import Path

import jobs
import numpy as np
import psutil

import komorebi as km

LESSON = Path(__file__).parents[3] / "lessons/01_a_first_look/a_first_look.ipynb"
# As a notebook's kernel runs them, with pictures drawn and every output formatted.
EVERY_CELL = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
from matplotlib_inline.backend_inline import configure_inline_support
shell = InteractiveShell.instance()
shell.display_formatter.active_types = shell.display_formatter.format_types
configure_inline_support(shell, "inline")
for cell in json.load(open(sys.argv[1], encoding="utf-8"))["cells"]:
    if cell["cell_type"] == "code":
        shell.run_cell("".join(cell["source"])).raise_error()
"""
INSTRUCTIONS_A_TURN = 12
PAUSE_SECONDS = 0.2  # between two presses of Shift-Enter
IDLE = dict.fromkeys(("reader", "compute", "writer"), jobs.KERNELS / "../../kernels/idle.cpp")


def column(tiles, seed):
    """The matrix, one tile wide, whose pages are `jobs.pages`."""
    bits = jobs.pages(tiles, seed).view(np.uint16).astype(np.uint32) << 16
    faces = bits.view(np.float32).reshape(tiles, 2, 2, 16, 16)
    return faces.swapaxes(2, 3).reshape(-1, 32)


class Pipeline:
    def __init__(self, tiles, depth):
        self.session = km.Session(backend="virtual")
        self.tensors = [self.session.tensor(column(tiles, n), "bfloat16", "tile") for n in range(3)]
        self.words = [tiles, depth, *(tensor.address for tensor in self.tensors)]
        self.product = depth > 1

    def run(self, folder=jobs.KERNELS):
        program = km.Program(
            "pipeline",
            folder,
            [km.Buffer(index, "bfloat16", jobs.TILE_BYTES, 2) for index in (0, 1, 16)],
            compile_args=dict.fromkeys(("reader", "writer"), self.tensors[0].accessor_args()),
            compute={"math_fidelity": "HiFi4"},
            defines={"PRODUCT": int(self.product)},
        )
        self.session.launch(program, 1, lambda core: [self.words] * 3, timeout=None)

    def checksum(self):
        return zlib.crc32(self.session.read(self.tensors[2])[0])


def tiles(count, depth):
    pipeline = Pipeline(count, depth)
    return jobs.median_seconds(pipeline.run, 11), pipeline.checksum()


def edit(name):
    pipeline = Pipeline(4, 1)
    return jobs.edit_seconds(name, lambda folder: (pipeline.run(folder), pipeline.checksum()))


def edit_cell(name):
    """The time that the kernel's cell and the cell that loads it take, without the pause."""
    from IPython.core.interactiveshell import InteractiveShell

    from komorebi.course import cells

    shell = InteractiveShell.instance()
    shell.run_line_magic("load_ext", "komorebi.course")
    for kernel in ("reader.cpp", "compute.cpp", "writer.cpp"):
        shell.run_cell_magic("kernel", kernel, (jobs.KERNELS / kernel).read_text())
    pipeline, source = Pipeline(4, 1), (jobs.KERNELS / name).read_text()
    pipeline.run(cells)

    def edit_and_rerun():
        started = time.perf_counter()
        shell.run_cell_magic("kernel", name, f"{source}constexpr int k{uuid.uuid4().hex} = 1;")
        paused = time.perf_counter()
        time.sleep(PAUSE_SECONDS)
        resumed = time.perf_counter()
        pipeline.run(cells)
        pipeline.checksum()
        return time.perf_counter() - resumed + paused - started

    return statistics.median(edit_and_rerun() for _ in range(15))


def first_lesson(form):
    """From starting Python to its exit, with no kernel in the cache."""
    from komorebi.course import whole_program

    for name, text in whole_program(1).files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, "utf-8")
    arguments = ["-c", EVERY_CELL, LESSON] if form == "notebook" else ["main.py"]
    pictures = "module://matplotlib_inline.backend_inline" if form == "notebook" else "agg"

    def from_cold():
        environment = os.environ | {"KM_CACHE_DIR": tempfile.mkdtemp(dir=Path.cwd())}
        environment["MPLBACKEND"] = pictures
        subprocess.run([sys.executable, *arguments], env=environment, check=True)

    return jobs.median_seconds(from_cold, 5)


def instructions_a_second(turns):
    session = km.Session(backend="virtual")
    program = km.Program("scramble", {"writer": jobs.KERNELS / "scramble.cpp"})
    arguments = {0: {"writer": [turns]}}
    seconds = jobs.median_seconds(lambda: session.launch(program, 1, arguments, deadline=0), 5)
    return turns * INSTRUCTIONS_A_TURN / seconds


def load_idle():
    return km.Session(backend="virtual").load(km.Program("idle", IDLE))


def round_trips(run, count):
    for _ in range(count):
        run.wait(run.submit(1, (0, 1)))


def round_trip_seconds():
    run = load_idle()
    return jobs.median_seconds(lambda: round_trips(run, 2000), 11) / 2000


def open_bytes():
    run = load_idle()
    run.wait(run.submit(1))
    return jobs.peak_bytes()


def _tiles(count):
    Pipeline(count, 1).run()


def _commands(count):
    run = load_idle()
    run.wait([run.submit(1, (0, 1)) for _ in range(count)], timeout=None)


def _messages(count):
    sys.path.insert(0, str(Path(__file__).parents[2]))
    from support.talking import Histogram

    keys = np.random.default_rng(0).integers(0, 1024, count)
    room = {"max_live": 2**17, "queue_messages": 2**17}
    histogram = Histogram(km.Session(backend="virtual"), keys, 1024, names=2000, **room)
    histogram.run()
    histogram.check()


def cost(what, count):
    """Seconds, and the bytes by which the process grows, once a small case has warmed it up."""
    work = {"tiles": _tiles, "commands": _commands, "messages": _messages}[what]
    work(100)
    gc.collect()
    before, started = psutil.Process().memory_info().rss, time.perf_counter()
    work(count)
    return time.perf_counter() - started, jobs.peak_bytes() - before


def leak(cycles):
    """What that many loads, runs and stops leave behind: bytes, Python objects and open files."""
    session, process = km.Session(backend="virtual"), psutil.Process()

    def held_after(count):
        for _ in range(count):
            run = session.load(km.Program("idle", IDLE))
            run.wait(run.submit(1))
            run.stop()
        gc.collect()
        return np.array([process.memory_info().rss, len(gc.get_objects()), process.num_fds()])

    before = held_after(cycles // 10)
    return (held_after(cycles) - before).tolist()


if __name__ == "__main__":
    jobs.answer(globals())
