"""DataflowBuffer, transaction ids and pointers set by hand, as ttnn's kernels use them."""

import numpy as np

from support.bench import TILES, buffer

LONG = {"timeout": 120}
OBJECTS = '#include "api/dataflow/dataflow_buffer.h"\n---\n'
COMPUTE = '#include "api/compute/tile_move_copy.h"\n#include "api/compute/common.h"\n' + OBJECTS


def words_from(bench, body, above=""):
    """Runs a writer that fills `words`, and gives the first row of them."""
    writer = f"""{above}\n{OBJECTS}
        volatile uint32_t* words = km::l1(get_write_ptr(1));
        for (int i = 0; i < 16; ++i) words[i] = 0;
        {body}
        noc_async_write(get_write_ptr(1), target.get_noc_addr(0), 64);
        noc_async_write_barrier();"""
    assert bench.launch(1, LONG, writer=writer).findings == []
    return bench.target.read()[0, :16].tolist()


def test_blocks_overlap_under_two_ids_and_compute_turns_each_round(bench):
    """Compute sets its pointer to a block's second tile, and then back to the first."""
    values = np.random.default_rng(0).integers(-99, 99, (TILES * 32, 32))
    source = bench.session.tensor(values, "bfloat16", "tile")
    target = bench.session.empty(values.shape, "bfloat16", "tile")
    reader = f"""{OBJECTS}
        Noc noc;
        DataflowBuffer in(0);
        constexpr auto kId = NocOptions::TXN_ID;
        for (uint32_t lap = 0; lap < 2; ++lap) {{
            in.reserve_back(in.get_total_num_entries());
            for (uint32_t slot = 0; slot < 4; ++slot) {{
                noc.async_read<kId>(source, in, in.get_entry_size(), {{.page_id = lap * 4 + slot}},
                                    {{.offset_bytes = slot * 2048}}, {{.trid = 1 + slot / 2}});
            }}
            noc.async_read_barrier<kId>({{.trid = 1}});
            in.push_back(2);
            while (!noc.is_read_trid_flushed(2)) {{}}
            in.push_back(2);
        }}
        noc_async_read_set_trid(0);"""
    compute = f"""{COMPUTE}
        DataflowBuffer in(0), out(1);
        compute_kernel_hw_startup(0, 1);
        copy_init(0);
        for (uint32_t block = 0; block < 4; ++block) {{
            in.wait_front(2);
            const uint32_t front = in.get_read_ptr();
            for (uint32_t tile = 2; tile-- > 0;) {{
                UNPACK(in.evil_set_read_ptr(front + tile * in.get_tile_size() / 16));
                out.reserve_back(1);
                tile_regs_acquire(); copy_tile(0, 0, 0); tile_regs_commit();
                tile_regs_wait(); pack_tile(0, 1); tile_regs_release();
                out.push_back(1);
            }}
            in.pop_front(2);
        }}"""
    writer = f"""{OBJECTS}
        Noc noc;
        DataflowBuffer out(1);
        for (uint32_t page = 0; page < 8; ++page) {{
            out.wait_front(1);
            noc.async_write<NocOptions::TXN_ID>(out, target, 2048, {{}}, {{.page_id = page}},
                                                {{.trid = 5}});
            noc.async_writes_flushed<NocOptions::TXN_ID>({{.trid = 5}});
            out.pop_front(1);
        }}
        noc.async_write_barrier<NocOptions::TXN_ID>({{.trid = 5}});
        noc_async_write_set_trid(0);"""
    launch = bench.launch(
        1,
        LONG,
        reader=reader,
        compute=compute,
        writer=writer,
        buffers=[buffer(0, 4, 2048, "bfloat16"), buffer(1, 2, 2048, "bfloat16")],
        compile_args={"movement": source.accessor_args()},
        common_args={"movement": [source.address, target.address]},
    )
    assert launch.findings == []
    assert np.array_equal(target.read(), values.reshape(4, 2, 32, 32)[:, ::-1].reshape(-1, 32))


def test_an_interface_follows_its_buffer_and_a_copy_does_not(bench):
    body = """
        LocalCBInterface& live = get_local_cb_interface(0);
        const LocalCBInterface before = live;
        const auto start = live.fifo_wr_ptr;
        cb_reserve_back(0, 1);
        cb_push_back(0, 1);
        words[0] = live.fifo_wr_ptr - start;
        words[1] = before.fifo_wr_ptr - start;
        live.fifo_wr_ptr -= 64;
        words[2] = get_write_ptr(0) - start;
        words[3] = before.fifo_limit - start;
        words[4] = before.fifo_num_pages;
        words[5] = DataflowBuffer(0).get_total_size_bytes();
        words[6] = DataflowBuffer(0).scoped_read_lock().get_ptr().get_address() - start;"""
    assert words_from(bench, body)[:7] == [4096, 0, 4032, 8192, 2, 8192, 0]


def test_numbers_as_bits(bench):
    above = "".join(f'#include "api/numeric/{name}.h"\n' for name in ("bfloat16", "float32"))
    body = """
        const volatile float ties[] = {1.00390625f, 1.01171875f, -1.0041f};
        for (int i = 0; i < 3; ++i) words[i] = fp32_to_bf16(ties[i]);
        words[3] = fp32_to_bf16_truncate(ties[1]);
        words[4] = bf16_to_fp32(0x4049) * 1000;
        words[5] = bfloat16_greater(0x0000, 0x8000);
        words[6] = bfloat16_greater(0xBF80, 0xC000);
        words[7] = bfloat16_greater(NEG_INF_BFLOAT16, 0xC000);
        words[8] = float32_greater(0, FLOAT32_SIGN_MASK);
        words[9] = float32_greater(NAN_FLOAT32, 0);
        words[10] = float32_greater(0xBF800000, NEG_INF_FLOAT32);"""
    expected = [0x3F80, 0x3F82, 0xBF81, 0x3F81, 3140, 1, 1, 0, 0, 0, 1]
    assert words_from(bench, body, above)[:11] == expected


def test_the_clocks_register_counts_up(bench):
    body = """
        const auto clock = reinterpret_cast<volatile uint32_t*>(RISCV_DEBUG_REG_WALL_CLOCK_L);
        const uint32_t start = *clock;
        while (*clock - start < 5000) {}
        words[0] = get_timestamp_32b() - start;"""
    assert 5000 <= words_from(bench, body)[0] < 6000


def test_zeros_go_to_l1_and_to_dram(bench):
    bench.target.write(bench.values)
    writer = f"""{OBJECTS}
        Noc noc;
        DataflowBuffer zeros(0);
        noc.async_write_zeros(zeros, 4096);
        noc.write_zeros_l1_barrier();
        noc.async_write_zeros(target, 4096, {{.page_id = 1}}, zeros);
        noc.write_zeros_dram_barrier();"""
    assert bench.launch(1, LONG, writer=writer).findings == []
    bench.values[32:64] = 0
    assert np.array_equal(bench.target.read(), bench.values)


def test_a_shards_pages_leave_out_its_places_beyond_the_tensor(bench):
    """Three by three tiles, in shards of two by two."""
    values = np.arange(96 * 96, dtype=np.uint32).reshape(96, 96)
    shards = bench.session.tensor(values, "uint32", "tile", (2, 2), shard="block")
    copy = bench.session.empty(values.shape, "uint32", "tile")
    writer = f"""{OBJECTS}
        constexpr auto described = make_tensor_accessor_args_tuple<3, 0>();
        const auto tensors = make_tensor_accessor_tuple(described, 0);
        const auto any = make_abstract_tensor_accessor_wrappers(tensors);
        Noc noc;
        DataflowBuffer page(0), order(1);
        volatile uint32_t* next = km::l1(order.get_write_ptr());
        for (uint32_t shard = 0; shard < 4; ++shard) {{
            for (const auto& from : std::get<0>(tensors).shard_pages(shard)) {{
                *next++ = from.page_id();
                noc.async_read(from, page, 4096, {{}}, {{}});
                noc.async_read_barrier();
                noc.async_write(page, any[1], 4096, {{}}, {{.page_id = from.page_id()}});
                noc.async_write_barrier();
            }}
        }}
        noc.async_write(order, *std::get<2>(tensors).pages(0, 1).begin(), 36, {{}}, {{}});
        noc.async_write_barrier();"""
    tensors = (shards, copy, bench.target)
    launch = bench.launch(
        1,
        {**LONG, "args": lambda core: {"writer": [tensor.address for tensor in tensors]}},
        writer=writer,
        compile_args={"writer": [word for tensor in tensors for word in tensor.accessor_args()]},
    )
    assert launch.findings == []
    assert bench.target.read()[0, :9].tolist() == [0, 1, 3, 4, 2, 5, 6, 7, 8]
    assert np.array_equal(copy.read(), values)


def test_a_scratchpad_and_a_local_tensor_are_arrays(bench):
    local = bench.session.tensor(np.arange(16).reshape(1, 16), "uint32", "row", (1, 1))
    above = '#include "api/scratchpad.h"\n#include "api/tensor/local_tensor_accessor.h"'
    writer = f"""{above}\n---
        Scratchpad<uint32_t> pad(scratch::pad);
        LocalTensorAccessor<uint32_t> mine(tensor::mine);
        for (uint32_t& word : pad) word = pad.size();
        for (uint32_t i = 1; i < 16; ++i) pad[i] = mine[i] * 2;
        Noc noc;
        noc.async_write(pad, TensorAccessor(tensor::out), 64, {{}}, {{}});
        noc.async_write_barrier();"""
    launch = bench.launch(
        1,
        LONG,
        writer=writer,
        buffers=[buffer(0, 1, 128)],
        bindings={
            "writer": {"scratch::pad": 0, "tensor::mine": local, "tensor::out": bench.target}
        },
    )
    assert launch.findings == []
    assert bench.target.read()[0, :16].tolist() == [32, *range(2, 32, 2)]


def test_a_mover_computes_with_floats(bench):
    body = """
        const volatile float x = 2.5f;
        const float results[] = {std::sqrt(x), std::floor(-x), std::ceil(x), std::round(x), 1 / x};
        for (int i = 0; i < 5; ++i) words[i] = std::fabs(results[i]) * 1000 + 0.5f;"""
    assert words_from(bench, body, "#include <cmath>")[:5] == [1581, 3000, 3000, 3000, 400]
