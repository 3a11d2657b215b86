"""Inits in halves, the fast routines' modes, mailboxes and Tensix semaphores."""

from rules.test_compute import ADD, COPY, FEED, PACK, buffers, faulty

import komorebi as km
from support.mistakes import check_named, check_twin_is_silent, each

ROWS = "EltwiseBinaryType::ELWADD, BroadcastType::ROW, MathFidelity::LoFi"
FAST_UNTILIZE = '#include "api/compute/experimental/fast_untilize.h"'
TRANSPOSE_DEST = '#include "api/compute/transpose_dest.h"'
DONE = "semaphore::PACK_DONE"
WORK = f"{ADD} {PACK}"

MISTAKES = [
    faulty(
        "math's half of a broadcast's init",
        "half-an-init",
        "add_bcast_rows_init would set up both",
        error=None,
        body=f"""add_init(0, 1); MATH((llk_math_eltwise_binary_init<{ROWS}>(0, 1)));
            {{{{|UNPACK((llk_unpack_AB_init<BroadcastType::ROW>(0, 1)));}}}} tile_regs_acquire();
            add_tiles_bcast_rows(0, 1, 0, 0, 0);  // here
            tile_regs_commit(); {PACK}""",
    ),
    faulty(
        "a short init after a copy",
        "half-an-init",
        error=None,
        body=f"""{COPY} binary_tiles_init<{{{{false|true}}}}, EltwiseBinaryType::ELWMUL>(0, 1);
            mul_tiles(0, 1, 0, 0, 1);  // here
            tile_regs_commit(); {PACK}""",
    ),
    faulty(
        "a tilize of longer rows",
        "row-length",
        "rows of 4 tiles, but the init was for rows of 2",
        error=None,
        body="""tilize_init(0, {{2|4}}, 16);
            tilize_block(0, 4, 16);  // here
            tilize_uninit(0, 16);""",
    ),
    faulty(
        "an untilize of shorter rows",
        "row-length",
        error=None,
        body="""pack_untilize_init<2, {{4|2}}>(0, 16);
            pack_untilize_block<2, 2>(0, 1, 16);  // here
            pack_untilize_uninit(16);""",
    ),
    faulty(
        "an untilize in smaller blocks",
        "row-length",
        "a block of 2 tiles, but the init was for blocks of 4",
        error=None,
        body="""pack_untilize_init<{{4|2}}, 4>(0, 16);
            pack_untilize_block<2, 4>(0, 1, 16);  // here
            pack_untilize_uninit(16);""",
    ),
    faulty(
        "integers under a float's init",
        "init-for-other-buffer",
        "buffer 1 go straight to dest",
        error=None,
        buffers=buffers("bfloat16", "int32"),
        settings={"fp32_dest_acc_en": True},
        body=f"""{COPY} reconfig_data_format_srca(1); {{{{|copy_init(1);}}}}
            copy_tile(1, 0, 1);  // here
            tile_regs_commit(); {PACK}""",
    ),
    faulty(
        "an init that skips the remapping",
        "dest-not-remapped",
        error=None,
        above=FAST_UNTILIZE,
        body="""{{|MATH((llk_math_reconfig_remap(true)));}} fast_untilize_init_skip_remap<4>(0, 16);
            fast_untilize_block<4>(0, 16);  // here
            fast_untilize_uninit<4>(16);""",
    ),
    faulty(
        "a copy after a fast tilize",
        "mode-left-on",
        "fast_tilize_uninit is missing",
        body=f"""
            fast_tilize_init(0, 2, 16);  // also
            fast_tilize_block(0, 2, 16); {{{{|fast_tilize_uninit(0, 16, 2);}}}}
            {COPY}  // here
            tile_regs_commit(); {PACK}""",
    ),
    faulty(
        "a copy after a transposition of dest",
        "wrong-init",
        "set up for transpose_dest",
        above=TRANSPOSE_DEST,
        body=f"""{COPY} transpose_dest_init(); transpose_dest(0); {{{{|copy_init(0);}}}}
            copy_tile(0, 1, 1);  // here
            tile_regs_commit(); {PACK}""",
    ),
    faulty(
        "a value read by unpack alone",
        "mail-unread",
        "had not read 1 word from unpack",
        error=None,
        body=f"""{WORK}
            UNPACK(mailbox_write(MathThreadId, 7));  // here
            {{{{|MATH(mailbox_read(UnpackThreadId));}}}}""",
    ),
    faulty(
        "a word that the reader never sends",
        "deadlock",
        "for a word in its mailbox from the reader",
        error=km.CommandTimeout,
        reader=f"""#include "ckernel.h"\n---
            {FEED} {{{{|ckernel::mailbox_write(ckernel::PackThreadId, 1);}}}}""",
        body=f"""{WORK}
            PACK(mailbox_read(BriscThreadId));  // here""",
    ),
    faulty(
        "an activation on pack",
        "vector-not-awaited",
        error=None,
        body=f"""silu_tile_init_pack(); {ADD} tile_regs_wait();
            silu_tile_pack(0);  // also
            {{{{|PACK(TTI_STALLWAIT(p_stall::STALL_PACK, p_stall::WAIT_SFPU));}}}}
            pack_tile(0, 16);  // here
            tile_regs_release();""",
    ),
    faulty(
        "a get with no wait",
        "signal-lost",
        "semaphore 4 is already 0",
        error=None,
        body=f"""{WORK} PACK(t6_semaphore_post<p_stall::STALL_PACK>({DONE}));
            {{{{|UNPACK(t6_semaphore_wait_on_zero<p_stall::STALL_SYNC>({DONE}));}}}}
            UNPACK(t6_semaphore_get({DONE}));  // here""",
    ),
]


@each(MISTAKES)
def test_the_mistake_is_named(bench, case):
    check_named(bench, case)


@each(MISTAKES)
def test_its_twin_is_silent(bench, case):
    check_twin_is_silent(bench, case)
