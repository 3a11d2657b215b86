"""Races among a thread's cores, and between a thread and its commands."""

import pytest

from support.mistakes import chosen, marked

LAGS = [(0, 0), (30, 0), (0, 30)]  # microseconds


def parallel(shared, body, after=""):
    return f"""
    {shared}
    static void work(int core, void* argument) {{
        PAUSE(WORD(core % 2));
        {body}
    }}
    ---
    uint32_t own = 0;
    kmx_parallel(work, &own); {after}
    """


AMONG_CORES = {
    "a sum": parallel(
        "static uint32_t total;",
        "{{total += 1|__atomic_fetch_add(&total, 1, __ATOMIC_RELAXED)}};  // marked",
        "RESULT(total);",
    ),
    "the caller's local": parallel(
        "", "{{|if (core == 2) }}*(uint32_t*)argument = core + 1;  // marked", "RESULT(own);"
    ),
    "a region": parallel(
        "",
        "((volatile uint16_t*)kmx_region(0, 0))[{{core / 2|core}}] = core + 1;  // marked",
    ),
    "work outside the lock": parallel(
        "static volatile uint32_t total; static int lock;",
        """while (__atomic_exchange_n(&lock, 1, __ATOMIC_ACQUIRE)) {}
        {{__atomic_store_n(&lock, 0, __ATOMIC_RELEASE);|}}
        total += 1;  // marked
        {{|__atomic_store_n(&lock, 0, __ATOMIC_RELEASE);}}""",
    ),
    "a flag that is raised too soon": parallel(
        "static volatile uint32_t data, copy, ready;",
        """if (core == 0) { {{ready = 1;|}}
            data = 5;  // marked
            {{|__sync_synchronize(); ready = 1;}} }
        if (core == 1) { while (!ready) {} __sync_synchronize();
            copy = data;  // marked
        }""",
    ),
    "a neighbour's result, with no barrier": parallel(
        "static volatile uint32_t results[4], copies[4], arrived;",
        """results[core] = core + 1;  // marked
        {{|__atomic_fetch_add(&arrived, 1, __ATOMIC_SEQ_CST); while (arrived < 4) { } }}
        copies[core] = results[(core + 1) % 4];  // marked""",
    ),
}

TO_A_KERNEL = "if (km::handler(command) == 1) { km::spin(command.a0 * 1350); %s }"
START = "kmx_submit(COMMAND(1, 0, 0, 1, .a0 = WORD(0)), &handle); PAUSE(WORD(1));"
WITH_COMMANDS = {
    "a load before the wait": (
        f"""
        {START} {{{{|kmx_wait(handle, -1, &event);}}}} kmx_invalidate(0);
        RESULT(data[1]);  // marked
        {{{{kmx_wait(handle, -1, &event);|}}}}
        """,
        "page[1] = 7;\nput(0, 16);  // marked\n",
    ),
    "a store before the wait": (
        f"""
        {START} {{{{|kmx_wait(handle, -1, &event);}}}}
        data[1] = 3;  // marked
        kmx_flush(0); {{{{kmx_wait(handle, -1, &event);|}}}}
        """,
        "\nfetch(0, 16);  // marked\n",
    ),
}
READY = """
volatile uint32_t* data = kmx_region(0, 0);
kmx_message message; kmx_event event; uint32_t handle;
while (kmx_port_told(0, &message) != KMX_OK) {}
"""


def findings_of(x280, lags, main, writer=None):
    if writer is None:
        run = x280.load(main, words=list(lags))
    else:
        body = "if (km::handler(command) == 9) port.tell(0, 0, 0);\ncb_reserve_back(0, 1);\n"
        body += (
            TO_A_KERNEL % writer + "\ncb_push_back(0, 1); cb_wait_front(0, 1); cb_pop_front(0, 1);"
        )
        run = x280.load(READY + main, writer=body, words=list(lags), serve={0: (1, 0)})
        run.submit(9, (0, 1), run.thread.regions.address("data"))
    run.thread_result(60)
    run.stop()
    return run.findings


def check(x280, main, writer, says):
    for lags in LAGS:
        (finding,) = findings_of(x280, lags, chosen(main, True), writer)
        assert finding.rule == "race"
        assert {str(finding.where), str(finding.related[0].where)} == marked(x280, "// marked")
        assert says in " ".join(str(finding).split())
        assert findings_of(x280, lags, chosen(main, False), writer) == []


@pytest.mark.parametrize("name", AMONG_CORES)
def test_a_race_among_the_cores_is_named_and_its_twin_is_silent(x280, name):
    check(x280, AMONG_CORES[name], None, "__atomic_fetch_add")


@pytest.mark.parametrize("name", WITH_COMMANDS)
def test_a_race_with_a_command_is_named_and_its_twin_is_silent(x280, name):
    check(x280, *WITH_COMMANDS[name], "only after kmx_wait")


def test_a_flush_after_the_submit_is_named_even_if_the_kernel_is_late(x280):
    main = f"data[1] = 3;\n{START}\nkmx_flush(0); kmx_wait(handle, -1, &event);"
    (finding,) = findings_of(x280, (30, 0), main, "fetch(0, 16);")
    assert "flushes what it stored" in " ".join(str(finding).split())
