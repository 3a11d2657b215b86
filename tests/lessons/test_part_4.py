"""What the text of lessons 24 to 29 says of their cells, as they stand and once changed."""

import pytest

from komorebi.course._checking.catalogue import lessons
from support.course import sources
from support.predictions import changed, stored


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
