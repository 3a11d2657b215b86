"""A plain kernel's constant in a buffer of one page needs fewer claims. Its look-alikes do not."""

import pytest

import komorebi as km
from support.bench import buffer
from support.mistakes import check_named, check_twin_is_silent, each, mistake
from support.tiles import INCLUDES

FILL = "for (uint32_t i = 0; i < 512; ++i) km::l1(get_write_ptr(0))[i] = 0;"
PUSH = f"{FILL} cb_push_back(0, 1);"
TOKEN = "cb_reserve_back(1, 1); cb_push_back(1, 1);"
BUFFERS = [buffer(index, 1, 2048, "bfloat16") for index in (0, 1)]


def compute(before="", after=""):
    return f"""{INCLUDES}void kernel_main() {{
        compute_kernel_hw_startup(0, 0, 1); copy_init(0);
        cb_wait_front(1, 1); {before}
        tile_regs_acquire();
        copy_tile(0, 0, 0);  // here
        tile_regs_commit(); tile_regs_wait(); tile_regs_release(); {after}
    }}"""


MISTAKES = [
    mistake(
        "pushed after what compute waits for",
        "beyond-wait",
        buffers=BUFFERS,
        reader=f"{FILL} {{{{|cb_push_back(0, 1);}}}} {TOKEN} {{{{cb_push_back(0, 1);|}}}}",
        compute=compute(before="for (volatile int i = 0; i < 2000; i = i + 1) {}"),
    ),
    mistake(
        "read after its pop",
        "beyond-wait",
        buffers=BUFFERS,
        reader=PUSH + TOKEN,
        compute=compute(before="{{cb_wait_front(0, 1); cb_pop_front(0, 1);|}}"),
    ),
    mistake(
        "filled a second time",
        "outside-reserved",
        buffers=BUFFERS,
        reader=f"""{PUSH} {{{{|cb_reserve_back(0, 1);}}}}
            {PUSH}  // here""",
        writer="for (int i = 0; i < 2; ++i) { cb_wait_front(0, 1); cb_pop_front(0, 1); }",
    ),
    mistake(
        "packed a second time",
        "outside-reserved",
        buffers=BUFFERS,
        compute=f"""{INCLUDES}void kernel_main() {{
            compute_kernel_hw_startup(1, 0); fill_tile_init();
            tile_regs_acquire(); fill_tile(0, 1.0f); tile_regs_commit(); tile_regs_wait();
            pack_tile(0, 0); cb_push_back(0, 1); {{{{|cb_reserve_back(0, 1);}}}}
            pack_tile(0, 0);  // here
            cb_push_back(0, 1); tile_regs_release();
        }}""",
        writer="for (int i = 0; i < 2; ++i) { cb_wait_front(0, 1); cb_pop_front(0, 1); }",
    ),
]


@each(MISTAKES)
def test_is_named(bench, case):
    check_named(bench, case)


@each(MISTAKES)
def test_twin_is_silent(bench, case):
    check_twin_is_silent(bench, case)


def test_a_kernel_with_commands_must_reserve(bench):
    with pytest.raises(km.KernelFault, match="reserved none"):
        bench.command(reader=PUSH, buffers=BUFFERS)
