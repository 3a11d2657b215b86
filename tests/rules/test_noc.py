import pytest

import komorebi as km
from support.mistakes import check_named, check_twin_is_silent, each, mistake

# Core 0 of three sends a page to the others.
MULTICAST = """
    #define cores get_noc_multicast_addr
    cb_reserve_back(0, 1);
    const uint32_t page = get_write_ptr(0);
    if (me_ == 0) {
        %s  // here
        noc_async_write_barrier();
    }
    cb_push_back(0, 1);"""


def in_a_page(body):
    reserve = "cb_reserve_back(0, 2);\nconst uint32_t page = get_write_ptr(0);"
    return f"{reserve}\n{body}\ncb_push_back(0, 2);"


MISTAKES = [
    mistake(
        "pushed",
        "no-read-barrier",
        cores=120,
        reader="""
            cb_reserve_back(0, 1);
            noc_async_read_page(0, source, get_write_ptr(0));  // also
            {{|noc_async_read_barrier();}}
            cb_push_back(0, 1);  // here""",
    ),
    mistake(
        "loaded long afterwards, behind the wrong barrier",
        "no-read-barrier",
        "not a read barrier",
        writer=in_a_page("""
            noc_async_read_page(0, source, page);  // also
            noc_async_{{write|read}}_barrier();  // also
            km::spin(100000);
            (void)km::l1(page)[1000];  // here"""),
    ),
    mistake(
        "sent on, behind the other NoC's barrier",
        "no-read-barrier",
        reader=in_a_page("""
            noc_async_read_page(0, source, page);  // also
            noc_async_read_barrier({{1|0}});
            noc_async_write_page(0, target, page);  // here
            noc_async_write_barrier();"""),
    ),
    mistake(
        "popped",
        "source-still-sending",
        reader="cb_reserve_back(0, 1); *km::l1(get_write_ptr(0)) = 1; cb_push_back(0, 1);",
        writer="""
            cb_wait_front(0, 1);
            noc_async_write_page(0, target, get_read_ptr(0));  // also
            {{|noc_async_writes_flushed();}}
            cb_pop_front(0, 1);  // here
            noc_async_write_barrier();""",
    ),
    mistake(
        "stored to",
        "source-still-sending",
        writer=in_a_page("""
            for (uint32_t i = 0; i < 2; ++i) {
                km::l1(page)[0] = i + 1;  // here
                noc_async_write_page(i, target, page);  // also
                {{km::spin(50000);|noc_async_write_barrier();}}
            }"""),
    ),
    mistake(
        "read back after a flush",
        "sent-not-landed",
        "page 3",
        writer=in_a_page("""
            *km::l1(page) = 1;
            noc_async_write_page(3, target, page);  // also
            noc_async_{{writes_flushed|write_barrier}}();
            km::spin(50000);
            noc_async_read_page(3, target, page + 4096);  // here
            noc_async_full_barrier();"""),
    ),
    mistake(
        "another core is told about DRAM",
        "sent-not-landed",
        "of core 0",
        cores=2,
        reader=in_a_page("""
            if (me_ == 0) {
                *km::l1(page) = 1;
                noc_async_write_page(3, target, page);  // also
                noc_async_{{writes_flushed|write_barrier}}();
                noc_semaphore_inc(on_core(1, get_semaphore(0)), 1);
            } else {
                noc_semaphore_wait(semaphore(0), 1);
                km::spin(50000);
                noc_async_read_page(3, target, page);  // here
            }
            noc_async_full_barrier();"""),
    ),
    mistake(
        "the signal takes the other NoC; on one it needs no barrier",
        "sent-not-landed",
        cores=2,
        reader=in_a_page("""
            if (me_ == 0) {
                noc_async_write(page, on_core(1, page), 4096);  // also
                noc_semaphore_inc(on_core(1, get_semaphore(0)), 1, {{1|0}});
                noc_async_full_barrier(0);
                {{noc_async_full_barrier(1);|}}
            } else {
                noc_semaphore_wait(semaphore(0), 1);
                (void)km::l1(page)[100];  // here
            }"""),
    ),
    mistake(
        "a read",
        "in-flight-at-return",
        "1 read and 0 atomic increments",
        reader="""
            cb_reserve_back(0, 2);
            cb_push_back(0, 1);
            noc_async_read_page(0, source, get_write_ptr(0));  // here
            {{|noc_async_read_barrier();}}""",
    ),
    mistake(
        "an increment, behind a write barrier",
        "in-flight-at-return",
        "0 reads and 1 atomic increment",
        cores=2,
        writer="""
            noc_semaphore_inc(on_core(1 - me_, get_semaphore(0)), 1);  // here
            noc_async_{{write|atomic}}_barrier();""",
    ),
    mistake(
        "from DRAM; alike is enough",
        "misaligned-transfer",
        "by 64",
        "leaves 16",
        "leaves 0",
        reader=in_a_page("""
            noc_async_read(source.get_noc_addr(0, 16), page + {{0|16}}, 64);  // here
            noc_async_read_barrier();"""),
    ),
    mistake(
        "a write",
        "misaligned-transfer",
        "by 16",
        "leaves 4",
        writer=in_a_page("""
            km::l1(page)[4] = 1;
            noc_async_write(page + {{4|16}}, target.get_noc_addr(0), 32);  // here
            noc_async_write_barrier();"""),
    ),
    mistake(
        "a column and row for coordinates",
        "wrong-coordinates",
        "at (1, 0) sits the row of the PCIe",
        "is at (2, 2)",
        cores=2,
        reader="""
            noc_semaphore_inc(get_noc_addr({{1, 0|2, 2}}, get_semaphore(0)), 1);  // here
            noc_async_atomic_barrier();""",
    ),
    mistake(
        "core (0, 0)",
        "wrong-coordinates",
        "sits DRAM bank 0",
        reader=in_a_page("""
            noc_async_read(get_noc_addr({{0, 0|1, 2}}, page), page + 4096, 64);  // here
            noc_async_read_barrier();"""),
    ),
    mistake(
        "nothing is allocated there",
        "wrong-coordinates",
        "core 0",
        "in no buffer and no tensor",
        reader=in_a_page("""
            noc_async_write(page, on_core(0, {{0x100000|page + 4096}}), 64);  // here
            noc_async_write_barrier();"""),
    ),
    mistake(
        "a rounded-up share",
        "past-tensor",
        "On core 2",
        "page 8",
        "256 x 32 uint32 tensor",
        "8 pages",
        cores=3,
        reader=in_a_page("""
            const km::Partition share = {{km::Partition{me_ * 3u, 3}|km::partition(8, me_, 3)}};
            for (uint32_t i = 0; i < share.len; ++i) {
                noc_async_read_page(share.start + i, source, page);  // here
                noc_async_read_barrier();
            }"""),
    ),
    mistake(
        "write_pages gives up",
        "past-tensor",
        "2 pages from page 7",
        error=km.CommandTimeout,
        resident=True,
        writer=in_a_page("""
            const km::Tensor<0> tensor(get_common_arg_val<uint32_t>(1));
            km::l1(page)[0] = 1, km::l1(page)[1024] = 2;
            if (!km::write_pages(writer, command, tensor, {{7|6}}, 2, page)) return false;  // here
            noc_async_write_barrier();"""),
    ),
    mistake(
        "an unset word",
        "no-such-tensor",
        "takes 0x0",
        resident=True,
        reader=in_a_page("""
            const uint32_t address = {{command.a3|source.bank_base_address}};
            const auto tensor = TensorAccessor(TensorAccessorArgs<0>(), address);
            noc_async_read_page(0, tensor, page);  // here
            noc_async_read_barrier();"""),
    ),
    mistake(
        "a raw bank address",
        "no-such-tensor",
        "DRAM bank 3",
        reader=in_a_page("""
            const uint32_t address = {{0x40000000|source.bank_base_address}};
            noc_async_read(get_noc_addr_from_bank_id<true>(3, address), page, 64);  // here
            noc_async_read_barrier();"""),
    ),
    mistake(
        "another page size",
        "wrong-accessor",
        "2048",
        "4096",
        reader=in_a_page("""
            const InterleavedAddrGen<true> tensor{source.bank_base_address, {{2048|4096}} };
            noc_async_read_page(0, tensor, page);  // here
            noc_async_read_barrier();"""),
    ),
    mistake(
        "the sender is counted",
        "num-dests",
        "num_dests 3",
        "reaches 2: cores 1-2",
        cores=3,
        reader=MULTICAST
        % "noc_async_write_multicast(page, cores(1, 2, 3, 2, page), 4096, {{3|2}});",
    ),
    mistake(
        "loopback is not counted",
        "num-dests",
        "With loopback the sender counts",
        cores=3,
        reader=MULTICAST
        % "Semaphore<>(0).set_multicast<NocOptions::MCAST_INCL_SRC>(Noc(), 1, 2, 3, 2, {{2|3}});",
    ),
    mistake(
        "to itself alone",
        "multicast-rectangle",
        "only core 0 itself",
        cores=3,
        reader=MULTICAST
        % "noc_async_write_multicast(page, cores(1, 2, {{1|2}}, 2, page), 4096, 1);",
    ),
    mistake(
        "NoC 0's order on NoC 1",
        "multicast-rectangle",
        "reaches cores 2-11",
        cores=3,
        writer=MULTICAST
        % "noc_async_write_multicast(page, cores({{1, 2, 3, 2|3, 2, 1, 2}}, page), 4096, 2);",
    ),
    *(
        mistake(
            f"cleared at the start, {when} the increment",
            "semaphore-reset",
            cores=2,
            reader=f"""
                km::spin(me_ == {late} ? 20000 : 0);
                if (me_ == 0) {{
                    {{{{noc_semaphore_set(semaphore(0), 0);|}}}}  // here
                    noc_semaphore_wait(semaphore(0), 1);
                }} else {{
                    noc_semaphore_inc(on_core(0, get_semaphore(0)), 1);  // also
                    noc_async_atomic_barrier();
                }}""",
        )
        for when, late in (("after", 0), ("before", 1))
    ),
    mistake(
        "stored after the go-ahead",
        "semaphore-reset",
        cores=2,
        reader="""
            const uint64_t other = on_core(1 - me_, get_semaphore(0));
            for (uint32_t round = 0; round < 3; ++round) {
                if (me_ == 1) noc_semaphore_inc(other, 1);  // also
                noc_semaphore_wait_min(semaphore(0), me_ == 0 ? 1 : round + 1);
                if (me_ == 1) continue;
                {{noc_semaphore_inc(other, 1);|}}
                *semaphore(0) = 0;  // here
                {{|noc_semaphore_inc(other, 1);}}
            }
            noc_async_atomic_barrier();""",
    ),
    mistake(
        "already passed",
        "semaphore-passed",
        "exactly 1",
        "already 2",
        error=km.CommandTimeout,
        cores=3,
        reader="""
            if (me_ == 0) {
                km::spin(20000);
                noc_semaphore_wait{{|_min}}(semaphore(0), 1);  // here
            } else {
                noc_semaphore_inc(on_core(0, get_semaphore(0)), 1);  // also
                noc_async_atomic_barrier();
            }""",
    ),
    mistake(
        "in time only by luck",
        "semaphore-passed",
        cores=2,
        reader="""
            for (uint32_t i = 1; i <= 2; ++i) {
                if (me_ == 0) {
                    Semaphore<>(0).wait{{|_min}}(i);  // here
                } else {
                    km::spin(20000);
                    Semaphore<>(0).up(Noc(), 1, 2, 1);  // also
                    noc_async_atomic_barrier();
                }
            }""",
    ),
    mistake(
        "a signal that is never sent",
        "deadlock",
        "semaphore 2 to be 1",
        error=km.CommandTimeout,
        cores=2,
        reader="""
            if (me_ == 1) noc_semaphore_inc(on_core(0, get_semaphore({{1|2}})), 1);
            noc_async_atomic_barrier();
            if (me_ == 0) noc_semaphore_wait(semaphore(2), 1);  // here""",
    ),
]


@each(MISTAKES)
def test_is_named(bench, case):
    check_named(bench, case)


@each(MISTAKES)
def test_twin_is_silent(bench, case):
    check_twin_is_silent(bench, case)


@pytest.mark.parametrize(
    ("sender_spins", "receiver_spins", "rule"),
    [(0, 0, "semaphore-reset"), (30000, 0, "semaphore-reset"), (0, 30000, "semaphore-passed")],
)
def test_a_hand_off_races_with_its_next_command(bench, sender_spins, receiver_spins, rule):
    def twice(exclusive):
        run = bench.load(
            writer="""
                km::spin(me_ ? command.a0 : command.a1);
                if (me_) {
                    noc_semaphore_inc(on_core(0, get_semaphore(0)), 1);
                    noc_async_atomic_barrier();
                } else {
                    noc_semaphore_wait(semaphore(0), 1);
                    noc_semaphore_set(semaphore(0), 0);
                }"""
        )
        spins = [sender_spins, receiver_spins]
        run.wait([run.submit(1, (0, 2), spins, exclusive=exclusive) for _ in range(2)])
        run.stop()
        return run.findings

    assert twice(exclusive=True) == []
    with pytest.raises(km.KomorebiError) as caught:
        twice(exclusive=False)
    assert [finding.rule for finding in caught.value.findings] == [rule]


def test_a_freed_tensor_is_named(bench):
    run = bench.load(reader=in_a_page("noc_async_read_page(0, source, page);"))
    address = bench.source.address
    bench.source.free()
    assert bench.source.address == address
    bench.session.tensor(bench.values, "uint32", "tile")
    with pytest.raises(km.KernelFault, match="8 pages, has been freed"):
        run.wait(run.submit(1, (0, 1)))


def test_a_plain_kernel_may_read_one_block_beyond_uneven_rows(bench):
    rows = bench.session.tensor([[7, 8, 9]], "uint32", "row")
    reader = f"""
        const auto row = InterleavedAddrGen<true>{{{rows.address}, 12}}.get_noc_addr(0);
        noc_async_read(row, get_write_ptr(0), get_arg_val<uint32_t>(0));
        noc_async_read_barrier();
        noc_async_write(get_write_ptr(0), target.get_noc_addr(0), 12);
        noc_async_write_barrier();"""
    assert bench.launch(options={"args": {0: {"reader": [128]}}}, reader=reader).findings == []
    assert bench.target.read()[0, :3].tolist() == [7, 8, 9]
    with pytest.raises(km.KernelFault, match="past-tensor"):
        bench.launch(options={"args": {0: {"reader": [129]}}}, reader=reader)
