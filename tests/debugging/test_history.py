"""Each history is checked against numpy's account of the same number."""

import math
from dataclasses import replace

import numpy as np
import pytest

import komorebi as km
from komorebi.analysis import StoredTensor
from komorebi.course._checking.catalogue import find_exercise
from komorebi.course._checking.check import check_answer
from komorebi.course._checking.exercise import solution_of
from komorebi.course._in_notebook.views import view_of
from support.tiles import Kernel, bfloat16

RNG = np.random.default_rng(5)
A, B = (RNG.integers(1, 16, (64, 32)).astype(np.float32) for _ in range(2))
COPY = Kernel("copy_tile_init(0)", "copy_tile(0, i, 0)")
ADD = Kernel("add_init(0, 1)", "add_tiles(0, 1, i, j, 0)")
ROW_SUMS = "PoolType::SUM, ReduceDim::REDUCE_ROW"


def origins(history):
    """The places in tensors at which it begins, with their values."""
    return sorted(
        (step.text.partition(" in ")[2].partition(" of ")[0], step.value)
        for step in history
        if step.kind == "host"
    )


def places(*chosen):
    return sorted((str([row, column]), tensor[row, column]) for tensor, row, column in chosen)


def test_a_sum_is_followed_from_both_tensors_to_the_result(core):
    history = core.run(ADD, A, B).history(3, 20)
    total = A[3, 20] + B[35, 20]
    assert [(step.kind, step.cpu, step.value) for step in history] == [
        ("host", None, A[3, 20]),
        ("host", None, B[35, 20]),
        ("read", "reader", A[3, 20]),
        ("read", "reader", B[35, 20]),
        ("unpack", "unpack", A[3, 20]),
        ("unpack", "unpack", B[35, 20]),
        ("math", "math", total),
        ("pack", "pack", total),
        ("write", "writer", total),
    ]
    assert [step.inputs for step in history][2:] == [(0,), (1,), (2,), (3,), (4, 5), (6,), (7,)]
    calls = [*["read_page"] * 2, *["add_tiles"] * 3, "pack_tile", "write_page"]
    assert all(call in step.where.text for call, step in zip(calls, history.steps[2:], strict=True))
    assert f"works out {A[3, 20]:g} + {B[35, 20]:g}" in repr(history)
    assert "page 1 of buffer 1" in history.steps[3].text
    assert history.complete


@pytest.mark.parametrize("formats", ["float32", "bfp8_b", "bfp4_b", "int32", "uint16", "uint8"])
def test_a_copy_keeps_its_value_at_every_step(core, formats):
    wide = {"fp32_dest_acc_en": formats in ("int32", "uint8")}
    values = -A if formats == "int32" else A // 2 if formats == "bfp4_b" else A
    result = core.run(Kernel(COPY.init, COPY.step, (formats,) * 3, wide), values)
    for row, column in RNG.integers(0, (64, 32), (5, 2)).tolist():
        history = result.history(row, column)
        assert [step.value for step in history] == [values[row, column]] * 6
        assert origins(history) == places((values, row, column))


@pytest.mark.parametrize(
    ("kernel", "sources"),
    [
        (Kernel("transpose_init(0)", "transpose_tile(0, i, 0)"), [(A, 52, 5)]),
        (
            Kernel("add_bcast_cols_init(0, 1)", "add_tiles_bcast_cols(0, 1, i, i, 0)"),
            [(A, 37, 20), (B, 37, 0)],
        ),
        (
            Kernel("mul_bcast_rows_init(0, 1)", "mul_tiles_bcast_rows(0, 1, i, j, 0)"),
            [(A, 37, 20), (B, 0, 20)],
        ),
        (
            Kernel(
                "copy_tile_init(0); sub_binary_tile_init()",
                "copy_tile(0, i, 1); copy_tile(1, j, 2); sub_binary_tile(1, 2, 0)",
            ),
            [(A, 37, 20), (B, 5, 20)],
        ),
    ],
)
def test_a_value_that_changes_place_is_followed_there(core, kernel, sources):
    result = core.run(kernel, A, B)
    history = result.history(37, 20)
    assert origins(history) == places(*sources)
    assert history.steps[-1].value == result.read()[37, 20]


def test_a_product_is_followed_through_its_weightiest_term(core):
    a, b = np.ones((384, 32)), np.ones((384, 32))
    a[4 * 32 + 3, 21], b[4 * 32 + 21, 17] = 64, 32
    step = "for (uint32_t k = 0; k < 12; ++k) matmul_tiles(0, 1, k, k, 0)"
    settings = {"fp32_dest_acc_en": True}
    kernel = Kernel("matmul_init(0, 1)", step, ("bfloat16", "bfloat16", "float32"), settings)
    result = core.run(kernel, a, b)
    history = result.history(3, 17)
    assert {("[131, 21]", 64), ("[149, 17]", 32)} <= set(origins(history))
    assert "The 6 operations on this register before it are left out" in repr(history)
    assert history.steps[-1].value == result.read()[3, 17]


def test_a_reduction_is_followed_to_its_largest_term(core):
    data = np.ones((32, 32))
    data[20, 27] = 50
    kernel = Kernel(
        f"reduce_init<{ROW_SUMS}>(0, 1, 16)",
        f"reduce_tile<{ROW_SUMS}>(0, 1, i, i, 0)",
        end="reduce_uninit()",
    )
    result = core.run(kernel, data, np.full((32, 32), 2))
    assert ("[20, 27]", 50) in origins(result.history(20, 0))
    assert result.history(20, 0).steps[-1].value == 162
    assert "Pack puts a zero" in result.history(20, 1).steps[0].text


def test_tilizing_is_followed_to_the_row_major_place(core):
    block = "tilize_block(0, 2, 16)"
    result = core.run(Kernel("tilize_init(0, 2, 16)", block=block, end="tilize_uninit(0, 16)"), A)
    for row, column in ((3, 20), (50, 1)):
        history = result.history(row, column)
        [(place, value)] = origins(history)
        assert (
            A[tuple(map(int, place.strip("[]").split(",")))] == value == result.read()[row, column]
        )


def test_a_number_is_followed_into_an_earlier_run(core):
    first = core.run(ADD, A, B)
    second = core.session.empty(A.shape, "bfloat16", "tile", name="<second>")
    before = StoredTensor(second)
    core.launch(core.folder / "compute.cpp", {0: first, 1: first}, {16: second})
    history = second.history(3, 20)
    assert origins(history) == places((A, 3, 20), (A, 35, 20), (B, 3, 20), (B, 35, 20))
    assert history.title.startswith('[3, 20] of tensor "<second>" is ')
    assert "<second>" not in history._repr_html_()
    kept = StoredTensor(second)
    second.write(A)
    for ask in (second.history, before.history):
        with pytest.raises(km.KomorebiError, match="No kernel has run since"):
            ask(3, 20)
    core.session.close()
    assert kept.history(3, 20) == history


SEND = """
auto words = km::l1(get_write_ptr(0));
for (int i = 0; i < 1024; ++i) words[i] = 7;
noc_async_write_page(0, target, get_write_ptr(0));
%s
words[1023] = 9;
noc_async_write_barrier();"""


@pytest.mark.parametrize(
    ("wait", "value", "line"), [("noc_async_writes_flushed();", 7, "= 7"), ("", 9, "= 9")]
)
def test_a_write_is_followed_to_the_store_that_it_really_carried(bench, wait, value, line):
    bench.launch(writer=f"cb_reserve_back(0, 1);{SEND % wait}", options={"checks": "warn"})
    store, write = bench.target.history(31, 31)
    assert bench.target.read()[31, 31] == value == store.value == write.value
    assert (store.kind, write.kind) == ("store", "write")
    assert line in store.where.text
    assert [step.kind for step in bench.target.history(32, 0)] == ["host"]


def test_a_copy_of_a_loaded_runs_tensor_has_the_history_of_its_moment(bench):
    run = bench.load(
        writer="""
        cb_reserve_back(0, 1);
        for (int i = 0; i < 1024; ++i) km::l1(get_write_ptr(0))[i] = command.a0;
        noc_async_write_page(0, target, get_write_ptr(0));
        noc_async_write_barrier();"""
    )
    copies = []
    for value in (4, 5):
        run.wait(run.submit(1, (0, 1), [value]))
        copies.append(StoredTensor(bench.target))
    assert [copy.history(0, 0).steps[0].value for copy in copies] == [4, 5]


def test_a_tensor_that_is_made_while_a_program_is_loaded_begins_with_the_host(bench):
    run = bench.load(writer="")
    run.wait(run.submit(1, (0, 1)))
    given = bench.session.tensor(A, "float32", "tile")
    blank = bench.session.empty(A.shape, "float32", "tile")
    assert not StoredTensor(given).has_history
    with pytest.raises(km.KomorebiError, match="No kernel has run since"):
        given.history(3, 20)
    run.wait(run.submit(1, (0, 1)))
    assert origins(given.history(3, 20)) == places((A, 3, 20))
    assert [step.kind for step in blank.history(3, 20)] == ["unwritten"]


@pytest.mark.parametrize("index", [(0,), (0, 32), (0, 0.5), (-257, 0)])
def test_a_wrong_index_is_named(bench, index):
    with pytest.raises((TypeError, ValueError), match="index"):
        bench.target.history(*index)


def test_the_first_overflow_is_found_past_an_infinite_input(core):
    values = bfloat16(np.ones((64, 32)))
    values[1, 1], values[40, 7] = np.inf, 200
    kernel = Kernel("copy_tile_init(0); exp_tile_init()", "copy_tile(0, i, 0);\nexp_tile(0)")
    core.run(kernel, values)
    history = core.launched.first_non_finite()
    assert origins(history) == [("[40, 7]", 200)]
    assert history.steps[-1].value == math.inf
    assert "exp_tile(0)" in history.steps[-1].where.text
    values[40, 7] = 2
    core.run(kernel, values)
    assert core.launched.first_non_finite() is None


def test_an_overflow_beside_a_reductions_results_gives_way_to_one_among_them(core):
    kernel = Kernel(
        f"reduce_init<{ROW_SUMS}>(0, 1, 16); recip_tile_init()",
        f"reduce_tile<{ROW_SUMS}>(0, 1, i, i, 0); recip_tile(0)",
        end="reduce_uninit()",
    )
    data = np.ones((64, 32))
    core.run(kernel, data, np.ones((64, 32)))
    assert "beside a reduction's results" in core.launched.first_non_finite().title
    data[41] = 0
    core.run(kernel, data, np.ones((64, 32)))
    assert ("[41, 0]", 0) in origins(core.launched.first_non_finite())


def test_a_nan_that_a_cpu_works_out_is_found_where_it_is_stored(bench):
    body = """cb_reserve_back(0, 1); volatile float zero = 0;
        *(volatile float*)get_write_ptr(0) = zero / zero;"""
    launch = bench.launch(writer=body, buffers=[km.Buffer(0, "float32", 4096, 1)])
    [step] = launch.first_non_finite()
    assert math.isnan(step.value)
    assert "zero / zero" in step.where.text


def test_an_exercises_history_does_not_quote_its_hidden_files():
    exercise = find_exercise("20.1")
    exercise = replace(
        exercise, given=exercise.given[:-1], hidden={"writer.cpp": exercise.given[-1]}
    )
    answer = solution_of(exercise).replace("(kEvening, kMorning, 0", "(kMorning, kEvening, 0")
    history = view_of(check_answer(exercise, answer)).history()
    quoted = {step.where.file: bool(step.where.text) for step in history if step.where}
    assert quoted == {"reader.cpp": True, "compute.cpp": True, "writer.cpp": False}
