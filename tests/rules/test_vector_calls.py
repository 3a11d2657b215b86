"""Mistakes with the vector unit's operations, and garbage that they rightly discard."""

import pytest
from compute.vector.batches import includes_for

import komorebi as km
from support.bench import buffer
from support.mistakes import check_named, check_twin_is_silent, each, mistake

# Buffer 0 has only its first ten rows written. Buffer 1 is 1 in those, and 0 below.
READER = """
    for (uint32_t cb = 0; cb < 2; ++cb) {
        cb_reserve_back(cb, 1);
        const auto values = reinterpret_cast<volatile uint16_t*>(get_write_ptr(cb));
        for (uint32_t i = 0; i < 1024; ++i) {
            const uint32_t row = i / 512 * 16 + i % 256 / 16;
            if (cb || row < 10) values[i] = row < 10 ? 0x3f80 : 0;
        }
        cb_push_back(cb, 1);
    }"""
WRITER = """cb_wait_front(16, 1);
    noc_async_write(get_read_ptr(16), target.get_noc_addr(0), 2048);
    noc_async_write_barrier();
    cb_pop_front(16, 1);"""
PADDED, WHOLE = "copy_tile(0, 0, 0); copy_tile(1, 0, 1);", "copy_tile(1, 0, 0); copy_tile(1, 0, 1);"


@pytest.fixture
def bench(bench):
    bench.source = bench.target = bench.session.empty((1, 4096), "uint8")
    return bench


def faulty(name, rule, *says, math, pack="", error=None, **given):
    body = f"""void kernel_main() {{
        compute_kernel_hw_startup(0, 1, 16); copy_init(0);
        cb_wait_front(0, 1); cb_wait_front(1, 1); cb_reserve_back(16, 1);
        tile_regs_acquire();
        {math}
        tile_regs_commit(); tile_regs_wait();
        {pack}
        pack_tile(0, 16); tile_regs_release();
        cb_pop_front(0, 1); cb_pop_front(1, 1); cb_push_back(16, 1);
    }}"""
    buffers = [buffer(index, 1, 2048, "bfloat16") for index in (0, 1, 16)]
    kernels = {"reader": READER, "compute": includes_for(body) + body, "writer": WRITER}
    return mistake(name, rule, *says, error=error, buffers=buffers, **kernels, **given)


MISTAKES = [
    faulty(
        "where takes the padding",
        "unwritten-memory",
        math=f"""{PADDED} square_tile_init();
            square_tile(0);  // here
            where_tile_init();
            where_tile<DataFormat::Float16_b>(1, {{{{1, 0|0, 1}}}}, 0);
            fill_tile_init(); fill_tile(1, 1); where_tile<DataFormat::Float16_b>(1, 0, 5, 0);""",
    ),
    faulty(
        "a sum down the padding",
        "unwritten-memory",
        math=f"""{PADDED} mask_tile_init(); {{{{|mask_tile(0, 1);}}}} cumsum_tile_init();
            cumsum_tile(0);  // here""",
    ),
    faulty(
        "a mean over too many rows",
        "unwritten-memory",
        math=f"""{PADDED} two_pass_stats_init_shifted(); two_pass_stats_clear();
            two_pass_stats_update_rows(0, 0, {{{{11|10}}}});  // here
            {WHOLE} two_pass_stats_save_state(2); welford_clear(); welford_restore_state(2);
            two_pass_stats_finalize_to_row(2, 0x3f800000);
            copy_dest_values_init(); copy_dest_values(3, 0);""",
    ),
    faulty(
        "a mask in the wrong register",
        "dest-index-ignored",
        "reads dest registers 0 and 1",
        math=f"""{WHOLE} copy_tile(1, 0, 2); mask_tile_init();
            mask_tile(0, {{{{2|1}}}});  // here""",
    ),
    faulty(
        "a typecast to int32",
        "typecast-dest-width",
        "fp32_dest_acc_en is off",
        math=f"""{WHOLE} typecast_tile_init<5, 8>();
            typecast_tile<5, 8>(0);  // here""",
        twin={"settings": {"fp32_dest_acc_en": True}},
    ),
    faulty(
        "math's init for pack's call",
        "wrong-init",
        "silu_tile_init, in its form for pack",
        error=km.KernelFault,
        math=f"{WHOLE} silu_tile_init{{{{|_pack}}}}();",
        pack="""silu_tile_pack(0);  // here
            PACK(TTI_STALLWAIT(p_stall::STALL_PACK, p_stall::WAIT_SFPU));""",
    ),
    faulty(
        "statistics past the last register",
        "dest-index",
        "register 8",
        error=km.KernelFault,
        math=f"""{WHOLE} welford_init();
            welford_save_state({{{{7|6}}}});  // here""",
    ),
    faulty(
        "a register 16 past another operand",
        "dest-index",
        "register 17",
        error=km.KernelFault,
        math=f"""{WHOLE} sfpu_bcast_col_init();
            sfpu_normalize_bcast_col(0, 1, {{{{17|1}}}});  // here""",
    ),
]


@each(MISTAKES)
def test_is_named(bench, case):
    check_named(bench, case)


@each(MISTAKES)
def test_twin_is_silent(bench, case):
    check_twin_is_silent(bench, case)
