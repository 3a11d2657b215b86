"""Compute kernels that run a few lines of SFPI over the tiles of `support.tiles.Core`."""

import numpy as np

_SOURCE = """\
#include "api/compute/compute_kernel_api.h"
#include "api/compute/eltwise_unary/exp.h"
#include "api/compute/tile_move_copy.h"
#ifdef TRISC_MATH
%(functions)s
#endif
void kernel_main() {
    compute_kernel_hw_startup(0, 16);
    copy_init(0);
    cb_wait_front(0, %(inputs)d);
    for (uint32_t tile = 0; tile < %(outputs)d; ++tile) {
        tile_regs_acquire();
        for (uint32_t i = 0; i < %(inputs)d; ++i) copy_tile(0, i, i);
        %(calls)s
        tile_regs_commit();
        tile_regs_wait();
        cb_reserve_back(16, 1);
        pack_tile(0, 16);
        cb_push_back(16, 1);
        tile_regs_release();
    }
    cb_pop_front(0, %(inputs)d);
}
"""
CALL = "MATH((_llk_math_eltwise_unary_sfpu_params_(face, 0)));"


def face(body, name="face"):
    """A function that runs `body` for each of a face's eight vectors."""
    return f"inline void {name}() {{\nfor (int i = 0; i < 8; ++i) {{\n{body}\ndst_reg++;\n}}\n}}\n"


def source(functions, calls=CALL, inputs=1, outputs=1):
    """For each output `tile`, the inputs go to dest, `calls` run, and register 0 is packed."""
    return _SOURCE % {"functions": functions, "calls": calls, "inputs": inputs, "outputs": outputs}


def run(core, functions, values, calls=CALL, outputs=1, format="bfloat16", **options):
    """The output tensor. A format of 32 bits gets a dest of that width."""
    given = core.tiles(np.reshape(values, (-1, 32, 32)), format)
    result = core.tiles(np.zeros((outputs, 32, 32)), format)
    path = core.folder / "compute.cpp"
    path.write_text(source(functions, calls, given.pages, outputs))
    settings = {"fp32_dest_acc_en": "32" in format}
    if format == "float32":
        settings["unpack_to_dest_mode"] = {0: "UnpackToDestFp32"}
    core.launch(path, {0: given}, {16: result}, compute=settings, **options)
    return result
