"""What only the `tenstorrent` back end does, with the real ttnn."""

import numpy as np
import pytest

import komorebi as km
from support.attached import needs_card
from support.bench import Bench

pytestmark = needs_card
LONG = 120


@pytest.fixture
def bench(tmp_path):
    made = Bench(tmp_path, "tenstorrent")
    with made.session:
        yield made


def test_the_rehearsal_keeps_a_stray_write_from_the_card(bench):
    writer = """
        if (command.a0) noc_async_write(get_write_ptr(0), source.get_noc_addr(8), 4096);
        noc_async_write_barrier();
        writer.result(7);
    """
    run = bench.load(writer=writer)
    assert run.wait(run.submit(1, (0, 1), result=True), LONG).result == 7
    with pytest.raises(km.KernelFault, match="in the rehearsal"):
        run.wait(run.submit(1, (0, 1), [1]), LONG)
    assert np.array_equal(bench.source.read(), bench.values)


def test_a_call_that_only_tt_metal_has_runs_and_the_next_rehearsal_sees_its_work(bench):
    writer = """
        const InterleavedAddrGen<false> only_on_a_card{0, 64};
        *km::l1(get_write_ptr(0)) = 99 + (only_on_a_card.get_noc_addr(0) == 0);
        noc_async_write(get_write_ptr(0), target.get_noc_addr(0), 16);
        noc_async_write_barrier();
    """
    bench.launch(options={"timeout": LONG}, writer=writer)
    assert "not on the virtual card" in bench.log.pop()

    reader = """
        noc_async_read_page(0, target, get_write_ptr(0));
        noc_async_read_barrier();
        if (*km::l1(get_write_ptr(0)) != 99) __builtin_trap();
    """
    launch = bench.launch(options={"timeout": LONG}, reader="cb_reserve_back(0, 1);" + reader)
    assert launch.trace().rehearsal
    assert bench.target.read()[0, 0] == 99


def test_the_headers_are_tenstorrents(bench):
    writer = """
        #if __has_include("hostdev/dev_msgs.h") && !defined(__clang__) && defined(WAYPOINT)
        writer.result(1);
        #endif
    """
    run = bench.load(writer=writer)
    assert run.wait(run.submit(1, (0, 1), result=True), LONG).result == 1


def test_a_folder_may_have_any_name(bench):
    bench.folder /= 'it\'s a $HOME "folder"'
    bench.folder.mkdir()
    run = bench.load(writer="writer.result(sizeof(TEXT));", defines={"TEXT": '"a $b"'})
    assert run.wait(run.submit(1, (0, 1), result=True), LONG).result == 5


@pytest.mark.parametrize("instructions", [16_000, 20_000])  # into the mailbox, and past it
def test_code_that_is_too_large_needs_more_kernel_bytes(bench, instructions):
    writer = f'if (command.a0) asm volatile(".rept {instructions}\\nnop\\n.endr");'
    with pytest.raises(km.KernelSizeError, match="larger kernel_bytes"):
        bench.load(writer=writer)
    assert np.array_equal(bench.source.read(), bench.values)
    bench.session.close()

    roomy = Bench(bench.folder, "tenstorrent", kernel_bytes=100_000)
    with roomy.session:
        run = roomy.load(writer=writer + "writer.result(3);", opt={"writer": "Os"})
        assert run.wait(run.submit(1, (0, 1), result=True), LONG).result == 3
