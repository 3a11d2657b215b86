"""The exercises of lesson 24."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent
Rows = NDArray[np.int64]
Command = tuple[int, int, list]  # its first core, its size, and its transfers


def check_groups(trial: Trial, sizes: list[int], effect: Callable[[Rows], Rows]) -> list[Command]:
    """A command for a group of each size. The groups overlap, so that what one leaves is seen."""
    session = trial.session
    # The counts come first, so that nothing lies behind the first, and an overrun is seen.
    before = trial.rng.integers(0, 1000, (len(sizes), 120, 64))
    *counts, mailbox = (
        session.tensor(rows, "uint32", shard_grid=session.grid)
        for rows in (*before, np.zeros((120, 8 * 64), int))
    )
    start = int(trial.rng.integers(2, 90))
    firsts = [start, start, start, start - 1, *trial.rng.integers(0, 2, len(sizes) - 5).tolist()]
    groups = list(zip([*firsts, 120 - sizes[-1]], sizes, strict=True))
    asked = [f"cores {first} to {first + size - 1}" for first, size in groups]
    with trial.running(common_args={"writer": session.nocs().words}, semaphores=[0]) as run:
        for group, tensor, doing in zip(groups, counts, asked, strict=True):
            trial.command(run, 1, [tensor.address, mailbox.address], doing, group)
    for (first, size), tensor, expected in zip(groups, counts, before, strict=True):
        expected[first : first + size] = effect(expected[first : first + size])
        trial.expect_close(tensor.read(), expected, "counts", tolerance=0)
    trace = run.trace()
    starts, transfers = trace.select("issue")["time"], trace.transfers()
    numbers = np.searchsorted(starts, [one.issued for one in transfers]) - 1
    return [
        (first, size, [one for one, n in zip(transfers, numbers, strict=True) if n == number])
        for number, (first, size) in enumerate(groups)
    ]


def require_sent(transfers: list, routes: set[tuple[int, int]]) -> None:
    """Counts must be sent along each of these routes, and go no other way."""
    for one in transfers:
        if one.kind == "read" and one.source != one.destination:
            raise WrongResult(
                f"The counts are right, but core {one.destination} fetches from core "
                f"{one.source}. Each core should send its own."
            )
    taken = {(one.source, one.destination) for one in transfers if one.kind != "read"}
    for source, destination in sorted(routes - taken):
        raise WrongResult(
            f"The counts are right, but core {source} sends nothing to core {destination}."
        )
    for one in transfers:
        route = one.source, one.destination
        # A word is a signal, such as "I am ready for more".
        if one.bytes > 16 and route not in routes and one.source != one.destination:
            raise WrongResult(
                "The counts are right, but core {} should send none to core {}.".format(*route)
            )


def check_many(trial: Trial) -> None:
    sizes = [int(trial.rng.integers(3, 7)), 9, int(trial.rng.integers(4, 9)), 3, 2, 2, 7]
    commands = check_groups(trial, sizes, lambda rows: np.vstack([rows.sum(0), rows[1:]]))
    for first, size, transfers in commands:
        require_sent(transfers, {(first + rank, first) for rank in range(1, size)})


def check_relay(trial: Trial) -> None:
    sizes = [int(trial.rng.integers(3, 7)), 9, int(trial.rng.integers(13, 25)), 4, 2, 2, 3]
    for first, size, transfers in check_groups(trial, sizes, lambda rows: rows.cumsum(0)):
        require_sent(transfers, {(core, core + 1) for core in range(first, first + size - 1)})


def check_small_mailbox(trial: Trial) -> None:
    session, count = trial.session, int(trial.rng.integers(3, 9))
    # One is the last core, so that the group must reach it.
    sender, receiver = trial.rng.permutation([119, trial.rng.integers(119)]).tolist()
    values = trial.rng.integers(1, 1000, (120, count, 64))
    expected = trial.rng.integers(1, 1000, (120, 64))
    total = session.tensor(expected, "uint32", shard_grid=session.grid, name="total")
    sets = session.tensor(values.reshape(120, -1), "uint32", shard_grid=session.grid, name="sets")
    doing = f"{count} sets from core {sender} to core {receiver}"
    arguments = session, sets, total, count, sender, receiver
    did = trial.call_host("collect", *arguments, doing=doing, sealed=[sets, total])
    expected[receiver] += values[sender].sum(axis=0)
    trial.expect_close(total.read(), expected, "total", tolerance=0)

    traces = [run.trace() for run in did.runs]
    if sum(len(trace.select("issue")) for trace in traces) > 1 or len(traces) > 1:
        raise WrongResult("The total is right, but it should take one run and one command.")
    require_one_mailbox(traces[0], receiver, count)


def require_one_mailbox(trace: km.Trace, receiver: int, count: int) -> None:
    writes = trace.select("write")
    writes = writes[(writes["peer"] == receiver) & (writes["count"] > 16)]
    if writes["count"].sum() < count * 256:
        raise WrongResult(f"The total is right, but the sender should write all {count} sets.")
    room = (writes["peer_address"] + writes["count"]).max() - writes["peer_address"].min()
    if room > 256:
        raise WrongResult(
            f"The total is right, but the sets are spread over {room} bytes of the receiver's L1. "
            "They should all go through one mailbox of 256."
        )


EXERCISES = [
    Exercise(
        id="24.1",
        title="Many senders",
        file_name="writer.cpp",
        starter=HERE / "many/starter.cpp",
        solution=HERE / "many/solution.cpp",
        given=[HERE / "places.h"],
        check=check_many,
        hints=[
            "One semaphore can count all the senders, but each needs its own part of the mailbox.",
            "Addresses count bytes. Rank 1 writes at `mailbox`, and rank 2 `kBytes` further on.",
        ],
        wrong_answers=[
            WrongAnswer("waits for itself too", {"group.size - 1": "group.size"}, "writer.cpp:"),
            WrongAnswer(
                "adds the whole mailbox", {"i < senders * kBins": "i < 8 * kBins"}, says="are wrong"
            ),
            WrongAnswer(
                "rank 0 fetches",
                {
                    "if (group.rank > 0) {": "if (group.rank > 0) return true; if (false) {",
                    "noc_semaphore_wait(km::l1(signal), senders);": (
                        "for (uint32_t r = 0; r < senders; ++r) "
                        "noc_async_read(address_on(group.base + r + 1, counts), mailbox + r * "
                        "kBytes, kBytes); noc_async_read_barrier();"
                    ),
                },
                says="should send its own",
            ),
            WrongAnswer(
                "signals before it writes",
                {
                    "noc_semaphore_inc(address_on(group.base, signal), 1);": "",
                    "noc_async_write(": (
                        "noc_semaphore_inc(address_on(group.base, signal), 1); noc_async_write("
                    ),
                },
                says="[race]",
            ),
            WrongAnswer(
                "waits a while",
                {
                    "noc_semaphore_inc(address_on(group.base, signal), 1);": "",
                    "noc_semaphore_wait(km::l1(signal), senders);": (
                        "for (uint32_t t = km::wall(); km::wall() - t < 20000;) {}"
                    ),
                },
                says="[race]",
            ),
        ],
    ),
    Exercise(
        id="24.2",
        title="A relay",
        file_name="writer.cpp",
        starter=HERE / "relay/starter.cpp",
        solution=HERE / "relay/solution.cpp",
        given=[HERE / "places.h"],
        check=check_relay,
        hints=[
            "Most ranks play both parts of the lesson's writer: first receiver, then sender.",
            "Rank 0 has nobody to wait for, and rank `group.size - 1` nobody to send to.",
        ],
        wrong_answers=[
            WrongAnswer("no reset", {"noc_semaphore_set(km::l1(signal), 0);": ""}, "writer.cpp:"),
            WrongAnswer(
                "knows nine cores",
                {
                    "group.rank > 0": "group.rank % 9 > 0",
                    "group.rank + 1 < group.size": (
                        "group.rank + 1 < group.size && group.rank % 9 < 8"
                    ),
                },
                says="are wrong",
            ),
            WrongAnswer(
                "signals before it writes",
                {
                    "noc_semaphore_inc(address_on(next, signal), 1);": "",
                    "noc_async_write(": (
                        "noc_semaphore_inc(address_on(next, signal), 1); noc_async_write("
                    ),
                },
                says="[race]",
            ),
            WrongAnswer("one bin too many", {"bin < kBins": "bin <= kBins"}, says="wild-pointer"),
        ],
    ),
    Exercise(
        id="24.3",
        title="One small mailbox",
        file_name="host.py",
        starter=HERE / "small_mailbox/starter",
        solution=HERE / "small_mailbox/solution",
        given=[HERE / "places.h"],
        check=check_small_mailbox,
        hints=[
            "The host is like the lesson's `merge`. A group of all 120 cores holds any pair.",
            'You need two semaphores: "filled" on the receiver, and "emptied" on the sender.',
            "The receiver increments the sender's semaphore after its loop of additions. The "
            "sender waits for that, and resets it, before it writes the next set.",
        ],
        wrong_answers=[
            WrongAnswer(
                "frees the mailbox before it adds",
                {
                    "noc_semaphore_inc(address_on(sender, emptied), 1);": "",
                    "for (uint32_t bin": (
                        "noc_semaphore_inc(address_on(sender, emptied), 1); for (uint32_t bin"
                    ),
                },
                says="[race]",
            ),
            WrongAnswer(
                "a place for each set",
                {
                    "(120, 64)": "(120, 64 * count)",
                    "(receiver, mailbox)": "(receiver, mailbox + set * kBytes)",
                    "km::l1(mailbox)": "km::l1(mailbox + set * kBytes)",
                },
                says="one mailbox of 256",
            ),
        ],
    ),
]
