import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import komorebi as km
from support.bench import Bench, buffer

SEEDS = [None, 1, 2, 3]


@pytest.mark.parametrize(
    ("read", "write"),
    [
        ("noc_async_read_page(i, source, page)", "noc_async_write_page(i, target, page)"),
        ("noc_async_read_tile(i, source, page)", "noc_async_write_tile(i, target, page)"),
        (
            "noc_async_read(get_noc_addr(i, source), page, 4096)",
            "for (int half : {0, 2048})"
            " noc_async_write_one_packet(page + half, target.get_noc_addr(i, half), 2048)",
        ),
        (
            "noc_async_read_one_packet_set_state(source.get_noc_addr(i), 4096);"
            "noc_async_read_one_packet_with_state(source.get_noc_addr(i), page)",
            "noc_async_write_one_packet_set_state(target.get_noc_addr(i), 4096);"
            "noc_async_write_one_packet_with_state(page, target.get_noc_addr(i))",
        ),
        (
            "Noc().async_read(source, CircularBuffer(0), 4096, {.page_id = i}, {})",
            "Noc().async_write(CircularBuffer(0), AllocatorBank<AllocatorBankType::DRAM>(), 4096,"
            " {}, {.bank_id = i, .addr = target.get_bank_base_address()})",
        ),
    ],
)
def test_every_spelling_copies(bench, read, write):
    launch = bench.launch(
        reader=f"""
            for (uint32_t i = 0; i < 8; ++i) {{
                cb_reserve_back(0, 1);
                const uint32_t page = get_write_ptr(0);
                {read};
                noc_async_read_barrier();
                cb_push_back(0, 1);
            }}""",
        writer=f"""
            #include <initializer_list>
            ---
            for (uint32_t i = 0; i < 8; ++i) {{
                while (!cb_pages_available_at_front(0, 1)) {{}}
                const uint32_t page = get_read_ptr(0);
                {write};
                noc_async_write_barrier();
                cb_pop_front(0, 1);
            }}""",
    )
    assert launch.findings == []
    assert (bench.target.read() == bench.values).all()


@pytest.mark.parametrize("seed", SEEDS)
def test_the_standard_multicast_needs_no_barrier(bench, seed):
    """Core 0 hands eight tiles to three others, each of which keeps every third."""
    launch = bench.launch(
        cores=4,
        options={"seed": seed},
        reader="""
            for (uint32_t i = 0; i < 8; ++i) {
                cb_reserve_back(0, 1);
                const uint32_t page = get_write_ptr(0);
                if (me_ == 0) {
                    noc_async_read_page(i, source, page);
                    noc_async_read_barrier();
                    noc_semaphore_wait(semaphore(0), 3);
                    noc_semaphore_set(semaphore(0), 0);
                    const uint64_t others = get_noc_multicast_addr(2, 2, 4, 2, 0);
                    noc_async_write_multicast(page, others | page, 4096, 3);
                    noc_semaphore_set(semaphore(1), VALID);
                    noc_semaphore_set_multicast(get_semaphore(1), others | get_semaphore(1), 3);
                } else {
                    noc_semaphore_set(semaphore(1), INVALID);
                    noc_semaphore_inc(on_core(0, get_semaphore(0)), 1);
                    noc_semaphore_wait(semaphore(1), VALID);
                }
                cb_push_back(0, 1);
            }
            noc_async_writes_flushed();""",
        writer="""
            for (uint32_t i = 0; i < 8; ++i) {
                cb_wait_front(0, 1);
                if (me_ == 1 + i % 3) noc_async_write_page(i, target, get_read_ptr(0));
                noc_async_writes_flushed();
                cb_pop_front(0, 1);
            }""",
    )
    assert launch.findings == []
    assert (bench.target.read() == bench.values).all()


def test_semaphores_arguments_and_coordinates(bench):
    """Every core adds its argument to the last one's semaphore, which starts at 1000."""
    total = bench.session.tensor(np.zeros((120, 4)), "uint32", shard_grid=bench.session.grid)
    x, y = bench.session.nocs().noc_xy[11, 9]
    bench.launch(
        cores=120,
        semaphores=[0, 1000],
        args=lambda core: {"writer": [core, x, y, total.address]},
        writer="""
            const uint32_t x = get_arg_val<uint32_t>(1), y = get_arg_val<uint32_t>(2);
            Semaphore<> sum(1);
            sum.up(Noc(), x, y, get_arg_val<uint32_t>(0));
            Noc().async_atomic_barrier();
            if (my_x[1] == x && my_y[1] == y) sum.wait(1000 + 119 * 60);
            auto own = km::l1(get_arg_val<uint32_t>(3));
            own[0] = sum.value();
            own[1] = my_x[0] | my_y[0] << 16;""",
    )
    assert total.read()[:, 0].tolist() == [1000] * 119 + [1000 + sum(range(120))]
    assert total.read()[:, 1].tolist() == bench.session.nocs().words


def test_a_tensor_in_l1_has_an_accessor(bench):
    shared = bench.session.tensor(bench.values, "uint32", "tile", shard_grid=(2, 2))
    bench.launch(
        compile_args={"reader": [*bench.target.accessor_args(), *shared.accessor_args()]},
        defines={"SHARED": shared.address},
        reader="""
            constexpr auto first = TensorAccessorArgs<0>();
            constexpr auto second = TensorAccessorArgs<first.next_compile_time_args_offset()>();
            const auto shared = TensorAccessor(second, SHARED);
            cb_reserve_back(0, 1);
            for (uint32_t i = 0; i < 8; ++i) {
                ASSERT(shared.is_local_page(i) == (i < 2));
                noc_async_read_page(i, shared, get_write_ptr(0));
                noc_async_read_barrier();
                noc_async_write_page(i, target, get_write_ptr(0));
                noc_async_write_barrier();
            }
            cb_push_back(0, 1);""",
    )
    assert not shared.in_dram
    assert (bench.target.read() == bench.values).all()


STREAMS = """
    const auto pattern = km::Pattern::of(command.a3);
    const km::Tensor<0> from(command.a4);
    const auto to = TensorAccessor(TensorAccessorArgs<0>(), command.a5);
    const km::Stream in(km::kMoveRead, from, command.a0, command.a1, command.a2, command.a6,
                        {0, 1}, pattern);
    const km::Stream out(km::kMoveWrite, to, command.a0, command.a1, command.a2, command.a6,
                        {0, 1}, pattern);
    return movement.move(in, out);"""


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    first=st.integers(0, 9),
    tiles=st.integers(0, 30),
    block=st.sampled_from([1, 2, 3, 6]),
    letters=st.text("AB", min_size=1, max_size=24),
    repetitions=st.integers(1, 2),
    seed=st.integers(0, 99),
)
def test_two_streams_make_a_copy(tmp_path_factory, first, tiles, block, letters, repetitions, seed):
    bench = Bench(tmp_path_factory.mktemp("streams"))
    values = np.arange(1, 40 * 1024 + 1).reshape(40, 32, 32)
    source = bench.session.tensor(values, "uint32", "tile")
    target = bench.session.tensor(0 * values, "uint32", "tile")
    pattern = km.Pattern(letters)
    run, _ = bench.command(
        words=[first, tiles, block, pattern.word, source.address, target.address, repetitions],
        options={"seed": seed},
        buffers=[km.BufferPair(0, 1, "uint32", 4096, (6, 12))],
        movement=STREAMS,
    )
    expected = 0 * values
    expected[first : first + tiles] = values[first : first + tiles]
    assert (target.read() == expected).all()
    assert run.findings == []
    blocks = -(-tiles // block)
    for mover, cpu in (("A", "reader"), ("B", "writer")):
        pushes = run.trace().select("push", cpu=cpu)
        assert len(pushes) == repetitions * len(pattern.blocks(mover, blocks))


def test_streams_wait_for_compute(bench):
    bench.command(
        buffers=[km.BufferPair(0, 1, "uint32", 4096, 2)],
        movement="""
            const km::Stream in(km::kMoveRead, source, 0, 8, 1, 1, {0, 1}, km::Pattern::of(0x202));
            return movement.move(in);""",
        compute="""
            #include "komorebi/device/km_movement.hpp"
            ---
            for (uint32_t block = 0; block < 8; ++block) {
                const uint32_t half = km::block_half({0, 1}, km::Pattern::of(0x202), block);
                if (!compute.wait_front(half, 1)) return;
                km::spin(5000);
                cb_pop_front(half, 1);
            }""",
    )
    assert bench.log == []


def test_partitions_cover_every_item_once(bench):
    shares = bench.session.tensor(np.zeros((120, 4)), "uint32", shard_grid=(12, 10))
    rng = np.random.default_rng(5)
    for items in [0, 1, 119, 2**32 - 1, *rng.integers(0, 1000, 8)]:
        first = rng.integers(120)
        count = rng.integers(1, 121 - first)
        run = bench.load(
            reader="""
                const km::Group group = km::group_of(command, reader.me());
                const km::Partition share = km::partition(command.a0, group.rank, group.size);
                km::l1(command.a1)[0] = share.start;
                km::l1(command.a1)[1] = share.len;"""
        )
        run.submit(0, (first, count), [items, shares.address])
        run.stop()
        starts, lengths = shares.read()[first : first + count, :2].astype(np.int64).T
        assert lengths.tolist() == [items // count + (r < items % count) for r in range(count)]
        assert starts.tolist() == [0, *np.cumsum(lengths)[:-1]]


def test_narrow_rows_have_aligned_pages(bench):
    rows = bench.session.tensor(np.arange(60).reshape(12, 5), "uint16")
    assert (rows.page_bytes, rows.aligned_page_bytes) == (10, 64)
    _, event = bench.command(
        words=[rows.address],
        buffers=[buffer(page_bytes=64, format="uint16")],
        compile_args={"writer": rows.accessor_args()},
        writer="""
            cb_reserve_back(0, 1);
            noc_async_read_page(11, km::Tensor<0>(command.a0), get_write_ptr(0));
            noc_async_read_barrier();
            writer.result(reinterpret_cast<uint16_t*>(get_write_ptr(0))[4]);
            cb_push_back(0, 1);""",
    )
    assert event.result == 59


def test_dprint_is_tagged_by_core_and_cpu(bench, capsys):
    bench.launch(
        cores=[13],
        reader=r"""
            DPRINT("{} {} {:#x} {:5.2f} {}", -3, uint64_t{1} << 40, 255u, 2.5f, 0.1f);
            DPRINT(" {1} {0} {{}}\n", true, "text");
            DPRINT("{} {} {}\x1b", bf16_t(0x3FC0), 'c', 0.25);""",
        compute=r'DPRINT_MATH("only math\n");',
    )
    assert sorted(capsys.readouterr().out.splitlines()) == [
        "[core 13 math] only math",
        "[core 13 reader] -3 1099511627776 0xff  2.50 0.1 text true {}",
        "[core 13 reader] 1.5 c 0.25?",
    ]


def test_endless_printing_is_capped(bench, capsys):
    with pytest.raises(km.CommandTimeout):
        bench.launch(reader=r'for (;;) DPRINT("again\n");', options={"deadline": 0.01})
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == 20_001
    assert "not shown" in lines[-1]
