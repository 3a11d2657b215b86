"""What runs on the virtual card, but would not build for a card or would do otherwise there."""

import re
from pathlib import Path

import pytest

import komorebi as km
from komorebi._toolchain import build, tools
from support.mistakes import check_named, check_twin_is_silent, each, mistake

ALL = """\
#include "api/compute/bcast.h"
#include "api/compute/eltwise_binary.h"
#include "api/compute/matmul.h"
#include "api/dataflow/circular_buffer.h"
---
"""
ONE = "get_common_arg_val<uint32_t>(0)"
FILL = "for (auto& word : table) word = 1;"


def warning(name, rule, *says, **given):
    return mistake(name, rule, *says, error=None, **given)


MISTAKES = [
    warning(
        "an init of everything",
        "removed-call",
        "no `mm_init`",
        "compute_kernel_hw_startup<SrcOrder::Reverse>",
        compute=ALL + "{{mm_init|compute_kernel_hw_startup}}(0, 0, 1);  // here",
    ),
    warning(
        "a template that never runs",
        "removed-call",
        "no `binary_dest_reuse_tiles_init`",
        "add_reuse_dest_init",
        compute=ALL
        + """constexpr auto kAsA = EltwiseBinaryReuseDestType::DEST_TO_SRCA;
            constexpr auto kAdd = EltwiseBinaryType::ELWADD;
            if (false)
                {{binary_dest_reuse_tiles_init<kAdd,|add_reuse_dest_init<}} kAsA>(0);  // here
        """,
    ),
    warning(
        "a header",
        "removed-call",
        "use api/compute/transpose.h",
        compute='#include "api/compute/transpose{{_wh|}}.h"  // here\n---\n',
    ),
    warning(
        "a function",
        "not-in-compute",
        "`get_tile_size`",
        reader="static_assert(get_tile_size(0) == 4096);",
        compute="static_assert({{get_tile_size(0)|4096}} == 4096);  // here",
    ),
    warning(
        "a method, on one CPU",
        "not-in-compute",
        "`get_dataformat`",
        compute=ALL + "PACK(CircularBuffer(0).{{get_dataformat|get_cb_id}}());  // here",
    ),
    warning(
        "a variable",
        "not-in-compute",
        "get_absolute_logical_x()",
        compute="km::spin({{my_x[0]|get_absolute_logical_x()}});  // here",
    ),
    warning(
        "a static",
        "dynamic-initialiser",
        "`address`",
        reader=f"""static uint32_t calls = 0;
            {{{{static|}}}} const uint32_t address = {ONE};  // here
            km::spin(++calls + address % 2);""",
    ),
    warning(
        "a static in a command's body",
        "dynamic-initialiser",
        "`word2`",
        resident=True,
        writer="{{static|}} const uint32_t word2 = command.a2;  // here\nwriter.result(word2);",
    ),
    warning(
        "a global's constructor",
        "dynamic-initialiser",
        writer="""
            struct Count { uint32_t n; {{|constexpr}} Count() : n(3) {} };
            volatile uint32_t* const fixed = reinterpret_cast<volatile uint32_t*>(0x1000);
            Count count;  // here
            ---
            km::spin(count.n);""",
    ),
    warning(
        "the second of two statics, in a helper",
        "dynamic-initialiser",
        "`first`",
        compute="""
            inline uint32_t since(uint32_t now) {
                static uint32_t calls = 0,
                    first = {{now|0}};  // here
                return now - first + ++calls;
            }
            ---
            km::spin(since(km::wall()) % 8);""",
    ),
    warning(
        "an array on a mover's stack",
        "local-memory",
        "4816 of its 8192",
        reader=f"""
            __attribute__((noinline)) void work() {{  // here
                volatile uint32_t table[{{{{1500|1100}}}}];
                {FILL}
            }}
            ---
            work();""",
    ),
    warning(
        "a global table in compute",
        "local-memory",
        "leaves 2,016",
        "`table`",
        resident=True,
        writer="",
        compute=f"volatile uint32_t table[{{{{750|300}}}}];  // here\n---\n{FILL}",
    ),
    warning(
        "an increment",
        "assert-side-effect",
        "changes a variable",
        reader="""uint32_t n = 0;
            ASSERT({{++n|n + 1 >= 1 && n <= 2 && n != '=' && "a = b"[0] == 'a'}});  // here""",
    ),
    warning(
        "a wait",
        "assert-side-effect",
        "buffer's pages",
        resident=True,
        reader="cb_reserve_back(0, 1); cb_push_back(0, 1);",
        writer="""{{|writer.wait_front(0, 1);}}
            ASSERT({{writer.wait_front|cb_pages_available_at_front}}(0, 1));  // here
            cb_pop_front(0, 1);""",
    ),
    warning(
        "a function that counts",
        "assert-side-effect",
        "global",
        reader="""
            uint32_t taken;
            uint32_t next() { return {{++taken|taken + 1}}; }
            ---
            ASSERT(next() < 5);  // here
            km::spin(taken);""",
    ),
    warning(
        "a word that happens to be ready",
        "poll-not-volatile",
        "km::l1",
        semaphores=[1],
        reader="""auto* flag = reinterpret_cast<{{|volatile}} uint32_t*>(get_semaphore(0));
            while (*flag == 0) {}  // here""",
    ),
    warning(
        "a break, through CoreLocalMem",
        "poll-not-volatile",
        semaphores=[1],
        writer="""
            #include "api/core_local_mem.h"
            ---
            const CoreLocalMem<{{|volatile}} uint32_t> flags(get_semaphore(0));
            for (;;) { if (flags[0] >= 1) break; }  // here""",
    ),
    *(
        warning(
            name,
            "poll-not-volatile",
            semaphores=[1],
            reader="auto* flag = reinterpret_cast<{{|volatile}} uint32_t*>(get_semaphore(0));\n"
            f"{loop}  // here",
        )
        for name, loop in [
            ("a copy", "uint32_t seen;\ndo { seen = *flag; } while (seen == 0);"),
            ("a reference", "auto& ready = *flag;\nwhile (!ready) {}"),
        ]
    ),
    mistake(
        "a poll that is too early",
        "endless-loop",
        "must be volatile",
        error=km.CommandTimeout,
        reader="km::spin(2000); noc_semaphore_set(semaphore(0), 1);",
        writer="""auto* flag = reinterpret_cast<{{|volatile}} uint32_t*>(get_semaphore(0));
            while (!*flag) {}  // here""",
    ),
]


@each(MISTAKES)
def test_is_named(bench, case):
    check_named(bench, case)


@each(MISTAKES)
def test_twin_is_silent(bench, case):
    check_twin_is_silent(bench, case)


def test_a_loop_that_is_meant_to_be_endless_is_no_poll(bench):
    reader = """while (get_absolute_logical_x() == 7) {}
        if (*semaphore(0)) for (;;) {}"""
    assert bench.launch(reader=reader).findings == []


def test_a_warning_survives_the_cache(bench):
    for _ in range(2):
        build._remembered.clear()
        launch = bench.launch(compute=ALL + "binary_op_init_common(0, 0, 1);")
        assert [finding.rule for finding in launch.findings] == ["removed-call"]


def test_a_warning_adds_nothing_to_an_error(bench):
    with pytest.raises(km.ProgramError, match="undeclared identifier 'oops'") as caught:
        bench.launch(compute=ALL + "oops();\nmm_init(0, 0, 1);")
    assert "deprecated" not in str(caught.value)


@pytest.mark.parametrize("condition", ["++n", "(n = 5)", "n += 2", "n <<= 1", "n-- == 7"])
def test_a_condition_that_assigns_is_left_out(bench, condition):
    run, event = bench.command(writer=f"uint32_t n = 1; ASSERT({condition}); writer.result(n);")
    assert event.result == 1
    assert [finding.rule for finding in run.findings] == ["assert-side-effect"]


def test_assert_works_in_a_constant_expression(bench):
    source = """
        constexpr int one() { return 1; }
        constexpr int half(int n) { ASSERT(n % 2 != one()); return n / 2; }
        ---
        static_assert(half(4) == 2);"""
    assert bench.launch(reader=source).findings == []


def test_the_page_gives_each_removed_call_its_replacement():
    page = (Path(__file__).parents[2] / "book/reference/calls.md").read_text()
    section = page.partition("## What a card does not have")[2]
    headers = "".join(path.read_text() for path in (tools.INCLUDE / "api/compute").glob("*.h"))
    removed = re.findall(r'KM_REMOVED\([^;{]*?"\)\s+ALWI void (\w+)', headers)
    assert len(removed) == 26
    assert [name for name in removed if f"`{name}`" not in section] == []
