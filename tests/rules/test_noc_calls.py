"""What the NoC's hardware asks of a call, and where it does otherwise than a call suggests."""

import pytest

from support.bench import buffer
from support.mistakes import check_named, check_twin_is_silent, each, mistake

LARGE = {"buffers": [buffer(0, 8), buffer(1, 8)]}
PAGES = """
    const uint32_t page = get_write_ptr(0), other = get_write_ptr(1);
    for (uint32_t i = 0; i < get_local_cb_interface(0).fifo_size / 4; ++i) km::l1(page)[i] = i;
    const auto row = [](uint32_t at) { return get_noc_multicast_addr(2, 2, 3, 2, at); };
    Noc noc;
    CoreLocalMem<uint32_t> near(page), far(other);
"""


def on_core_0(body, end="noc_async_full_barrier();"):
    """`page` is filled and `other` is free. `row` leads to cores 1 and 2, from the reader."""
    return f'#include "api/core_local_mem.h"\n---\nif (me_ != 0) return;{PAGES}{body}\n{end}'


def warning(name, rule, *says, body, end="noc_async_full_barrier();", role="reader", **given):
    return mistake(name, rule, *says, error=None, cores=3, **{role: on_core_0(body, end)}, **given)


MISTAKES = [
    warning(
        "an empty tail",
        "zero-length",
        "write of 0 bytes",
        body="noc_async_write(page, target.get_noc_addr(0), {{0|16}});  // here",
    ),
    warning(
        "a read by the Noc class",
        "zero-length",
        "read of 0 bytes",
        body="noc.async_read(source, far, {{0|64}}, {.page_id = 1}, {});  // here",
    ),
    mistake(
        "a write",
        "wrapped-length",
        "negative number -512",
        reader=on_core_0("noc_async_write_page(0, target, page, 1024 - {{1536|512}});  // here"),
    ),
    mistake(
        "a read with state",
        "wrapped-length",
        reader=on_core_0("""
            noc_async_read_set_state(get_noc_addr(page));
            noc_async_read_with_state(page, other, 64 - {{80|16}});  // here"""),
    ),
    warning(
        "a variable",
        "address-cut",
        "DRAM bank 0",
        "uint64_t",
        body="""const {{uint32_t|uint64_t}} from = source.get_noc_addr(1);
            noc_async_read(from, other, 4096);  // here""",
    ),
    warning(
        "a tensor's own address",
        "address-cut",
        body="""const uint32_t address = get_common_arg_val<uint32_t>(1);
            noc_async_write(page, {{address|target.get_noc_addr(0)}}, 64);  // here""",
    ),
    mistake(
        "a semaphore's address in 32 bits",
        "wrong-coordinates",
        "cut to 32 bits",
        cores=2,
        reader=on_core_0("""
            const {{uint32_t|uint64_t}} there = on_core(1, get_semaphore(0));
            noc_semaphore_inc(there, 1);  // here"""),
    ),
    warning(
        "a read",
        "packet-too-long",
        "32768 bytes",
        body="noc_async_read{{_one_packet|}}(get_noc_addr(page), other, 32768);  // here",
        **LARGE,
    ),
    warning(
        "a promise to the Noc class",
        "packet-too-long",
        body="""const UnicastEndpoint core;
            constexpr auto kPlain = NocOptions::DEFAULT;
            noc.async_write<kPlain, {{4096|32768}}>(near, core, 32768, {}, {2, 2, other});  // here
        """,
        **LARGE,
    ),
    warning(
        "a state",
        "packet-too-long",
        body="""noc_async_write_one_packet_set_state(on_core(1, other), {{16400|16384}});
            noc_async_write_one_packet_with_state(page, other);  // here""",
        **LARGE,
    ),
    warning(
        "a multicast",
        "packet-too-long",
        body="noc_async_write_multicast{{_one_packet|}}(page, row(other), 20000, 2);  // here",
        **LARGE,
    ),
    warning(
        "an increment comes between",
        "link-left-open",
        "increment goes another way",
        body="""noc_async_write_multicast(page, row(other), 1024, 2, true);  // also
            {{|noc_semaphore_set_multicast(get_semaphore(1), row(get_semaphore(1)), 2);}}
            noc_semaphore_inc(on_core(1, get_semaphore(0)), 1);  // here""",
    ),
    warning(
        "another rectangle",
        "link-left-open",
        body="""Semaphore<> ready(0), done(1);
            ready.set_multicast(noc, 2, 2, 3, 2, 2, true);  // also
            done.set_multicast(noc, 2, 2, {{2, 2, 1|3, 2, 2}});  // here""",
    ),
    warning(
        "the last of a chain",
        "link-left-open",
        "returns without another",
        body="""for (uint32_t i = 0; i < 2; ++i) {
                const uint64_t to = get_noc_multicast_addr(1, 2, 3, 2, other + 64 * i);
                noc_async_write_multicast_loopback_src(page, to, 64, 3, {{true|i < 1}});  // here
            }""",
    ),
    warning(
        "the reader writes",
        "other-noc",
        "on NoC 1, but its own is NoC 0",
        body="noc_async_write_page(0, target, page, 0, 0, {{1|0}});  // here",
        end="noc_async_write_barrier({{1|0}});",
    ),
    warning(
        "the writer waits",
        "other-noc",
        "barrier on NoC 0",
        role="writer",
        body="Noc({{0|noc_index}}).async_read_barrier();  // here",
    ),
    warning(
        "a plain read comes between",
        "state-lost",
        "meant to move 64 bytes",
        body="""noc_async_read_one_packet_set_state(get_noc_addr(page), 64);
            noc_async_read(get_noc_addr(page), other + 64, 32);  // also
            {{|noc_async_read_one_packet_set_state(get_noc_addr(page), 64);}}
            noc_async_read_one_packet_with_state(page, other);  // here""",
    ),
    warning(
        "an inline write comes between, where a semaphore's would not matter",
        "state-lost",
        "to (2, 2)",
        body="""const UnicastEndpoint core;
            const uint64_t flag = on_core(2, get_semaphore(0));
            noc.set_async_write_state(core, 64, {2, 2, other});
            {{noc_inline_dw_write(flag, 1)|noc_semaphore_set_remote(page, flag)}};  // also
            noc.async_write_with_state(near, core, 64, {}, {2, 2, other});  // here""",
    ),
    warning(
        "only one of the two is posted",
        "state-lost",
        "No _set_state call",
        body="""noc_async_write_one_packet_set_state<true>(on_core(1, other), 64);
            noc_async_write_one_packet_with_state<{{false|true}}>(page, other);  // here""",
    ),
    warning(
        "one byte",
        "byte-enables",
        "0xaabbccdd",
        body="noc_inline_dw_write(on_core(1, other), 0xAABBCCDD, {{1|0xF}});  // here",
    ),
    warning(
        "the Noc class",
        "byte-enables",
        body="noc.inline_dw_write(UnicastEndpoint(), 7, {2, 2, other}{{, 3|}});  // here",
    ),
    warning(
        "a multicast and the atomic barrier",
        "unsent-at-return",
        "1 write",
        body="noc_semaphore_set_multicast(page, row(get_semaphore(0)), 2);  // here",
        end="noc_async_{{atomic_barrier|writes_flushed}}();",
    ),
    warning(
        "posted writes and the write barrier",
        "unsent-at-return",
        "2 posted writes",
        role="writer",
        body="""for (uint32_t i = 0; i < 2; ++i)
                noc.async_write<NocOptions::POSTED>(near, target, 64, {}, {.page_id = i});  // here
        """,
        end="noc.{{async_write_barrier|async_writes_flushed<NocOptions::POSTED>}}();",
    ),
    warning(
        "a posted increment",
        "unsent-at-return",
        "acknowledges those",
        body="noc_semaphore_inc<true>(on_core(1, get_semaphore(0)), 1);  // here",
        end="noc_async_{{posted_writes_flushed|atomic_barrier}}();",
    ),
    warning(
        "an answered increment vouches only for what came before it",
        "unsent-at-return",
        body="""{{noc_semaphore_inc(on_core(1, get_semaphore(0)), 1);|}}
            noc_async_write(page, on_core(1, other), 64);  // here
            {{|noc_semaphore_inc(on_core(1, get_semaphore(0)), 1);}}""",
        end="noc_async_atomic_barrier();",
    ),
    mistake(
        "a reply shows that it has left",
        "unsent-at-return",
        error=None,
        cores=2,
        reader="""
            if (me_ == 0) {
                noc_inline_dw_write(on_core(1, get_semaphore(0)), 1);  // here
                {{|noc_semaphore_wait(semaphore(1), 1);}}
            } else {
                noc_semaphore_wait(semaphore(0), 1);
                {{|noc_semaphore_inc(on_core(0, get_semaphore(1)), 1);}}
                noc_async_atomic_barrier();
            }""",
    ),
    warning(
        "an increment",
        "undeclared-semaphore",
        "semaphore 9",
        "declares none",
        "[0] * 10",
        semaphores=[],
        twin={"semaphores": [0] * 10},
        body="noc_semaphore_inc(on_core(1, get_semaphore(9)), 1);  // here",
    ),
    warning(
        "the Semaphore class",
        "undeclared-semaphore",
        "only 1 semaphore",
        semaphores=[0],
        body="""(void)Semaphore<>(0).value();
            (void)Semaphore<>({{1|0}}).value();  // here""",
    ),
]


@each(MISTAKES)
def test_is_named(bench, case):
    check_named(bench, case)


@each(MISTAKES)
def test_twin_is_silent(bench, case):
    check_twin_is_silent(bench, case)


def first_words(bench, body):
    send = "noc_async_full_barrier(); noc_async_write_page(0, target, other);"
    fill = "for (uint32_t i = 0; i < 1024; ++i) km::l1(other)[i] = 0x11111111;"
    bench.launch(reader=on_core_0(f"{fill}{body}{send}"))
    return bench.target.read()[0].tolist()


def test_an_inline_write_takes_the_whole_word(bench):
    words = first_words(bench, "noc_inline_dw_write(get_noc_addr(other), 0xAABBCCDD, 1);")
    assert words[0] == 0xAABBCCDD


def test_a_lost_state_still_moves_what_was_meant(bench):
    words = first_words(
        bench,
        """noc_async_read_one_packet_set_state(get_noc_addr(page), 32);
        noc_async_read(get_noc_addr(page), other + 2048, 16);
        noc_async_read_one_packet_with_state(page, other);""",
    )
    assert words[:9] == [*range(8), 0x11111111]


@pytest.mark.parametrize("posted", [False, True])
def test_each_flush_waits_only_for_its_own_kind_of_write(bench, posted):
    def cycles(flush):
        _, event = bench.command(
            writer=f"""
                const uint32_t page = get_write_ptr(0), start = km::wall();
                noc_async_write<32768, true, {int(posted)}>(page, on_core(0, page + 16384), 16384);
                noc_async_{flush}();
                writer.result(km::wall() - start);
                noc_async_full_barrier();""",
            options={"checks": "warn"},
            **LARGE,
        )
        return event.result

    leaving = 16384 // 64
    assert (cycles("posted_writes_flushed") >= leaving) == posted
    assert (cycles("writes_flushed") >= leaving) != posted


def test_a_page_longer_than_a_packet_is_split(bench):
    wide = bench.session.tensor([[0] * 8192], "uint32")
    launch = bench.launch(
        reader=on_core_0("noc_async_write_page(0, source, page);"),
        compile_args={"reader": wide.accessor_args()},
        common_args={"reader": [wide.address]},
        **LARGE,
    )
    assert launch.findings == []
    assert wide.read()[0, -1] == 8191
