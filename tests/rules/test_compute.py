import komorebi as km
from support.bench import buffer
from support.mistakes import check_named, check_twin_is_silent, each, mistake
from support.tiles import INCLUDES

TILE_BYTES = {"bfloat16": 2048, "float32": 4096, "int32": 4096, "uint32": 4096, "uint16": 2048}
# Four tiles of ones in each input. The kernels take them all, so their twins leave nothing over.
FEED = """
    for (uint32_t cb = 0; cb < 2; ++cb) {
        cb_reserve_back(cb, 4);
        const uint32_t words = get_local_cb_interface(cb).fifo_size / 4;
        for (uint32_t i = 0; i < words; ++i) km::l1(get_write_ptr(cb))[i] = 0x3f803f80;
        cb_push_back(cb, 4);
    }"""
START = "compute_kernel_hw_startup(0, 1, 16);"
CLAIM = "cb_wait_front(0, 4); cb_wait_front(1, 4); cb_reserve_back(16, 4);"
FINISH = "cb_pop_front(0, 4); cb_pop_front(1, 4); cb_push_back(16, 4);"
ADD = "add_init(0, 1); tile_regs_acquire(); add_tiles(0, 1, 0, 0, 0); tile_regs_commit();"
COPY = "copy_init(0); tile_regs_acquire(); copy_tile(0, 0, 0);"
PACK = "tile_regs_wait(); pack_tile(0, 16); tile_regs_release();"
SUM = "<PoolType::SUM, ReduceDim::REDUCE_ROW>"
MAX = "<PoolType::MAX, ReduceDim::REDUCE_ROW>"


def buffers(*formats):
    padded = (*formats, *["bfloat16"] * 4)
    return [buffer(i, 4, TILE_BYTES[f], f) for i, f in zip((0, 1, 16, 2), padded, strict=False)]


def faulty(name, rule, *says, body, start=START, claims=True, above="", settings=None, **given):
    """Buffers 0, 1 and 16 are claimed around the body. Buffer 2 is for results on the way."""
    lines = (CLAIM, body, FINISH) if claims else (body,)
    text = "\n".join(lines)
    if given.get("resident"):
        text = f"km::Compute compute;\ncompute.run([&](const km_command_t&) {{\n{text}\n}});"
        given["writer"] = ""
    source = f'{INCLUDES}#include "komorebi/device/km_worker.hpp"\n{above}\n'
    source += f"void kernel_main() {{\n{start}\n{text}\n}}\n"
    given = {"buffers": buffers(), "reader": FEED, "settings": settings or {}, **given}
    return mistake(name, rule, *says, compute=source, **given)


DEST = [
    faulty(
        "register 8",
        "dest-index",
        "register 8, but a kernel has 8",
        "fp32_dest_acc_en off",
        body=f"""{COPY}
            copy_tile(0, 0, {{{{8|7}}}});  // here
            tile_regs_commit(); {PACK}""",
    ),
    faulty(
        "a loop over five registers of a 32-bit dest",
        "dest-index",
        "a kernel has 4",
        "fp32_dest_acc_en on",
        settings={"fp32_dest_acc_en": True},
        twin={"settings": {"fp32_dest_acc_en": True, "dst_full_sync_en": True}},
        above="""void clear(uint32_t count) {
            for (uint32_t i = 0; i < count; ++i) fill_tile(i, 0);  // here
        }""",
        body=f"""fill_tile_init(); tile_regs_acquire();
            clear(5);  // also
            tile_regs_commit(); {PACK}""",
    ),
    faulty(
        "a pack from beyond dest",
        "dest-index",
        resident=True,
        cores=120,
        body=f"""{ADD} tile_regs_wait();
            pack_tile({{{{16|0}}}}, 16);  // here
            tile_regs_release();""",
    ),
    faulty(
        "no acquire",
        "dest-order",
        "tile_regs_acquire has not been called",
        body=f"""add_init(0, 1); {{{{|tile_regs_acquire();}}}}
            add_tiles(0, 1, 0, 0, 0);  // here
            tile_regs_commit(); {PACK}""",
    ),
    faulty(
        "an operation after the commit",
        "dest-order",
        "since the last tile_regs_commit",
        body=f"""{COPY} relu_tile_init();
            {{{{tile_regs_commit();|}}}}  // also
            relu_tile(0);  // here
            {{{{|tile_regs_commit();}}}} {PACK}""",
    ),
    faulty(
        "a pack before the wait",
        "dest-order",
        "tile_regs_wait has not been called",
        resident=True,
        body=f"""{ADD} {{{{|tile_regs_wait();}}}}
            pack_tile(0, 16);  // here
            {{{{tile_regs_wait();|}}}} tile_regs_release();""",
    ),
    faulty(
        "no commit in a loop",
        "dest-order",
        "tile_regs_commit is missing",
        body=f"""copy_init(0);
            for (uint32_t i = 0; i < 4; ++i) {{
                tile_regs_acquire();  // here
                copy_tile(0, i, 0);
                {{{{|tile_regs_commit();}}}} {PACK}
            }}""",
    ),
    faulty(
        "no release in a loop",
        "dest-order",
        "tile_regs_release is missing",
        body=f"""for (uint32_t i = 0; i < 4; ++i) {{
                {ADD}
                tile_regs_wait();  // here
                pack_tile(0, 16); {{{{|tile_regs_release();}}}}
            }}""",
    ),
    faulty(
        "no release after the only tile",
        "dest-order",
        "at the command's end",
        resident=True,
        body=f"""{ADD}
            tile_regs_wait();  // here
            pack_tile(0, 16); {{{{|tile_regs_release();}}}}""",
    ),
    faulty(
        "no commit of the only tile",
        "dest-never-handed-on",
        "Pack waits for math to call tile_regs_commit",
        error=km.CommandTimeout,
        resident=True,
        body="""copy_init(0);
            tile_regs_acquire();  // also
            copy_tile(0, 0, 0); {{|tile_regs_commit();}}
            tile_regs_wait();  // here
            pack_tile(0, 16); tile_regs_release();""",
    ),
    faulty(
        "pack never takes its turn",
        "dest-never-handed-on",
        "committed 2 times and released 0 times",
        error=km.CommandTimeout,
        body=f"""copy_init(0);
            for (uint32_t i = 0; i < 4; ++i) {{
                tile_regs_acquire();  // here
                copy_tile(0, i, 0); tile_regs_commit(); {{{{|{PACK}}}}}
            }}""",
    ),
]

SET_UP = [
    faulty(
        "no start-up",
        "startup-missing",
        start=f"{{{{|{START}}}}}",
        body=f"""{ADD}  // here
            {PACK}""",
    ),
    faulty(
        "an init before the start-up",
        "startup-missing",
        resident=True,
        start=f"""{{{{|{START}}}}}
            exp_tile_init();  // here
            {{{{{START}|}}}}""",
        body=f"{COPY} exp_tile(0); tile_regs_commit(); {PACK}",
    ),
    faulty(
        "a start-up for each stage",
        "startup-repeated",
        start=f"{START}  // also",
        body=f"""{ADD} {PACK}
            {{{{compute_kernel_hw_startup(0, 16);|}}}}  // here
            {COPY} tile_regs_commit(); {PACK}""",
    ),
    faulty(
        "a start-up in a loop",
        "startup-repeated",
        "it is in a loop",
        start=f"{{{{|{START}}}}}",
        body=f"""for (volatile int i = 0; i < 2; i = i + 1) {{
                {{{{{START}|}}}}  // here
                {ADD} {PACK}
            }}""",
    ),
    faulty(
        "a matmul of two formats",
        "matmul-source-order",
        "buffer 0, bfloat16",
        "buffer 1, float32",
        buffers=buffers("bfloat16", "float32"),
        start="compute_kernel_hw_startup{{|<SrcOrder::Reverse>}}(0, 1, 16);  // also",
        body=f"""matmul_init(0, 1); tile_regs_acquire();
            matmul_tiles(0, 1, 0, 0, 0);  // here
            tile_regs_commit(); {PACK}""",
    ),
    faulty(
        "a block of products, which one format would excuse",
        "matmul-source-order",
        buffers=buffers("float32", "bfloat16"),
        twin={"buffers": buffers()},
        body=f"""matmul_block_init(0, 1, 0, 2, 2, 2); tile_regs_acquire();
            matmul_block(0, 1, 0, 0, 0, 0, 2, 2, 2);  // here
            tile_regs_commit(); {PACK}""",
    ),
]

INITS = [
    *(
        faulty(
            name,
            rule,
            says,
            error=None,
            body=f"""{{{{{wrong}|{right}}}}};  // also
                tile_regs_acquire();
                {product};  // here
                tile_regs_commit(); {PACK}""",
        )
        for name, rule, says, wrong, right, product in [
            (
                "a tall block under a wide init",
                "matmul-block-shape",
                "the init was for ct_dim 4, rt_dim 1",
                "matmul_block_init(0, 1, 0, 4, 1, 1)",
                "matmul_block_init(0, 1, 0, 1, 4, 1)",
                "matmul_block(0, 1, 0, 0, 0, 0, 1, 4, 1)",
            ),
            (
                "a tall block with another inner length",
                "matmul-block-shape",
                "kt_dim 2",
                "matmul_block_init(0, 1, 0, 1, 2, 1)",
                "matmul_block_init(0, 1, 0, 1, 2, 2)",
                "matmul_block(0, 1, 0, 0, 0, 0, 1, 2, 2)",
            ),
            (
                "one tile under a tall init",
                "matmul-block-shape",
                "ct_dim 1, rt_dim 1",
                "matmul_block_init(0, 1, 0, 1, 2, 2)",
                "matmul_block_init(0, 1, 0, 2, 1, 2)",
                "matmul_tiles(0, 1, 0, 0, 0)",
            ),
            (
                "a square block under one tile's init",
                "matmul-block-larger",
                "ct_dim 2, rt_dim 2",
                "matmul_init(0, 1)",
                "matmul_block_init(0, 1, 0, 2, 2, 2)",
                "matmul_block(0, 1, 0, 0, 0, 0, 2, 2, 2)",
            ),
            (
                "a longer row",
                "matmul-block-larger",
                "ct_dim 4",
                "matmul_block_init(0, 1, 0, 2, 1, 1)",
                "matmul_block_init(0, 1, 0, 4, 1, 1)",
                "matmul_block(0, 1, 0, 0, 0, 0, 4, 1, 1)",
            ),
        ]
    ),
    faulty(
        "a product under the sum's init",
        "wrong-init",
        "mul_tiles needs mul_init, but the matrix unit is set up for add_tiles",
        body=f"""{{{{add|mul}}}}_init(0, 1);  // also
            tile_regs_acquire();
            mul_tiles(0, 1, 0, 0, 0);  // here
            tile_regs_commit(); {PACK}""",
    ),
    faulty(
        "an init that is stale on the second lap",
        "wrong-init",
        "copy_tile needs copy_init",
        resident=True,
        body=f"""copy_init(0);
            for (uint32_t i = 0; i < 2; ++i) {{
                tile_regs_acquire(); {{{{|copy_init(0);}}}}
                copy_tile(0, i, 0);  // here
                matmul_init(0, 1);  // also
                matmul_tiles(0, 1, i, i, 0); tile_regs_commit(); {PACK}
            }}""",
    ),
    faulty(
        "another broadcast's init",
        "wrong-init",
        "set up for add_tiles_bcast_rows",
        body=f"""add_bcast_{{{{rows|cols}}}}_init(0, 1);  // also
            tile_regs_acquire();
            add_tiles_bcast_cols(0, 1, 0, 0, 0);  // here
            tile_regs_commit(); {PACK}""",
    ),
    faulty(
        "a maximum under the sum's init",
        "wrong-init",
        body=f"""reduce_init{{{{{SUM}|{MAX}}}}}(0, 1, 16);  // also
            tile_regs_acquire();
            reduce_tile{MAX}(0, 1, 0, 0, 0);  // here
            tile_regs_commit(); {PACK} reduce_uninit();""",
    ),
    faulty(
        "exp after recip's init",
        "wrong-init",
        "needs exp_tile_init, but the vector unit is set up by recip_tile_init",
        body=f"""exp_tile_init();
            {{{{recip|relu}}}}_tile_init();  // also
            {COPY}
            exp_tile(0);  // here
            tile_regs_commit(); {PACK}""",
    ),
    faulty(
        "no vector init at all",
        "wrong-init",
        "has had no init",
        body=f"""{COPY} {{{{|sigmoid_tile_init();}}}}
            sigmoid_tile(0);  // here
            tile_regs_commit(); {PACK}""",
    ),
    faulty(
        "a register product under the sum's init",
        "init-left-out",
        error=None,
        body=f"""{COPY} {{{{|mul_binary_tile_init();}}}}
            add_binary_tile_init();  // also
            mul_binary_tile(0, 0, 0);  // here
            tile_regs_commit(); {PACK}""",
    ),
    faulty(
        "abs after exp",
        "init-left-out",
        error=None,
        body=f"""{COPY}
            exp_tile_init();  // also
            exp_tile(0); {{{{|abs_tile_init();}}}}
            abs_tile(0);  // here
            tile_regs_commit(); {PACK}""",
    ),
    faulty(
        "reduce left on",
        "mode-left-on",
        "reduce_uninit is missing",
        body=f"""reduce_init{SUM}(0, 1, 16);  // also
            tile_regs_acquire(); reduce_tile{SUM}(0, 1, 0, 0, 0);
            exp_tile_init(); exp_tile(0); tile_regs_commit(); {PACK}
            {{{{|reduce_uninit();}}}} {ADD} tile_regs_wait();
            pack_tile(0, 16);  // here
            tile_regs_release();""",
    ),
    faulty(
        "tilize left on",
        "mode-left-on",
        "tilize_uninit is missing",
        body=f"""tilize_init(0, 2, 16);  // also
            tilize_block(0, 2, 16); {{{{|tilize_uninit(0, 16);}}}}
            {ADD}  // here
            {PACK}""",
    ),
    faulty(
        "the packer left untilizing",
        "mode-left-on",
        "pack_untilize_uninit is missing",
        body=f"""pack_untilize_init<2>(0, 16);  // also
            pack_untilize_block<2>(0, 1, 16); {{{{|pack_untilize_uninit(16);}}}}
            {ADD}
            {PACK}  // here""",
    ),
    faulty(
        "an untilizing pack with no init",
        "mode-not-on",
        body=f"""{{{{|pack_untilize_dest_init<1>(16);}}}} {ADD} tile_regs_wait();
            pack_untilize_dest<1>(16);  // here
            tile_regs_release();""",
    ),
    faulty(
        "a tilize after the uninit",
        "mode-not-on",
        body="""tilize_init(0, 2, 16); tilize_block(0, 2, 16);
            {{tilize_uninit(0, 16);|}}  // also
            tilize_block(0, 2, 16, 2, 2);  // here""",
    ),
]

FORMATS = [
    faulty(
        "a copy from a float32 buffer",
        "format-not-reconfigured",
        "Buffer 1 holds float32, but source A is set up for bfloat16",
        buffers=buffers("bfloat16", "float32"),
        start=f"{START}  // also",
        body=f"""{{{{|reconfig_data_format_srca(0, 1);}}}} copy_init(1); tile_regs_acquire();
            copy_tile(1, 0, 0);  // here
            tile_regs_commit(); {PACK}""",
    ),
    faulty(
        "a reconfig that is never undone",
        "format-not-reconfigured",
        "the packer is set up for float32",
        buffers=buffers("bfloat16", "bfloat16", "bfloat16", "float32"),
        resident=True,
        body=f"""{ADD} tile_regs_wait(); cb_reserve_back(2, 1);
            pack_reconfig_data_format(2);  // also
            pack_tile(0, 2); cb_push_back(2, 1); {{{{|pack_reconfig_data_format(2, 16);}}}}
            pack_tile(0, 16);  // here
            tile_regs_release();""",
    ),
    faulty(
        "a reconfig from the wrong old buffer does nothing",
        "format-not-reconfigured",
        "source B",
        buffers=buffers("bfloat16", "float32"),
        body=f"""reconfig_data_format_srcb({{{{16|1}}}}, 0); add_init(0, 0); tile_regs_acquire();
            add_tiles(0, 0, 0, 1, 0);  // here
            tile_regs_commit(); {PACK}""",
    ),
    faulty(
        "a row sum swaps its sources",
        "format-not-reconfigured",
        "It needs reconfig_data_format(1, 0)",
        buffers=buffers("float32", "bfloat16"),
        body=f"""{{{{|reconfig_data_format(1, 0);}}}} reduce_init{SUM}(0, 1, 16);
            tile_regs_acquire();
            reduce_tile{SUM}(0, 1, 0, 0, 0);  // here
            tile_regs_commit(); {PACK} reduce_uninit();""",
    ),
    faulty(
        "integers in the matrix unit",
        "format-not-supported",
        "add_int_tile",
        buffers=buffers("uint32", "uint32", "uint32"),
        twin={"buffers": buffers()},
        body=f"""{ADD}  // here
            {PACK}""",
    ),
    faulty(
        "float32 straight to a 16-bit dest",
        "format-not-supported",
        "needs fp32_dest_acc_en",
        buffers=buffers("float32"),
        settings={"unpack_to_dest_mode": "UnpackToDestFp32"},
        twin={"settings": {"unpack_to_dest_mode": "UnpackToDestFp32", "fp32_dest_acc_en": True}},
        body=f"""{COPY}  // here
            tile_regs_commit(); {PACK}""",
    ),
]

PAGES = [
    faulty(
        "two waits of one page",
        "beyond-wait",
        "tile 1 of buffer 0",
        "Waits do not add up",
        claims=False,
        body=f"""cb_wait_front(0, 1);
            cb_wait_front(0, {{{{1|2}}}});  // also
            {COPY}
            copy_tile(0, 1, 1);  // here
            tile_regs_commit(); cb_pop_front(0, 2);
            cb_reserve_back(16, 1); {PACK} cb_push_back(16, 1);""",
    ),
    faulty(
        "an index that keeps counting past the pops",
        "beyond-wait",
        "waited for only 1 page",
        claims=False,
        body=f"""cb_reserve_back(16, 4); copy_init(0);
            for (uint32_t i = 0; i < 4; ++i) {{
                cb_wait_front(0, 1);  // also
                tile_regs_acquire();
                copy_tile(0, {{{{i|0}}}}, 0);  // here
                tile_regs_commit(); cb_pop_front(0, 1); {PACK}
            }}
            cb_push_back(16, 4);""",
    ),
    faulty(
        "a result read back with no push and wait",
        "beyond-wait",
        "has not waited for any",
        body=f"""{ADD} cb_reserve_back(2, 1);
            tile_regs_wait(); pack_tile(0, 2); tile_regs_release();
            {{{{|cb_push_back(2, 1); cb_wait_front(2, 1);}}}} tile_regs_acquire();
            add_tiles(2, 1, 0, 0, 0);  // here
            tile_regs_commit(); cb_pop_front(2, 1); {PACK}""",
    ),
    faulty(
        "a running sum packed over the page that unpack holds",
        "outside-reserved",
        "since the last push",
        body=f"""{ADD} cb_reserve_back(2, 1);
            tile_regs_wait(); pack_tile(0, 2); tile_regs_release();
            cb_push_back(2, 1);  // also
            cb_wait_front(2, 1); tile_regs_acquire(); add_tiles(2, 1, 0, 0, 0); tile_regs_commit();
            cb_pop_front(2, 1); {{{{|cb_reserve_back(2, 1);}}}} tile_regs_wait();
            pack_tile(0, 2);  // here
            tile_regs_release(); cb_push_back(2, 1);""",
    ),
    faulty(
        "two packs into one reserved page",
        "outside-reserved",
        "tile 1 of buffer 2, but it has reserved only 1 page",
        body=f"""{ADD} tile_regs_wait();
            cb_reserve_back(2, {{{{1|2}}}});  // also
            pack_tile(0, 2);
            pack_tile(0, 2);  // here
            tile_regs_release(); cb_push_back(2, 2);""",
    ),
    faulty(
        "float32 in pages for bfloat16",
        "page-size",
        "pages of 2048 bytes",
        "float32, is 4096 bytes",
        buffers=[buffer(0, 4, 2048, "float32"), *buffers()[1:]],
        twin={"buffers": buffers("float32")},
        body=f"""{COPY}  // here
            tile_regs_commit(); {PACK}""",
    ),
    faulty(
        "output pages of two tiles",
        "page-size",
        buffers=[*buffers()[:2], buffer(16, 4, 4096, "bfloat16")],
        twin={"buffers": buffers()},
        body=f"""{ADD}
            {PACK}  // here""",
    ),
    faulty(
        "a pack to the wrong index",
        "undeclared-buffer",
        body=f"""{ADD} tile_regs_wait();
            pack_tile(0, {{{{17|16}}}});  // here
            tile_regs_release();""",
    ),
]

MISTAKES = DEST + SET_UP + INITS + FORMATS + PAGES


@each(MISTAKES)
def test_is_named(bench, case):
    check_named(bench, case)


@each(MISTAKES)
def test_twin_is_silent(bench, case):
    check_twin_is_silent(bench, case)


def test_the_wait_may_stand_before_the_commit(bench):
    body = """add_init(0, 1); tile_regs_acquire(); tile_regs_wait(); add_tiles(0, 1, 0, 0, 0);
        pack_tile(0, 16); tile_regs_commit(); tile_regs_release();"""
    check_twin_is_silent(bench, faulty("", "", body=body))


def test_math_may_hold_dest_over_several_commands(bench):
    source = f"""{INCLUDES}#include "komorebi/device/km_worker.hpp"
        void kernel_main() {{
            {START} fill_tile_init(); tile_regs_acquire();
            km::Compute().run([](const km_command_t& command) {{
                fill_tile(command.a0, 1);
                if (command.a0 < 2) return;
                tile_regs_commit(); cb_reserve_back(16, 1); {PACK} cb_push_back(16, 1);
            }});
        }}"""
    run = bench.load(reader="", writer="", compute=source, buffers=buffers())
    run.wait([run.submit(1, (0, 1), [register]) for register in range(3)])
    run.stop()
    assert run.findings == []
