"""The exercises of lesson 4."""

from pathlib import Path

import numpy as np

from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent


def check_counting(trial: Trial, first_on) -> None:
    """Visit some cores in a random order. Each must count on from `first_on(core)`."""
    *others, favourite = 0, 119, *trial.rng.choice(np.arange(1, 119), 3, replace=False).tolist()
    order = trial.rng.permutation(np.repeat([*others, favourite], 4)).tolist()
    order += [favourite] * int(trial.rng.integers(256, 300))  # more than a byte can count
    visits = dict.fromkeys(order, 0)
    with trial.running() as run:
        for core in order:
            expected = first_on(core) + visits[core]
            visits[core] += 1
            doing = f"the answer of core {core} to its command number {visits[core]}"
            got = trial.command(run, 1, [], doing, group=(core, 1))
            if got != expected:
                raise WrongResult(f"The result was {got}, and should be {expected}.")


def check_forgetful(trial: Trial) -> None:
    check_counting(trial, lambda core: 1)


def check_tickets(trial: Trial) -> None:
    check_counting(trial, lambda core: 1000 * core)


def check_till(trial: Trial) -> None:
    cores = trial.rng.permutation(np.repeat(trial.rng.choice(119, 3, replace=False), [1, 3, 5]))
    amounts = trial.rng.integers(1, 90_000, len(cores))
    sales = list(zip(cores.tolist(), amounts.tolist(), strict=True))
    expected = np.zeros((120, 2), int)
    np.add.at(expected[:, 0], cores, amounts)
    np.add.at(expected[:, 1], cores, 1)
    displays = trial.session.tensor(np.zeros((120, 4)), "uint32", shard_grid=(12, 10))
    doing = f"the sales {sales}"
    trial.call_host("ring_up", trial.session, displays.address, sales, doing=doing)
    for core, (got, right) in enumerate(
        zip(displays.read()[:, :2].tolist(), expected.tolist(), strict=True)
    ):
        if got != right:
            raise WrongResult(f"The display of core {core} shows {got}, and should show {right}.")
    last_till, _ = sales[-1]
    for place, cpu in enumerate(("reader", "writer")):
        if displays.history(last_till, place).steps[-1].cpu != cpu:
            raise WrongResult(f"The displays are right, but the {cpu} must set display[{place}].")


EXERCISES = [
    Exercise(
        id="4.1",
        title="A forgetful writer",
        file_name="writer.cpp",
        starter=HERE / "forgetful/starter.cpp",
        solution=HERE / "forgetful/solution.cpp",
        check=check_forgetful,
        bug_hunt=True,
        hints=[
            "A variable that is declared inside the body is made afresh for each command.",
        ],
        wrong_answers=[
            WrongAnswer("still resets it", {"++visits;": "visits = 1;"}, says="should be"),
            WrongAnswer(
                "counts in a byte", {"uint32_t visits": "uint8_t visits"}, says="should be 256"
            ),
        ],
    ),
    Exercise(
        id="4.2",
        title="A ticket machine",
        file_name="writer.cpp",
        starter=HERE / "tickets/starter.cpp",
        solution=HERE / "tickets/solution.cpp",
        check=check_tickets,
        hints=[
            "Declare a `km::Writer` first. Its `me()` works before the loop too.",
            "Set the first ticket outside the body. In the body, send the ticket, add 1 to it, "
            "and `return true`.",
        ],
        wrong_answers=[
            WrongAnswer(
                "skips the first ticket",
                {"writer.result(ticket);": "writer.result(ticket + 1);"},
                says="should be",
            ),
            WrongAnswer("never reports", {"return true;": "return false;"}, says="never-reported"),
        ],
    ),
    Exercise(
        id="4.3",
        title="A whole program",
        file_name="host.py",
        starter=HERE / "till/starter",
        solution=HERE / "till/solution",
        check=check_till,
        hints=[
            "Each kernel needs its role, a variable that lasts, and the loop. Only the writer's"
            " body ends with `return true`.",
            "Give `km.Program` a dictionary with both kernels. Load it once, before the loop "
            "over `sales`: a new load would start the kernels' variables afresh.",
        ],
        wrong_answers=[
            WrongAnswer(
                "forgets the reader", {'"reader": cells / "reader.cpp", ': ""}, says="should show"
            ),
            WrongAnswer(
                "leaves both numbers to the writer",
                {
                    "display[0] = takings;": "",
                    "++sales;": "++sales; display[0] = display[0] + command.a1;",
                },
                says="the reader must set display[0]",
            ),
            WrongAnswer("tells every core", {"group=(core, 1), ": ""}, says="should show"),
        ],
    ),
]
