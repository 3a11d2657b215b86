"""Each faulty thread is named at its line, and its correct twin is left alone."""

import contextlib
import re

import numpy as np
import pytest

import komorebi as km
from support.mistakes import marked

CHOICE = re.compile(r"«(.*?)¦(.*?)»", re.DOTALL)
# The host's first command gives core 0 the region's address, and core 0 then tells the thread.
SHARING = """
    volatile uint32_t* data = kmx_region(0, 0);
    kmx_msg m;
    while (kmx_port_told(0, &m) != KMX_OK) {}
"""
KERNEL = """
    role.wait_front(0, 0);
    cb_reserve_back(0, 1);
    if (km::handler(command) == 9) port.tell(0, 0, 0);
    else {
    %s
    }
    cb_push_back(0, 1); cb_wait_front(0, 1); cb_pop_front(0, 1);"""
READS = "fetch(0, 64); // also\nrole.result(page[1]);"
WRITES = "page[4] = 5;\nput(16, 16); // also"


def case(rule, says, main, error=km.KernelFault, **given):
    return pytest.param(rule, says, error, {"main": main, **given}, id=f"{rule}: {says}")


def sharing(rule, says, main, kernel):
    main = SHARING + "\n".join(f"    {line}" for line in main.splitlines())
    return case(rule, says, main, writer=KERNEL % kernel, serve={0: (1, 0)})


CASES = [
    case(
        "thread-null-pointer",
        "stores 4 bytes at 0x8",
        "((uint32_t*)kmx_region(«1¦0», 0))[2] = 1; // here",
    ),
    case("thread-null-pointer", "loads 4 bytes at 0x0", "kmx_result(0, 0, «1¦0»); // here"),
    case(
        "thread-wild-pointer",
        "100 bytes from the start of region 'data', which has 100",
        """
        static void fill(int core, void* words) {
            ((uint32_t*)words)[22 + core«¦ - 1»] = 1; // here
        }
        ---
        kmx_parallel(fill, kmx_region(0, 0));""",
        regions={"data": 100},
    ),
    case("thread-wild-pointer", "4 bytes before", "((int*)kmx_region(0, 0))[«-1¦0»] = 1; // here"),
    case(
        "thread-wild-pointer",
        "may only read",
        "static «const¦» int table[] = {1, 2};\n((volatile int*)table)[WORD(0)] = 3; // here",
    ),
    case(
        "thread-wild-pointer",
        "jumps to an address outside",
        "static void f(int core, void* arg) {}\n---\nkmx_parallel(«0¦f», 0); // here",
    ),
    case(
        "thread-misaligned",
        "leaves 2 when divided by 4",
        "*(volatile uint32_t*)((char*)kmx_region(0, 0) + WORD(0) * «1¦2») = 1; // here",
        words=[2],
    ),
    case(
        "thread-stack-overflow",
        "32768 bytes of stack",
        """
        __attribute__((noinline)) int deep(int n) { // here
            volatile char b[1000];
            b[n] = n;
            return n ? deep(n - 1) + b[n] : 0;
        }
        ---
        deep(«40¦20»); // also""",
    ),
    case("thread-illegal-instruction", "a trap", "if (core == «0¦1») __builtin_trap(); // here"),
    case(
        "thread-bad-command",
        "2 cores from core 119",
        "kmx_submit(COMMAND(0, 0, «119¦118», 2), 0); // here",
        None,
    ),
    case(
        "thread-deadlock",
        "no submit has given out",
        "kmx_event e; uint32_t h;\nkmx_submit(COMMAND(0, 0, 0, 1), &h);\n"
        "kmx_wait(h«+ 1¦», -1, &e); // here",
        km.ThreadFailed,
    ),
    case(
        "thread-deadlock",
        "cluster 2 to call kmx_serve",
        """
        static void f(int cluster, int core, uint64_t arg) {}
        ---
        if (kmx_cluster() == 2) return «0¦kmx_serve()»;
        kmx_parallel_all(f, 0); // here""",
        km.ThreadFailed,
        clusters=[1, 2],
    ),
    case(
        "thread-deadlock",
        "nobody is going to change",
        """
        uint32_t arrived;
        static void meet(int core, void* arg) {
            __atomic_fetch_add(&arrived, 1, __ATOMIC_SEQ_CST);
            while (core && *(volatile uint32_t*)&arrived < «5¦4») {} // here
        }
        ---
        kmx_parallel(meet, 0); // also""",
        km.ThreadFailed,
    ),
    case(
        "thread-deadlock",
        "polls for a message",
        "kmx_msg m;\nkmx_submit(COMMAND(1, 0, 0, 1), 0);\n"
        "while (kmx_port_«asked¦told»(0, &m)) {} // here",
        km.ThreadFailed,
        writer="port.tell(0, 0, 0);",
        serve={0: (1, 0)},
    ),
    case(
        "port-unserved",
        "`serve` does not list that core",
        "kmx_submit(COMMAND(1, 0, «1¦0», 1), 0);",
        km.CommandTimeout,
        writer="port.tell(0, 0, 0); // here",
        serve={0: (1, 0)},
    ),
    case(
        "deadlock",
        "its thread has returned",
        "«¦kmx_port_tell(0, 0, 0, 0);»\nkmx_submit(COMMAND(1, 0, 0, 1), 0); // also",
        km.CommandTimeout,
        writer="port.wait_told(message); // here",
        serve={0: (1, 0)},
    ),
    case(
        "deadlock",
        "Lesson 33 explains this",
        "«¦kmx_port_tell(0, 0, 0, 0);»\nkmx_submit(COMMAND(1, 0, 0, 1), 0);",
        km.CommandTimeout,
        reader="port.wait_told(message); // here",
        serve={0: (1, 0)},
    ),
    case(
        "port-two-senders",
        "The reader sent here",
        "kmx_submit(COMMAND(1, 0, 0, 1), 0);",
        None,
        reader="«port.tell(0, 0, 0);¦» // also",
        writer="km::spin(5000);\nport.tell(0, 0, 0); // here",
        serve={0: (1, 0)},
    ),
    case(
        "pull-undealt",
        "Cluster 2 deals one range in 2",
        "FOLLOW;\nkmx_pull_run(COMMAND(1, 0, 0, «60¦61»), &(kmx_pull){100, 1}, 0); // here",
        None,
        writer="for (uint32_t first; port.next(first);) {}",
        serve=None,
        clusters=[1, 2],
    ),
    sharing(
        "missed-flush",
        "byte 4 of region 'data'",
        "data[1] = 5; // here\n«¦kmx_flush(0);»\nreturn RUN(1) - 5;",
        READS,
    ),
    sharing(
        "missed-flush",
        "only in the cluster's cache",
        "data[1] = 5; // here\ndata[16] = 1;\nkmx_flush_at(0, «64¦63», 4);\nreturn RUN(1) - 5;",
        READS,
    ),
    sharing(
        "missed-flush",
        "reads the old value",
        "kmx_submit(COMMAND(1, 0, 0, 1), 0);\nPAUSE(20);\n"
        "data[1] = 5; // here\nPAUSE(2);\n«¦kmx_flush(0);»\nPAUSE(100);",
        "do {\nfetch(0, 64); // also\n} while (page[1] != 5);",
    ),
    sharing(
        "missed-flush",
        "undoes the kernel's write",
        "data[0] = 1; // here\n«¦kmx_flush(0);»\nRUN(1);\nkmx_invalidate(0);\nreturn data[4] - 5;",
        WRITES,
    ),
    sharing(
        "missed-invalidate",
        "loads byte 16 of region 'data'",
        "data[0];\nRUN(1);\n«¦kmx_invalidate_at(0, 60, 1);»\nreturn data[4] - 5; // here",
        WRITES,
    ),
    sharing(
        "missed-invalidate",
        "changed it in DRAM",
        "kmx_submit(COMMAND(1, 0, 0, 1), 0);\n"
        "while (data[4] != 5) { «¦kmx_invalidate(0);» } // here",
        "km::spin(1000000000);\n" + WRITES,
    ),
    sharing(
        "missed-invalidate",
        "made out of date",
        "data[0];\nRUN(1);\n«¦kmx_invalidate(0);»\ndata[0] = 1; // here",
        WRITES,
    ),
]


def run_through(x280, given, faulty, **options):
    given = {
        key: CHOICE.sub(r"\1" if faulty else r"\2", value) if isinstance(value, str) else value
        for key, value in given.items()
    }
    x280.run = run = x280.load(options=options, **given)
    try:
        if given["main"].startswith(SHARING):
            run.submit(9, (0, 1), run.thread.regions.address("data"))
        return run.thread_results(60)
    finally:
        run.stop()


@pytest.mark.parametrize(("rule", "says", "error", "given"), CASES)
def test_a_mistake_is_named_at_its_line(x280, rule, says, error, given):
    with pytest.raises(error) if error else contextlib.nullcontext() as caught:
        run_through(x280, given, True)
    [finding] = caught.value.findings if error else x280.run.findings
    assert (finding.rule, {str(finding.where)}) == (rule, marked(x280, "// here")), finding
    named = {str(line) for line in (*(one.where for one in finding.related), *finding.callers)}
    assert marked(x280, "// also") <= named, finding
    assert says in " ".join(str(finding).split())
    assert x280.run.trace().findings == (finding,)


@pytest.mark.parametrize(("rule", "says", "error", "given"), CASES)
def test_its_twin_is_silent(x280, rule, says, error, given):
    for seed in (None, 1, 2):
        assert {result.code for result in run_through(x280, given, False, seed=seed).values()} == {
            0
        }
        assert x280.run.findings == []


@pytest.mark.parametrize(
    ("main", "kernel"),
    [
        ("data[1] = 0; data[16] = 7; return RUN(1);", READS),  # the kernel sees the same
        ("RUN(1); return data[4] - 5;", WRITES),  # the line was not cached
        ("data[0]; RUN(1); return data[1];", WRITES),  # other bytes of the line
    ],
)
def test_an_omission_that_changes_nothing_is_no_mistake(x280, main, kernel):
    given = {"main": f"{SHARING}    {main}", "writer": KERNEL % kernel, "serve": {0: (1, 0)}}
    assert run_through(x280, given, False)[1].code == 0
    assert x280.run.findings == []


def test_with_warnings_only_both_sides_really_see_old_bytes(x280):
    main = f"{SHARING}    data[1] = 5; data[16]; RESULT(RUN(1), data[16]);"
    kernel = KERNEL % f"{READS}\npage[16] = 9; put(64, 16);"
    given = {"main": main, "writer": kernel, "serve": {0: (1, 0)}}
    assert run_through(x280, given, True, checks="warn")[1].words == [0, 0]
    assert [finding.rule for finding in x280.run.findings] == ["missed-flush", "missed-invalidate"]
    assert x280.run.thread.read("data").view(np.uint32)[[1, 16]].tolist() == [5, 9]


def test_a_region_larger_than_the_cache_keeps_every_word(x280):
    main = """
        uint64_t* words = kmx_region(0, 0);
        for (int pass = 0; pass < 2; ++pass) for (int i = 0; i < 400000; ++i) words[i] += i;"""
    x280.words(main, regions={"data": 3_200_000})
    assert np.array_equal(x280.run.thread.read("data").view(np.uint64), 2 * np.arange(400_000))


def test_a_thread_that_ignores_its_stop_is_stuck_at_its_line(x280):
    run = x280.load("kmx_progress(2);\nfor (volatile uint64_t n = 0;; ++n) {} // here")
    with pytest.raises(km.ThreadFailed) as caught:
        run.thread_result(0.05)
    [finding], result = caught.value.findings, caught.value.results[1]
    assert (finding.rule, {str(finding.where)}) == ("thread-stuck", marked(x280, "// here"))
    assert (result.ran, result.state, result.stuck, result.where) == (False, "running", True, 2)
    run.stop()
    assert x280.log == []
