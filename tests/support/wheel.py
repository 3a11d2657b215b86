"""What the hosts for the ttnn wheel's kernels share. The kernels are read from the wheel itself."""

import functools
import os
from pathlib import Path

import numpy as np
import pytest

import komorebi as km

ROOT = Path(os.environ.get("KM_TTNN_DIR", ""), "ttnn")
needs_wheel = pytest.mark.skipif("KM_TTNN_DIR" not in os.environ, reason="KM_TTNN_DIR is not set")
TILE_BYTES = {"bfloat16": 2048, "uint16": 2048, "float32": 4096, "int32": 4096, "uint32": 4096}


@functools.cache
def kernel(name):
    """`name` is an operation's folder and a file somewhere below it, with a colon between."""
    folder, file = name.split(":")
    [path] = (ROOT / "ttnn/cpp/ttnn/operations" / folder).rglob(file)
    return path


def program(kernels, *buffers, **settings):
    """A `km.Program` with the include paths that tt-metal gives these kernels."""
    return km.Program(
        "ttnn",
        {role: kernel(name) for role, name in kernels.items()},
        *buffers,
        include_paths=[ROOT, ROOT / "ttnn", ROOT / "ttnn/cpp"],
        **settings,
    )


def buffers(declared):
    """Numbered from 0, and named. Each is so many bfloat16 tiles, `(format, tiles)`,
    `(format, pages, page_bytes)`, or a sharded tensor to lie on.
    """

    def buffer(index, name, what):
        if isinstance(what, km.Tensor):
            shape = what.dtype, what.page_bytes, what.shard_pages
            return km.Buffer(index, *shape, name=name, on=what)
        dtype, pages, *size = what if isinstance(what, tuple) else ("bfloat16", what)
        return km.Buffer(index, dtype, *(size or [TILE_BYTES[dtype]]), pages, name=name)

    return [buffer(index, *entry) for index, entry in enumerate(declared.items())]


def tensors(**named):
    return {f"tensor::{name}": tensor for name, tensor in named.items()}


def semaphores(*names):
    return {f"sem::{name}": number for number, name in enumerate(names)}


def bits(value):
    return int(np.float32(value).view(np.uint32))


def grid(columns, rows):
    return [(x, y) for y in range(rows) for x in range(columns)]


class Card:
    def __init__(self, session):
        self.session = session
        self.noc_xy = session.nocs().noc_xy
        self.rng = np.random.default_rng(24)

    def integers(self, *shape, largest=99):
        return self.rng.integers(-largest, largest + 1, shape)

    def tiles(self, values, dtype="bfloat16", **sharding):
        return self.session.tensor(values, dtype, "tile", **sharding)

    def result(self, *shape, dtype="bfloat16", **sharding):
        """No test expects the value that it starts with."""
        return self.tiles(np.full(shape, 31744), dtype, **sharding)

    def run(self, *launch):
        assert self.session.launch(*launch).findings == []
