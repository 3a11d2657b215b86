"""The host's time for CTA kernels on the virtual card, beside numpy's for the same result."""

import os
import tempfile
import time
from pathlib import Path

import numpy as np

import komorebi as km
from komorebi import cta

KERNELS = Path(__file__).parents[1] / "cta" / "kernels"


def seconds(work):
    """The processor's time, with the compiler's: it holds still on a busy machine."""
    before = time.process_time() + sum(os.times()[2:4])
    work()
    return time.process_time() + sum(os.times()[2:4]) - before


def row(session, name, constants, grid, arguments, peer):
    def launch():
        cta.compile(KERNELS / f"{name}.ph", **constants).launch(session, grid, *arguments)

    first, again = seconds(launch), min(seconds(launch) for _ in range(3))
    numpy = min(seconds(peer) for _ in range(3))
    print(f"| {name} {constants} | {first:.2f} s | {again:.2f} s | {numpy * 1e3:.2f} ms |")


def main():
    rng = np.random.default_rng(0)
    x, y, out = rng.random((3, 2**18), np.float32)
    a, b, c = rng.random((3, 128, 128), np.float32)
    print("| Kernel | First launch | Again | numpy |")
    with tempfile.TemporaryDirectory() as os.environ["KM_CACHE_DIR"], km.Session() as session:
        for span in (16, 1024):
            row(session, "saxpy", {"SPAN": span}, 2**18 // span, (x, y, out, 2), lambda: 2 * x + y)
        row(
            session,
            "gemm",
            {"SIDE": 32, "DEPTH": 32},
            (4, 4),
            (a, b, c),
            lambda: np.einsum("ik,kj", a, b),
        )


if __name__ == "__main__":
    main()
