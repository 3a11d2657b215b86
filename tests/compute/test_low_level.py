"""What ttnn's kernels use below the everyday calls: tables, mailboxes, halves and fast routines."""

import numpy as np
import pytest

import komorebi as km
from support.tiles import Kernel, bfloat16

rng = np.random.default_rng(24)
B, F = "bfloat16", "float32"


def tiles(count):
    return rng.integers(-99, 100, (count, 32, 32))


def rows_of(tensor):
    """A bfloat16 tensor's bytes, read as 32 rows."""
    words = tensor.read_bytes().view(np.uint16).astype(np.uint32) << 16
    return words.view(np.float32).reshape(32, -1)


def test_the_tables_describe_each_buffer_on_its_own_side(core):
    checks = """
        static_assert(unpack_src_format[1] == uint8_t(DataFormat::Float32));
        static_assert(unpack_src_format[5] == uint8_t(DataFormat::Invalid));
        UNPACK(static_assert(unpack_dst_format[0] == uint8_t(DataFormat::Float32)));
        MATH(static_assert(unpack_dst_format[1] == uint8_t(DataFormat::Tf32)));
        PACK(static_assert(pack_dst_format[16] == uint8_t(DataFormat::Bfp8_b)));
        static_assert(get_dest_max_tiles<DST_SYNC_MODE, DST_ACCUM_MODE, Tile32x32>() == 4);
        volatile uint32_t out = 16;
        PACK(ASSERT(pack_tile_size[out] == 1088 && pack_tile_r_dim[out] == 32));
        copy_init(0)"""
    settings = {"fp32_dest_acc_en": True, "unpack_to_dest_mode": {0: "UnpackToDestFp32"}}
    kernel = Kernel(checks, "copy_tile(0, i, 0)", (F, F, "bfp8_b"), settings)
    assert (core.run(kernel, np.ones((1, 32, 32))).read() == 1).all()


def test_all_three_cpus_learn_a_value_from_a_tile(core):
    """Math chooses the tile to copy by it, and pack the page."""
    order = np.zeros((4, 32, 32), np.uint32)
    order[2, 0, :4] = 3, 0, 2, 1
    block = """for (uint32_t i = 0; i < 4; ++i) {
        const uint32_t page = read_tile_value(1, 2, i);
        const uint32_t same = reinterpret_cast<volatile uint32_t*>(get_tile_address(1, 2))[i];
        tile_regs_acquire(); copy_tile(0, i, page); tile_regs_commit();
        tile_regs_wait(); pack_tile<true>(same, 16, page); tile_regs_release();
    }"""
    a = tiles(4)
    result = core.run(Kernel("copy_init(0)", formats=(B, "uint32", B), block=block), a, order)
    assert (result.read()[[3, 0, 2, 1]] == a).all()


@pytest.mark.parametrize("width", [1, 5, 7])
def test_a_fast_untilize_gives_the_rows_that_a_fast_tilize_takes(core, width):
    a = tiles(width)
    untilize = Kernel(
        f"fast_untilize_init<{width}>(0, 16)",
        block=f"fast_untilize_block<{width}>(0, 16)",
        end=f"fast_untilize_uninit<{width}>(16)",
        headers="experimental/fast_untilize",
    )
    rows = core.run(untilize, a)
    assert (rows_of(rows) == np.hstack(list(a))).all()
    tilize = Kernel(
        f"fast_tilize_init(0, {width}, 16)",
        block=f"fast_tilize_block(0, {width}, 16)",
        end=f"fast_tilize_uninit(0, 16, {width})",
    )
    assert (core.run(tilize, rows.read()).read() == a).all()


def test_one_pack_takes_as_many_registers_as_its_init_says(core):
    a = tiles(4)
    block = """tile_regs_acquire(); copy_block(0, 0, 0, 4); tile_regs_commit(); tile_regs_wait();
        pack_tile<true>(0, 16, 2); pack_tile<true>(2, 16, 0); tile_regs_release()"""
    kernel = Kernel("copy_init(0); PACK((llk_pack_init(16, 2)))", block=block)
    assert (core.run(kernel, a).read() == a[[2, 3, 0, 1]]).all()


@pytest.mark.parametrize(("acquire", "times"), [("_math_clear", [1, 1, 1]), ("", [1, 1, 2])])
def test_dest_keeps_its_values_unless_math_clears_it(core, acquire, times):
    block = f"""for (uint32_t i = 0; i < 3; ++i) {{
        tile_regs_acquire{acquire}(); mul_tiles(0, 1, 0, 0, 0); tile_regs_commit();
        tile_regs_wait(); pack_tile(0, 16); tile_regs_release_math_clear();
    }}"""
    kernel = Kernel("mul_init(0, 1)", block=block, headers="experimental/reg_api")
    assert core.run(kernel, np.ones((3, 32, 32))).read()[:, 5, 7].tolist() == times


def test_a_numbers_history_follows_it_through_a_transposition_of_dest(core):
    a = bfloat16(rng.normal(size=(1, 32, 32)))
    step = "copy_init(0); copy_tile(0, i, 0); transpose_dest_init(); transpose_dest(0)"
    result = core.run(Kernel("", step, headers="transpose_dest"), a)
    assert (result.read() == a.mT).all()
    story = str(result.history(0, 3, 20))
    assert "transposes the register" in story
    assert "[0, 20, 3]" in story


def test_an_argument_that_asks_for_small_tiles_is_refused_as_it_runs(core):
    init = "volatile uint32_t faces = 2; reduce_block_max_row_init_runtime(16, 1, 0, 1, 0, faces)"
    with pytest.raises(km.KernelFault, match="32 x 32 values is not on the virtual card"):
        core.run(Kernel(init, headers="reduce_custom"), tiles(1))


def test_a_block_maximum_takes_a_tiles_shape(core):
    a = bfloat16(rng.normal(size=(2, 32, 32)))
    kernel = Kernel(
        "reduce_block_max_row_init<2>(DEFAULT_TENSOR_SHAPE, 16)",
        "reduce_block_max_row<2>(DEFAULT_TENSOR_SHAPE, 0, 1, 0, 0)",
        end="reduce_block_max_row_uninit(0)",
        headers="reduce_custom",
    )
    assert (core.run(kernel, a, np.ones_like(a)).read()[0, :, 0] == a.max((0, 2))).all()


@pytest.mark.parametrize(
    ("call", "error", "says"),
    [
        ("<true, false, InputClamping(1), 32>(0, VectorMode::None)", km.ProgramError, "8 iter"),
        ("<true, false, InputClamping(0), 16>(0, VectorMode::None)", km.ProgramError, "8 iter"),
        ("<false, false, InputClamping(1), 32>(0)", km.KernelFault, "several faces is not on"),
    ],
)
def test_an_exp_that_a_card_would_do_on_other_faces_is_refused(core, call, error, says):
    with pytest.raises(error, match=says):
        core.run(Kernel("exp_tile_init()", f"exp_tile{call}"), tiles(1))
