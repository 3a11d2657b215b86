"""The exercises of lesson 38."""

import itertools
import math
from pathlib import Path

import numpy as np

import komorebi as km
from komorebi import cta
from komorebi.course.authoring import Exercise, WrongAnswer, WrongResult

HERE = Path(__file__).parent
MOST_CANDIDATES = 4
MOST_MICROSECONDS = {(2, 1920): 10, (32, 120): 20}  # by the table's shape


def check_fill(trial):
    kernel = trial.compile()
    if kernel.constants.get("SPAN") != 256:
        raise WrongResult("The check asked for a kernel whose SPAN is still 256.")
    for ctas in (int(trial.rng.choice([2, 4, 6])), 1):
        x = trial.rng.uniform(-2, 2, 256 * ctas).astype(np.float32)
        out = np.full_like(x, np.nan)
        launch = trial.launch(kernel, ctas, x, out, doing=f"the squares of {x.size} numbers")
        trial.expect_close(out, x * x, "out")
        trial.expect_shared(launch, "out", 256)
    for access in (each for step in launch.steps(0) for each in step.accesses):
        if (access.width, access.passes, access.busy_threads) != (4, 1, kernel.threads):
            raise WrongResult(
                f"The numbers are right, but {access} has a width of {access.width}, and "
                f"{access.busy_threads} of {kernel.threads} GPU threads take it in "
                f"{'one go' if access.passes == 1 else f'{access.passes} goes'}."
            )
        if access.shape != (256,):
            raise WrongResult(f"The GPU threads are right, but {access} is not the whole span.")
    if not refuses_a_ragged_length(kernel, trial.session):
        raise WrongResult("The GPU threads are right, but nothing promises that N needs no mask.")


def refuses_a_ragged_length(kernel, session):
    """Half a span, which every weaker promise than a whole one allows."""
    try:
        kernel.launch(session, 1, np.ones(128, np.float32), np.ones(128, np.float32))
    except cta.LaunchError:
        return True
    except km.KernelFault:  # it ran, with no mask
        pass
    return False


def furthest_column(trial, rows, step, shape):
    """Checks the means of one matrix, and returns how far its first CTA read."""
    table = trial.rng.uniform(-3, 9, shape).astype(np.float32)
    out = np.full((shape[0], 1), np.nan, np.float32)
    doing = f"the means of {shape[0]} rows of {shape[1]}, with ROWS = {rows} and STEP = {step}"
    kernel = trial.compile(ROWS=rows, STEP=step)
    launch = trial.launch(kernel, -(-shape[0] // rows), table, out, doing=doing)
    trial.expect_close(out, table.mean(axis=1, keepdims=True), "out")
    trial.expect_shared(launch, "out", rows)
    accesses = (each for one in launch.steps(0) for each in one.accesses)
    return max(each.start[1] + each.shape[1] for each in accesses if each.tensor == "table")


def check_means(trial):
    tall, wide, narrow, wider = trial.rng.integers([17, 33, 1, 130], [24, 48, 7, 200]).tolist()
    furthest_column(trial, 4, 16, (tall, wide))
    furthest_column(trial, 4, 16, (8, 32))
    furthest_column(trial, 8, 64, (tall, wide))
    near, far = (furthest_column(trial, 3, 7, shape) for shape in [(1, narrow), (10, wider)])
    if near >= far:
        raise WrongResult(
            f"The numbers are right, but a CTA reads as far in rows of {narrow} as in rows of "
            f"{wider}, so it cannot be right for every matrix."
        )


def check_candidates(trial):
    kernel = trial.compile()
    if (count := math.prod(map(len, kernel.candidates.values()))) > MOST_CANDIDATES:
        raise WrongResult(
            f"The check asked for at most {MOST_CANDIDATES} candidates, and these are {count}: "
            f"every combination of {kernel.candidates}."
        )
    if kernel.candidates.keys() != {"ROWS", "COLUMNS"}:
        raise WrongResult("The check asked for candidates for ROWS and COLUMNS, and no others.")
    for shape, most in MOST_MICROSECONDS.items():
        times = {}
        for rows, columns in likeliest_first(kernel, shape):
            times[rows, columns] = table_time(trial, shape, rows, columns)
            if times[rows, columns] <= most:
                break
        else:
            rows, columns = min(times, key=times.get)
            raise WrongResult(
                f"The numbers are right, but the best candidate, {rows} x {columns}, takes "
                f"{times[rows, columns]:.1f} modelled µs. The limit is {most}."
            )


def likeliest_first(kernel, shape):
    """One that is fast enough ends the search, so the order only saves the host's time."""
    pairs = itertools.product(kernel.candidates["ROWS"], kernel.candidates["COLUMNS"])
    return sorted(pairs, key=lambda pair: (abs(pair[0] - shape[0]), abs(pair[1] - shape[1] / 120)))


def table_time(trial, shape, rows, columns):
    down = trial.rng.integers(1, 100, (shape[0], 1)).astype(np.float32)
    across = trial.rng.integers(1, 100, (1, shape[1])).astype(np.float32)
    out = np.full(shape, np.nan, np.float32)
    kernel = trial.compile(ROWS=rows, COLUMNS=columns)
    grid = -(-shape[1] // columns), -(-shape[0] // rows)
    doing = f"a table of {shape[0]} rows and {shape[1]:,} columns"
    launch = trial.launch(kernel, grid, down, across, out, doing=doing)
    trial.expect_close(out, down * across, "out")
    return launch.microseconds


EXERCISES = [
    Exercise(
        id="38.1",
        title="Fill the CTA",
        file_name="square.ph",
        starter=HERE / "fill/starter.ph",
        solution=HERE / "fill/solution.ph",
        check=check_fill,
        hints=[
            "`@aligned(N = SPAN)` removes the masks.",
            "How many GPU threads, at four floats each, make 256 floats?",
        ],
        wrong_answers=[
            WrongAnswer(
                "has a thread for each float", {"(64)": "(256)"}, says="64 of 256 GPU threads"
            ),
            WrongAnswer("promises nothing", {"@aligned(N = SPAN)": ""}, says="are right, but"),
            WrongAnswer("promises too little", {"N = SPAN": "N = 8"}, says="nothing promises"),
            WrongAnswer("promises too much", {"N = SPAN": "N = 512"}, says="is a multiple of 512"),
            WrongAnswer(
                "halves the span in the body",
                {
                    "(64)": "(32)",
                    "let first =": "for n in range(0, 256, 128) { let first = n +",
                    ":+ SPAN": ":+ 128",
                    "]\n}": "] }\n}",
                },
                says="not the whole span",
            ),
        ],
    ),
    Exercise(
        id="38.2",
        title="Safe to tune",
        file_name="means.ph",
        starter=HERE / "means/starter.ph",
        solution=HERE / "means/solution.ph",
        check=check_means,
        bug_hunt=True,
        hints=[
            "Three things are wrong: where a CTA starts, how far it reads, and what it divides by.",
            "Keep the sums in a `tile<f32>[ROWS, 1]`, and loop over `range(0, C, STEP)`.",
        ],
        wrong_answers=[
            WrongAnswer("divides by the step", {"f32(C)": "f32(STEP)"}, says="are wrong"),
            WrongAnswer(
                "reads a fixed way", {"range(0, C,": "range(0, 256,"}, says="for every matrix"
            ),
            WrongAnswer(
                "the rows as a number",
                {"= ROWS *": "= 8 *", ":+ ROWS": ":+ 8", "[ROWS, 1]": "[8, 1]"},
                says="Its share",
            ),
        ],
    ),
    Exercise(
        id="38.3",
        title="Choose the candidates",
        file_name="table.ph",
        starter=HERE / "candidates/starter.ph",
        solution=HERE / "candidates/solution.ph",
        check=check_candidates,
        hints=[
            "Only the CTAs of one grid slice run side by side. For each table, which `ROWS` makes "
            "a single grid slice?",
            "Which `COLUMNS` then gives each of the 120 cores one CTA?",
            "Two values for each constant make four candidates.",
        ],
        wrong_answers=[
            WrongAnswer("rising pairs", {"[32, 2]": "[2, 32]"}, says="at most 4 candidates"),
            WrongAnswer("tuned for one table", {"[16, 1]": "[16]"}, says="The limit is"),
        ],
    ),
]
