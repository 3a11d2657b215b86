"""A card with two tensors, for tests that give only the bodies of their kernels."""

import textwrap

import numpy as np
import pytest

import komorebi as km

TILES = 8
PAGE = 4096

_MOVER_HEADERS = """\
#include "api/dataflow/circular_buffer.h"
#include "api/dataflow/dataflow_api.h"
#include "api/dataflow/endpoints.h"
#include "api/dataflow/noc_semaphore.h"
#include "api/debug/dprint.h"
#include "api/tensor/noc_traits.h"
#include "komorebi/device/km_movement.hpp"
#include "komorebi/device/km_port.hpp"
#define source TensorAccessor(TensorAccessorArgs<0>(), get_common_arg_val<uint32_t>(0))
#define target TensorAccessor(TensorAccessorArgs<0>(), get_common_arg_val<uint32_t>(1))
#define me_ get_absolute_logical_x()
// For the cores of the first row.
#define on_core(core, address) get_noc_addr(1 + (core), 2, (address))
#define semaphore(id) km::l1(get_semaphore(id))
"""
_COMPUTE_HEADERS = """\
#include "api/compute/cb_api.h"
#include "api/debug/dprint.h"
#include "komorebi/device/km_port.hpp"
"""
_LOOPS = {
    "reader": "km::Reader reader;\nreader.run([&](const km_command_t& command) {\n%s\n});",
    "writer": "km::Writer writer;\n"
    "writer.run([&](const km_command_t& command) {\n%s\nreturn true;\n});",
    "compute": "km::Compute compute;\ncompute.run([&](const km_command_t& command) {\n%s\n});",
    "movement": "km::Movement movement;\nmovement.run([&](const km_command_t& command) {\n%s\n});",
}


# A compute body that is warned of `init-left-out` in the middle of a command whose a0 is 2.
WARNED_AT_2 = """\
#include "api/compute/compute_kernel_api.h"
#include "api/compute/eltwise_unary/exp.h"
#include "api/compute/eltwise_unary/fill.h"
bool started;
---
if (!started) compute_kernel_hw_startup(0, 1);
started = true;
tile_regs_acquire();
fill_tile_init(); fill_tile(0, 1.0f);
exp_tile_init();
if (command.a0 == 2) abs_tile(0);
tile_regs_commit(); tile_regs_wait(); tile_regs_release();"""


def buffer(index=0, pages=2, page_bytes=PAGE, format="uint32"):
    return km.Buffer(index, format, page_bytes, pages)


class Bench:
    """In a body, `source` and `target` are accessors for uint32 tensors of eight tiles.

    Text before a line of `---` goes above `kernel_main`; a body that defines it is left alone.
    """

    def __init__(self, folder, backend="virtual", **session):
        self.folder = folder
        self.backend = backend
        self.log = []
        self.session = km.Session(log=self.log.append, backend=backend, **session)
        self.values = np.arange(1, TILES * 1024 + 1, dtype=np.uint32).reshape(TILES * 32, 32)
        self.source = self.session.tensor(self.values, "uint32", "tile")
        self.target = self.session.tensor(np.zeros_like(self.values), "uint32", "tile")

    def program(self, name="test", *, resident=False, **given):
        """One with another name gets a folder of that name."""
        folder = self.folder if name == "test" else self.folder / name
        folder.mkdir(exist_ok=True)
        kernels = {
            role: self._write(folder, role, given.pop(role), resident)
            for role in _LOOPS
            if role in given
        }
        defaults = {
            "buffers": [buffer(0), buffer(1)],
            "semaphores": [0] * 16,
            "compile_args": {"movement": self.source.accessor_args()},
            "common_args": {"movement": [self.source.address, self.target.address]},
        }
        defaults["compute"] = given.pop("settings", {})
        return km.Program(name, kernels, **{**defaults, **given})

    def launch(self, cores=1, options=(), **given):
        return self.session.launch(self.program(**given), cores, **dict(options))

    def load(self, options=(), **given):
        return self.session.load(self.program(resident=True, **given), **dict(options))

    def command(self, cores=1, words=(), options=(), **given):
        """Loads, runs one command and stops. Returns the run and the command's event."""
        run = self.load(options, **given)
        event = run.wait(run.submit(1, (0, cores), words, result=True))
        run.stop()
        return run, event

    def _write(self, folder, role, text, resident):
        if "void kernel_main" not in text:
            above, _, body = textwrap.dedent(text).rpartition("\n---\n")
            headers = _COMPUTE_HEADERS if role == "compute" else _MOVER_HEADERS
            body = _LOOPS[role] % body if resident else body
            text = f"{headers}{above}\nvoid kernel_main() {{\n{body}\n}}\n"
        path = folder / f"{role}.cpp"
        path.write_text(text)
        return path


@pytest.fixture
def bench(tmp_path):
    made = Bench(tmp_path)
    with made.session:
        yield made
