"""The exercises of lesson 33."""

from pathlib import Path

import numpy as np

from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent


def expect_by_core(got: np.ndarray, expected: np.ndarray) -> None:
    if len(wrong := np.flatnonzero(got != expected)):
        core = wrong[0]
        raise WrongResult(f"Core {core}'s number is {got[core]}, and should be {expected[core]}.")


def check_home(trial: Trial) -> None:
    # Room 0 leads to itself, core 1's to one room and back, and core 2's is on a long loop.
    cores, rooms = trial.rng.integers([7, 250], [14, 280]).tolist()
    others = trial.rng.permutation(np.setdiff1d(np.arange(1, rooms), [7, 14]))
    doors = np.zeros(rooms, np.uint32)
    cuts = np.cumsum([1, *trial.rng.integers([129, 3, 3, 3], [150, 30, 30, 30])])
    pair, long, *rest = np.split(others, cuts)
    for loop in ([7, *pair], [14, *long], *rest):
        doors[loop] = np.roll(loop, 1)
    run = trial.run_thread(
        f"the walks of {cores} cores",
        regions={"doors": doors, "steps": 4 * cores},
        words=[cores],
        ports=True,
    )
    expected = np.ones(cores, int)
    for core in range(cores):
        room = 7 * core
        while (room := doors[room]) != 7 * core:
            expected[core] += 1
    expect_by_core(run.thread.read("steps").view(np.uint32), expected)


def check_distance(trial: Trial) -> None:
    for cores in (120, int(trial.rng.integers(2, 85))):
        points = trial.rng.integers(0, 10**6, (120, 8))
        # The corners, a whole distance, and one that falls just short of it.
        side = int(trial.rng.integers(500, 700))
        points[0] = 0, 0, 10**6, 10**6, 3 * side, 4 * side, 2 * side**2, 2 * side
        stored = trial.session.tensor(points, "uint32", shard_grid=(12, 10))
        run = trial.run_thread(
            f"four distances for each of {cores} cores",
            regions={"sums": 4 * cores},
            words=[cores, stored.address],
            clusters=[1, 2, 3],
            ports=True,
        )
        squares = points[:cores, ::2] ** 2 + points[:cores, 1::2] ** 2
        got = sum(one.read("sums").view(np.uint32) for one in run.threads.values())
        expect_by_core(got, np.sqrt(squares).astype(int).sum(1))


def check_alarms(trial: Trial) -> None:
    for cores in (120, int(trial.rng.integers(5, 85))):
        each, limit = trial.rng.integers([20, 500], [40, 900]).tolist()
        # A further column and the further cores are all alarms, which must not be reported.
        readings = trial.rng.integers(limit + 1, limit + 500, (120, each + 1))
        quiet = trial.rng.integers(0, limit, (cores, each))
        for core in range(cores):
            loud = trial.rng.choice(each, trial.rng.integers(0, 6), replace=False)
            quiet[core, loud] = readings[core, loud]
        quiet[:3] = limit
        quiet[0, :15] = readings[0, :15]  # with no pause between them
        quiet[1, -1] = limit + 1
        readings[:cores, :each] = quiet
        stored = trial.session.tensor(readings, "uint32", shard_grid=(12, 10))
        run = trial.run_thread(
            f"the readings above {limit} on {cores} cores",
            regions={"alarms": 64 * cores},
            words=[cores, stored.address, each, limit],
            clusters=[1, 2, 3],
            ports=True,
        )
        lists = sum(one.read("alarms").view(np.uint32) for one in run.threads.values())
        for core, (count, *got) in enumerate(lists.reshape(cores, 16).tolist()):
            expected = quiet[core, quiet[core] > limit].tolist()
            if (count, got[:count]) != (len(expected), expected):
                raise WrongResult(
                    f"Core {core} has a count of {count}, and then {got[:count]}. "
                    f"Its alarms are {expected}."
                )


EXERCISES = [
    Exercise(
        id="33.1",
        title="Walk until you are home",
        file_name="reader.cpp",
        starter=HERE / "home/starter.cpp",
        solution=HERE / "home/solution.cpp",
        given=[HERE / "home/thread.c", HERE / "commands.h"],
        check=check_home,
        hints=[
            "`call` overwrites `message`, so copy the start first.",
            "You are at home before the first step too. A `do` loop tests afterwards.",
        ],
        wrong_answers=[
            WrongAnswer(
                "misses the last step", {"++steps;": "steps += message.w[0] != home;"}, "should be"
            ),
            WrongAnswer(
                "gives up after 100 steps",
                {"!= home)": "!= home && steps < 100)"},
                says="should be",
            ),
        ],
    ),
    Exercise(
        id="33.2",
        title="A floating-point service",
        file_name="thread.c",
        starter=HERE / "distance/starter.c",
        solution=HERE / "distance/solution.c",
        given=[HERE / "distance/reader.cpp", HERE / "commands.h"],
        check=check_distance,
        hints=[
            "Keep the loops of the lesson's `serve`. There is no first tell to send.",
            "A million squared does not fit in 32 bits. Make `x` and `y` doubles first.",
        ],
        wrong_answers=[
            WrongAnswer("squares in 32 bits", {"const double": "const uint32_t"}, "should be"),
            WrongAnswer(
                "works in single precision",
                {"const double": "const float", "__builtin_sqrt(": "__builtin_sqrtf("},
                says="should be",
            ),
        ],
    ),
    Exercise(
        id="33.3",
        title="Raise the alarm",
        file_name="thread.c",
        starter=HERE / "alarms/starter",
        solution=HERE / "alarms/solution",
        given=[HERE / "commands.h"],
        check=check_alarms,
        hints=[
            "Pass the address, `each` and the limit on to the readers, as the command's arguments.",
            "A tell can be overwritten. Use `call`, and answer it with three zeros as a receipt.",
            "The first of a core's 16 words says where its next alarm goes.",
        ],
        wrong_answers=[
            WrongAnswer(
                "tells",
                {
                    "port.call(readings[n], 0, 0, receipt)": "port.tell(readings[n], 0, 0)",
                    "kmx_port_asked": "kmx_port_told",
                    "kmx_port_answer(tensix, alarm.sequence, 0, 0, 0);": "",
                },
                says="Its alarms are",
            ),
            WrongAnswer("reports the limit itself", {"<= limit": "< limit"}, "The check asked for"),
        ],
    ),
]
