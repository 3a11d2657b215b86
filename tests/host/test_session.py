import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import komorebi as km


def test_the_card():
    with km.Session() as session:
        assert (session.grid, session.dram_banks) == ((12, 10), 8)
        assert session.l1() == (70656, 1461120)
        assert session.nocs().panels == [(0, 5), (6, 11)]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    shape=st.lists(st.integers(1, 70), min_size=1, max_size=2),
    dtype=st.sampled_from(["bfloat16", "float32", "float16", "int32", "uint32", "uint16", "uint8"]),
    layout=st.sampled_from(["row", "tile"]),
    grid=st.none() | st.tuples(st.integers(1, 12), st.integers(1, 10)),
)
def test_tensors_keep_their_values_beside_others(shape, dtype, layout, grid):
    arrays = np.random.default_rng(0).integers(0, 200, (3, *shape[::-1]))
    with km.Session() as session:
        tensors = [session.tensor(array.T, dtype, layout, grid) for array in arrays]
        for array, tensor, stored in zip(arrays, tensors, session.read(*tensors), strict=True):
            assert stored.shape == (tensor.pages, tensor.page_bytes)
            values = np.atleast_2d(tensor.read())
            rows, columns = np.atleast_2d(array.T).shape
            assert (values[:rows, :columns] == array.T).all()
            assert values.astype(int).sum() == array.sum()


def test_a_loaded_program_locks_tensors_but_not_session_read(bench):
    run = bench.load(writer="")
    for call in (bench.source.read, lambda: bench.source.write(bench.values)):
        with pytest.raises(km.KomorebiError, match=r"run\.stop\(\)"):
            call()
    assert bench.session.read(bench.source)[0].view(np.uint32)[0, 16] == 33
    run.stop()
    bench.source.write(bench.values * 2)
    assert bench.source.read()[0, 1] == 4


def test_closed_and_freed_things_say_so():
    with km.Session() as session:
        kept, freed = (session.tensor([1], "uint32") for _ in range(2))
        freed.free()
        with pytest.raises(km.KomorebiError, match="has been freed"):
            freed.read()
        with km.Session() as other, pytest.raises(km.KomorebiError, match="another session"):
            other.read(kept)
    for call in (kept.read, lambda: kept.address, lambda: session.tensor([1], "uint32")):
        with pytest.raises(km.KomorebiError, match="has been closed"):
            call()


def test_full_memory_is_an_error_and_freeing_helps():
    with km.Session() as session:
        with pytest.raises(km.KomorebiError, match="DRAM is full"):
            session.empty((2**20, 2**20), "float32", "tile")
        row = np.zeros((1, 200_000))
        first = session.tensor(row, "uint32", shard_grid=(1, 1))
        with pytest.raises(km.KomorebiError, match="L1 is full"):
            session.tensor(row, "uint32", shard_grid=(1, 1))
        address = first.address
        first.free()
        assert session.tensor(row, "uint32", shard_grid=(1, 1)).address == address


def test_code_must_fit_a_fixed_kernel_bytes(bench):
    with km.Session(kernel_bytes=16) as session, pytest.raises(km.KernelSizeError) as caught:
        session.load(bench.program(resident=True, writer=""))
    assert caught.value.sizes["writer"] > 16


def test_leaving_is_silent_after_a_timeout(bench, capsys):
    program = bench.program(resident=True, writer="return false;")
    with km.Session() as session:
        run = session.load(program)
        with pytest.raises(km.CommandTimeout) as caught:
            run.wait(run.submit(1))
    assert capsys.readouterr() == ("", "")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (str(copy), copy.findings, copy.group) == (
        str(caught.value),
        caught.value.findings,
        (0, 120),
    )


def test_each_load_starts_from_clean_buffers(bench):
    body = """
        cb_reserve_back(0, 1);
        writer.result(km::l1(get_write_ptr(0))[9] + *semaphore(2));
        km::l1(get_write_ptr(0))[9] = *semaphore(2) = 7;
        cb_push_back(0, 1);"""
    assert [bench.command(writer=body)[1].result for _ in range(2)] == [0, 0]
