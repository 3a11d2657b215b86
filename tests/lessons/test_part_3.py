"""The folded answers under "Change it, predict, run", which no stored output shows."""

import re

from komorebi.course._checking.catalogue import lessons
from support.course import sources
from support.predictions import edited, modelled_times, outputs, printed, run_on


def test_the_predictions_of_lesson_15_come_true():
    pages = (edited(15, "program = ", "page = 4", f"page = {page}") for page in (5, 2))
    sizes = (f"room_for({size})" for size in ("33, 33", "1, 1024", "32, 32"))
    corner, edge, *rooms = outputs(15, "def room_for", *pages, *sizes)
    assert re.findall(r"face (\d): the card +0,", corner) == ["1", "2", "3"]
    assert re.findall(r"face (\d): the card +0,", edge) == ["1", "3"]
    assert [re.findall(r"\d+", room) for room in rooms] == [["4", "73"], ["32", "97"], ["1", "0"]]


def test_the_predictions_of_lesson_16_come_true():
    two, eight = run_on(16, "def head_start", "head_start(2)", "head_start(8)")
    assert printed(two).endswith("first pop: 2\n")
    assert printed(eight).endswith("first pop: 4\n")


def test_in_lesson_17_ranks_choose_the_pages():
    four, elsewhere = outputs(17, "def draw", "draw((0, 4))", "draw((50, 6))")
    assert four.endswith("[0, 1, 2, 3]")
    assert elsewhere.endswith("[0, 1, 2, 3, 4, 5]")


def test_in_lesson_18_a_command_for_each_tile_takes_over_three_times_as_long():
    one, eight = modelled_times(18, "def transpose(", "transpose(8);", "transpose(1);")
    assert 3 < eight / one < 4


def test_in_lesson_19_blocks_of_half_the_ring_are_fastest():
    times = modelled_times(19, "def report", *(f"report(8, {block})" for block in (1, 2, 4, 8)))
    assert min(times) == times[2] < min(times[1], times[3])


def test_the_predictions_of_lesson_20_come_true():
    [kernel] = (s for s in sources(lessons()[20].notebook) if s.startswith("%%kernel compute.cpp"))
    attempt = """with show_mistake() as mistake:
        got = add_on_card(morning, evening)
        print("right" if (got == morning + evening).all() else got.max())
print(mistake.error.findings[0].where if mistake.error else "")"""
    cells = []
    for registers in [(5, 5), (5, 0), (8, 8)]:
        cells += [kernel.replace("%", "%%").replace("register */ 0", "*/ %d") % registers, attempt]
    outputs = [printed(cell).strip() for cell in run_on(20, "def add_on_card", *cells)[1::2]]
    assert outputs == ["right", "0.0", "compute.cpp:19"]


def test_in_lesson_21_low_fidelity_cuts_off_the_last_bits():
    check = """numbers = np.arange(1024).reshape(32, 32) // 4
def through(fidelity, *operands):
    return multiply(*operands, math_fidelity=fidelity, fp32_dest_acc_en=True)[0]
step = np.select([numbers < 32, numbers < 64, numbers < 128], [1, 2, 4], 8)
on_the_left = np.where(numbers < 128, numbers, numbers // 2 * 2)
print((through("LoFi", np.eye(32), numbers) == numbers // step * step).all())
print((through("LoFi", numbers, np.eye(32)) == on_the_left).all())
print((through("HiFi2", np.eye(32), numbers) == numbers).all())
print((through("HiFi2", numbers, np.eye(32)) == on_the_left).all())"""
    assert outputs(21, "def multiply", check)[0].split() == ["True"] * 4


def test_in_lesson_22_a_large_neighbour_coarsens_its_row_of_the_face():
    moved = edited(22, "def stored_beside", "row[0, 15]", "row[0, 16]")
    calls = "stored_beside(16)", "stored_beside(200)", moved, "stored_beside(200)"
    shown = outputs(22, "%load_ext", edited(22, "def stored_beside", "=1)", "=0)"), *calls)
    alone, by_16, by_200, _, apart = ([*map(float, text.split()[-4:])] for text in shown)
    assert by_16 == [0, 0.25, 0.75, 1]
    assert by_200 == [0, 0, 0, 0]
    assert apart == alone
