"""A profile's rows, against the trace's lanes and against costs that the kernels set."""

from collections import Counter

import numpy as np
import pytest

import komorebi as km
from komorebi.analysis import Lane, lanes_of, x280_lanes_of
from support import pipeline
from support.bench import buffer

READER = """
    cb_reserve_back(0, 8);
    for (int page = 0; page < 8; ++page) {
        noc_async_read_page(page, source, get_write_ptr(0) + 4096 * page);
    }
    noc_async_read_barrier();
    cb_push_back(0, 8);"""
COMPUTE = """
    #include "api/compute/compute_kernel_hw_startup.h"
    #include "api/compute/eltwise_unary/exp.h"
    #include "api/compute/matmul.h"
    ---
    compute_kernel_hw_startup<SrcOrder::Reverse>(0, 0, 1);
    cb_wait_front(0, 8);
    for (int tile = 0; tile < 8; ++tile) {
        tile_regs_acquire();
        matmul_init(0, 0);
        matmul_tiles(0, 0, tile, tile, 0);
        exp_tile_init();
        for (int turn = 0; turn < EXPS; ++turn) exp_tile(0);
        tile_regs_commit();
        cb_reserve_back(1, 1);
        tile_regs_wait();
        pack_tile(0, 1);
        tile_regs_release();
        cb_push_back(1, 1);
    }
    cb_pop_front(0, 8);"""
WRITER = "cb_wait_front(1, 8); cb_pop_front(1, 8);"


def computed(bench, exps, cores=1):
    buffers = [buffer(index, 8, 4096, "float32") for index in (0, 1)]
    bench.source = bench.session.tensor(np.zeros((256, 32)), "float32", "tile")
    given = {"reader": READER, "compute": COMPUTE, "writer": WRITER}
    return bench.launch(cores, buffers=buffers, defines={"EXPS": exps}, **given)


def at(profile, text, cpu):
    """The cycles working and waiting on the one line that holds this text."""
    [row] = (
        row
        for row in profile
        if row.cpu == cpu and text in profile.sources[row.file].split("\n")[row.line - 1]
    )
    return row.working, row.waiting


def in_rows(profile):
    sums = Counter()
    for row in profile:
        sums.update({(row.cpu, Lane.WORKING): row.working, (row.cpu, Lane.WAITING): row.waiting})
    return +sums


def in_lanes(trace):
    lanes = [(trace.cpus[cpu], lane) for (_, cpu), lane in lanes_of(trace).items()]
    threads = x280_lanes_of(trace).items()
    lanes += [("cluster {}, X280 core {}".format(*core), lane) for core, lane in threads]
    sums = Counter()
    for cpu, lane in lanes:
        for state in (Lane.WORKING, Lane.WAITING):
            sums[cpu, state] += int(np.diff(lane.times)[lane.states == state].sum())
    return +sums


def test_rows_add_up_to_the_lanes_and_units_go_to_the_line_that_asked(bench):
    launch = computed(bench, exps=2, cores=3)
    profile, trace = launch.profile(), launch.trace()
    assert in_rows(profile) == in_lanes(trace)
    assert {row.file for row in profile} == {"reader.cpp", "compute.cpp", "writer.cpp"}
    assert (profile.cores, profile.cycles) == ((0, 1, 2), round(launch.microseconds * 1350))
    assert [row.working + row.waiting for row in profile.rows] == sorted(
        (row.working + row.waiting for row in profile), reverse=True
    )

    one = launch.profile(core=1)
    steps = trace.select("math", core=1)
    for unit, index, call in (("matrix", 0, "matmul_tiles"), ("vector", 1, "exp_tile(0)")):
        busy = steps["peer_address"][steps["index"] == index].sum()
        assert one.use[f"{unit} unit"].used == busy > 8 * 32
        assert busy <= at(one, call, "math")[0] <= busy + 8 * 25
    assert at(one, "tile_regs_commit", "math")[0] < 8 * 15
    assert at(one, "tile_regs_wait", "pack")[1] > 0.9 * busy
    assert at(one, "read_barrier", "reader")[1] > 500


def test_no_compute_cpu_works_longer_because_another_is_slow(bench):
    working = [
        [in_lanes(trace)[cpu, Lane.WORKING] for cpu in ("unpack", "pack")]
        for trace in (computed(bench, exps).trace() for exps in (0, 1, 3))
    ]
    np.testing.assert_allclose(working[1:], [working[0]] * 2, rtol=0.1)


def test_math_waits_while_the_unpackers_are_slower(bench):
    compute = """
        #include "api/compute/compute_kernel_hw_startup.h"
        #include "api/compute/tile_move_copy.h"
        ---
        compute_kernel_hw_startup(0, 1);
        copy_init(0);
        cb_wait_front(0, 8);
        tile_regs_acquire();
        for (int turn = 0; turn < 200; ++turn) copy_tile(0, 0, 0);
        tile_regs_commit(); tile_regs_wait(); tile_regs_release();
        cb_pop_front(0, 8);"""
    bench.source = bench.session.tensor(np.zeros((256, 32)), "float32", "tile")
    buffers = [buffer(index, 8, 4096, "float32") for index in (0, 1)]
    profile = bench.launch(reader=READER, compute=compute, buffers=buffers).profile()
    working, waiting = at(profile, "copy_tile", "math")
    assert working < 200 * 20 < 200 * 44 < waiting
    assert profile.use["unpackers"].used == 200 * 4096 / 64
    assert at(profile, "copy_tile", "unpack")[0] == pytest.approx(200 * 4096 / 64, rel=0.01)


def test_a_helpers_lines_are_its_own_and_a_librarys_are_its_callers(bench):
    (bench.folder / "slow.h").write_text(
        "__attribute__((noinline)) void slow() {\nriscv_wait(7000);\n}\n"
    )
    reader = """
        #include "slow.h"
        volatile float x = 3;
        ---
        riscv_wait(1000);
        slow();
        for (int turn = 0; turn < 100; ++turn) x = x / 1.5f;
        while (*semaphore(0) == 0) {}"""
    launch = bench.launch(reader=reader, writer="riscv_wait(90000); *semaphore(0) = 1;")
    profile = launch.profile()
    assert in_rows(profile) == in_lanes(launch.trace())
    assert at(profile, "riscv_wait(1000)", "reader") == (pytest.approx(1000, abs=9), 0)
    assert at(profile, "riscv_wait(7000)", "reader") == (pytest.approx(7000, abs=9), 0)
    assert at(profile, "x / 1.5f", "reader")[0] > 100 * 50  # software floats
    assert at(profile, "while (*semaphore", "reader")[1] > 30_000


def test_a_seeded_run_that_a_rule_steps_through_adds_up_too(bench):
    reader = """
        #include "api/debug/assert.h"
        __attribute__((noinline)) bool fine(uint32_t n) { return n < 900; }
        ---
        cb_reserve_back(0, 1);
        volatile uint32_t unwritten = *km::l1(get_write_ptr(0));
        for (volatile uint32_t n = 0; n < 500; n = n + 1) ASSERT(fine(n));
        cb_push_back(0, 1);"""
    writer = "cb_wait_front(0, 1); cb_pop_front(0, 1);"
    launch = bench.launch(4, {"seed": 3}, reader=reader, writer=writer)
    rows, lanes = in_rows(launch.profile()), in_lanes(launch.trace())
    assert rows == lanes
    assert lanes["writer", Lane.WAITING] > 4 * 500 * 5


def test_the_use_of_dram_and_the_nocs(bench):
    reader = """
        cb_reserve_back(0, 2);
        for (int turn = 0; turn < 400; ++turn) {
            noc_async_read_page(turn % 8, source, get_write_ptr(0));
            if (turn % 100 == 99) noc_async_read_barrier();
        }
        cb_push_back(0, 2);"""
    launch = bench.launch(reader=reader)
    use, rate = launch.profile().use, 400 * 4096 / launch.microseconds / 1000
    assert use["DRAM"].used == pytest.approx(rate)
    assert use["DRAM"].peak == pytest.approx(500, rel=0.05)
    assert use["NoC 0"].used == pytest.approx(rate, rel=0.02)  # all of it comes in by one port
    assert (use["NoC 0"].share > 0.8, use["NoC 1"].share, use["packer"].share) == (True, 0, 0)


def test_a_loaded_run_is_profiled_as_far_as_it_has_got_and_is_not_disturbed():
    with km.Session() as session:
        run, submit = pipeline.start(session, delay=400, group=(5, 2))
        assert (len(run.profile()), run.profile().cores) == (0, ())
        run.wait(submit())
        first = run.profile()
        run.wait(submit())
    profile = run.profile()
    assert profile.cores == (5, 6)
    rows, lanes = in_rows(profile), in_lanes(run.trace())
    # The rows have the kernels' set-up too, which is in no command.
    assert all(0 <= rows[key] - cycles < 500 for key, cycles in lanes.items())
    key = "writer", Lane.WORKING
    assert rows[key] == pytest.approx(2 * in_rows(first)[key], rel=0.02)
    with pytest.raises(ValueError, match="core"):
        run.profile(core=120)


def test_a_failed_run_is_profiled_up_to_its_failure():
    with km.Session() as session:
        run, submit = pipeline.start(session, never_pops=True)
        with pytest.raises(km.CommandTimeout):
            run.wait(submit())
    rows, lanes = in_rows(run.profile()), in_lanes(run.trace())
    assert all(0 <= rows[key] - cycles < 500 for key, cycles in lanes.items())
    assert run.profile().cycles < 20_000


def test_a_profile_is_whole_past_the_traces_cap(bench):
    loop = "for (int turn = 0; turn < 300000; ++turn) {\n%s\n}"
    calls = "cb_reserve_back(0, 1); cb_push_back(0, 1); cb_wait_front(0, 1); cb_pop_front(0, 1);"
    launch = bench.launch(reader=loop % calls + "\nriscv_wait(12345);")
    assert launch.trace().truncated
    assert at(launch.profile(), "riscv_wait", "reader")[0] == pytest.approx(12345, abs=9)


def test_x280_cores_get_rows(x280):
    main = """
        static void serve(int cluster, int own, uint64_t unused) {
            kmx_message ask;
            while (own == 2 && kmx_port_open()) {
                if (kmx_port_asked(0, &ask) != KMX_OK) continue;
                for (volatile int turn = 0; turn < 2000; ++turn) {}
                kmx_port_answer(0, ask.sequence, 1, 2, 3);
            }
        }
        ---
        kmx_event event;
        kmx_port_run(COMMAND(1, 0, 0, 1), serve, 0, &event);"""
    writer = "for (int turn = 0; turn < 3; ++turn) km::spin(9000), port.call(0, 0, 0, message);"
    x280.words(main, writer=writer, serve={0: (1, 2)})
    profile, server = x280.run.profile(), "cluster 1, X280 core 2"
    rows, lanes = in_rows(profile), in_lanes(x280.run.trace())
    threads = [key for key in lanes if "X280" in key[0]]
    assert len(threads) >= 4
    assert [rows[key] for key in threads] == [lanes[key] for key in threads]
    working, waiting = at(profile, "volatile int turn", server)
    assert working > 3 * 2000 * 3 > 100 * waiting
    assert lanes[server, Lane.WAITING] > 3 * 8000
    assert at(profile, "kmx_port_run", "cluster 1, X280 core 0")[1] > working
    assert "X280 cores" in profile._repr_html_()
    assert "X280" not in repr(x280.run.profile(core=0))


def test_it_prints_and_draws_the_learners_text_as_text(bench, page):
    profile = bench.launch(reader="riscv_wait(5000);  // <img src=x> {0} &amp;").profile()
    assert repr(profile).split("\n")[2].endswith("riscv_wait(5000);  // <img src=x> {0} &amp;")
    page.set_content(profile._repr_html_())
    hot = page.get_by_text("riscv_wait(5000);  // <img src=x> {0} &amp;")
    cold = page.get_by_text("void kernel_main")
    colour = "cell => getComputedStyle(cell).backgroundColor"
    assert hot.evaluate(colour) == "rgba(235, 110, 20, 0.55)" != cold.evaluate(colour)


def test_use_leaves_out_what_moves_before_and_after_the_commands(bench):
    reader = f"""
        #include "komorebi/device/km_worker.hpp"
        void fetch(uint32_t pages) {{
            const auto source = TensorAccessor(TensorAccessorArgs<0>(), {bench.source.address});
            while (pages--) noc_async_read_page(pages % 8, source, get_write_ptr(0));
            noc_async_read_barrier();
        }}
        void kernel_main() {{
            cb_reserve_back(0, 2);
            fetch(50);
            km::Reader reader;
            reader.run([](const km_command_t&) {{ fetch(3); }});
            fetch(50);
        }}"""
    run = bench.load(reader=reader)
    event = run.wait(run.submit(1, (0, 1)))
    run.stop()
    use, rate = run.profile().use, 3 * 4096 / event.microseconds / 1000
    assert use["DRAM"].used == pytest.approx(rate)
    assert use["NoC 0"].used == pytest.approx(rate, rel=0.02)


def test_use_leaves_out_what_was_still_queued_at_a_failure(bench):
    reader = """
        cb_reserve_back(0, 2);
        for (int turn = 0; turn < 200; ++turn) {
            noc_async_read_page(turn % 8, source, get_write_ptr(0));
        }
        *km::l1(0x7000000) = 1;"""
    run = bench.load(reader=reader)
    with pytest.raises(km.KernelFault):
        run.wait(run.submit(1, (0, 40)))
    use = run.profile().use
    assert all(0.2 < use[part].used / use[part].peak <= 1 for part in ("DRAM", "NoC 0"))


def test_start_up_goes_to_the_cpus_own_kernel_main(bench):
    movement = """#include "api/dataflow/dataflow_api.h"
        #if NOC_INDEX == 0
        void kernel_main() { riscv_wait(100); }
        #else
        void kernel_main() { riscv_wait(200); }
        #endif"""
    rows = bench.launch(movement=movement).profile()
    assert {(row.cpu, row.line) for row in rows} == {("reader", 3), ("writer", 5)}
