"""What the virtual card and its peers are asked to do. It needs only numpy, as each imports it."""

import json
import resource
import shutil
import statistics
import sys
import tempfile
import time
import uuid
from pathlib import Path

import numpy as np

KERNELS = Path(__file__).with_name("kernels")
TILE_BYTES = 2048
LEAST_SECONDS = 3  # so that one busy moment of the computer does not decide a quick row


def pages(count, seed):
    """Tiles of bfloat16 values from a normal distribution, as rows of 32-bit words."""
    values = np.random.default_rng(seed).standard_normal((count, 1024), np.float32)
    return (values.view(np.uint32) >> 16).astype(np.uint16).view(np.uint32)


def median_seconds(work, times):
    """After one call that is not counted, so that nothing is compiled by accident."""
    work()
    took = []
    while len(took) < times or sum(took) < LEAST_SECONDS:
        started = time.perf_counter()
        work()
        took.append(time.perf_counter() - started)
    return statistics.median(took)


def peak_bytes():
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def edit_seconds(name, rerun):
    """From a change that no cache has seen, in the kernel `name`, to the result on the host."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(KERNELS, Path(scratch, "kernels"))
        source = (folder / name).read_text()

        def edit_and_rerun():
            (folder / name).write_text(f"{source}constexpr int kEdit_{uuid.uuid4().hex} = 1;\n")
            rerun(folder)

        return median_seconds(edit_and_rerun, 5)


def answer(functions):
    """Calls the function that the command line names, and writes its result to a file."""
    reply, name, *arguments = sys.argv[1:]
    Path(reply).write_text(json.dumps(functions[name](*map(json.loads, arguments))))
