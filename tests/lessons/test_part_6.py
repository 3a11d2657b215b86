"""What the text of lessons 35 to 38 says of their cells, and of the launcher that 37 asks for."""

import re

import nbformat

from komorebi.course._checking.catalogue import lessons
from support.predictions import outputs, stored


def test_in_lesson_35_only_too_few_ctas_leave_samples_wrong():
    assert [right for *_, right in stored(35, "def mix_with")] == [1024, 512, 1024]


def test_in_lesson_36_a_corner_touches_a_memory_line_for_each_row():
    assert [lines for *_, lines in stored(36, "matrix =")] == [1, 4, 32]


def test_in_lesson_37_the_row_that_an_id_signs_depends_on_the_grid():
    assert [row[3:] for row in stored(37, "quiet =")] == [
        [110, 111, 112, 113],
        [200, 201, 202, 203],
    ]


def test_in_lesson_37_only_a_whole_launcher_passes_and_it_writes_the_launchs_own_words():
    text = "\n".join(cell.source for cell in nbformat.read(lessons()[37].notebook, 4).cells)
    [solution] = re.findall(r"```python\n(def my_launcher.*?)```", text, re.DOTALL)
    slips = {
        ("", ""): 4,
        ("gy * gz", "gy"): 3,
        ("gy * gz", "gy * gz + 1"): 0,
        ("[gx, slice_id]", "[gy, slice_id]"): 0,
        ("words += command(FINISH)", ""): 0,
        ("payload=[value]", "payload=[0]"): 0,
    }
    same_words = """words = np.frombuffer(cube.commands, "<u8").tolist()
registers = {number: payload[0] for _, number, payload in decode(words)[:6]}
print(my_launcher((4, 3, 2), registers) == words)"""
    tests = [f"{solution.replace(*slip)}\ntest_launcher(my_launcher)" for slip in slips]
    *reports, same = outputs(37, "def my_launcher", *tests, solution + same_words)
    assert [report.count("pass ") for report in reports] == list(slips.values())
    assert same == "True"


def test_in_lesson_38_the_tall_thin_candidate_wins_by_far():
    took = {(rows, columns): took for rows, columns, took, _ in stored(38, "rng =")}
    assert min(took, key=took.get) == (32, 2)
    assert took[2, 32] > 15 * took[32, 2]
