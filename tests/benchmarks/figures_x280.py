"""X280 threads, and the example of ports and the pull."""

import runpy
from pathlib import Path

from figure import KERNELS, Figure

import komorebi as km

EXAMPLE = Path(__file__).parents[2] / "lessons/33_x280_ports/x280_ports.py"
ONE_CORE, FOUR_CORES, ALL_CORES, EMPTY_PARALLEL, COMMAND, READ, INVALIDATE, FLUSH = range(8)
REGION_BYTES = 1 << 20


def figures(session):
    yield from thread_figures(session)
    yield from example_figures(runpy.run_path(str(EXAMPLE))["report"])


def thread_figures(session):
    def run_thread(what, turns=0, clusters=(1,)):
        program = km.Program("x280", dict.fromkeys(("movement", "compute"), KERNELS / "idle.cpp"))
        regions = {"data": REGION_BYTES}
        sources = [KERNELS / "x280.c"]
        program.thread(clusters=clusters, sources=sources, regions=regions, words=[what, turns])
        run = session.load(program)
        result = run.thread_results(timeout=None)[clusters[0]]
        run.stop()
        return result

    def microseconds(*given):
        return run_thread(*given).words[0] / 50

    def rate(what, clusters=(1,)):
        return REGION_BYTES * len(clusters) / microseconds(what, 0, clusters) / 1000

    yield Figure("A trivial thread", "µs", 10, run_thread(ONE_CORE).microseconds, True)
    for cores, what, turns, clusters, silicon in (
        (1, ONE_CORE, 4_000_000, (1,), 24_000),
        (4, FOUR_CORES, 4_000_000, (1,), 6001),
        (12, ALL_CORES, 12_000_000, (1, 2, 3), 6003),
    ):
        model = microseconds(what, turns, clusters)
        what = f"{turns:,} turns of xor-shift, multiply, xor-shift, add, X280 cores: {cores}"
        yield Figure(what, "µs", silicon, model, True)
    yield Figure("An empty kmx_parallel", "µs", 0.71, microseconds(EMPTY_PARALLEL, 50) / 50, True)
    yield Figure("A thread's empty command", "µs", 3.6, microseconds(COMMAND, 50) / 50, True)
    for clusters, silicon in (((1,), 1.2), ((2, 3), 2.3), ((1, 2, 3), 3.5)):
        what = f"Reading a region, clusters: {len(clusters)}"
        yield Figure(what, "GB/s", silicon, rate(READ, clusters), len(clusters) == 1)
    yield Figure("Invalidating a region", "GB/s", 4.6, rate(INVALIDATE), True)
    yield Figure("Flushing a region", "GB/s", 4.3, rate(FLUSH), True)


def example_figures(report):
    def checked(flags):
        outcome = report(flags.split())
        assert outcome["ok"]
        return outcome

    for flags, who, mean, longest, a_round in (
        ("--clusters 1 --cores 1", "1 core on 1 X280 core", 1.04, 1.53, 112),
        ("--clusters 1", "120 cores on 4", 26.6, 27.4, 2720),
        ("", "120 cores on 12", 8.93, 9.56, 935),
    ):
        rounds = checked(flags)
        for what, silicon, key in (
            ("An ask", mean, "ask_microseconds_mean"),
            ("The longest ask", longest, "ask_microseconds_max"),
            ("A round of 100 asks", a_round, "round_microseconds_mean"),
        ):
            yield Figure(f"{what}, {who}", "µs", silicon, rounds[key], True)

    for servers, silicon, wait in (
        (12, (6960, 4728, 4739, 4732, 4736), 0.68),
        (4, (6959, 4755, 4769, 4748, 4743), 0.96),
        (1, (6959, 4774, 4832, 4856, 4771), 2.37),
    ):
        passes = checked(f"--pull --x280-cores {servers}")["passes"]
        for (name, one), measured in zip(passes.items(), silicon, strict=True):
            what = f"The `{name}` pass, X280 cores: {servers}"
            yield Figure(what, "µs", measured, one["pass_microseconds"])
        model = passes["pull"]["wait_microseconds_per_pull"]
        yield Figure(
            f"The wait for a range, X280 cores: {servers}", "µs", wait, model, servers == 12
        )

    for servers, by_range in ((12, (1510, 402, 351)), (1, (16_473, 4185, 1140))):
        for per, silicon in zip((1, 4, 16), by_range, strict=True):
            flags = f"--pull --x280-cores {servers} --base 1350 --extra 1080 --per {per}"
            passes = checked(flags)["passes"]
            if (servers, per) == (12, 1):
                model = passes["equal"]["pass_microseconds"]
                yield Figure("Short units in equal shares", "µs", 482, model)
            what = f"Short units pulled {per} at a time, X280 cores: {servers}"
            model = passes["pull"]["pass_microseconds"]
            yield Figure(what, "µs", silicon, model, (servers, per) == (1, 1))
