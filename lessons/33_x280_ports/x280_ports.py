"""Tensix cores talk to X280 cores through ports, in rounds of asks or by pulling units of work.

Prints one line of JSON, and exits with 1 unless every hash or unit is right. Threads need the
virtual card, so its times are modelled.
"""

import argparse
import json
import sys
from pathlib import Path

import numpy as np

import komorebi as km
from komorebi import power
from komorebi.session import aiclk_mhz

HERE = Path(__file__).parent
CORES = 120
SLOTS = 128  # the regions leave room for this many Tensix cores
TICKS_PER_MICROSECOND = 50
PASSES = ("equal", "pull", "log", "replay", "pick")

# The two threads' `Line` structs.
ROUND_LINE = np.dtype(
    {
        "names": ["last_hash", "rounds", "asks", "longest", "cycles", "server", "all_hashes"],
        "formats": ["u4", "u4", "u4", "u4", "u8", "u4", "u4"],
        "itemsize": 64,
    }
)
PASS_LINE = np.dtype(
    {
        "names": ["units", "busy", "span", "marks", "pulls", "waited", "server"],
        "formats": ["u4"] * 7,
        "itemsize": 32,
    }
)


def stir(x: np.ndarray) -> np.ndarray:
    """As in x280_ports.h, on uint32."""
    x = (x ^ x >> 16) * np.uint32(0x7FEB352D)
    x = (x ^ x >> 15) * np.uint32(0x846CA68B)
    return x ^ x >> 16


def servers_of(clusters: list[int], per_cluster: int = 4) -> dict[int, tuple[int, int]]:
    """Equal runs of Tensix cores for the X280 cores in turn, as `program.ports()` has it."""
    x280 = [(cluster, core) for cluster in sorted(clusters) for core in range(per_cluster)]
    return {core: x280[core * len(x280) // CORES] for core in range(CORES)}


def run_threads(program: km.Program, seconds: float) -> tuple[km.Run, list[int], bool]:
    """The stopped run, the lead's result words, and whether every thread ended well."""
    with km.Session(backend="virtual") as session:
        run = session.load(program, deadline=seconds, wait=seconds)
        try:
            results = run.thread_results(timeout=None)
        except km.ThreadFailed as failure:
            print(failure, file=sys.stderr)
            results = failure.results
        run.stop()
    fine = all(one.ran and one.code == 0 and one.error == "none" for one in results.values())
    return run, [*results[min(results)].words, *[0] * 6], fine


def gather_lines(run: km.Run, dtype: np.dtype, servers: dict[int, tuple[int, int]]) -> np.ndarray:
    """`[table, core]`. A core's line is in the region of the cluster that serves it."""
    copies = {c: t.read("lines").view(dtype).reshape(-1, SLOTS) for c, t in run.threads.items()}
    return np.stack([copies[cluster][:, core] for core, (cluster, _) in servers.items()], axis=1)


def right_servers(lines: np.ndarray, servers: dict[int, tuple[int, int]]) -> bool:
    ids = [1 + (cluster << 2 | core) for cluster, core in servers.values()]
    return np.array_equal(lines["server"], ids[: len(lines)])


def expected_hashes(rounds: int, cores: int, asks: int) -> np.ndarray:
    """`[round, core]`."""
    core = np.arange(cores, dtype=np.uint32)
    salts = stir(np.arange(rounds, dtype=np.uint32)[:, None] << 8 | core)
    hashes = salts
    for ask in range(asks):
        hashes = stir(hashes) + stir(salts + np.uint32(ask) + stir(core + 1))
    return hashes


def play_rounds(clusters: list[int], cores: int, rounds: int, asks: int) -> dict[str, object]:
    program = km.Program("x280_ports", HERE / "kernels")
    program.thread(
        clusters=clusters,
        sources=[HERE / "thread/ports.c"],
        regions={"lines": SLOTS * ROUND_LINE.itemsize},
        words=[rounds, cores, asks],
        deadline=30,
    )
    program.ports()
    run, words, fine = run_threads(program, 30)

    cores = cores or CORES
    servers = servers_of(clusters)
    lines = gather_lines(run, ROUND_LINE, servers)[0, :cores]
    hashes = expected_hashes(rounds, cores, asks)
    all_hashes = np.zeros(cores, np.uint32)
    for of_round in hashes:
        all_hashes = stir(all_hashes) + of_round
    exact = bool(
        np.array_equal(lines["last_hash"], hashes[-1])
        and np.array_equal(lines["all_hashes"], all_hashes)
        and (lines["rounds"] == rounds).all()
        and right_servers(lines, servers)
    )

    completed, timed_out, low, high, best = words[:5]
    microseconds = (high << 32 | low) / TICKS_PER_MICROSECOND
    answered = int(lines["asks"].sum())
    return {
        "ok": fine and completed == rounds and exact,
        "exact": exact,
        "clusters": sorted(clusters),
        "cores": cores,
        "x280_cores": len({servers[core] for core in range(cores)}),
        "rounds": rounds,
        "rounds_timed_out": timed_out,
        "asks": asks,
        "ask_microseconds_mean": ratio(lines["cycles"].sum() / aiclk_mhz(), answered),
        "ask_microseconds_max": ratio(lines["longest"].max(), aiclk_mhz()),
        "round_microseconds_mean": ratio(microseconds, completed + timed_out),
        "round_microseconds_best": ratio(best, TICKS_PER_MICROSECOND),
        "asks_per_s": round(ratio(answered * 1e6, microseconds)),
    }


def logged_ranges(run: km.Run, servers: dict[int, tuple[int, int]]) -> list[np.ndarray]:
    ranges = {}
    for cluster, thread in run.threads.items():  # one at a time, since a log can be large
        log = thread.read("log").view(np.uint32)
        for core in (core for core, server in servers.items() if server[0] == cluster):
            ranges[core] = log[SLOTS:].reshape(SLOTS, -1)[core, : log[core]].copy()
    return [ranges[core] for core in servers]


def ran_exactly(lines: np.ndarray, marks: np.ndarray, shares: list[np.ndarray] | None) -> bool:
    """Whether every unit ran once; with `shares`, on the core whose share holds it."""
    if shares is None:
        return bool(
            lines["units"].sum() == len(marks)
            and lines["marks"].sum(dtype=np.uint32) == marks.sum(dtype=np.uint32)
        )
    return (
        np.array_equal(np.sort(np.concatenate(shares)), np.arange(len(marks)))
        and np.array_equal(lines["units"], [len(share) for share in shares])
        and np.array_equal(lines["marks"], [marks[share].sum(dtype=np.uint32) for share in shares])
    )


def pull_units(
    x280_cores: int, units: int, per: int, base: int, extra: int, centre: int, half: int
) -> dict[str, object]:
    ranges = -(-units // per)
    clusters = [1, 2, 3] if x280_cores == 12 else [1]
    servers = servers_of(clusters, min(x280_cores, 4))
    program = km.Program("x280_pull", HERE / "kernels")
    program.thread(
        clusters=clusters,
        sources=[HERE / "thread/pull.c"],
        regions={
            "lines": len(PASSES) * SLOTS * PASS_LINE.itemsize,
            "log": 4 * SLOTS * (1 + ranges),
        },
        words=[units, per, base, extra, centre, half],
        deadline=60,
    )
    program.ports(servers)
    run, ticks, fine = run_threads(program, 60)

    def units_in(chosen: np.ndarray) -> np.ndarray:
        listed = (chosen.astype(np.int64)[:, None] * per + np.arange(min(per, units))).ravel()
        return listed[listed < units]

    every = np.arange(units)
    marks = stir(every.astype(np.uint32) + 1)
    equal = np.array_split(every, CORES)
    logged = [units_in(own) for own in logged_ranges(run, servers)]
    picked = [units_in(np.arange(core, ranges, CORES)) for core in range(CORES)]
    shares = {"equal": equal, "pull": None, "log": logged, "replay": logged, "pick": picked}

    passes = {}
    for name, lines, took in zip(
        PASSES, gather_lines(run, PASS_LINE, servers), ticks, strict=False
    ):
        pulls = int(lines["pulls"].sum())
        passes[name] = {
            "exact": ran_exactly(lines, marks, shares[name])
            and pulls == (0 if name == "equal" else ranges)
            and right_servers(lines, servers),
            "pass_microseconds": ratio(took, TICKS_PER_MICROSECOND),
            "slowest_over_mean": ratio(lines["busy"].max(), lines["busy"].mean()),
            "pulls": pulls,
            "wait_microseconds_per_pull": ratio(lines["waited"].sum() / aiclk_mhz(), pulls),
        }
    exact = all(one["exact"] for one in passes.values())
    cycles = base + extra * np.maximum(half - abs(every - centre), 0) // max(half, 1)
    equal_loads = [cycles[share].sum() for share in equal]
    return {
        "ok": fine and exact,
        "exact": exact,
        "cores": CORES,
        "x280_cores": x280_cores,
        "units": units,
        "per": per,
        "ranges": ranges,
        "ideal_microseconds": ratio(cycles.sum() / CORES, aiclk_mhz()),
        "model_slowest_over_mean": ratio(max(equal_loads), np.mean(equal_loads)),
        "passes": passes,
    }


def ratio(top: float, bottom: float) -> float:
    return round(float(top / bottom), 3) if bottom else 0.0


def parse(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pull", action="store_true", help="run the five passes, not the rounds")
    parser.add_argument(
        "--clusters", type=int, nargs="+", choices=[1, 2, 3], default=[1, 2, 3], help="for rounds"
    )
    parser.add_argument(
        "--x280-cores", type=int, choices=[1, 4, 12], default=12, help="that serve the pull"
    )
    numbers = {
        "cores": (0, 0, CORES, "Tensix cores in a round; 0 is all of them"),
        "rounds": (10, 1, 100_000, "one command each"),
        "asks": (100, 0, 100_000, "by each core in a round"),
        "units": (31_000, 1, 1_000_000, "of work in a pass"),
        "per": (16, 1, 10**9, "units in a pulled range"),
        "base": (20_250, 0, 10**9, "cycles that every unit takes"),
        "extra": (16_200, 0, 10**9, "further cycles for the heaviest unit"),
        "centre": (9_300, 0, 10**9, "the heaviest unit"),
        "half": (6_200, 0, 10**9, "how far from it the extra falls to nothing"),
    }
    for name, (default, _, _, meaning) in numbers.items():
        parser.add_argument(f"--{name}", type=int, default=default, help=f"{meaning} ({default})")
    given = parser.parse_args(arguments)
    for name, (_, least, most, _) in numbers.items():
        if not least <= getattr(given, name) <= most:
            parser.error(f"--{name} must be from {least} to {most:,}")
    if len(set(given.clusters)) < len(given.clusters):
        parser.error("--clusters names a cluster twice")
    return given


def report(arguments: list[str] | None = None) -> dict[str, object]:
    """What the script prints for these flags."""
    given = parse(arguments)
    if not given.pull:
        return power.clocked(play_rounds(given.clusters, given.cores, given.rounds, given.asks))
    shape = given.base, given.extra, given.centre, given.half
    return power.clocked(pull_units(given.x280_cores, given.units, given.per, *shape))


if __name__ == "__main__":
    outcome = report()
    print(json.dumps(outcome))
    sys.exit(0 if outcome["ok"] else 1)
