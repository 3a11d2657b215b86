"""Declaring, building, running and stopping a thread."""

import json

import numpy as np
import pytest

import komorebi as km
from komorebi import power
from komorebi.build import BuildError
from komorebi.session import aiclk_mhz
from komorebi.thread import Thread, ThreadResult


def test_a_thread_gets_its_words_and_regions_and_leaves_its_results(x280):
    values = np.arange(100, dtype=np.float32)
    run = x280.load(
        """
        uint64_t in_bytes, out_bytes;
        const float* in = kmx_region(0, &in_bytes);
        double* out = kmx_region(1, &out_bytes);
        for (int i = 0; i < 100; ++i) out[i] = __builtin_sqrt(in[i]) * WORD(1);
        kmx_progress(7);
        const kmx_args* args = kmx_args_get();
        RESULT(args->nwords, args->nregions, in_bytes, out_bytes, (uintptr_t)out % 64, core,
               !kmx_region(2, 0), !kmx_region(-1, 0), kmx_cluster(), kmx_clusters(), kmx_lead(),
               ((const char*)kmx_region(0, 0))[399], WORD(0));
        return 5;""",
        cluster=2,
        regions={"in": values, "out": 801},
        words=[2**32 - 1, 3],
    )
    result = run.thread_result(10)
    words = [2, 2, 400, 801, 0, 0, 1, 1, 2, 4, 2, values.tobytes()[399], 2**32 - 1]
    assert result[:6] == (True, "done", "none", 0, words, 7)
    assert isinstance(result, ThreadResult)
    assert 10 < result.where_microseconds <= result.microseconds < 20
    assert run.thread_result(10) is result
    assert run.thread.regions.address("out")[0] == 7
    with pytest.raises(RuntimeError, match=r"after run\.stop"):
        run.thread.read("out")
    x280.session.close()
    out = run.thread.read("out")
    assert (out.shape, out.dtype) == ((801,), np.uint8)
    assert np.array_equal(out[:800].view(np.float64), np.sqrt(np.arange(100.0)) * 3)


def test_without_kmx_result_the_code_is_what_main_returns(x280):
    result = x280.load("return -2;").thread_results(10)[1]
    assert (result.state, result.code, result.words) == ("done", 2**32 - 2, [])


def test_a_result_keeps_48_words(x280):
    run = x280.load("uint32_t w[50]; for (int i = 0; i < 50; ++i) w[i] = i; kmx_result(4, w, 50);")
    assert run.thread_result(10)[:5] == (True, "failed", "result", 4, list(range(48)))
    with pytest.raises(km.ThreadFailed, match="at most 48"):
        run.thread_results(10)


@pytest.mark.parametrize(
    "fields",
    [
        {"cluster": 0},
        {"cluster": 4},
        {"clusters": [1, 1]},
        {"clusters": []},
        {"sources": None},
        {"regions": None},
        {"regions": {str(n): 4 for n in range(17)}},
        {"regions": {"a": 0}},
        {"regions": {"a": np.zeros(0)}},
        {"regions": {"a": "text"}},
        {"regions": {"a": np.array([None])}},
        {"words": [0] * 65},
        {"words": [-1]},
        {"words": [2**32]},
        {"words": [1.5]},
        {"deadline": 0},
        {"deadline": 60.5},
        {"prefetch": "all"},
    ],
    ids=str,
)
def test_a_bad_declaration_is_refused_and_leaves_nothing(fields):
    program, good = km.Program("p", "kernels"), {"sources": ["t.c"], "regions": {"a": b"1"}}
    with pytest.raises(ValueError, match=r"cluster|sources|region|words|deadline|prefetch"):
        program.thread(**{**good, **fields})
    assert [thread.cluster for thread in program.thread(clusters=(1, 3), **good)] == [1, 3]
    assert isinstance(program.thread(2, **good), Thread)
    with pytest.raises(ValueError, match="already has a thread"):
        program.thread(**good)


def test_sources_headers_and_macros_come_together_and_an_edit_is_seen(x280):
    other = x280.write("lib/other.c", '#include "own.h"\nint other(void) { return OWN; }')
    x280.write("headers/far.h", "#define FAR 20")
    main = x280.source('#include "far.h"\nint other(void);\n---\nRESULT(other(), FAR, GIVEN);')
    for own in (1, 2):
        x280.write("lib/own.h", f"#define OWN {own}")
        fields = {"includes": [x280.folder / "headers"], "defines": {"GIVEN": 300}}
        program = km.Program("p", {"writer": x280.write("w.cpp", "void kernel_main() {}")})
        program.thread(sources=[main, other], regions={"a": 4}, **fields)
        run = x280.session.load(program)
        assert run.thread_result(10).words == [own, 20, 300]
        run.stop()


def test_zeroed_globals_and_the_compilers_own_memset_are_accepted(x280):
    main = """
        static uint32_t zeroed[100];
        __attribute__((section(".data"))) uint32_t placed = 1;
        typedef struct { uint32_t w[300]; } Big;
        Big kept;
        ---
        Big big = {0};
        big.w[WORD(0)] = ++zeroed[WORD(0)] + placed;
        kept = big;
        const volatile uint32_t* w = kept.w;
        RESULT(w[5], w[299]);"""
    assert x280.words(main, words=[5]) == [2, 0]


@pytest.mark.parametrize(
    ("main", "says"),
    [
        ("return nothing;", r"thread.c:\d+:8: error: use of undeclared identifier 'nothing'"),
        ("missing();", "undeclared function 'missing'"),
        ("#include <stdlib.h>\n---\nreturn rand();", "`rand` is used but never defined"),
        ("volatile char big[130000];\n---\nbig[1] = 1;", "room for 126,976"),
    ],
)
def test_a_thread_that_does_not_build_says_why(x280, main, says):
    with pytest.raises(BuildError, match=says):
        x280.load(main)


def test_a_missing_source_or_main_is_named(x280):
    with pytest.raises(FileNotFoundError, match=r"absent\.c"):
        x280.load("", sources=[x280.folder / "absent.c"])
    with pytest.raises(BuildError, match="starts at `int kmx_main"):
        x280.load("", sources=[x280.write("empty.c", "")])


def test_threads_need_a_load_and_results_need_a_thread(x280, bench):
    with pytest.raises(km.ProgramError, match=r"session\.load"):
        x280.session.launch(x280.program(""))
    with pytest.raises(km.KomorebiError, match="has no thread"):
        bench.load(writer="").thread_result(1)


UNTIL_STOPPED = "kmx_progress(3); while (!kmx_stop_requested()) {} return 9;"


def test_at_the_timeout_the_thread_is_asked_to_stop(x280):
    result = x280.load(UNTIL_STOPPED, deadline=60).thread_result(30)
    assert (result.ran, result.state, result.code, result.where) == (False, "done", 9, 3)
    assert result.microseconds == pytest.approx(30e6, rel=1e-5)
    assert x280.log == []


def test_a_thread_notices_its_deadline(x280):
    result = x280.load(UNTIL_STOPPED, deadline=20).thread_result(None)
    assert (result.ran, result.error, result.code) == (True, "none", 9)
    assert result.microseconds == pytest.approx(20e6, rel=1e-6)


def test_a_stop_ends_a_running_thread_and_keeps_its_regions(x280):
    run = x280.load("*(uint8_t*)kmx_region(0, 0) = 8;" + UNTIL_STOPPED)
    run.stop()
    assert (run.thread_result(1).code, run.thread.read("data")[0]) == (9, 8)


def test_one_failed_thread_stops_the_others(x280):
    main = "kmx_event e; if (kmx_cluster() == 3) return kmx_wait(1, 0, &e);" + UNTIL_STOPPED
    run = x280.load(main, clusters=[3, 1])
    with pytest.raises(km.ThreadFailed) as caught:
        run.thread_results(10)
    assert caught.value.cluster == 3
    ends = {c: (result.error, result.code) for c, result in caught.value.results.items()}
    assert ends == {1: ("none", 9), 3: ("late", 3)}
    assert list(run.threads) == [1, 3]


def test_a_late_thread_fails_thread_results(x280):
    with pytest.raises(km.ThreadFailed, match="had not returned") as caught:
        x280.load(UNTIL_STOPPED).thread_results(2)
    assert not caught.value.results[1].ran


def test_a_new_load_replaces_a_run_whose_thread_never_ends(x280):
    old = x280.load("for (;;) {}")
    assert x280.load("return 4;").thread_result(10).code == 4
    assert not old.thread_result(1).ran


def test_regions_give_their_dram_back(x280):
    with pytest.raises(km.KomorebiError, match="DRAM is full: region 'b'"):
        x280.load("", regions={"a": 2_200_000_000, "b": 2_200_000_000})
    with pytest.raises(km.KomorebiError, match="DRAM is full: region 'b'"):
        x280.load("", regions={"a": 2_200_000_000, "b": 2_200_000_000})
    x280.words("")
    old = x280.run.thread.regions.address("data")
    run = x280.load("", writer="cb_reserve_back(0, 1); fetch(0, 64);")
    with pytest.raises(km.KernelFault, match="has been freed"):
        run.wait(run.submit(9, (0, 1), old))


@pytest.mark.parametrize(
    "loop",
    [
        "while (kmx_time() - start < 250000000) {}",
        "uint64_t now; while ((now = kmx_time()) < start + 250000000 && !kmx_stop_requested()) {}",
        "kmx_event e; while (kmx_poll(&e) == KMX_NONE && kmx_time() < start + 250000000) {}",
    ],
)
def test_a_loop_that_watches_the_clock_ends_on_time(x280, loop):
    [ticks] = x280.words(f"const uint64_t start = kmx_time(); {loop} RESULT(kmx_time() - start);")
    assert 250_000_000 <= ticks < 250_000_000 * 1.003


@pytest.mark.parametrize("kind", ["uint32_t", "uint64_t"])
def test_a_polling_loop_that_counts_gets_every_turn(x280, kind):
    main = f"""{kind} turns = 0;
        const uint64_t start = kmx_time();
        while (!kmx_stop_requested()) turns += 3;
        RESULT(turns / 3, kmx_time() - start);"""
    short, long = (x280.words(main, deadline=seconds) for seconds in (0.001, 40))
    assert long[0] / long[1] == pytest.approx(short[0] / short[1], rel=0.001)


def test_a_polling_loop_that_tests_its_count_ends_by_it(x280):
    main = """int n = 0;
        while (n < 100000 && !kmx_stop_requested()) ++n;
        RESULT(n, kmx_stop_requested());"""
    assert x280.words(main) == [100_000, 0]


def test_a_loop_that_counts_while_it_watches_the_clock_loses_no_turn(x280):
    main = """
        uint32_t turns[2] = {0}, ticks[2];
        for (int i = 0; i < 2; ++i) {
            const uint64_t start = kmx_time();
            for (uint64_t end = AFTER(i ? 20000 : 200); kmx_time() < end;) ++turns[i];
            ticks[i] = kmx_time() - start;
        }
        RESULT(turns[0], turns[1], ticks[0], ticks[1]);"""
    short, long, short_ticks, long_ticks = x280.words(main)
    # A parked loop may end late by one part in 512, and counts for all of that time.
    assert 0 <= long_ticks - 20000 * 50 < 20000 * 50 / 500
    assert long / long_ticks == pytest.approx(short / short_ticks, rel=0.001)


@pytest.mark.parametrize(
    "test",
    [
        "km::wall() - start < n",
        "int32_t(start + n - km::wall()) > 0",
        "++turns && km::wall() - start < n / 4000",
    ],
)
def test_a_kernel_can_wait_on_its_wrapping_clock(bench, test):
    writer = f"""
        km::spin(3'000'000'000);
        const uint32_t start = km::wall(), n = command.a0;
        uint32_t turns = 0;
        while ({test}) {{}}
        writer.result(turns ? turns : km::wall() - start);"""
    _, event = bench.command(writer=writer, words=[2_000_000_000], options={"deadline": 10})
    if "turns" in test:
        assert 500_000 / 20 < event.result < 500_000 / 4
    else:
        assert 0 <= event.result - 2_000_000_000 < 30


def test_a_report_gets_its_clocks():
    report = power.clocked({"ok": np.True_, "passes": {"a": [np.float32(1.5)]}})
    clocks = {"aiclk_mhz": aiclk_mhz(), "x280_mhz": 1000}
    assert json.loads(json.dumps(report)) == {"ok": True, "passes": {"a": [1.5]}, **clocks}
    assert aiclk_mhz() == 1350
