"""The clock's mechanisms, each alone. tests/book/test_timing_page.py has whole programs."""

import numpy as np
import pytest

from support.tiles import Core, Kernel


def test_a_multicast_claims_its_path_unless_the_last_was_linked(bench):
    def cycles(*writes):
        body = f"""
            const uint32_t page = get_write_ptr(0);
            const auto cast = [&](uint32_t receivers, bool linked) {{
                const uint64_t there = get_noc_multicast_addr(2, 2, 1 + receivers, 2, page);
                noc_async_write_multicast(page, there, 64, receivers, linked);
            }};
            for (uint32_t word = 0; word < 16; ++word) km::l1(page)[word] = 0;
            if (me_ == 0) {{ {"; ".join(writes)}; noc_async_write_barrier(); }}"""
        return bench.launch(7, reader=body).microseconds * 1350

    near = cycles("cast(1, false)")
    claim = near - cycles("noc_async_write(page, on_core(1, page), 64)")
    assert 300 < claim < 500
    places = bench.session.nocs().noc0
    hops = places[6, 0][0] - places[1, 0][0]  # over the middle of the chip
    assert cycles("cast(6, false)") - near == pytest.approx(hops * 2 * 9, abs=10)
    assert cycles("cast(1, false)", "cast(1, false)") - near == pytest.approx(claim, abs=30)
    assert cycles("cast(1, true)", "cast(1, false)") - near < 50


@pytest.mark.parametrize(
    ("fidelity", "format", "single", "in_blocks"),
    [
        ("LoFi", "bfloat16", 32, (16, 24)),  # the unpackers set the pace
        ("HiFi2", "float32", 64, (32, 48)),
        ("HiFi4", "bfloat16", 66, (64, 65)),  # the matrix unit does
    ],
)
def test_a_block_of_products_fetches_fewer_tiles(tmp_path, fidelity, format, single, in_blocks):
    core = Core(tmp_path)

    def cycles_a_product(init, products):
        block = f"""tile_regs_acquire();
            for (uint32_t turn = 0; turn < 100; ++turn) {{ {products}; }}
            tile_regs_commit(); tile_regs_wait();
            for (uint32_t tile = 0; tile < 4; ++tile) pack_tile(tile, 16);
            tile_regs_release()"""
        kernel = Kernel(init, "", (format,) * 3, {"math_fidelity": fidelity}, block=block)
        core.run(kernel, np.zeros((4, 32, 32)))
        return np.diff(core.launched.trace().select("math")["time"])[-360:].mean()

    with core.session:
        singly = "for (uint32_t j = 0; j < 4; ++j) matmul_tiles(0, 1, 0, j, j)"
        assert cycles_a_product("matmul_init(0, 1)", singly) == single
        for shape in ("4, 1, 1", "1, 4, 1"):
            init = f"matmul_block_init(0, 1, 0, {shape})"
            each = cycles_a_product(init, f"matmul_block(0, 1, 0, 0, 0, 0, {shape})")
            assert in_blocks[0] < each < in_blocks[1]


def test_an_x280_issues_two_instructions_where_they_allow_it(x280):
    # Each is followed by the loop's count and branch, which cannot pair with each other.
    cycles_by_turn = {
        "addi t0, t0, 1; addi t1, t1, 1; addi t2, t2, 1; addi t3, t3, 1": 2 + 2,
        "addi t0, t0, 1; addi t0, t0, 1; addi t0, t0, 1; addi t0, t0, 1": 4 + 1,
        "ld t0, 0(sp); ld t1, 0(sp); ld t2, 0(sp); ld t3, 0(sp)": 4 + 1,  # one pipe has the memory
        "mul t0, t0, t0; mul t0, t0, t0": 2 * 3,
        "mul t0, t0, t0; mul t1, t1, t1; mul t2, t2, t2": 3 + 1,
        "fadd.s ft0, ft0, ft0": 5,  # it waits for the turn before
        "fadd.d ft0, ft0, ft0; fadd.d ft1, ft1, ft1": 7,
    }
    loops = "".join(
        f"""start = kmx_time();
        __asm__ volatile("li t4, 2000; 1: {turn}; addi t4, t4, -1; bnez t4, 1b"
                         ::: "t0", "t1", "t2", "t3", "t4", "ft0", "ft1");
        ticks[{index}] = kmx_time() - start;"""
        for index, turn in enumerate(cycles_by_turn)
    )
    count = len(cycles_by_turn)
    ticks = x280.words(f"uint32_t start, ticks[{count}]; {loops} kmx_result(0, ticks, {count});")
    assert [round(each * 20 / 2000) for each in ticks] == list(cycles_by_turn.values())
