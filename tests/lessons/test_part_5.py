"""What the text of lessons 30 to 34 says of their cells."""

import pytest

from support.predictions import stored


def test_in_lesson_30_the_thread_wins_the_race_more_than_ten_times_over():
    (bounces, mover), (same_bounces, thread) = stored(30, "session =")
    assert bounces == same_bounces > 0
    assert mover > 10 * thread
    [*_, recording], _ = stored(30, "def follow_ball")
    assert recording > 2 * thread


def test_in_lesson_30_a_deadline_cuts_the_job_a_little_short_of_its_share():
    [*_, whole], _ = stored(30, "def follow_ball")
    (code, marker), around = stored(30, "cut_short")
    assert code == 1
    assert marker == pytest.approx(4000 * (100 - 10) / whole, rel=0.05)
    assert [height > 0 for height in around] == [1, 1, 0, 0]


def test_in_lesson_31_the_thread_saves_the_trips_to_the_host():
    (_, python_on_card), (*_, from_python) = stored(31, "program =")
    *_, [thread_on_card], (*_, from_thread) = stored(31, "search, result")
    assert python_on_card < from_python / 10
    assert 1 < thread_on_card / python_on_card < 1.3
    assert from_python > 3 * from_thread


def test_in_lesson_31_eight_cores_need_a_depth_of_eight_and_not_twice_the_time():
    [four_cores] = stored(31, "search, result")[-2]
    (_, reason), (_, median, eight_cores), [expected] = stored(31, "for depth")
    assert (reason, median) == (11, expected)
    assert 1 < eight_cores / four_cores < 1.5


def test_in_lesson_32_the_race_loses_a_few_primes_and_the_atomic_none():
    [expected], (_, _, one_core) = stored(32, "session =")
    [(_, racy, four_cores)] = stored(32, "with_a_race")
    [(_, atomic, _)] = stored(32, "on_four")
    assert expected - 10 < racy < atomic == expected
    assert 3.5 < one_core / four_cores < 4


def test_in_lesson_32_single_numbers_give_cluster_2_half_of_the_primes_and_are_slow():
    in_rows = stored(32, "on_twelve")[0][-1]
    _, primes, took = zip(*stored(32, "one_by_one"), strict=True)
    assert primes[1] == pytest.approx(sum(primes) / 2, rel=0.05)
    assert took[0] > 2 * in_rows


def test_in_lesson_33_asking_wins_until_ten_cores_share_a_server():
    [(length, alone)], [(same_length, asked)] = stored(33, "def one_cable"), stored(33, "helped")
    assert length == same_length
    assert alone > 4 * asked
    took = {sharing: took for _, sharing, took in stored(33, 'print("Tensix cores')}
    assert took == pytest.approx({sharing: 3.5 * sharing for sharing in took}, rel=0.1)
    assert asked < took[2] == pytest.approx(alone / 3, rel=0.1)
    assert took[5] < alone < took[10]


def test_in_lesson_33_a_bare_ask_takes_nearly_a_microsecond_for_each_core_of_a_server():
    rows = [row[-4:] for row in stored(33, "import runpy")]
    for sharing, modelled, measured in zip((1, 10, 30), rows[::2], rows[1::2], strict=True):
        assert 0.8 < modelled[0] / sharing < 1
        assert modelled == pytest.approx(measured, rel=0.15)
    assert rows[2][-1] / rows[4][-1] == pytest.approx(3, rel=0.05)


def test_in_lesson_34_the_pull_beats_both_fixed_rules_on_the_picture():
    *_, done, [equal], (mean, slowest) = stored(34, "cx =")
    assert slowest / mean == pytest.approx(3, rel=0.1)
    times = []
    for start in ("by_hand,", "pulled,", "picked,"):
        its_done, [took], _ = stored(34, start)
        assert its_done == done
        times.append(took)
    by_hand, pulled, picked = times
    assert equal / 2 < pulled < by_hand < 0.6 * equal < equal < picked


def test_in_lesson_34_the_sizes_of_a_range_form_a_valley():
    *rows, [equal] = stored(34, 'print("per')
    took = {per: took for per, _, took in rows}
    assert min(took, key=took.get) == 16
    assert [per for per in took if took[per] > equal] == [1, 256]
    assert took[1] == pytest.approx(1500, rel=0.05)
    assert took[256] < 1.1 * equal


def test_in_lesson_34_the_example_saves_a_third_and_ends_near_perfect_balance():
    (_, equal, pull, *_), *_, [perfect] = stored(34, "import runpy")
    assert pull / equal == pytest.approx(2 / 3, abs=0.02)
    assert pull / perfect == pytest.approx(1.05, abs=0.01)


def test_in_lesson_34_the_servers_time_explains_five_of_the_six_short_pulls():
    _, *rows, (_, equal), _ = stored(34, "measured =")
    paced = {
        (servers, per): measured
        for servers, per, modelled, measured, serving in rows
        if (modelled, measured) == pytest.approx((serving, serving), rel=0.15)
    }
    assert len(paced) == 5
    assert (12, 16) not in paced
    assert [case for case, took in paced.items() if took < equal] == [(12, 4)]
