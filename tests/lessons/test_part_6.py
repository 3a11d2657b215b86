"""What lessons 35 to 38 say will happen, where no stored output shows it."""

from support.predictions import numbers, printed, run_on


def test_in_lesson_35_only_too_few_ctas_leave_samples_wrong():
    calls = ["mix_with(256, 4)", "mix_with(64, 8)", "mix_with(128, 20)"]
    cells = run_on(35, "def mix_with", *calls)
    assert [numbers(printed(cell))[0][-1] for cell in cells] == [1024, 512, 1024]
    assert ["cta-never-stored" in str(cell.outputs) for cell in cells] == [False, True, False]


def test_in_lesson_36_a_patch_touches_a_line_for_each_row():
    [cell] = run_on(36, "def lines_of", "lines_of(2); lines_of(16)")
    assert [lines for _, _, lines, _ in numbers(printed(cell))] == [2, 16]


def test_in_lesson_37_the_row_that_a_slice_signs_depends_on_the_grid():
    [cell] = run_on(37, "def send_one", "send_one(3, (4, 3, 2)); send_one(4, (4, 2, 3))")
    assert numbers(printed(cell)) == [[100, 101, 102, 103], [200, 201, 202, 203]]


def test_in_lesson_38_the_best_span_follows_the_length():
    [cell] = run_on(38, "def best_for", "best_for(960); best_for(7680)")
    assert numbers(printed(cell)) == [[960, 8, 120], [7680, 32, 240]]
