"""How many of the lessons' own locals the debugger can read, and how long a step takes.

Usage: debugger.py [LESSON...]

It runs the lessons' cells. For each kernel and thread that they load, it steps forwards from the
start and back from the end, on the first core that had work, and reads `variables` at each stop.
A step's time is the processor's. An opening's is the wall's, since it waits for the compiler.
"""

import contextlib
import gc
import io
import os
import sys
import time
from collections import Counter
from pathlib import Path

import nbformat
import numpy as np
from IPython.core.interactiveshell import InteractiveShell

import komorebi as km
from komorebi._base import chip
from komorebi._virtual.card import VirtualCard

LESSONS = Path(__file__).parents[2] / "lessons"
STEPS = {"step": 200, "step_back": 100}


def runs_of(folder):
    """Every load and launch, but for the exercises' starters and CTA kernels' generated C++."""
    runs, load = [], VirtualCard.load
    VirtualCard.load = lambda *given: runs.append(load(*given)) or runs[-1]
    shell, quiet = InteractiveShell.instance(), io.StringIO()
    os.chdir(folder)
    with contextlib.redirect_stdout(quiet), contextlib.redirect_stderr(quiet):
        for cell in nbformat.read(next(folder.glob("*.ipynb")), 4).cells:
            if cell.cell_type == "code" and not cell.source.startswith("%%exercise"):
                shell.run_cell(cell.source)
    VirtualCard.load = load
    return [run for run in runs if not any("komorebi/cta/" in text for text in texts_of(run))]


def texts_of(run):
    return [binary.sources[binary.name] for binary in run.record.binaries.values()]


def seats_of(run, seen):
    """A compute kernel is followed on math, and a thread on its first two cores."""
    core = next((one for one in range(chip.CORES) if run.reports(one)), run._settings.cores[0])
    for role, binary in run.record.binaries.items():
        cpu = chip.CPUS[role] if role < len(chip.CPUS) else "thread"
        if cpu not in ("unpack", "pack") and (text := binary.sources[binary.name]) not in seen:
            seen.add(text)
            if cpu == "thread":
                yield from ((one, cpu, role - len(chip.CPUS)) for one in (0, 1))
            else:
                yield core, cpu, None


def walk(debugger, counts, times):
    for move, most in STEPS.items():
        for _ in range(most):
            start = time.process_time()
            where = getattr(debugger, move)()
            values = where and where.variables
            times.append(time.process_time() - start)
            if where is None:
                break
            counts["in scope"] += len(values)
            counts["readable"] += sum(value is not None for value in values.values())
            counts["optimised stops"] += debugger.optimised
            counts["stops"] += 1
        debugger.forward()


def main(numbers):
    total, times, openings, seen = Counter(), [], [], set()
    for folder in sorted(LESSONS.glob("[0-9]*")):
        if numbers and int(folder.name[:2]) not in numbers:
            continue
        counts, own_times = Counter(), []
        runs = runs_of(folder)
        # One process keeps every lesson's objects, and collecting those is no part of a step.
        gc.collect()
        gc.freeze()
        for run in runs:
            for seat in seats_of(run, seen):
                start = time.perf_counter()
                try:
                    debugger = run.debug(*seat)
                except km.KomorebiError as error:
                    if "none of its own lines" not in str(error):
                        raise
                    continue
                debugger.backward()
                openings.append(time.perf_counter() - start)
                walk(debugger, counts, own_times)
        slowest = max(own_times, default=0) * 1e3
        print(folder.name[:2], dict(counts), f"slowest step {slowest:.0f} ms", flush=True)
        total += counts
        times += own_times
    print(f"{len(openings)} CPUs, {dict(total)}")
    print(f"readable: {total['readable'] / total['in scope']:.1%}")
    for name, seconds in (("step", times), ("opening", openings)):
        median, nearly_all, most = np.percentile(seconds, [50, 99, 100]) * 1e3
        print(f"{name}: median {median:.1f} ms, 99% under {nearly_all:.1f} ms, most {most:.0f} ms")


if __name__ == "__main__":
    main({int(number) for number in sys.argv[1:]})
