"""Prints the host's speed beside its peers: `python tests/benchmarks/speed/rows.py [ROW ...]`.

Each figure comes from a process of its own. This one stays small, as a child inherits its peak
memory.
"""

import json
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

HERE = Path(__file__).parent


def ask(side, python, function, *arguments):
    """What `on_<side>.py` answers, or None if that peer is not installed."""
    if not python:
        return None
    with tempfile.TemporaryDirectory() as scratch:
        environment = os.environ | {
            "KM_CACHE_DIR": f"{scratch}/ours",
            "TT_METAL_CACHE": f"{scratch}/theirs",
            **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"), "1"),
        }
        # An installed package has its bytecode.
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        reply = Path(scratch, "reply.json")
        child = subprocess.run(
            [python, HERE / f"on_{side}.py", reply, function, *map(json.dumps, arguments)],
            cwd=scratch,
            env=environment,
            capture_output=True,
            text=True,
        )
        if child.returncode:
            sys.exit(f"{function} failed on {side}:\n{child.stdout[-2000:]}{child.stderr[-4000:]}")
        return json.loads(reply.read_text())


ours = partial(ask, "virtual", sys.executable)
numpy = partial(ask, "numpy", sys.executable)
ttsim = partial(ask, "ttsim", os.getenv("TT_METAL_SIMULATOR") and os.getenv("KM_TTNN_PYTHON"))
tt_lang = partial(ask, "tt_lang", os.getenv("KM_TT_LANG_PYTHON"))


def shown(seconds):
    unit, scale = next(u for u in (("s", 1), ("ms", 1e-3), ("µs", 0)) if seconds >= u[1])
    return f"{seconds / (scale or 1e-6):.3g} {unit}"


def row(work, own, peer, target, holds):
    verdict = {True: "yes", False: "**no**", None: "not measured"}[holds]
    print(f"| {work} | {own} | {peer} | {target} | {verdict} |", flush=True)


def within(work, seconds, most, beside=""):
    row(work, shown(seconds), beside, shown(most), seconds <= most)


def against(work, seconds, peer, theirs, times):
    if theirs is None:
        return row(work, shown(seconds), f"{peer}: absent", f"{times}x faster", None)
    ratio = theirs / seconds
    beside = f"{peer}: {shown(theirs)}, {ratio:.1f}x"
    row(work, shown(seconds), beside, f"{times}x faster", ratio >= times)


def edit():
    for kernel, times in (("reader", 8), ("compute", 10)):
        name, theirs = f"{kernel}.cpp", ttsim("edit", f"{kernel}.cpp")
        against(
            f"Edit the {kernel} cell and rerun", ours("edit_cell", name), "tt-metal", theirs, times
        )
        against(f"Edit the {kernel} file and rerun", ours("edit", name), "tt-metal", theirs, times)


def lesson():
    imports = f"importing IPython, ipywidgets and pyplot: {shown(numpy('notebook_imports'))}"
    within("Lesson 1 from cold, every cell", ours("first_lesson", "notebook"), 1.5, imports)
    within("Lesson 1 from cold, its whole program", ours("first_lesson", "program"), 1.5)


def against_ttsim(work, times, *shape):
    seconds, checksum = ours("tiles", *shape)
    theirs, expected = ttsim("tiles", *shape) or (None, checksum)
    if checksum != expected:
        sys.exit(f"{work}: the bits are not ttsim's")
    against(work, seconds, "ttsim", theirs, times)
    return seconds


def add():
    seconds = against_ttsim("Add 1,024 tile pairs on one core", 50, 1024, 1)
    against("", seconds, "tt-lang-sim", tt_lang("add", 1024), 20)


def product():
    seconds = against_ttsim("512 x 512 x 512 product at HiFi4", 15, 256, 16)
    theirs = numpy("products", 4096)
    beside = f"numpy: {shown(theirs)}, 1/{seconds / theirs:.1f}"
    row("", shown(seconds), beside, "within 30x", seconds <= 30 * theirs)


def instructions():
    own = ours("instructions_a_second", 10**7)
    row("RISC-V instructions a second", f"{own / 1e6:.0f} million", "", "600 million", own >= 6e8)


def round_trip():
    within("`submit` and `wait`, one empty command", ours("round_trip_seconds"), 30e-6)


def memory():
    own, theirs = ours("open_bytes") / 1e6, numpy("open_bytes") / 1e6
    work = "An open card with a loaded program"
    row(work, f"{own:.0f} MB", f"numpy: {theirs:.0f} MB", "under 100 MB more", own - theirs < 100)


def growth():
    for what, count in (("tiles", 4096), ("commands", 10_000), ("messages", 10_000)):
        few, many = (
            [
                min(figures)
                for figures in zip(*(ours("cost", what, n) for _ in range(3)), strict=True)
            ]
            for n in (count, 10 * count)
        )
        slower, larger = (after / before for before, after in zip(few, many, strict=True))
        own = f"{shown(many[0])}, {many[1] / 1e6:.0f} MB"
        beside = f"a tenth of them: {slower:.1f}x and {larger:.1f}x"
        row(f"{10 * count:,} {what}", own, beside, "about 10x: under 12x", max(slower, larger) < 12)


def leak():
    grown, objects, files = ours("leak", 1000)
    own = f"{grown / 1e6:+.1f} MB, {objects:+} objects, {files:+} files"
    holds = grown < 1e6 and objects < 100 and files <= 0
    row("1,000 loads, runs and stops", own, "", "under 1 MB and 100 objects, no file", holds)


ROWS = {
    measure.__name__: measure
    for measure in (edit, lesson, add, product, instructions, round_trip, memory, growth, leak)
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - ROWS.keys():
        sys.exit(f"no row is called {', '.join(sorted(unknown))}: choose from {', '.join(ROWS)}")
    print("| Work | Here | Beside it | Target | Holds |\n|---|---|---|---|---|")
    for name in sys.argv[1:] or ROWS:
        ROWS[name]()
