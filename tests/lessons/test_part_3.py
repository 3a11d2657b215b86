"""What the text of Part 3 says will happen, above all in its folded answers."""

import re

import pytest

from komorebi.course._checking.catalogue import lessons
from support.course import sources
from support.predictions import edited, outputs, printed, run_on, stored, stored_output


def test_the_predictions_of_lesson_15_come_true():
    pages = (edited(15, "program = ", "page = 4", f"page = {page}") for page in (5, 2))
    corner, edge = outputs(15, "program = ", *pages)
    assert re.findall(r"face (\d): the card +0,", corner) == ["1", "2", "3"]
    assert re.findall(r"face (\d): the card +0,", edge) == ["1", "3"]
    assert [row[2:] for row in stored(15, "with km.Session")] == [[4, 73], [32, 97], [1, 0]]


def test_the_predictions_of_lesson_16_come_true():
    assert stored(16, "def head_start") == [[1, 1], [2, 2], [8, 4]]


def test_in_lesson_17_ranks_choose_the_pages():
    four, elsewhere = stored_output(17, "for group in").splitlines()
    assert four.endswith("[0, 1, 2, 3]")
    assert elsewhere.endswith("[0, 1, 2, 3, 4, 5]")


def test_in_lesson_17_a_flush_frees_the_page_several_times_sooner():
    _, [barrier], [flush] = stored(17, 'print("modelled cycles')
    assert barrier > 3 * flush


def test_in_lesson_18_a_command_for_each_tile_takes_over_three_times_as_long():
    [_, one], [_, eight] = stored(18, "together = ")
    assert 3 < eight / one < 4


def test_in_lesson_19_blocks_of_half_the_ring_are_fastest():
    times = dict(stored(19, 'print("block'))
    assert min(times, key=times.get) == 4


def test_the_predictions_of_lesson_20_come_true():
    [kernel] = (s for s in sources(lessons()[20].notebook) if s.startswith("%%kernel compute.cpp"))
    attempt = """with show_mistake() as mistake:
        got, _ = add_on_card(morning, evening)
        print("right" if (got == morning + evening).all() else got.max())
print(mistake.error.findings[0].where if mistake.error else "")"""
    cells = []
    for registers in [(5, 5), (5, 0), (8, 8)]:
        cells += [kernel.replace("%", "%%").replace("register */ 0", "*/ %d") % registers, attempt]
    outputs = [printed(cell).strip() for cell in run_on(20, "def add_on_card", *cells)[1::2]]
    assert outputs == ["right", "0.0", "compute.cpp:21"]


def test_in_lesson_20_the_matrix_unit_is_about_a_hundred_times_as_fast_as_a_loop():
    [loop], [unit] = stored(20, "def cycles_to_add")
    assert 80 < loop / unit < 160


def test_in_lesson_21_low_fidelity_cuts_off_the_last_bits():
    check = """numbers = np.arange(1024).reshape(32, 32) // 4
def through(fidelity, *operands):
    return at_fidelity(fidelity, *operands)[0]
step = np.select([numbers < 32, numbers < 64, numbers < 128], [1, 2, 4], 8)
on_the_left = np.where(numbers < 128, numbers, numbers // 2 * 2)
print((through("LoFi", np.eye(32), numbers) == numbers // step * step).all())
print((through("LoFi", numbers, np.eye(32)) == on_the_left).all())
print((through("HiFi2", np.eye(32), numbers) == numbers).all())
print((through("HiFi2", numbers, np.eye(32)) == on_the_left).all())"""
    assert outputs(21, "def at_fidelity", check)[0].split() == ["True"] * 4


def test_lesson_21_adds_up_a_tile_far_faster_than_lesson_16():
    _, [loop] = stored(16, "def first_time")
    [card, numpy], [unit] = stored(21, "tile = stars")
    assert card == numpy
    assert 40 * unit < 13_000 < loop


def test_in_lesson_22_a_large_neighbour_coarsens_its_row_of_the_face():
    _, by_1, by_16, by_200, apart = (row[-4:] for row in stored(22, 'print("neighbour'))
    assert by_16 == [0, 0.25, 0.75, 1]
    assert by_200 == [0, 0, 0, 0]
    for unharmed in (by_1, apart):
        assert unharmed == pytest.approx([0.1, 0.3, 0.7, 0.9], abs=0.01)


def test_in_lesson_23_both_movers_win_only_below_the_ceiling():
    [[_, least]] = stored(23, "moved = ")
    rows = {cores: times for cores, *times in stored(23, 'print("modelled µs")')}
    plain, by_turns, mostly_a = ({cores: row[i] for cores, row in rows.items()} for i in range(3))
    assert plain[1] == pytest.approx(300, rel=0.02)
    assert plain[4] == pytest.approx(plain[1] / 4, rel=0.05)
    assert least / plain[12] == pytest.approx(7 / 8, abs=0.02)
    assert plain[1] > 1.4 * by_turns[1]
    assert plain[2] > by_turns[2]
    assert all(by_turns[cores] > max(plain[cores], mostly_a[cores]) for cores in (4, 12))
    assert least < by_turns[120] == pytest.approx(plain[120], rel=0.02)
