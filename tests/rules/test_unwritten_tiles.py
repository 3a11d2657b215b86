"""Memory that nobody wrote, in the compute units, and dest registers that nothing wrote."""

import pytest

from komorebi import analysis
from support.bench import buffer
from support.mistakes import check_named, check_twin_is_silent, each, mistake
from support.tiles import INCLUDES

ALL = "true"
ONES = "0x3f80"
TOP = "row < 10"
LEFT = "column < 10"
FIRST_ROWS = "row % 16 == 0"


@pytest.fixture
def bench(bench):
    """Its target takes tiles of any format, as bytes."""
    bench.source = bench.target = bench.session.empty((1, 4096), "uint8")
    return bench


def feed(first, second=ALL, value=ONES, rows=False):
    """One tile each for buffers 0 and 1, written where a condition on its row and column holds."""
    place = "row * 32 + column" if rows else "face * 256 + row % 16 * 16 + column % 16"
    return f"""
        for (uint32_t cb = 0; cb < 2; ++cb) {{
            cb_reserve_back(cb, 1);
            const auto values = reinterpret_cast<volatile uint16_t*>(get_write_ptr(cb));
            for (uint32_t i = 0; i < 1024; ++i) {{
                const uint32_t row = i / 32, column = i % 32, face = row / 16 * 2 + column / 16;
                if (cb ? ({second}) : ({first})) values[{place}] = cb ? ({value}) : {ONES};
            }}
            cb_push_back(cb, 1);  // pushed
        }}"""


def drain(size):
    return f"""cb_wait_front(16, 1);
        noc_async_write(get_read_ptr(16), target.get_noc_addr(0), {size});
        noc_async_write_barrier();
        cb_pop_front(16, 1);"""


def kernels(math, reader, pack="pack_tile(0, 16);", sent="2048", init="", out="bfloat16"):
    compute = f"""{INCLUDES}void kernel_main() {{
        compute_kernel_hw_startup(0, 1, 16); {init}
        cb_wait_front(0, 1); cb_wait_front(1, 1); cb_reserve_back(16, 1);
        tile_regs_acquire();
        {math}
        tile_regs_commit(); tile_regs_wait();
        {pack}
        tile_regs_release();
        cb_pop_front(0, 1); cb_pop_front(1, 1); cb_push_back(16, 1);
    }}"""
    buffers = [buffer(index, 1, 2048, "bfloat16") for index in (0, 1)]
    buffers.append(buffer(16, 1, analysis.formats()[out][0], out))
    return {"reader": reader, "compute": compute, "writer": drain(sent), "buffers": buffers}


def either(wrong, right):
    return "{{" + wrong + "|" + right + "}}"


def used(name, rule, *says, math, reader=None, **more):
    return mistake(name, rule, *says, error=None, **kernels(math, reader or feed(ALL), **more))


def reduce(kind, axis):
    how = f"<PoolType::{kind}, ReduceDim::REDUCE_{axis}>"
    return f"reduce_init{how}(0, 1, 16);\nreduce_tile{how}(0, 1, 0, 0, 0);  // here"


COPY = "copy_init(0); copy_tile(0, 0, 0);"
MATMUL = "matmul_init(0, 1);\nmatmul_tiles(0, 1, 0, 0, 0);  // here"
REUSE = "<EltwiseBinaryReuseDestType::DEST_TO_SRCA>"
MEMORY, DEST = "unwritten-memory", "unwritten-dest"
ROW = "32"  # bytes: the first row of the first face

MISTAKES = [
    used(
        "nothing in the page",
        "unfilled-page",
        "from buffer 1",
        reader=feed(ALL, either("false", ALL)).replace("// pushed", "// also"),
        math="add_init(0, 1);\nadd_tiles(0, 1, 0, 0, 0);  // here",
    ),
    used(
        "nothing in the page, unless a plain kernel throws the result away",
        "unfilled-page",
        "from buffer 1",
        reader=feed(ALL, "false").replace("// pushed", "// also"),
        math=f"{MATMUL}\ncopy_init(0); copy_tile(0, 0, 1);",
        pack=f"pack_tile({either('0', '1')}, 16);",
    ),
    used(
        "a sum of everything",
        MEMORY,
        "This reduction mixes",
        "pushed here",
        reader=feed(either(TOP, ALL), FIRST_ROWS).replace("// pushed", "// also"),
        math=reduce("SUM", "SCALAR"),
    ),
    used(
        "rows that are short, where fewer rows do no harm",
        MEMORY,
        reader=feed(either(LEFT, TOP), FIRST_ROWS),
        math=reduce("SUM", "ROW"),
        sent=ROW,
    ),
    used(
        "columns that are short, where fewer columns do no harm",
        MEMORY,
        reader=feed(either(TOP, "column < 16"), FIRST_ROWS),
        math=reduce("MAX", "COL"),
        sent=ROW,
    ),
    used(
        "a scaler with one face",
        MEMORY,
        "buffer 1",
        reader=feed(ALL, either("row == 0 && column < 16", FIRST_ROWS)),
        math=reduce("MAX", "ROW"),
    ),
    used(
        "a short inner dimension, unless the other side has zeros there",
        MEMORY,
        "This product mixes",
        reader=feed(LEFT, value=either(ONES, f"{TOP} ? {ONES} : 0")),
        math=MATMUL,
    ),
    used(
        "a product's spare rows are sent, and end in zeros",
        MEMORY,
        "reaches the",
        reader=feed(f"{TOP} || column > 20").replace(f": {ONES};", f": {ONES} * ({TOP});"),
        math=MATMUL,
        sent=either("2048", "320"),
    ),
    used(
        "a product's spare rows are sent",
        MEMORY,
        "reaches the",
        reader=feed(TOP),
        math=MATMUL,
        sent=either("2048", "320"),
    ),
    used(
        "a function of padding is sent",
        MEMORY,
        "This puts the result into the tensor",
        reader=feed(TOP),
        math=f"{COPY} exp_tile_init();\n{either('exp_tile(0);', '')}  // here",
    ),
    used(
        "the broadcast row",
        MEMORY,
        reader=feed(ALL, either("column == 0", "row == 0")),
        math="add_bcast_rows_init(0, 1);\nadd_tiles_bcast_rows(0, 1, 0, 0, 0);  // here",
    ),
    used(
        "a mask of ones",
        MEMORY,
        reader=feed(TOP, value=either(ONES, f"{TOP} ? {ONES} : 0")),
        math="mul_init(0, 1);\nmul_tiles(0, 1, 0, 0, 0);  // here",
    ),
    used(
        "a transposed tile",
        MEMORY,
        reader=feed(either(TOP, LEFT)),
        math="transpose_init(0); transpose_tile(0, 0, 0); abs_tile_init();\nabs_tile(0);  // here",
        sent="320",
    ),
    used(
        "the faces that a vector operation works on",
        MEMORY,
        reader=feed("row < 16"),
        math=f"{COPY} exp_tile_init();\nexp_tile(0, VectorMode::{either('C', 'R')});  // here",
    ),
    used(
        "shared exponents",
        MEMORY,
        "share an exponent",
        reader=feed(either(LEFT, TOP)),
        math=COPY,
        pack="pack_tile(0, 16);  // here",
        out="bfp8_b",
        sent="1088",
    ),
    used(
        "shared exponents, and two values in a byte",
        MEMORY,
        "In bfp4_b 16 values share",
        reader=feed(either(LEFT, TOP)),
        math=COPY,
        pack="pack_tile(0, 16);  // here",
        out="bfp4_b",
        sent="576",
    ),
    used(
        "the packer's first sum",
        MEMORY,
        "The packer adds",
        "pack_reconfig_l1_acc(0)",
        math=COPY,
        pack=f"""for (uint32_t i = 0; i < 2; ++i) {{
            pack_reconfig_l1_acc({either("1", "i")});
            pack_tile<true>(0, 16, 0);  // here
        }}""",
    ),
    used(
        "a pack of the wrong register",
        DEST,
        "written only register 1",
        math="copy_init(0); copy_tile(0, 0, 1);",
        pack=f"pack_tile({either('0', '1')}, 16);  // here",
    ),
    used(
        "a pack after the release",
        DEST,
        "written none",
        math=COPY,
        pack=f"""tile_regs_release(); tile_regs_acquire();
            {either("", "fill_tile_init(); fill_tile(0, 0);")} tile_regs_commit(); tile_regs_wait();
            pack_tile(0, 16);  // here""",
    ),
    used(
        "a function of the wrong register",
        DEST,
        math=f"{COPY} relu_tile_init();\nrelu_tile({either('1', '0')});  // here",
    ),
    used(
        "a second operand that was never copied",
        DEST,
        "register 1",
        math=f"""{COPY} {either("", "copy_tile(1, 0, 1);")} add_binary_tile_init();
            add_binary_tile(0, 1, 0);  // here""",
    ),
    used(
        "a product with dest",
        DEST,
        math=f"""{either("", COPY)} mul_reuse_dest_init{REUSE}(1);
            mul_reuse_dest_tiles{REUSE}(1, 0, 0);  // here""",
    ),
    used(
        "one tile added to dest, where several are a sum from zero",
        DEST,
        math=f"""add_reuse_dest_init{REUSE}(1);
            for (uint32_t i = 0; i < {either("1", "2")}; ++i)
                add_reuse_dest_tiles{REUSE}(1, 0, 0);  // here""",
    ),
]


@each(MISTAKES)
def test_is_named(bench, case):
    check_named(bench, case)


@each(MISTAKES)
def test_twin_is_silent(bench, case):
    check_twin_is_silent(bench, case)


@pytest.mark.parametrize(("written", "is_named"), [(TOP, False), (LEFT, True)])
def test_padding_is_followed_from_rows_into_a_tile(bench, written, is_named):
    given = kernels("", feed(written, rows=True), sent=ROW)
    given["buffers"].append(buffer(2, 1, 2048, "bfloat16"))
    how = "<PoolType::SUM, ReduceDim::REDUCE_ROW>"
    given["compute"] = f"""{INCLUDES}void kernel_main() {{
        compute_kernel_hw_startup(0, 1, 16); tilize_init(0, 1, 2);
        cb_wait_front(0, 1); cb_reserve_back(2, 1); tilize_block(0, 1, 2);
        cb_push_back(2, 1); cb_pop_front(0, 1); tilize_uninit(0, 2);
        cb_wait_front(2, 1); cb_wait_front(1, 1); cb_reserve_back(16, 1);
        reduce_init{how}(2, 1, 16); tile_regs_acquire(); reduce_tile{how}(2, 1, 0, 0, 0);
        tile_regs_commit(); tile_regs_wait(); pack_tile(0, 16); tile_regs_release();
        reduce_uninit(); cb_pop_front(2, 1); cb_pop_front(1, 1); cb_push_back(16, 1);
    }}"""
    assert [finding.rule for finding in bench.launch(**given).findings] == [MEMORY] * is_named
