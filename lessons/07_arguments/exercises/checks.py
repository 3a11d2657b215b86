"""The exercises of lesson 7."""

from pathlib import Path

import numpy as np

from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent


def check_colder(trial: Trial) -> None:
    mild, warm = trial.rng.integers([1, 20], [19, 40]).tolist()
    days = [(warm, mild), (mild, warm), (-mild, warm), (mild, -warm), (-mild, -warm), (0, -1)]
    # The last two are in thousandths of a degree.
    days += [(-warm, -mild), (-mild, 0), (-mild, -mild), (mild, -2000 * warm), (-7, 2000 * warm)]
    with trial.running() as run:
        for day in days:
            doing = "the colder of {} and {}".format(*day)
            got = trial.command(run, 1, [degrees % 2**32 for degrees in day], doing)
            signed = np.uint32(got).view(np.int32)
            if signed != min(day):
                raise WrongResult(f"As an int32 the result was {signed}, and should be {min(day)}.")


def check_sensor(trial: Trial) -> None:
    ceiling = int(trial.rng.integers(400, 600))
    sensors = trial.rng.integers([6, 20], [10, 60], (120, 2)).tolist()
    sensors[0], sensors[119] = [1, 0], [0, int(trial.rng.integers(1, 99))]
    cases = [
        (trial.rng.integers(1, 119), trial.rng.integers(1, 100, 4), n) for n in [1, 2, 3, 4] * 3
    ]
    cases += [(0, ceiling + np.array([-1, 0, 1, 70_000]), 4), (119, np.array([5, 6, 7, 8]), 3)]
    cases += [(cases[0][0], np.array([0, 9, 0, 2**32 - 1]), 3)]
    with trial.running(
        args=lambda core: ([], sensors[core], []), compile_args={"writer": [ceiling]}
    ) as run:
        for core, readings, count in cases:
            gain, offset = sensors[core]
            doing = (
                f"the first {count} of the readings {readings.tolist()}, "
                f"with gain {gain}, offset {offset} and a ceiling of {ceiling}"
            )
            got = trial.command(run, 1, [count, *readings.tolist()], doing, group=(core, 1))
            expected = np.minimum(readings[:count] * gain + offset, ceiling).sum()
            if got != expected:
                raise WrongResult(f"The result was {got}, and should be {expected}.")


def check_shops(trial: Trial) -> None:
    days = int(trial.rng.choice([7, 28]))
    sales = trial.rng.integers(500, 2000, (120, 32))
    secret = trial.session.tensor(sales, "uint32", shard_grid=(12, 10))
    rates = trial.rng.integers(16, 200, 120) / 64  # exact as floats, and so are their products
    cores = [0, *trial.rng.integers(1, 119, 2).tolist(), 119]
    corrections = (trial.rng.integers(1, 500, 4) * [1, -1, 0, -1]).tolist()
    questions = list(zip(cores, corrections, strict=True))
    given = trial.session, secret.address, days, rates.tolist(), questions
    got = trial.call_host(
        "takings", *given, doing=f"{days} days, and the questions {questions}"
    ).result
    expected = [int(sales[core, :days].sum() * rates[core]) + plus for core, plus in questions]
    if not np.array_equal(got, expected):
        raise WrongResult(
            f"`takings` returned {got!r}, and should return {expected}. "
            f"Those cores' rates are {rates[cores].tolist()}."
        )


EXERCISES = [
    Exercise(
        id="7.1",
        title="Below zero",
        file_name="writer.cpp",
        starter=HERE / "colder/starter.cpp",
        solution=HERE / "colder/solution.cpp",
        check=check_colder,
        bug_hunt=True,
        hints=[
            "As a `uint32_t`, -1 is 4,294,967,295, which is hardly the colder of any two.",
            "The bits are right, and the comparison is wrong. Give both variables the type "
            "`int32_t`.",
        ],
        wrong_answers=[
            WrongAnswer(
                "only one is signed",
                {"const int32_t evening": "const uint32_t evening"},
                says="should be",
            ),
            WrongAnswer(
                "adds an offset",
                {"morning < evening": "command.a0 + 1000 < command.a1 + 1000"},
                says="should be",
            ),
        ],
    ),
    Exercise(
        id="7.2",
        title="A sensor on each core",
        file_name="writer.cpp",
        starter=HERE / "sensor/starter.cpp",
        solution=HERE / "sensor/solution.cpp",
        check=check_sensor,
        hints=[
            "The lesson's kernel shows all three routes. Each of them counts its arguments from 0.",
            "Loop while `i < count`, and hold each reading down to the ceiling before you add it.",
        ],
        wrong_answers=[
            WrongAnswer("uses all four", {"i < count": "i < 4"}, says="should be"),
            WrongAnswer(
                "counts arguments from 1",
                {"writer.arg(1)": "writer.arg(2)"},
                says="runtime-argument",
            ),
            WrongAnswer(
                "stops at a 0",
                {"i < count": "i < count && readings[i]"},
                says="should be",
            ),
        ],
    ),
    Exercise(
        id="7.3",
        title="Three routes from the host",
        file_name="host.py",
        starter=HERE / "shops/starter.py",
        solution=HERE / "shops/solution.py",
        given=[HERE / "shops/takings.cpp"],
        check=check_shops,
        hints=[
            "`days` goes in `compile_args`. The address and the rate go in the second of the "
            "three lists that your function returns for a core. The correction goes with "
            "`submit`.",
            "Send the bits of the rate and of the correction: "
            "`np.float32(rate).view(np.uint32)`, and the same with `np.int32`.",
        ],
        wrong_answers=[
            WrongAnswer(
                "sends the rate as it is",
                {"[address, rate_bits]": "[address, rates[core]]"},
                says="should return",
            ),
            WrongAnswer(
                "gives the reader the list",
                {"[], [address, rate_bits], []": "[address, rate_bits], [], []"},
                says="runtime-argument",
            ),
        ],
    ),
]
