"""The peer: numpy alone, in a process that has not imported the course."""

import subprocess
import sys

import jobs
import numpy as np


def products(pairs):
    a, b = np.random.default_rng(0).standard_normal((2, pairs, 32, 32), np.float32)
    return jobs.median_seconds(lambda: a @ b, 21)


def notebook_imports():
    """A process that only imports the other people's libraries that a lesson needs."""
    command = [sys.executable, "-c", "import IPython, ipywidgets, matplotlib.pyplot"]
    return jobs.median_seconds(lambda: subprocess.run(command, check=True), 5)


def open_bytes():
    return jobs.peak_bytes()


if __name__ == "__main__":
    jobs.answer(globals())
