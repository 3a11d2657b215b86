"""Kernels that know their arguments, buffers, tensors and semaphores by name."""

import numpy as np

import komorebi as km
from support.bench import PAGE, TILES

_HEADERS = """\
#include "api/dataflow/dataflow_api.h"
#include "api/dataflow/noc_semaphore.h"
#include "experimental/kernel_args.h"
"""
_READER = (
    _HEADERS
    + """
void kernel_main() {
    constexpr auto bytes = get_arg(args::bytes);
    const auto from = TensorAccessor(tensor::in);
    for (uint32_t done = 0; done < get_arg(args::count); ++done) {
        cb_reserve_back(dfb::in, 1);
        const uint32_t page = get_arg(args::first) + done;
        noc_async_read(from.get_noc_addr(page), get_write_ptr(dfb::in), bytes);
        noc_async_read_barrier();
        cb_push_back(dfb::in, 1);
    }
}"""
)
_WRITER = (
    _HEADERS
    + """
template <uint32_t bytes,  // of a page
          uint32_t count>
TT_KERNEL void write_out(uint32_t first) {
    const auto to = TensorAccessor(tensor::out);
    for (uint32_t done = 0; done < count; ++done) {
        cb_wait_front(dfb::out, 1);
        noc_async_write(get_read_ptr(dfb::out), to.get_noc_addr(first + done), bytes);
        noc_async_write_barrier();
        cb_pop_front(dfb::out, 1);
    }
}"""
)
_COMPUTE = """
#include "api/compute/compute_kernel_api.h"
#include "api/compute/tile_move_copy.h"
#include "experimental/kernel_args.h"
void kernel_main() {
    compute_kernel_hw_startup(dfb::in, dfb::out);
    copy_tile_init(dfb::in);
    for (uint32_t done = 0; done < get_arg(args::count) + get_vararg(0); ++done) {
        cb_wait_front(dfb::in, 1);
        cb_reserve_back(dfb::out, 1);
        tile_regs_acquire();
        copy_tile(dfb::in, 0, 0);
        tile_regs_commit();
        tile_regs_wait();
        pack_tile(0, dfb::out);
        tile_regs_release();
        cb_push_back(dfb::out, 1);
        cb_pop_front(dfb::in, 1);
    }
}"""


def program(bench, texts, **given):
    for role, text in texts.items():
        (bench.folder / f"{role}.cpp").write_text(text)
    return km.Program("named", {role: bench.folder / f"{role}.cpp" for role in texts}, **given)


def test_three_kernels_copy_by_name_on_two_cores(bench):
    values = np.random.default_rng(0).integers(-99, 99, (TILES * 32, 32))
    source = bench.session.tensor(values, "bfloat16", "tile")
    target = bench.session.tensor(0 * values, "bfloat16", "tile")
    last = km.Buffer(16, "bfloat16", 2048, 2, name="the results")
    copy = program(
        bench,
        {"reader": _READER, "writer": _WRITER, "compute": _COMPUTE},
        buffers=[km.Buffer(3, "bfloat16", 2048, 2, name="in"), last],
        compile_args={"reader": {"bytes": 2048}, "writer": {"count": 4, "bytes": 2048}},
        common_args={"reader": {"count": 4}},
        bindings={
            "reader": {"tensor::in": source},
            "compute": {"dfb::out": 16},
            "writer": {"dfb::out": last, "tensor::out": target},
        },
    )
    launch = bench.session.launch(
        copy, 2, lambda core: [{"first": 4 * core}, {"first": 4 * core}, [3, {"count": 1}]]
    )
    assert launch.findings == []
    assert (target.read() == values).all()


def test_every_kind_of_name_has_its_own_value(bench):
    text = (
        _HEADERS
        + """
void kernel_main() {
    constexpr uint32_t named = get_named_compile_time_arg_val("size");
    static_assert(!tensor::get_token_if_present<"absent">() && !dfb::get_token_if_present<"no">());
    const auto both = make_tensor_accessors(tensor::both);
    const uint32_t words[] = {
        named, get_named_compile_time_arg_val("size_2"), get_arg(args::size),
        get_compile_time_arg_val(0), get_compile_time_vararg<1>(), get_num_compile_time_varargs(),
        get_arg(args::shared), get_common_vararg(1), get_arg(args::a), get_arg(args::b),
        get_vararg(0), get_arg_val<uint32_t>(2), *dfb::get_token_if_present<"ring">(),
        *reinterpret_cast<volatile uint32_t*>(get_semaphore(sem::ready.id)),
        std::get<1>(both).bank_base_address,
        TensorAccessor(*tensor::get_token_if_present<"out">()).bank_base_address,
    };
    Semaphore(sem::ready).wait(77);
    cb_reserve_back(dfb::ring, 1);
    auto* page = reinterpret_cast<volatile uint32_t*>(get_write_ptr(dfb::ring));
    for (uint32_t at = 0; at < 16; ++at) page[at] = words[at];
    const auto out = TensorAccessor(tensor::out);
    noc_async_write(get_write_ptr(dfb::ring), out.get_noc_addr(get_absolute_logical_x()), 64);
    noc_async_write_barrier();
}"""
    )
    source, target = bench.source, bench.target
    every = program(
        bench,
        {"writer": text},
        buffers=[km.Buffer(9, "uint32", PAGE, 1, name="ring")],
        semaphores=[0, 77],
        compile_args={"writer": [10, {"size_2": 12, "size": 2**32 - 1}, 11]},
        common_args={"writer": [20, 21, {"shared": 22}]},
        args={0: {"writer": [32, {"a": 30, "b": 31}]}, 1: {"writer": [{"b": 41, "a": 40}, 42]}},
        bindings={
            "writer": {"tensor::both": [target, source], "tensor::out": target, "sem::ready": 1}
        },
    )
    assert bench.session.launch(every, 2).findings == []
    for core, page in enumerate(target.read_bytes().view(np.uint32)[:2]):
        own = 30 + 10 * core
        assert page[:16].tolist() == [
            *(2**32 - 1, 12, 2**32 - 1, 10, 11, 2, 22, 21),
            *(own, own + 1, own + 2, own + 2, 9, 77, source.address, target.address),
        ]


def test_a_scratchpad_is_its_buffers_memory(bench):
    text = """
        #include "api/scratchpad.h"
        void kernel_main() {
            Scratchpad<volatile uint32_t> pad(scratch::pad);
            for (uint32_t at = 0; at < 16; ++at) pad[at] = at;
            pad[15] = pad.size();
            noc_async_write(get_write_ptr(5), TensorAccessor(tensor::out).get_noc_addr(0), 64);
            noc_async_write_barrier();
        }"""
    padded = program(
        bench,
        {"writer": text},
        buffers=[km.Buffer(0, "uint32", PAGE, 1), km.Buffer(5, "uint32", 64, 2)],
        bindings={"writer": {"tensor::out": bench.target, "scratch::pad": 5}},
    )
    assert bench.session.launch(padded, 1).findings == []
    assert bench.target.read_bytes().view(np.uint32)[0, :16].tolist() == [*range(15), 32]
