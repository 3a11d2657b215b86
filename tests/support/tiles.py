"""A core that runs a few lines of a compute kernel over given tiles."""

from dataclasses import dataclass, field

import numpy as np
import pytest

import komorebi as km

_HEADERS = """
    add_int_sfpu bcast binary_max_min compute_kernel_api copy_dest_values eltwise_binary
    eltwise_binary_sfpu matmul mul_int_sfpu pack_untilize reduce sub_int_sfpu tile_move_copy tilize
    transpose untilize eltwise_unary/binop_with_scalar eltwise_unary/eltwise_unary
    eltwise_unary/exp eltwise_unary/fill eltwise_unary/gelu eltwise_unary/negative
    eltwise_unary/recip eltwise_unary/relu eltwise_unary/rsqrt eltwise_unary/sqrt"""
INCLUDES = "".join(f'#include "api/compute/{name}.h"\n' for name in _HEADERS.split())

# Each moves whole tensors. Its arguments: how many, then each one's buffer, address and pages.
_MOVER = """\
#include "api/dataflow/dataflow_api.h"
void kernel_main() {
    for (uint32_t at = 1; at < 1 + 3 * get_arg_val<uint32_t>(0); at += 3) {
        const uint32_t cb = get_arg_val<uint32_t>(at), pages = get_arg_val<uint32_t>(at + 2);
        const uint32_t address = get_arg_val<uint32_t>(at + 1), bytes = get_tile_size(cb);
        const InterleavedAddrGen<true> tensor{address, bytes};
        for (uint32_t page = 0; page < pages; ++page) {
            %s
        }
    }
}
"""
_READER = _MOVER % (
    "cb_reserve_back(cb, 1); noc_async_read_page(page, tensor, get_write_ptr(cb));"
    "noc_async_read_barrier(); cb_push_back(cb, 1);"
)
_WRITER = _MOVER % (
    "cb_wait_front(cb, 1); noc_async_write_page(page, tensor, get_read_ptr(cb));"
    "noc_async_write_barrier(); cb_pop_front(cb, 1);"
)


@dataclass(frozen=True)
class Kernel:
    """Buffers 0 and 1 hold all of `a` and `b`. `step` and `pack` run for each output tile `i`.

    `j` is the tile after `i`. `block`, if given, replaces that loop.
    """

    init: str
    step: str = ""
    formats: tuple = ("bfloat16", "bfloat16", "bfloat16")
    settings: dict = field(default_factory=dict)
    pack: str = "pack_tile(0, 16)"
    block: str = ""
    end: str = ""
    headers: str = ""  # under api/compute/, besides the usual ones

    def source(self, tiles):
        order = "<SrcOrder::Reverse>" if "matmul" in self.init else ""
        loop = f"""for (uint32_t i = 0; i < {tiles}; ++i) {{
            [[maybe_unused]] const uint32_t j = (i + 1) % {tiles};
            tile_regs_acquire(); {self.step}; tile_regs_commit();
            tile_regs_wait(); {self.pack}; tile_regs_release();
        }}"""
        more = "".join(f'#include "api/compute/{name}.h"\n' for name in self.headers.split())
        return f"""{INCLUDES}{more}
void kernel_main() {{
    compute_kernel_hw_startup{order}(0, 1, 16);
    {self.init};
    cb_wait_front(0, {tiles}); cb_wait_front(1, {tiles}); cb_reserve_back(16, {tiles});
    {self.block or loop};
    cb_pop_front(0, {tiles}); cb_pop_front(1, {tiles}); cb_push_back(16, {tiles});
    {self.end};
}}
"""


class Core:
    def __init__(self, folder, **options):
        self.folder = folder
        self.session = km.Session(log=lambda line: None, **options)
        self.findings = []

    def tiles(self, values, format="bfloat16"):
        return self.session.tensor(values, format, "tile")

    def launch(self, source, inputs, outputs, args=(), checks="error", between=(), **program):
        """Runs the compute kernel `source`. `inputs` and `outputs` give each buffer's tensor.

        `between` has the buffers that it keeps to itself.
        """
        kernels = {"compute": source}
        for role, text in (("reader", _READER), ("writer", _WRITER)):
            kernels[role] = self.folder / f"{role}.cpp"
            kernels[role].write_text(text)
        buffers = [
            km.Buffer(index, tensor.dtype, tensor.page_bytes, tensor.pages)
            for index, tensor in (inputs | outputs).items()
        ]
        words = [
            [len(side), *(w for cb, t in side.items() for w in (cb, t.address, t.pages))]
            for side in (inputs, outputs)
        ]
        built = km.Program("tiles", kernels, buffers=[*buffers, *between], **program)
        self.launched = self.session.launch(built, 1, lambda _: (*words, list(args)), checks=checks)
        self.findings = self.launched.findings

    def run(self, kernel, a, b=None, checks="error"):
        """The output tensor, for two stacks of tiles. Only `checks="warn"` allows findings."""
        first, second, out = kernel.formats
        inputs = {0: self.tiles(a, first), 1: self.tiles(a if b is None else b, second)}
        result = self.tiles(np.zeros(np.shape(a)), out)
        path = self.folder / "compute.cpp"
        path.write_text(kernel.source(result.pages))
        self.launch(path, inputs, {16: result}, checks=checks, compute=kernel.settings)
        assert checks == "warn" or self.findings == []
        return result


def bfloat16(values):
    """Cut to what a bfloat16 holds."""
    return (np.asarray(values, np.float32).view(np.uint32) & 0xFFFF0000).view(np.float32)


@pytest.fixture
def core(tmp_path):
    made = Core(tmp_path)
    with made.session:
        yield made
