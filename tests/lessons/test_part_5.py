"""What the text of lessons 30 to 34 says of their cells, as they stand and once changed."""

import runpy

import pytest

from komorebi.course import example
from support.predictions import stored


def test_in_lesson_30_a_deadline_cuts_the_job_a_little_later_than_its_share():
    [_, whole], *_ = stored(30, "def hailstones")
    (code, marker), around = stored(30, "cut_short")
    assert code == 1
    assert 1 < marker / (2048 * 200 / whole) < 1.25
    assert [steps > 0 for steps in around] == [1, 1, 1, 0, 0, 0]


def test_in_lesson_30_a_mover_keeps_up_on_integers_and_not_on_floats():
    (_, x280, mover), (_, x280_floats, mover_floats) = stored(30, "race =")
    assert mover == pytest.approx(x280, rel=0.2)
    assert mover_floats > 10 * x280_floats


def test_in_lesson_31_eight_cores_need_a_depth_of_eight_and_little_more_time():
    four_cores = stored(31, "session =")[-1][1]
    (_, reason), (_, median, eight_cores), [expected] = stored(31, "for depth")
    assert (reason, median) == (11, expected)
    assert 1 < eight_cores / four_cores < 1.2


def test_in_lesson_32_solid_bands_are_slower_than_rows_in_turn():
    _, (*_, in_turn, _), _, (*_, banded, _) = stored(32, "times =")
    assert banded > 1.3 * in_turn


def test_in_lesson_33_an_ask_takes_about_a_microsecond_for_each_core_of_a_server():
    rows = stored(33, "cases =")
    for sharing, took, _ in rows:
        assert took == pytest.approx(sharing, rel=0.2)
    assert rows[1][2] / rows[2][2] == pytest.approx(3, rel=0.05)
    alone, measured_alone, ten, measured_ten, _ = (row[-4:] for row in stored(33, "import runpy"))
    for (an_ask, _, a_round, _), measured in [(alone, measured_alone), (ten, measured_ten)]:
        assert 0.85 < an_ask / measured[0] < 1
        assert 1 < a_round / (100 * an_ask) < 1.1


def test_in_lesson_34_the_pull_beats_both_fixed_rules_on_the_picture():
    equal, pull, _, _, pick, perfect, _ = (row[0] for row in stored(34, "PASSES"))
    assert 0.5 < pull / equal < 0.6
    assert perfect < pull < 0.6 * pick


def test_in_lesson_34_three_of_the_nine_short_pulls_win():
    sizes, *rows = stored(34, "sizes")
    wins = [
        (servers, per)
        for servers, equal, *pulls in rows
        for per, took in zip(sizes, pulls, strict=True)
        if took < equal
    ]
    assert wins == [(4, 16), (12, 4), (12, 16)]


def test_in_lesson_34_ranges_that_are_too_long_lose():
    report = runpy.run_path(example(33).script)["report"]
    passes = report(["--pull", "--per", "256", "--base", "1350", "--extra", "1080"])["passes"]
    assert passes["pull"]["pass_microseconds"] > passes["equal"]["pass_microseconds"]


def test_in_lesson_34_the_example_saves_a_third_and_ends_near_perfect_balance():
    (_, equal, pull, *_), *_, [perfect] = stored(34, "import runpy")
    assert pull / equal == pytest.approx(2 / 3, abs=0.02)
    assert pull / perfect == pytest.approx(1.05, abs=0.01)
