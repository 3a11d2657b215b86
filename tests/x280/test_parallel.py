"""Four cores that share memory, and clusters that share nothing."""

import numpy as np
import pytest

import komorebi as km

OK, STOPPED, LATE, NONE = 0, 2, 3, 4


def test_four_cores_work_at_once_on_core_0s_stack(x280):
    main = """
        __attribute__((noinline)) void work(int core, void* sums) {
            uint32_t sum = 0;
            for (uint32_t i = core; i < 400000; i += 4) sum += i * i >> 3;
            ((uint32_t*)sums)[core] = sum;
        }
        ---
        uint32_t sums[4];
        const uint64_t start = kmx_time();
        work(0, sums);
        const uint64_t middle = kmx_time();
        kmx_parallel(work, sums);
        RESULT(sums[0], sums[1], sums[2], sums[3], middle - start, kmx_time() - middle);"""
    *sums, alone, together = x280.words(main)
    terms = np.arange(400_000, dtype=np.uint32) ** 2 >> 3
    assert sums == terms.reshape(-1, 4).sum(axis=0, dtype=np.uint32).tolist()
    assert alone < together < alone * 1.01


@pytest.mark.parametrize("seed", [None, 1])
def test_atomics_and_locks_lose_no_update_and_a_plain_increment_does(x280, seed):
    main = """
        volatile uint32_t plain, locked;
        uint32_t added, lock;
        uint64_t swapped;
        static void count(int core, void* unused) {
            for (int i = 0; i < 20000; ++i) ++plain;
            for (int i = 0; i < 2000; ++i) {
                __atomic_fetch_add(&added, 1, __ATOMIC_RELAXED);
                uint64_t old = swapped;
                while (!__atomic_compare_exchange_n(&swapped, &old, old + 1, 0, 5, 5)) {}
                while (__atomic_exchange_n(&lock, 1, __ATOMIC_ACQUIRE)) {}
                ++locked;
                __atomic_store_n(&lock, 0, __ATOMIC_RELEASE);
            }
        }
        ---
        kmx_parallel(count, 0);
        RESULT(added, swapped, locked, plain);"""
    run = x280.load(main, options={"seed": seed})
    *safe, plain = run.thread_result(60).words
    run.stop()
    (race,) = run.findings
    assert "++plain" in race.where.text
    assert safe == [8000] * 3
    assert plain < 80_000


@pytest.mark.parametrize("place", ["&global", "&local", "kmx_region(0, 0)"])
def test_cores_that_spin_on_a_word_wake_when_it_changes(x280, place):
    main = f"""
        uint32_t global;
        static void take_turns(int core, void* word) {{
            volatile uint32_t* turn = word;
            for (uint32_t mine = core; mine < 12; mine += 4) {{
                while (*turn != mine) {{}}
                PAUSE(100000);
                *turn = mine + 1;
            }}
        }}
        ---
        uint32_t local = 0;
        const uint64_t start = kmx_time();
        kmx_parallel(take_turns, {place});
        RESULT(*(uint32_t*){place}, (kmx_time() - start) / 50000);"""
    turns, milliseconds = x280.words(main)
    assert turns == 12
    assert 1200 <= milliseconds <= 1203


@pytest.mark.parametrize("clusters", [[2], [3, 2], [1, 2, 3]])
def test_every_cluster_runs_the_leads_calls_on_its_own_memory(x280, clusters):
    main = """
        uint32_t calls[4];
        static void mark(int cluster, int core, uint64_t arg) {
            ((uint64_t*)kmx_region(0, 0))[core] = arg + 100 * ++calls[core] + 10 * cluster + core;
        }
        ---
        FOLLOW;
        RESULT(kmx_serve(), kmx_parallel_all(mark, 0), kmx_par_all(mark, 1ull << 40),
               kmx_clusters());"""
    assert x280.words(main, clusters=clusters) == [NONE, OK, OK, sum(1 << c for c in clusters)]
    for cluster, thread in x280.run.threads.items():
        marks = thread.read("data").view(np.uint64)[:4]
        assert marks.tolist() == [2**40 + 200 + 10 * cluster + core for core in range(4)]
        assert thread.regions.address("data")[0] == (6 if cluster == 1 else 7)


def test_clusters_with_different_images_lead_themselves(x280):
    program = x280.program("RESULT(kmx_clusters(), kmx_lead());", clusters=[1, 3])
    other = x280.source("RESULT(kmx_clusters(), kmx_lead(), 0);", "other.c")
    program.thread(2, sources=[other], regions={"a": 4})
    results = x280.session.load(program).thread_results(10)
    assert [result.words for result in results.values()] == [[10, 1], [4, 2, 0], [10, 1]]


@pytest.mark.parametrize(
    ("core", "call"),
    [
        (0, "kmx_parallel(inside, 0)"),
        (0, "kmx_parallel_all(0, 0)"),
        (1, "kmx_parallel(inside, 0)"),
        (2, "kmx_submit(COMMAND(0, 0, 0, 1), 0)"),
        (3, "kmx_wait(1, 0, 0)"),
        (3, "kmx_poll(0)"),
    ],
)
def test_a_call_in_the_wrong_place_is_a_library_error(x280, core, call):
    main = f"""
        static void inside(int core, void* status) {{ if (core == {core}) *(int*)status = {call}; }}
        ---
        int status;
        RESULT(kmx_parallel(inside, &status), status);"""
    result = x280.load(main).thread_result(10)
    assert (result.state, result.error, result.words) == ("failed", "parallel", [OK, STOPPED])


def test_the_deadline_ends_a_parallel_call_and_the_serving(x280):
    main = """
        static void linger(int cluster, int core, uint64_t arg) {
            while (core && !kmx_stop_requested()) {}
        }
        ---
        FOLLOW;
        return kmx_parallel_all(linger, 0);"""
    with pytest.raises(km.ThreadFailed) as caught:
        x280.load(main, clusters=[1, 2], deadline=0.5).thread_results(10)
    assert [result[:4] for result in caught.value.results.values()] == [
        (True, "failed", "late", LATE)
    ] * 2
    assert caught.value.findings == []
