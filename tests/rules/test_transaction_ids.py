"""A barrier on one transaction id orders that id's transfers, and no others."""

import numpy as np
import pytest

from support.bench import buffer
from support.mistakes import check_named, check_twin_is_silent, each, mistake

START = """
    const uint32_t first = get_write_ptr(0), second = first + 4096;
    Noc noc;
    CoreLocalMem<uint32_t> near(first), far(second);
    constexpr auto kId = NocOptions::TXN_ID;
"""
FILLED = "for (uint32_t i = 0; i < 2048; ++i) km::l1(first)[i] = i;"
END = "noc_async_full_barrier(); noc_async_write_set_trid(0);"


def kernel(body, end=END):
    return f'#include "api/core_local_mem.h"\n---\n{START}{body}\n{end}'


MISTAKES = [
    mistake(
        "a load after the other id's barrier",
        "no-read-barrier",
        "only for transaction id 2, and that transfer has id 1",
        reader=kernel("""
            noc_async_read_set_trid(1);
            noc_async_read_page(0, source, first);  // also
            noc_async_read_set_trid(2);
            noc_async_read_page(1, source, second);
            noc_async_read_barrier_with_trid({{2|1}});  // also
            ASSERT(km::l1(first)[1] != 0);  // here"""),
    ),
    mistake(
        "a push of the block that is still coming",
        "no-read-barrier",
        reader=kernel("""
            cb_reserve_back(0, 2);
            noc.async_read<kId>(source, near, 4096, {.page_id = 0}, {}, {.trid = 1});
            noc.async_read<kId>(source, far, 4096, {.page_id = 1}, {}, {.trid = 2});  // also
            while (!noc.is_read_trid_flushed(1)) {}
            cb_push_back(0, 1);
            noc.async_read_barrier<kId>({.trid = {{1|2}} });
            cb_push_back(0, 1);  // here"""),
    ),
    mistake(
        "an id given only to a read with state",
        "no-read-barrier",
        "that transfer has id 0",
        reader=kernel("""
            noc_async_read_one_packet_set_state(source.get_noc_addr(0), 4096);
            {{|noc_async_read_set_trid(3);}}
            noc_async_read_one_packet_with_state_with_trid(source.get_noc_addr(0), 0, first, 3);
            noc_async_read_barrier_with_trid(3);
            ASSERT(km::l1(first)[1] != 0);  // here"""),
    ),
    mistake(
        "one source for two ids",
        "source-still-sending",
        "only for transaction id 2, and that transfer has id 1",
        reader=kernel(f"""{FILLED}
            noc.async_write<kId>(near, target, 96, {{}}, {{.page_id = 0}}, {{.trid = 1}});  // also
            noc.async_write<kId>(near, target, 96, {{}}, {{.page_id = 1}}, {{.trid = 2}});
            noc_async_write_flushed_with_trid(2);
            {{{{|noc_async_write_flushed_with_trid(1);}}}}
            km::l1(first)[0] = 99;  // here"""),
    ),
    mistake(
        "a read of what was only flushed",
        "sent-not-landed",
        reader=kernel(f"""{FILLED}
            noc_async_write_one_packet_with_trid(first, target.get_noc_addr(0), 4096, 1);  // also
            noc_async_write_one_packet_with_trid(first, target.get_noc_addr(1), 4096, 2);
            noc_async_write_{{{{flushed|barrier}}}}_with_trid(1);
            noc_async_read_page(0, target, second);  // here"""),
    ),
    mistake(
        "one id is never awaited",
        "in-flight-at-return",
        "returns with 1 read and",
        reader=kernel(
            """
            noc_async_read_set_trid(1);
            noc_async_read_page(0, source, first);  // here
            noc_async_read_set_trid(2);
            noc_async_read_page(1, source, second);
            noc_async_read_barrier_with_trid(2);
            {{|noc_async_read_barrier_with_trid(1);}}""",
            end="",
        ),
    ),
    mistake(
        "the last id is never flushed",
        "unsent-at-return",
        error=None,
        reader=kernel(
            f"""{FILLED}
            noc_async_write_one_packet_with_trid(first, target.get_noc_addr(0), 4096, 1);
            noc_async_write_one_packet_with_trid(first, target.get_noc_addr(1), 4096, 2);  // here
            noc_async_write_flushed_with_trid({{{{1|2}}}});""",
            end="noc_async_write_set_trid(0);",
        ),
    ),
    mistake(
        "a count of blocks as the id",
        "no-such-id",
        "id 16",
        error=None,
        reader=kernel("noc_async_read_set_trid({{16|15}});  // here"),
    ),
    mistake(
        "by a write of the Noc class",
        "id-left-set",
        error=None,
        writer=kernel(
            f"""{FILLED}
            noc.async_write<kId>(near, target, 64, {{}}, {{}}, {{.trid = 4}});  // here
            noc.async_write_barrier<kId>({{.trid = 4}});""",
            end="{{|noc_async_write_set_trid(0);}}",
        ),
    ),
]


@each(MISTAKES)
def test_it_is_named_and_its_twin_is_silent(bench, case):
    check_twin_is_silent(bench, case)
    check_named(bench, case)


@pytest.mark.parametrize(
    "wait",
    [
        "noc_async_read_barrier_with_trid(1);",
        "while (!ncrisc_noc_read_with_transaction_id_flushed(noc_index, 1)) {}",
    ],
)
def test_the_wait_ends_before_another_ids_long_read(bench, wait):
    body = f"""
        noc_async_read_set_trid(1);
        noc_async_read(source.get_noc_addr(0), first, 64);
        noc_async_read_set_trid(2);
        for (uint32_t page = 0; page < 7; ++page)
            noc_async_read_page(page, source, second + page * 4096);
        {wait}
        ASSERT(!noc.is_read_trid_flushed(2));
        noc_async_write(first, target.get_noc_addr(0), 64);"""
    launch = bench.launch(reader=kernel(body), buffers=[buffer(0, 8)], options={"trace": True})
    assert launch.findings == []
    assert np.array_equal(bench.target.read()[0, :16], bench.values[0, :16])
    barriers = launch.trace().select("barrier")
    assert (barriers["index"][0], barriers["count"][0]) == (0, 2)
