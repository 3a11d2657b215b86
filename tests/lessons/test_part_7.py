"""What lessons 39 to 42 say will happen, where no stored output shows it."""

import pytest

from komorebi.course._checking.catalogue import exercises
from komorebi.course._checking.check import check_answer
from komorebi.course._checking.exercise import solution_of, starter_of
from support.predictions import changed, stored


def test_in_lesson_40_the_card_names_two_of_the_crops_four_bugs():
    exercise = exercises()["40.3"]
    answer, messages = starter_of(exercise), []
    for bug, cure in [
        ('"bfloat16", page_bytes=2048', '"float32", page_bytes=4096'),
        ("page < tiles", "page < first + tiles"),
        ("width, left, top", "width, top, left"),
        ("top * width + row * columns", "(top + row) * width"),
    ]:
        messages.append(check_answer(exercise, answer + "int tried;").message)
        answer = answer.replace(bug, cure)
    assert answer == solution_of(exercise)
    for message, says in zip(
        messages, ["[buffer-format]", "[deadlock]", "are wrong", "are wrong"], strict=True
    ):
        assert says in message
    assert "the exercise names" not in messages[0]  # the buffer is the answer's own


def test_in_lesson_41_the_senders_are_where_the_text_says_and_read_88_tiles_a_term():
    reads = """reads = [one for one in short["run"].trace().transfers() if one.kind == "read"]
for noc in (0, 1):
    print(*sorted({one.destination for one in reads if one.noc == noc}))
print(len(reads))
print(*(last for _, last in km.Session(backend="virtual").nocs().panels))"""
    [[of_b, of_a, [count], ends]] = changed(41, "short = ", reads)
    assert of_b == list(range(12))
    assert of_a == [12 * row + end for row in range(10) for end in ends]
    assert count == 4 * 88


def test_lesson_41_ends_above_half_of_its_roof_and_counts_the_bytes_that_move():
    *_, sixth, last = stored(41, "longer = ")
    microseconds, rate, intensity, roof, reached = last[3:]
    flops = 960 * 128 * 65536
    # Step 7 counts its bytes by a formula, which must give what step 6's profile measured.
    assert sixth[-3] == pytest.approx(flops / 4 / (88 * 32 * 1088 + 960 * 2048), abs=1)
    assert intensity == pytest.approx(flops / (88 * 128 * 1088 + 960 * 2048), abs=1)
    assert rate == pytest.approx(flops / microseconds / 1e6, rel=0.01)
    assert roof == pytest.approx(0.512 * intensity, rel=0.01)
    assert reached > 50
    assert rate > 312 / 2
