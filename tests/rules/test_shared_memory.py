"""Buffers that share memory keep their own rules, and races between them are named."""

import pytest

import komorebi as km
from support.bench import buffer
from support.mistakes import check_named, check_twin_is_silent, each, mistake

FIRST = buffer(0, 2)
BOTH = [FIRST, km.Buffer(1, "uint32", 4096, 2, on=FIRST)]


def drains(index):
    return f"""
    cb_wait_front({index}, 1);
    semaphore(0)[0] = km::l1(get_read_ptr({index}))[0];
    cb_pop_front({index}, 1);"""


MISTAKES = [
    *(
        mistake(
            f"a store beyond a reserve in buffer {index}",
            "outside-reserved",
            f"buffer {index} at byte 4096",
            reader=f"""
                cb_reserve_back({index}, 1);
                km::l1(get_write_ptr({index}))[{{{{1024|0}}}}] = 1;  // here
                cb_push_back({index}, 1);""",
            writer=drains(index),
            buffers=BOTH,
        )
        for index in (0, 1)
    ),
    mistake(
        "a read of the one that was not waited for",
        "beyond-wait",
        "buffer 1",
        reader="cb_reserve_back(1, 1); km::l1(get_write_ptr(1))[0] = 1; cb_push_back(1, 1);",
        writer="""
            km::spin(20000);
            {{|cb_wait_front(1, 1);}}
            semaphore(0)[0] = km::l1(get_read_ptr(1))[0];  // here""",
        buffers=BOTH,
    ),
]


@each(MISTAKES)
def test_the_mistake_is_named(bench, case):
    check_named(bench, case)


@each(MISTAKES)
def test_its_twin_is_silent(bench, case):
    check_twin_is_silent(bench, case)


@pytest.mark.parametrize(("wait", "named"), [("", ["race"]), ("cb_reserve_back(0, 2);", [])])
def test_one_is_filled_while_the_other_is_read(bench, wait, named):
    reader = f"""
    cb_reserve_back(0, 1); km::l1(get_write_ptr(0))[0] = 1; cb_push_back(0, 1);
    {wait}
    cb_reserve_back(1, 1); km::l1(get_write_ptr(1))[0] = 2; cb_push_back(1, 1);
    cb_push_back(0, 0);"""
    launch = bench.launch(reader=reader, writer=drains(0), buffers=BOTH)
    assert [finding.rule for finding in launch.findings] == named


def test_one_may_be_scratch_in_another_format(bench):
    scratch = km.Buffer(1, "bfloat16", 64, 128, on=FIRST)
    reader = """
    km::spin(2000);
    km::l1(get_write_ptr(1))[1] = 7;
    cb_reserve_back(0, 1); km::l1(get_write_ptr(0))[0] = 1; cb_push_back(0, 1);"""
    assert bench.launch(reader=reader, writer=drains(0), buffers=[FIRST, scratch]).findings == []


def test_a_transfer_may_have_the_format_of_either(bench):
    floats = buffer(0, 4, 2048, "bfloat16")
    reader = """
    cb_reserve_back(1, 1);
    noc_async_read_page(0, source, get_write_ptr(1));
    noc_async_read_barrier();
    cb_push_back(1, 1);"""
    buffers = [floats, km.Buffer(1, "uint32", 4096, 2, on=floats)]
    assert bench.launch(reader=reader, writer=drains(1), buffers=buffers).findings == []


def test_they_take_their_room_once(bench):
    large = buffer(0, 300)
    second = km.Buffer(1, "uint32", 4096, 300, on=large)
    third = km.Buffer(2, "uint32", 4096, 300, on=second)
    trace = bench.launch(reader="", buffers=[third, large, second]).trace()
    assert len({one.address for one in trace.buffers}) == 1


def test_what_tt_metal_could_not_place_is_refused(bench):
    with pytest.raises(ValueError, match="takes 4,096 bytes and buffer 0 takes 8,192"):
        km.Buffer(1, "uint32", 4096, 1, on=FIRST)
    with pytest.raises(km.ProgramError, match="must have both"):
        bench.launch(reader="", buffers=BOTH[1:])
    both, one = (bench.program(n, reader="", buffers=b) for n, b in (("a", BOTH), ("b", [FIRST])))
    with pytest.raises(km.ProgramError, match="must have both"):
        bench.session.launch({both: [0], one: [1]})
