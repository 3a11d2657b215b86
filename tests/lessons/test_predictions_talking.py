"""What the text of lessons 24 to 34 says of their cells, as they stand and once changed."""

import runpy

import pytest

from komorebi.course import example
from komorebi.course._checking.catalogue import lessons
from support.course import sources
from support.predictions import numbers, printed, run_on, stored_output


def stored(lesson, start):
    return numbers(stored_output(lesson, start))


def changed(lesson, until, *further):
    return [numbers(printed(cell)) for cell in run_on(lesson, until, *further)]


def test_in_lesson_24_a_writer_goes_the_long_way_to_its_right():
    [[_, hops, _], _, [_, direct]] = stored(24, "def hand_off")
    [[[_, round_the_back, _], _, [right, _]]] = changed(24, "def hand_off", "hand_off(0, 1)")
    assert (hops, round_the_back, right) == (1, 16, 256)
    assert 0 < stored(24, "hand_off(")[-1][1] - direct < 1


def test_in_lesson_25_only_the_tree_gains_from_more_than_16_cores():
    row = "print(*(stack(32, form) for form in (ALONE, OWNER, TREE)))"
    [[on_32]] = changed(25, "def stack(", row)
    _, (_, *on_16), (_, *on_64) = stored(25, "def stack(")
    for more in (on_32, on_64):
        assert [now < before for now, before in zip(more, on_16, strict=True)] == [0, 0, 1]


def test_in_lesson_26_a_broadcast_wins_on_the_whole_card_and_wants_a_window():
    _, (_, own_6), (_, cast_6), _, (_, own_120), (_, cast_120) = stored(26, "def search(")
    assert own_6 < cast_6 < cast_120 < min(own_120, 1.2 * cast_6)
    calls = (f"print(search({shape}, window=1))" for shape in ("6, 1, 'row'", "12, 10, 'column'"))
    [[_, narrow_6]], [[_, narrow_120]] = changed(26, "def search(", *calls)
    assert narrow_6 > cast_6
    assert narrow_120 > cast_120


def test_in_lesson_27_reading_everything_grows_faster_with_the_ranks():
    (_, read_10, sent_10), _, (_, read_60, sent_60) = stored(27, "def count(")
    [[[read_118, sent_118]]] = changed(27, "def count(", "print(count(118, None), count(118))")
    assert read_10 < sent_10
    assert read_118 / read_60 == pytest.approx(2, abs=0.1)
    assert 0 < sent_60 - sent_10 < (read_60 - read_10) / 5
    assert sent_118 / sent_60 == pytest.approx(1.7, abs=0.1)
    assert 2.5 < read_118 / sent_118 < 3


def test_in_lesson_28_the_first_envelopes_buy_the_most():
    one, four, sixteen, sixty = (row[2] for row in stored(28, "def measure"))
    assert one - four > four - sixteen > sixteen - sixty > 0
    assert 5 < one / sixty < 6
    (*_, small, none), (*_, large, spilled) = stored(28, "popular =")
    assert none == 0
    assert spilled > 200
    assert large / small == pytest.approx(0.8, abs=0.03)


def test_in_lesson_28_messages_beat_dram_from_three_looks_on():
    rows = stored(28, "def both_ways")
    assert [(looks, sent < read) for looks, read, sent in rows] == [(1, 0), (2, 0), (3, 1)]
    assert rows[0][1] < min(row[2] for row in stored(28, "def measure"))


def test_in_lesson_29_dram_costs_time_and_a_closed_door_costs_rounds():
    (rounds, _, in_l1), (same, _, in_dram) = stored(29, "def attempt")
    assert rounds == same
    assert in_l1 < in_dram < 1.2 * in_l1
    cells = sources(lessons()[29].notebook)
    maze, flood = (next(s for s in cells if s.startswith(start)) for start in ("MAZE", "def flood"))
    closed = maze.replace('".#.#.####.#."', '".#.######.#."')
    _, [[rounds], *rows] = changed(29, "%%kernel", closed, flood)
    assert (rounds, max(map(max, rows))) == (23, 22)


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
