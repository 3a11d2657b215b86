"""Limited waits, deadlines and programs that do not load. The session outlives each."""

import numpy as np
import pytest

import komorebi as km
from support.bench import buffer

LONG = 120
BRIEF = 20e-6  # of the card's time


def times_out(run, *submitted):
    with pytest.raises(km.CommandTimeout) as caught:
        run.wait(run.submit(1, *submitted), LONG)
    return caught.value


def assert_usable(bench):
    run = bench.load(writer="writer.result(42);")
    assert run.wait(run.submit(1, (0, 1), result=True), LONG).result == 42
    run.stop(LONG)
    assert np.array_equal(bench.source.read(), bench.values)


def test_a_wait_gives_up_at_its_limit(bench):
    writer = "if (writer.me() == 4 && !writer.wait_front(0, 1)) return false;"
    error = times_out(bench.load({"wait": BRIEF}, writer=writer), (3, 2))
    assert (error.handle, error.sequence, error.group, error.cores) == (1, 1, (3, 2), [4])
    assert error.given_up == {4: {"writer": {"code": "timeout", "where": "data"}}}
    assert_usable(bench)


def test_a_wait_gives_up_at_the_deadline(bench):
    reader = "while (reader.reserve(0, 1)) cb_push_back(0, 1);"
    run = bench.load({"deadline": BRIEF}, reader=reader, writer="")
    error = times_out(run, (0, 1))
    assert error.given_up == {0: {"reader": {"code": "deadline", "where": "room"}}}
    assert run.state()[0]["reader"] == {"code": "deadline", "where": "room"}
    assert run.stop()["status"] == "timeout"


def test_a_writer_that_returns_false_never_reports(bench):
    run = bench.load(writer="if (command.a0) return false;")
    assert run.wait(run.submit(1, (0, 1), [0]), LONG).kind == "done"
    assert times_out(run, (0, 1), [1]).handle == 2
    with pytest.raises(km.KomorebiError, match="is over"):
        run.submit(1)


def test_an_endless_loop_misses_its_deadline(bench):
    writer = "for (volatile uint32_t step = 0;; step = step + 1) {}"
    error = times_out(bench.load({"deadline": BRIEF}, writer=writer), (7, 1))
    assert "within its deadline" in str(error)
    assert error.cores == [7]
    assert_usable(bench)


def test_compute_that_waits_in_vain_ends_the_run(bench):
    compute = """
        #include "api/compute/tile_move_copy.h"
        #include "api/compute/common.h"
        #include "komorebi/device/km_worker.hpp"
        void kernel_main() {
            km::Compute compute;
            compute_kernel_hw_startup(0, 1);
            copy_init(0);
            compute.run([&](const km_command_t&) {
                if (!compute.wait_front(0, 1)) return;
                tile_regs_acquire();
                copy_tile(0, 0, 0);
                tile_regs_commit();
                tile_regs_wait();
                tile_regs_release();
                cb_pop_front(0, 1);
            });
        }
    """
    buffers = [buffer(index, 2, 2048, "bfloat16") for index in (0, 1)]
    error = times_out(bench.load({"wait": BRIEF}, compute=compute, buffers=buffers), (0, 1))
    assert error.given_up[0]["unpack"] == {"code": "timeout", "where": "data"}
    assert_usable(bench)


@pytest.mark.parametrize(
    ("reader", "where"),
    [
        ("reader.reserve(0, 3);", "room"),
        ("km::read_pages(reader, command, km::Tensor<0>(command.a0), 8, 1, 0);", "pagerange"),
    ],
)
def test_a_bad_request_is_refused(bench, reader, where):
    run = bench.load({"checks": "warn"}, reader=reader, writer="")
    error = times_out(run, (0, 1), [bench.source.address])
    assert error.given_up[0]["reader"] == {"code": "bad_item", "where": where}


def test_a_launch_that_never_returns_misses_its_deadline(bench):
    with pytest.raises(km.CommandTimeout) as caught:
        bench.launch(
            2, {"deadline": BRIEF, "timeout": LONG}, reader="if (me_) cb_wait_front(0, 1);"
        )
    assert caught.value.cores == [1]
    assert_usable(bench)


def test_a_compile_error_names_the_line(bench):
    with pytest.raises(km.ProgramError, match=r"writer\.cpp:2:\d+: error: .*nonsense"):
        bench.load(writer="void kernel_main() {\n    nonsense();\n}")
    assert_usable(bench)


def test_buffers_may_fill_l1_and_no_more(bench):
    pages = bench.session.l1()[1] // 64
    with pytest.raises(km.L1BudgetError):
        bench.load(writer="", buffers=[buffer(0, pages + 1, 64)])
    run = bench.load(writer="writer.result(get_write_ptr(0));", buffers=[buffer(0, pages, 64)])
    assert run.wait(run.submit(1, (0, 1), result=True), LONG).result + pages * 64 == 1_572_864
