"""Memory that nobody wrote, on the movers: it may be copied, and is named where it is used."""

import random

import pytest

from support.bench import buffer
from support.mistakes import check_named, check_twin_is_silent, each, mistake

ABOVE = """\
#include <string.h>
struct Record { uint8_t kind; uint32_t count; uint16_t last; };
__attribute__((noinline)) void copy(void* to, uint32_t from, uint32_t bytes) {
    memcpy(to, reinterpret_cast<void*>(from), bytes);
}
---
const uint32_t page = get_write_ptr(0), other = get_write_ptr(1);
const auto words = km::l1(page), more = km::l1(other);
const auto halves = reinterpret_cast<volatile uint16_t*>(page);
const auto send = [](uint32_t from, uint32_t bytes = 4096) {
    noc_async_write(from, target.get_noc_addr(0), bytes);
    noc_async_write_barrier();
};
"""
FETCH = "noc_async_read(source.get_noc_addr(0), page, {}); noc_async_read_barrier();"
PART = FETCH.format(64)
PART_OR_ALL = FETCH.format("{{64|4096}}")
DRAIN = """cb_wait_front(0, 2);
    noc_async_write_page(0, target, get_read_ptr(0));
    noc_async_write_page(1, target, get_read_ptr(0) + 4096);  // here
    noc_async_write_barrier();
    cb_pop_front(0, 2);"""


def used(name, *says, body, rule="unwritten-memory", **given):
    return mistake(name, rule, *says, error=None, reader=ABOVE + body, **given)


MISTAKES = [
    used(
        "a sum over more than was read",
        "computes with",
        "buffer 0 that nothing has written",
        body=f"""{PART} uint32_t sum = 0;
            for (uint32_t i = 0; i < {{{{17|16}}}}; ++i) sum += words[i];  // here
            words[0] = sum;""",
    ),
    used(
        "a counter that was never cleared, on every core",
        cores=120,
        resident=True,
        writer="",
        body="{{|words[3] = 0;}}\nwords[3] = words[3] + 1;  // here",
    ),
    mistake(
        "a command's result",
        "unwritten-memory",
        "the command's result",
        error=None,
        resident=True,
        writer="""const auto words = km::l1(get_write_ptr(0));
            words[0] = 1;
            writer.result(words[{{1|0}}]);  // here""",
    ),
    used(
        "floats",
        body="""const auto floats = reinterpret_cast<volatile float*>(page);
            floats[0] = 1.5f;
            floats[2] = floats[{{1|0}}] * 3.0f;  // here""",
    ),
    used(
        "a branch",
        "tests",
        body=f"""{PART}
            const uint32_t flag = words[{{{{16|15}}}}];  // also
            if (flag) km::spin(9);  // here""",
    ),
    used(
        "a call's argument",
        "makes a call with",
        body=f"{PART}\nkm::spin(words[{{{{99|9}}}}]);  // here",
    ),
    used(
        "the unwritten half of a word",
        body="""halves[0] = 7;
            const uint32_t both = words[0];
            km::spin(both {{>> 16|& 0xffff}});  // here""",
    ),
    used(
        "bits set in a word that was never cleared",
        "reaches the 256 x 32 uint32 tensor",
        body="""{{|words[0] = 0;}}
            words[0] = words[0] | 4;  // here
            send(page, 4);""",
    ),
    used(
        "through a variable",
        body=f"""{PART} uint32_t kept[32];
            copy(kept, page, sizeof kept);
            km::spin(kept[{{{{20|10}}}}]);  // here""",
    ),
    used(
        "through another buffer",
        body=f"""{PART}
            for (uint32_t i = 0; i < 32; ++i) more[i + 1] = words[i];
            km::spin(more[{{{{17|16}}}}]);  // here""",
    ),
    used(
        "through DRAM",
        body=f"""{PART_OR_ALL} send(page);
            noc_async_read_page(0, target, other);
            noc_async_read_barrier();
            km::spin(more[15]);
            km::spin(more[16]);  // here""",
    ),
    used(
        "through another core",
        cores=2,
        body=f"""if (me_ == 0) {{
                {PART_OR_ALL}
                noc_async_write(page, on_core(1, other), 128);
                noc_async_write_barrier();
                noc_semaphore_inc(on_core(1, get_semaphore(0)), 1);
                return noc_async_atomic_barrier();
            }}
            noc_semaphore_wait(semaphore(0), 1);
            km::spin(more[15]);
            km::spin(more[16]);  // here""",
    ),
    used(
        "an increment",
        "increments a word",
        body="""{{|words[0] = 0;}}
            noc_semaphore_inc(get_noc_addr(page), 1);  // here
            noc_async_atomic_barrier();""",
    ),
    used(
        "an atomic",
        body="""{{|words[0] = 0;}}
            asm volatile("amoadd.w x0, %1, (%0)" :: "r"(words), "r"(1) : "memory");  // here""",
    ),
    used(
        "a wait for zero",
        "waits on a word",
        body="{{|noc_semaphore_set(words, 0);}}\nnoc_semaphore_wait(words, 0);  // here",
    ),
    used(
        "scratch that is sent without its read",
        "copies from a page of buffer 0",
        rule="unfilled-page",
        body=f"""{{{{|{PART}}}}}
            noc_async_write_page(0, target, page);  // here
            noc_async_write_barrier();""",
    ),
    used(
        "two pushed and one filled",
        "pushed here",
        rule="unfilled-page",
        body=f"""cb_reserve_back(0, 2); {FETCH.format(4096)}
            {{{{|words[1024] = 1;}}}}
            cb_push_back(0, 2);  // also""",
        writer=DRAIN,
    ),
    used(
        "a pushed page that a CPU copies on",
        rule="unfilled-page",
        body="cb_reserve_back(0, 1); {{|words[0] = 1;}}\ncb_push_back(0, 1);  // also",
        writer="""cb_wait_front(0, 1);
            km::l1(get_write_ptr(1))[0] = km::l1(get_read_ptr(0))[0];
            noc_async_write(get_write_ptr(1), target.get_noc_addr(0), 4);  // here
            noc_async_write_barrier();
            cb_pop_front(0, 1);""",
    ),
]

RECORD = """auto* record = reinterpret_cast<volatile Record*>(page);
    record->kind = 1; record->count = 2; record->last = 3;"""
HARMLESS = {
    "padding goes to a tensor": {"reader": f"{ABOVE}{PART} send(page);"},
    "padding goes row by row": {
        "reader": f"{ABOVE}{PART} for (uint32_t i = 0; i < 4; ++i) send(page + 64 * i, 64);"
    },
    "a misaligned copy": {
        "reader": f"""{ABOVE}{PART} copy(reinterpret_cast<void*>(other + 1), page + 2, 200);
            km::spin(more[2] % 4); send(other);"""
    },
    "a struct with holes": {
        "reader": f"""{ABOVE}{RECORD} Record kept; copy(&kept, page, sizeof kept);
            km::spin(kept.kind + kept.count + kept.last);"""
    },
    "a word filled half by half": {
        "reader": f"""{ABOVE} words[0] = (words[0] & 0xffff0000) | 5;
            words[0] = (words[0] & 0xffff) | 0x10000; km::spin(words[0] % 9); send(page, 4);"""
    },
    "a sum in the good half": {
        "reader": f"{ABOVE} halves[0] = 7; halves[2] = words[0] + 1; send(page, 16);"
    },
    "a poll while padding is in a variable": {
        "cores": 2,
        "reader": f"""{ABOVE} if (me_ == 1) {{
                km::spin(3000); words[0] = 5; noc_async_write(page, on_core(0, other), 4);
                noc_semaphore_inc(on_core(0, get_semaphore(0)), 1); return noc_async_full_barrier();
            }}
            {RECORD} Record kept; copy(&kept, page, sizeof kept);
            while (*semaphore(0) == 0) {{}}
            km::spin(more[0] + kept.kind);""",
    },
    "tokens": {
        "reader": "for (int i = 0; i < 5; ++i) { cb_reserve_back(0, 1); cb_push_back(0, 1); }",
        "writer": "for (int i = 0; i < 5; ++i) { cb_wait_front(0, 1); cb_pop_front(0, 1); }",
    },
    "the second lap": {
        "buffers": [buffer(0, 1), buffer(1)],
        "reader": f"""{ABOVE} cb_reserve_back(0, 1); {FETCH.format(4096)} cb_push_back(0, 1);
            cb_reserve_back(0, 1); cb_push_back(0, 1);""",
        "writer": """for (int i = 0; i < 2; ++i) {
            cb_wait_front(0, 1); km::spin(km::l1(get_read_ptr(0))[9]); cb_pop_front(0, 1); }""",
    },
}


@each(MISTAKES)
def test_is_named(bench, case):
    check_named(bench, case)


@each(MISTAKES)
def test_twin_is_silent(bench, case):
    check_twin_is_silent(bench, case)


@pytest.mark.parametrize("given", HARMLESS.values(), ids=HARMLESS)
def test_is_no_mistake(bench, given):
    assert bench.launch(**given).findings == []


def test_a_print_is_a_use(bench):
    (finding,) = bench.launch(reader=ABOVE + 'DPRINT("{}\\n", uint32_t{words[0]});').findings
    assert "prints" in finding.message


def test_the_run_goes_on_and_a_later_command_may_use_what_an_earlier_wrote(bench):
    run = bench.load(
        writer="""const auto words = km::l1(get_write_ptr(0));
            if (command.a0) words[command.a1] = 7; else writer.result(words[command.a1] + 1);"""
    )

    def result(*words):
        return run.wait(run.submit(1, (0, 1), words, result=True)).result

    result(1, 5)
    assert (result(0, 5), run.findings) == (8, [])
    assert result(0, 6) == 1
    assert [(f.rule, f.severity) for f in run.findings] == [("unwritten-memory", "warning")]
    run.stop()


def test_following_garbage_takes_no_modelled_time(bench):
    body = "for (uint32_t i = 0; i < 1024; ++i) more[i] = words[i];"
    times = {
        bench.launch(
            reader=ABOVE
            + FETCH.format(4096).replace("page", "get_arg_val<uint32_t>(0) + page")
            + body,
            args=lambda core, offset=offset: {"reader": [offset]},
        ).microseconds
        for offset in (0, 4096)
    }
    assert len(times) == 1


@pytest.mark.parametrize("seed", range(3))
def test_exactly_the_unwritten_bytes_are_named(bench, seed):
    """Random fills and copies across the host's pages, beside a model of which bytes are good."""
    choose, size, lines = random.Random(seed), 8192, []
    good = [False] * size
    for _ in range(40):
        count = choose.choice([1, 2, 3, 16, 100, 700])
        to, start = choose.randrange(size - count), choose.randrange(size - count)
        if choose.random() < 0.5 or abs(to - start) < count:
            lines.append(f"memset(reinterpret_cast<void*>(page + {to}), 1, {count});")
            good[to : to + count] = [True] * count
        else:
            lines.append(f"copy(reinterpret_cast<void*>(page + {to}), page + {start}, {count});")
            good[to : to + count] = good[start : start + count]
    edges = [at + side for at in range(size - 1) if good[at] != good[at + 1] for side in (0, 1)]
    uses = {f"km::spin(reinterpret_cast<volatile uint8_t*>(page)[{at}]);": at for at in edges}
    launch = bench.launch(reader=ABOVE + "\n".join([*lines, *uses]))
    named = {uses[finding.where.text] for finding in launch.findings}
    assert named == {at for at in edges if not good[at]} != set()
