"""CTA kernels for tests, and running one on both of its targets."""

import importlib.util
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest

from komorebi import cta
from support import ptx

KERNELS = Path(__file__).parents[1] / "cta" / "kernels"


def example(name, **constants):
    return cta.compile(KERNELS / f"{name}.ph", **constants)


def floats(*shape, seed=0):
    return np.random.default_rng([seed, *shape]).normal(size=shape).astype(np.float32)


def poison(*shape):
    return np.full(shape, np.nan, np.float32)


def assemble(text):
    """With NVIDIA's assembler, whose wheel is a development dependency on Linux."""
    if sys.platform != "linux":
        pytest.skip("ptxas runs on Linux")
    [folder] = importlib.util.find_spec("nvidia.cuda_nvcc").submodule_search_locations
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "kernel.ptx").write_text(text)
        command = [Path(folder, "bin", "ptxas"), "-arch=sm_90", "--warning-as-error", "kernel.ptx"]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def run_ptx(kernel, grid, *arguments, extents):
    words = [
        value
        if isinstance(value, np.ndarray)
        else np.float32(value)
        if isinstance(value, float)
        else np.int32(value)
        for value in (*arguments, *extents)
    ]
    module = ptx.Module(kernel.ptx)
    module.launch(grid, *words)
    return module


def on_both(session, kernel, grid, *arguments, extents=()):
    """Launches on the card. The PTX must assemble, and give the same values when interpreted."""
    kernel = cta.compile(kernel) if isinstance(kernel, str) else kernel
    copies = [value.copy() if isinstance(value, np.ndarray) else value for value in arguments]
    launch = kernel.launch(session, grid, *arguments)
    run_ptx(kernel, grid, *copies, extents=extents)
    for from_ptx, from_card in zip(copies, arguments, strict=True):
        np.testing.assert_array_equal(from_ptx, from_card)
    assemble(kernel.ptx)
    return launch
