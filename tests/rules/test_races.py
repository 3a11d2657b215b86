"""Races between kernels: each is named with both its lines, whichever side is late."""

from dataclasses import dataclass, field

import numpy as np
import pytest

import komorebi as km
from support.bench import buffer
from support.mistakes import chosen, marked

TOP = """\
#define box get_common_arg_val<uint32_t>(2)
#define word(index) km::l1(box)[index]
#define first_lags km::spin(get_common_arg_val<uint32_t>(3))
#define second_lags km::spin(get_common_arg_val<uint32_t>(4))
#define fill(value) for (uint32_t i = 0; i < 1024; ++i) word(i) = (value)
#define signal(core, id) \\
    noc_semaphore_inc(on_core(core, get_semaphore(id)), 1), noc_async_atomic_barrier()
#define token(cb) cb_reserve_back(cb, 1), km::l1(get_write_ptr(cb))[0] = 1, cb_push_back(cb, 1)
#define take(cb) cb_wait_front(cb, 1), cb_pop_front(cb, 1)
"""
COMPUTE_TOP = """\
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/reg_api.h"
"""
TIMINGS = [((0, 0), None), ((30_000, 0), None), ((0, 30_000), None), ((0, 0), 1), ((700, 0), 2)]


@dataclass
class Case:
    name: str
    says: str
    cores: int
    kernels: dict
    rule: str = "race"
    host: object = None  # what a program that takes commands is given
    options: dict = field(default_factory=dict)

    def run(self, bench, faulty, lags, seed):
        box = bench.session.tensor(np.zeros((120, 2048)), "uint32", shard_grid=bench.session.grid)
        bench.target.write(np.zeros_like(bench.values))
        words = [bench.source.address, bench.target.address, box.address, *lags]
        given = {
            role: f"{COMPUTE_TOP * (role == 'compute')}{TOP}\n---\n{chosen(body, faulty)}"
            for role, body in self.kernels.items()
        }
        movers = [role for role in self.kernels if role != "compute"]
        given |= {
            "buffers": [buffer(0, 1), buffer(1, 2)],
            "semaphores": [0] * 3,
            "compile_args": dict.fromkeys(movers, bench.source.accessor_args()),
            "common_args": dict.fromkeys(self.kernels, words),
        }
        options = {"seed": seed, **self.options}
        try:
            if self.host is None:
                return bench.launch(self.cores, options, **given).findings
            run = bench.load(options, **given)
            self.host(run, faulty)
            run.stop()
            return run.findings
        finally:
            box.free()


def race(name, says, cores=2, rule="race", host=None, options=(), **kernels):
    return Case(name, says, cores, kernels, rule, host, dict(options))


def submit_two(second_core=1, wait=False, **flags):
    def host(run, faulty):
        first = run.submit(1, (0, 1))
        if wait and not faulty:
            run.wait(first)
        second = run.submit(2, (second_core, 1), **({} if faulty else flags))
        run.wait(second)
        if faulty or not wait:
            run.wait(first)

    return host


def wait_for_another(run, faulty):
    """A later command that is over says nothing of an earlier one on other cores."""
    first, other = run.submit(1, (0, 1)), run.submit(3, (2, 1))
    run.wait(other if faulty else first)
    run.wait(run.submit(2, (1, 1)))


TWO_COMMANDS = """
if (km::handler(command) == 1) {
    fill(7); first_lags;
    noc_async_write_page(0, target, box);  // also
} else if (km::handler(command) == 2) {
    second_lags;
    noc_async_read_page(0, target, box + 4096);  // here
}
noc_async_full_barrier();
"""


def polled(loop, raised="noc_inline_dw_write(on_core(1, box + 4096), 5)"):
    return f"""
    if (me_ == 0) {{
        fill(7); {{{{{raised};|}}}} first_lags;
        noc_async_write(box, on_core(1, box), 4096);  // also
        noc_async_write_barrier(); {{{{|{raised};}}}} noc_async_full_barrier();
    }} else {{
        second_lags; {loop};
        word(1025) = word(9);  // here
    }}
    """


CASES = [
    race(
        "a load of what another core writes",
        "let its core increment a semaphore",
        writer="""
        if (me_ == 0) {
            fill(7); first_lags;
            noc_async_write(box, on_core(1, box), 4096);  // also
            {{|signal(1, 0);}} noc_async_write_barrier();
        } else {
            second_lags; {{|noc_semaphore_wait(semaphore(0), 1);}}
            word(1024) = word(1023);  // here
        }
        """,
    ),
    race(
        "a read of L1 that its owner is still storing into",
        "core 0's part of",
        reader="""
        if (me_ == 0) {
            {{signal(1, 0);|}} first_lags;
            word(3) = 9;  // also
            {{|signal(1, 0);}}
        } else {
            noc_semaphore_wait(semaphore(0), 1); second_lags;
            noc_async_read(on_core(0, box), box, 16);  // here
            noc_async_read_barrier();
        }
        """,
    ),
    race(
        "a page of DRAM that is overwritten while another core reads it",
        "page 3 of the 256 x 32 uint32 tensor",
        reader="""
        if (me_ == 0) {
            first_lags;
            noc_async_read_page(3, target, box);  // here
            {{signal(1, 0); first_lags;|}} noc_async_read_barrier(); {{|signal(1, 0);}}
        } else {
            fill(2); noc_semaphore_wait(semaphore(0), 1); second_lags;
            noc_async_write_page(3, target, box);  // also
            noc_async_write_barrier();
        }
        """,
    ),
    race(
        "two cores whose writes overlap by a few bytes",
        "writes the same bytes",
        writer="""
        fill(me_ + 1);
        if (me_ == 0) {
            first_lags; noc_async_write(box, target.get_noc_addr(0), {{34|32}});  // either
        } else {
            second_lags; noc_async_write(box, target.get_noc_addr(0) + 32, 32);  // either
        }
        noc_async_write_barrier();
        """,
    ),
    race(
        "two writers, unless they write the same",
        "writes the same bytes",
        writer="""
        fill({{me_ + 1|5}}); me_ ? second_lags : first_lags;
        noc_async_write_page(0, target, box);  // either
        noc_async_write_barrier();
        """,
    ),
    race(
        "two reads into one place",
        "call noc_async_read_barrier() between the two",
        1,
        reader="""
        noc_async_read_page(0, source, box);  // either
        first_lags; {{|noc_async_read_barrier();}}
        noc_async_read_page(1, source, box);  // either
        noc_async_read_barrier();
        """,
    ),
    race(
        "neighbouring bytes of one word",
        "They are different CPUs",
        1,
        reader="first_lags; reinterpret_cast<volatile uint8_t*>(box)[1] = 1;  // either",
        writer="second_lags; reinterpret_cast<volatile uint8_t*>(box)[{{1|2}}] = 2;  // either",
    ),
    race(
        "one of a row of stores",
        "They are different CPUs",
        1,
        reader="\n".join(
            f"word({index}) = {index + 1};{'  // also' * (index == 6)}" for index in range(9)
        ),
        writer="second_lags; word(20) = word({{6|9}});  // here",
    ),
    race(
        "a counter is loaded while another core adds to it",
        "semaphore",
        writer="""
        if (me_ == 0) {
            first_lags; noc_semaphore_inc(on_core(1, box), 5);  // also
            noc_async_atomic_barrier(); signal(1, 0);
        } else {
            second_lags; {{|noc_semaphore_wait(semaphore(0), 1);}}
            word(8) = word(0);  // here
            km::spin(1);
        }
        """,
    ),
    race(
        "a sum that both movers add to",
        "They are different CPUs",
        1,
        reader="first_lags; {{word(0) += 1|__atomic_fetch_add(&word(0), 1, 0)}};  // either",
        writer="second_lags; {{word(0) += 2|__atomic_fetch_add(&word(0), 2, 0)}};  // either",
    ),
    race(
        "a sum that all three compute CPUs add to",
        "UNPACK",
        1,
        compute="{{word(0) += 1;|UNPACK(({ word(0) += 1; }));}}  // either",
    ),
    race(
        "a load that math and pack have no use for",
        "UNPACK",
        1,
        compute="""
        const uint32_t count = word(0);  // here
        {{PACK|UNPACK}}(({ word(1) = count; }));
        UNPACK(({ word(0) = count + 1; }));  // also
        """,
    ),
    race(
        "math stores after the commit that pack waits for",
        "three CPUs",
        1,
        compute="""
        compute_kernel_hw_startup(0, 1); tile_regs_acquire(); {{tile_regs_commit();|}}
        MATH(({ first_lags; word(0) = 4; }));  // also
        {{|tile_regs_commit();}} tile_regs_wait();
        PACK(({ second_lags; word(1) = word(0); }));  // here
        tile_regs_release();
        """,
    ),
    race(
        "a wait for one page says nothing of the next",
        "push or pop a page",
        1,
        reader="""
        token(1); first_lags;
        word(0) = 3;  // also
        token(1);
        """,
        writer="""
        second_lags; take(1); {{|take(1);}}
        word(1) = word(0);  // here
        {{take(1);|}}
        """,
    ),
    race(
        "room in a buffer says nothing of a page that was not needed",
        "push or pop a page",
        1,
        reader="""
        token(1); first_lags; token(1); {{|token(1);}}
        word(0) = 3;  // also
        {{token(1);|}}
        """,
        writer="""
        second_lags;
        word(1) = word(0);  // here
        take(1); take(1); take(1);
        """,
    ),
    race(
        "a wait for a count that an earlier signal has already reached",
        "semaphore",
        writer="""
        if (me_ == 0) {
            fill(7); signal(1, 0); first_lags;
            noc_async_write(box, on_core(1, box), 4096);  // also
            signal(1, 0); noc_async_write_barrier();
        } else {
            second_lags; noc_semaphore_wait_min(semaphore(0), {{1|2}});
            word(1024) = word(0);  // here
        }
        """,
    ),
    race(
        "a poll for a count that an earlier signal has already reached",
        "semaphore",
        writer="""
        if (me_ == 0) {
            fill(7); signal(1, 0); first_lags;
            noc_async_write(box, on_core(1, box), 4096);  // also
            signal(1, 0); noc_async_write_barrier();
        } else {
            second_lags; while (*semaphore(0) < {{1|2}}) {}
            word(1024) = word(0);  // here
        }
        """,
    ),
    race(
        "one count for two senders",
        "semaphore",
        3,
        writer="""
        if (me_ < 2) {
            fill(me_ + 1); me_ ? second_lags : first_lags;
            noc_async_write(box, on_core(2, box + me_ * 64), 64);  // also
            noc_async_write_barrier(); signal(2, {{0|me_}});
        } else {
            noc_semaphore_wait_min(semaphore(0), 1);
            word(1024) = word(0);  // here
        }
        """,
    ),
    race(
        "one count of credits for two receivers",
        "semaphore",
        3,
        writer="""
        for (uint32_t round = 1; round <= 3; ++round) {
            if (me_ == 0) {
                fill(round);
                if (round == 3) noc_semaphore_wait_min(semaphore(1), {{2|1}});
                {{|if (round == 3) noc_semaphore_wait_min(semaphore(2), 1);}}
                for (uint32_t to = 1; to < 3; ++to) {
                    noc_async_write(box, on_core(to, box + round % 2 * 64), 64);  // also
                    noc_async_write_barrier(); signal(to, 0);
                }
            } else {
                noc_semaphore_wait_min(semaphore(0), round); me_ == 1 ? first_lags : second_lags;
                word(1024) = word(round % 2 * 16);  // here
                signal(0, {{1|me_}});
            }
        }
        """,
    ),
    race("a word that is polled", "semaphore", writer=polled("while (word(1024) == 0) {}")),
    race(
        "a word that is polled for one value, with a limit and a pause",
        "semaphore",
        writer=polled("for (int n = 0; n < 9999 && word(1024) != 5; ++n) km::spin(50)"),
    ),
    race(
        "a word of DRAM that is polled over the NoC",
        "semaphore",
        writer=polled(
            "do { noc_async_read(target.get_noc_addr(2), box + 4096, 4); noc_async_read_barrier();"
            " } while (word(1024) != 7)",
            raised="noc_async_write(box, target.get_noc_addr(2), 4)",
        ),
    ),
    race(
        "a word that one mover stores and the other polls",
        "different CPUs",
        1,
        reader="""
        {{word(9) = 1;|}} first_lags;
        word(0) = 6;  // also
        {{|word(9) = 1;}}
        """,
        writer="""
        second_lags; while (!word(9)) invalidate_l1_cache();
        word(1) = word(0);  // here
        """,
    ),
    race(
        "a word that is polled for one value, with work in between",
        "semaphore",
        writer=polled("while (word(1024) != 5) word(1040) += 1"),
    ),
    race(
        "a word that a helper polls, at first for a count of 0",
        "semaphore",
        writer="""
        auto until = [](uint32_t count) __attribute__((noinline)) {
            for (auto* flag = &word(1024); *flag < count;) invalidate_l1_cache();
        };
        if (me_ == 0) {
            fill(7); first_lags;
            noc_async_write(box, on_core(1, box), 64);  // also
            noc_inline_dw_write(on_core(1, box + 4096), 1); noc_async_write_barrier();
        } else {
            second_lags; until(word(1030)); {{|until(1);}}
            word(1025) = word(0);  // here
        }
        """,
    ),
    race(
        "a ring whose producer polls for room long before it is full",
        "different CPUs",
        1,
        reader="""
        for (uint32_t sent = 0; sent < get_common_arg_val<uint32_t>(2) / box * 20; ++sent) {
            while (word(101) + 8 == sent) {}
            {{word(100) = sent + 1;|}} first_lags;
            word(sent % 8) = sent + 1;  // also
            {{|word(100) = sent + 1;}}
        }
        """,
        writer="""
        second_lags;
        for (uint32_t got = 0; got < get_common_arg_val<uint32_t>(2) / box * 20; ++got) {
            while (word(100) <= got) {}
            word(200) = word(got % 8);  // here
            word(101) = got + 1;
        }
        """,
    ),
    race(
        "a count in a plain word, which has gone on before its first poll",
        "semaphore",
        writer="""
        if (me_ == 0) {
            fill(7); noc_inline_dw_write(on_core(1, box + 4096), 1); first_lags;
            noc_async_write(box, on_core(1, box), 64);  // also
            noc_inline_dw_write(on_core(1, box + 4096), 2); noc_async_write_barrier();
        } else {
            second_lags; while (word(1024) < {{1|2}}) {}
            word(1025) = word(0);  // here
        }
        """,
    ),
    race(
        "one count for two senders, and then another wait",
        "semaphore",
        4,
        writer="""
        if (me_ < 2) {
            fill(me_ + 1); me_ ? second_lags : first_lags;
            noc_async_write(box, on_core(2, box + me_ * 64), 64);  // also
            noc_async_write_barrier(); if (me_ == 0) signal(2, 1); signal(2, 0);
        } else if (me_ == 3) {
            word(0) = 1; signal(2, 2);
        } else {
            noc_semaphore_wait_min(semaphore(0), 1); noc_semaphore_wait(semaphore({{2|1}}), 1);
            word(1024) = word(0);  // here
        }
        """,
    ),
    race(
        "a counter that gets its first value while another core may add to it",
        "semaphore",
        writer="""
        if (me_ == 0) {
            km::spin(40000); first_lags; {{|noc_semaphore_wait(semaphore(0), 1);}}
            noc_semaphore_inc(on_core(1, box), 1), noc_async_atomic_barrier();  // either
        } else {
            second_lags;
            word(0) = 5;  // either
            {{|signal(0, 0);}}
        }
        """,
    ),
    race(
        "a source is stored into again, unless with what it holds",
        "no flush or write barrier",
        1,
        rule="source-still-sending",
        writer="""
        fill(1);
        noc_async_write(box, target.get_noc_addr(0), 32);  // also
        first_lags; word(0) = 1;
        word(0) = {{2|1}};  // here
        noc_async_write_barrier();
        """,
    ),
    race(
        "a flag in DRAM that may overtake its data",
        "before any write barrier",
        rule="sent-not-landed",
        writer="""
        if (me_ == 0) {
            fill(7); first_lags;
            noc_async_write_page(0, target, box);  // also
            {{|noc_async_write_barrier();}}
            noc_async_write(box, target.get_noc_addr(1), 4); noc_async_write_barrier();
        } else {
            second_lags;
            do {
                noc_async_read(target.get_noc_addr(1), box + 4096, 4); noc_async_read_barrier();
            } while (word(1024) == 0);
            noc_async_read_page(0, target, box);  // here
            noc_async_read_barrier();
        }
        """,
    ),
    race(
        "a long write whose first word is polled",
        "may still be on its way",
        rule="sent-not-landed",
        writer="""
        if (me_ == 0) {
            fill(7); first_lags;
            noc_async_write(box, on_core(1, box), 256);  // also
            noc_async_write_barrier();
        } else {
            second_lags; while (word({{0|63}}) == 0) {}
            word(1024) = word(40);  // here
        }
        """,
    ),
    race(
        "a count that bounds a loop is no poll",
        "different CPUs",
        1,
        reader="""
        first_lags; word(0) = 3;  // also
        token(1);
        """,
        writer="""
        second_lags; {{|take(1);}}
        for (uint32_t i = 0; i < word(0); ++i) word(8 + i) = i;  // here
        {{take(1);|}}
        """,
    ),
    race(
        "a source that changes after its signal has gone",
        "no flush or write barrier",
        rule="source-still-sending",
        reader="""
        if (me_ == 0) {
            fill(1);
            noc_async_write(box, on_core(1, box), 4096);  // also
            signal(1, 0); first_lags; {{|noc_semaphore_wait(semaphore(1), 1);}}
            word(0) = 2;  // here
            noc_async_write_barrier();
        } else {
            noc_semaphore_wait(semaphore(0), 1); second_lags; signal(0, 1);
        }
        """,
    ),
    race(
        "a posted write and the ordinary flush",
        "this write is posted",
        1,
        rule="source-still-sending",
        writer="""
        fill(1);
        noc_async_write<NOC_MAX_BURST_SIZE, true, true>(box, target.get_noc_addr(0), 64);  // also
        first_lags; {{noc_async_writes_flushed|noc_async_posted_writes_flushed}}();
        word(0) = 2;  // here
        noc_async_posted_writes_flushed();
        """,
    ),
    race(
        "a command that was not waited for",
        "commands 1 and 2",
        host=submit_two(wait=True),
        writer=TWO_COMMANDS,
    ),
    race(
        "a wait for another command",
        "commands 1 and 3",
        host=wait_for_another,
        writer=TWO_COMMANDS,
    ),
    race(
        "the reader runs ahead into the next command",
        "exclusive=True",
        host=submit_two(0, exclusive=True),
        reader="""
        if (km::handler(command) == 2) {
            second_lags; noc_async_read_page(0, target, box + 4096);  // here
            noc_async_read_barrier();
        }
        """,
        writer="""
        if (km::handler(command) == 1) {
            fill(7); first_lags; noc_async_write_page(0, target, box);  // also
            noc_async_write_barrier();
        }
        """,
    ),
]
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)


@each_case
def test_a_race_is_one_warning_with_both_lines(bench, case):
    for lags, seed in TIMINGS:
        findings = case.run(bench, True, lags, seed)
        report = " ".join("\n".join(map(str, findings)).split())
        assert [finding.rule for finding in findings] == [case.rule], (lags, seed, report)
        lines = str(findings[0].where), str(findings[0].related[0].where)
        if either := marked(bench, "// either"):
            assert set(lines) == either, report
        else:
            assert lines == (*marked(bench, "// here"), *marked(bench, "// also")), report
        assert case.says in report


@each_case
def test_its_twin_is_silent(bench, case):
    for lags, seed in TIMINGS:
        assert case.run(bench, False, lags, seed) == [], (lags, seed)


@pytest.mark.parametrize("lag", [0, 20_000])
def test_a_multicast_flag_that_is_cleared_too_soon_is_named_even_if_the_run_hangs(bench, lag):
    kernel = f"""
    if (me_ == 0) {{
        noc_semaphore_set(semaphore(0), 1);
        const uint32_t flag = get_semaphore(0);
        noc_semaphore_set_multicast(flag, get_noc_multicast_addr(2, 2, 3, 2, flag), 2);
        km::spin({lag});
        noc_semaphore_set(semaphore(0), 0);  // here
        noc_async_write_barrier();
    }} else {{
        noc_semaphore_wait(semaphore(0), 1);
    }}
    """
    if lag:
        places = [finding.where for finding in bench.launch(3, reader=kernel).findings]
    else:
        with pytest.raises(km.CommandTimeout) as raised:
            bench.launch(3, reader=kernel)
        places = [one.where for one in raised.value.findings[0].related]
    assert {str(place) for place in places} == marked(bench, "// here")


def test_a_kernels_atomics_give_the_old_value_and_leave_the_new(bench):
    kernel = """
    auto word = km::l1(get_write_ptr(0));
    __atomic_store_n(word, 12, __ATOMIC_SEQ_CST);
    uint32_t olds = __atomic_fetch_sub(word, 2, 0);
    olds = olds * 100 + __atomic_fetch_or(word, 5, 0);
    olds = olds * 100 + __atomic_fetch_and(word, 6, 0);
    olds = olds * 100 + __atomic_fetch_xor(word, 3, 0);
    writer.result(olds * 100 + __atomic_load_n(word, 0));
    """
    assert bench.command(writer=kernel)[1].result == 12_10_15_06_05


def test_strict_checks_raise_on_a_race(bench):
    strict = race("", "", options={"checks": "strict"}, **CASES[0].kernels)
    with pytest.raises(km.KernelFault, match="race"):
        strict.run(bench, True, (0, 0), None)


def test_commands_follow_one_another_when_only_one_may_be_in_flight(bench):
    case = race("", "", host=submit_two(), options={"depth": 1}, writer=TWO_COMMANDS)
    for lags, seed in TIMINGS:
        assert case.run(bench, True, lags, seed) == []


def test_a_race_is_found_after_the_bookkeeping_has_been_swept_many_times(bench):
    kernel = """
    if (me_ == 0) {
        fill(7); noc_async_write_page(7, target, box);  // also
        noc_async_write_barrier();
    } else {
        for (uint32_t turn = 0; turn < 60000; ++turn) {
            noc_async_read_page(turn % 7, target, box); noc_async_read_barrier();
        }
        noc_async_read_page(7, target, box);  // here
        noc_async_read_barrier();
    }
    """
    (finding,) = race("", "", writer=kernel).run(bench, True, (0, 0), None)
    assert {str(finding.where)} == marked(bench, "// here")
    assert {str(finding.related[0].where)} == marked(bench, "// also")
