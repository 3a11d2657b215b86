"""The folded answers under "Change it, predict, run", which no stored output shows."""

import re

import pytest

import komorebi as km
from komorebi.course._checking.catalogue import lessons
from support.course import sources
from support.predictions import edited, modelled_times, outputs, printed, run_on


def test_in_lesson_1_twice_the_limit_nearly_doubles_the_time():
    once, twice = modelled_times(1, "def paint", "paint(limit=32)", "paint(limit=64)")
    assert 1.9 < twice / once < 2


def test_in_lesson_2_an_edit_arrives_with_the_next_load():
    kernel = edited(2, "%%kernel writer.cpp", "total += i", "total += 2 * i")
    load = edited(2, "run = session.load", "assert event.result ==", "assert event.result !=")
    assert outputs(2, "run = session.load", kernel, load)[1].startswith("the card: 10100")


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
    [lines] = outputs(6, "%%kernel subtract", edited(6, "def ask", '", 5, 3)', '", 3, 5)'))
    assert re.findall(r": +(\S+)", lines) == ["4294967294", "-2"]


def test_in_lesson_7_only_a_known_base_gains_from_a_power_of_two():
    calls = [f"digit_sum('{k}.cpp', {base})" for k in ("any_base", "writer") for base in (10, 16)]
    any_10, any_16, known_10, known_16 = modelled_times(7, "def digit_sum", *calls)
    assert any_16 / any_10 == pytest.approx(5 / 6, abs=0.05)
    assert known_16 / known_10 < 0.7


def test_in_lesson_8_an_unknown_handler_gives_0():
    probe = edited(8, "handler = ", 'int(program.handler("mean"))', "99")
    assert outputs(8, "run = session.load", probe) == ["handler 99 gives 0"]


def test_in_lesson_9_a_deeper_queue_is_no_faster():
    one, four, sixteen = modelled_times(9, "def compare", *(f"compare({n})" for n in (1, 4, 16)))
    assert one > four == sixteen


def test_in_lesson_10_a_warning_lets_the_wrong_root_out():
    [cell] = run_on(10, "def cube_root", 'print(cube_root(2_000_000_000, checks="warn"))')
    assert printed(cell) == "999\n"
    assert "".join(output.text for output in cell.outputs).count("warning: an ASSERT failed") == 2


def test_in_lesson_11_all_the_rows_take_as_long_as_twelve():
    calls = (f"print(retouch('invert', (0, {count}))[1], 'modelled')" for count in (1, 12, 120))
    one, twelve, every = modelled_times(11, "def retouch", *calls)
    assert every == pytest.approx(twelve, rel=0.01)
    assert one < every < 1.15 * one


def test_in_lesson_12_a_small_job_gains_little_from_many_cores():
    calls = (f"print(histogram({cores}, items=500)[1], 'modelled')" for cores in (30, 120))
    thirty, every = modelled_times(12, "def histogram", *calls)
    assert 1 < thirty / every < 1.15


def test_in_lesson_13_the_first_core_leads():
    moved = edited(13, "def dot", "group=(0, 4)", "group=(30, 4)")
    line, rows = outputs(13, "def dot", moved, "print(f'{rows[30:34].sum():,}')")
    assert line == f"the leader was core 30, and the total is {rows}"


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
