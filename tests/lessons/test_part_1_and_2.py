"""The folded answers under "Change it, predict, run", and other claims of the text."""

import re

import pytest

import komorebi as km
from support.predictions import (
    edited,
    modelled_times,
    outputs,
    printed,
    run_on,
    stored,
    stored_output,
)


def test_in_lesson_1_twice_the_limit_nearly_doubles_the_time():
    once, twice = modelled_times(1, "def paint", "paint(limit=32)", "paint(limit=64)")
    assert 1.9 < twice / once < 2


def test_in_lesson_2_an_edit_arrives_with_the_next_load():
    kernel = edited(2, "%%kernel writer.cpp", "total += i", "total += 2 * i")
    load = edited(2, "n = 100", "assert event.result ==", "assert event.result !=")
    assert outputs(2, "n = 100", kernel, load)[1].startswith("the card: 10100")


def test_in_lesson_3_a_group_wraps_round_the_edge():
    [plan] = outputs(3, "def who_answers", "who_answers((9, 6))")
    assert plan.replace(" ", "").split()[:3] == ["." * 9 + "###", "###" + "." * 9, "." * 12]


def test_in_lesson_4_each_core_counts_for_itself():
    [lines] = outputs(4, "def greet", "greet([0, 7, 0])")
    assert re.findall(r"core (\d).*number (\d)", lines) == [("0", "1"), ("7", "1"), ("0", "2")]


def test_in_lesson_5_twenty_thousand_cycles_are_nine_tenths_useful():
    start = 'with km.Session(backend="virtual") as card:\n    busy'
    [line] = outputs(5, "%%kernel busy", edited(5, start, "10, 1_000, 1_000_000", "20_000"))
    assert line.endswith("90% useful")


def test_in_lesson_6_a_negative_difference_wraps_round():
    [lines] = outputs(6, "def ask", edited(6, "a, b = 5, 3", "= 5, 3", "= 3, 5"))
    assert re.findall(r": +(\S+)", lines) == ["4294967294", "-2"]


def test_in_lesson_7_only_a_known_base_gains_from_a_power_of_two():
    calls = [f"digit_sum('{k}.cpp', {base})" for k in ("any_base", "writer") for base in (10, 16)]
    any_10, any_16, known_10, known_16 = modelled_times(7, "def digit_sum", *calls)
    assert any_16 / any_10 == pytest.approx(5 / 6, abs=0.05)
    assert known_16 / known_10 < 0.7


def test_in_lesson_8_an_unknown_handler_gives_0():
    probe = edited(8, "handler = ", "handler = 4", "handler = 99")
    assert outputs(8, "threshold = 60", probe) == ["handler 99 gives 0"]


def test_in_lesson_9_a_deeper_queue_is_no_faster():
    depths, each, latencies = zip(*stored(9, "for depth in"), strict=True)
    assert depths == (1, 2, 4, 16)
    assert each[0] > each[1] == each[2] == each[3]
    assert latencies == tuple(sorted(set(latencies)))


def test_in_lesson_9_the_last_command_comes_back_first():
    lines = stored(9, 'with km.Session(backend="virtual") as card:\n    trio')
    assert [line[0] for line in lines] == [3, 2, 1]


def test_in_lesson_10_the_watch_leads_to_the_root_becoming_the_upper_bound():
    *_, line, values = stored_output(10, "def show").splitlines()
    assert line.endswith("high = middle;")
    assert "middle 3," in values


def test_in_lesson_10_a_warning_lets_the_wrong_root_out():
    [cell] = run_on(10, "def cube_root", 'print(cube_root(2_000_000_000, checks="warn"))')
    assert printed(cell) == "999\n"
    assert "".join(output.text for output in cell.outputs).count("warning: an ASSERT failed") == 2


def test_in_lesson_11_all_the_rows_take_as_long_as_twelve():
    one, twelve, every = (time for _, time in stored(11, "for count in"))
    assert every == pytest.approx(twelve, rel=0.01)
    assert one < every < 1.15 * one


def test_in_lesson_12_a_small_job_gains_little_from_many_cores():
    calls = (f"print(histogram({cores}, items=500)[1], 'modelled')" for cores in (30, 120))
    thirty, every = modelled_times(12, "def histogram", *calls)
    assert 1 < thirty / every < 1.15


def test_in_lesson_13_the_first_core_leads():
    moved = edited(13, "row_sums = ", "group=(0, 4)", "group=(30, 4)")
    line, rows = outputs(13, "def dot", moved, "print(f'{row_sums[30:34].sum():,}')")
    assert line == f"the leader was core 30, and the total is {rows}"


def test_in_lesson_13_only_the_late_member_spoils_the_racy_total():
    start = "with show_mistake():\n    _, total = dot(group=(0, 4), exclusive="
    calls = "False, late_core=3)", "False)", "True, late_core=3)"
    totals = [stored(13, start + call)[0] for call in calls]
    assert [got == right for got, right in totals] == [False, True, True]


def test_in_lesson_14_the_folded_seating_saves_a_quarter():
    calls = "print(total_time())", "print(total_time(firsts=[0, 48, 72, 48, 108, 108]))"
    queued, by_hand = modelled_times(14, "def total_time", *calls)
    assert by_hand / queued == pytest.approx(0.75, abs=0.03)


@pytest.mark.parametrize(
    ("rule", "body"),
    [
        ("wild-pointer", "km::l1(command.a0)[64] = 1;"),
        ("null-pointer", "km::l1(command.a1)[0] = 1;"),
        ("misaligned-pointer", "km::l1(command.a0 + 1)[0] = 1;"),
        ("stack-overflow", "volatile uint32_t many[3000]; many[command.a1] = 1;"),
        ("illegal-instruction", "if (command.a0) __builtin_trap();"),
    ],
)
def test_the_usual_causes_in_lesson_10s_table_break_their_rules(bench, rule, body):
    row = bench.session.tensor([[0] * 64], "uint32", shard_grid=(1, 1))
    with pytest.raises(km.KomorebiError) as caught:
        bench.command(words=[row.address], writer=body)
    assert [finding.rule for finding in caught.value.findings] == [rule]
