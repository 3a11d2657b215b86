"""What lessons 39 to 42 say will happen, where no stored output shows it."""

import pytest

from support.predictions import edited, modelled_times, numbers, printed, run_on, stored_output


def test_in_lesson_39_larger_batches_and_a_second_core_gain_little():
    calls = [f"try_batch({batch}, {cores})" for batch, cores in [(8, 1), (16, 1), (32, 1), (8, 2)]]
    eight, sixteen, thirty_two, two_cores = modelled_times(39, "from ipywidgets", *calls)
    assert 1 - sixteen / eight == pytest.approx(1 / 8, abs=0.03)
    assert thirty_two == pytest.approx(sixteen, rel=0.03)
    assert 0.75 < two_cores / eight < 0.9


def test_in_lesson_40_the_quiet_bug_hides_on_one_core_and_on_eight():
    hiding = """print(*(
        cores for cores in range(1, 9)
        if np.array_equal(motion(now, before, cores, reader="quiet.cpp"), now - before)
    ))"""
    [cell] = run_on(40, "%%kernel quiet.cpp", hiding)
    assert printed(cell) == "1 8\n"


def test_in_lesson_41_fidelity_is_free_and_the_table_counts_the_tiles_that_move():
    traffic = """for handler in ("fetch", "share"):
    moves = multiply(handler, 120, 2)[1].select("read", "write")
    moves = moves[moves["peer"] >= 128]  # the DRAM banks
    print(moves["count"].sum() // 2048)"""
    readers = """reads = multiply("share", 120, 2)[1].select("read")
print(len(set(reads["core"][reads["peer"] >= 128])))"""
    fidelities = 'print(*(multiply("share", 120, 2, f)[0] for f in ("LoFi", "HiFi2", "HiFi4")))'
    cells = run_on(41, "from komorebi import layout", traffic, readers, fidelities)
    moved, [[cores]], [times] = (numbers(printed(cell)) for cell in cells)

    table = numbers(stored_output(41, "products, c_tiles"))
    assert moved == [[row[-3]] for row in table[-2:]]
    assert cores <= 12 + 2 * 10  # one in each column, and one in each half row
    assert max(times) / min(times) < 1.03


def test_in_lesson_42_broadcasting_rows_gives_zeros_and_no_report():
    source = edited(42, "%%kernel softmax.h", "sub_bcast_cols", "sub_bcast_rows")
    source = source.replace("sub_tiles_bcast_cols", "sub_tiles_bcast_rows")
    attempt = "print(np.unique(softmax_on(session, scores)[0]))"
    _, cell = run_on(42, "def softmax(x)", source, attempt)
    assert [output.text for output in cell.outputs] == ["[0.]\n"]
