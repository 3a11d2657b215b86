"""The exercises of lesson 27."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent
# Math and pack get the packets too, as in a kernel that computes, so a store outside UNPACK races.
EVERY_CPU = {"KM_MESSAGES_ON_EVERY_CPU": 1}
Numbers = NDArray[np.int64]


class Job(NamedTuple):
    what: str
    rows: Numbers  # what each rank is given
    each: int  # a2
    expected: Numbers  # in order of key


Maker = Callable[[Trial, int, int], Job]


def check_jobs(trial: Trial, make: Maker, name: str) -> None:
    try:
        run_jobs(trial, make, name, EVERY_CPU)
    except km.KernelFailed as error:
        if not any(finding.rule == "not-serving-messages" for finding in error.findings):
            raise
        run_jobs(trial, make, name, {})  # a loop that only unpack runs is right too


def run_jobs(trial: Trial, make: Maker, name: str, defines: dict[str, int]) -> None:
    """`make` is given the number of ranks and `a2`. All the jobs are commands of one run."""
    sizes = trial.rng.integers([[3, 5], [7, 1], [2, 12]], [[7, 11], [13, 4], [4, 20]]).tolist()
    jobs = [make(trial, ranks, each) for ranks, each in sizes]
    first, session = int(trial.rng.integers(1, 100)), trial.session

    def on_ranks(rows: Numbers) -> km.Tensor:
        padded = np.pad(rows, [(first, 120 - first - len(rows)), (0, 0)])
        return session.tensor(padded, "uint32", shard_grid=session.grid)

    results = [on_ranks(0 * job.expected.reshape(len(job.rows), -1)) for job in jobs]
    inputs = [on_ranks(job.rows) for job in jobs]
    with trial.running(dynamic={"idle_cycles": 2000}, defines=defines) as run:
        for job, given, result in zip(jobs, inputs, results, strict=True):
            args = [given.address, result.address, job.each]
            trial.command(run, 1, args, job.what, (first, len(job.rows) + 2))
    for job, result in zip(jobs, results, strict=True):
        got = result.read()[first : first + len(job.rows)].T.ravel()
        trial.expect_close(got, job.expected, name, tolerance=0)


def takings(trial: Trial, ranks: int, each: int) -> Job:
    kinds = ranks * int(trial.rng.choice([each, 100]))
    products = trial.rng.integers(0, kinds, ranks * each)
    prices = trial.rng.integers(0, trial.rng.choice([10, 200_000], len(products)))
    products[-1] = products[0]  # bought twice
    rows = np.c_[products, prices].reshape(ranks, -1)
    what = f"the takings of {each} receipts on each of {ranks} ranks"
    return Job(what, rows, each, np.bincount(products, prices, kinds).astype(int))


def rivers(trial: Trial, ranks: int, each: int) -> Job:
    places = np.arange(ranks * each)  # from the lowest field to the highest
    lower = np.maximum(places - trial.rng.integers(0, trial.rng.choice([4, 9]), len(places)), 0)
    if each > 10:  # one long river
        lower = np.maximum(places - 1, 0)
    drops = np.ones_like(places)
    for place in places[lower != places][::-1]:
        drops[lower[place]] += drops[place]
    fields = trial.rng.permutation(places)  # a field's number says nothing of its height
    downhill, flow = np.zeros((2, len(places)), int)
    downhill[fields], flow[fields] = fields[lower], drops
    what = f"rain on {each} fields on each of {ranks} ranks"
    return Job(what, downhill.reshape(each, ranks).T, each, flow)


def check_customers(trial: Trial) -> None:
    session = trial.session
    ranks, each = trial.rng.integers([5, 20], [14, 40]).tolist()
    regulars = trial.rng.integers(1, 1000, ranks * each // 2)
    numbers = trial.rng.choice(regulars, (120, each))
    numbers[0, 0], numbers[ranks - 1, -1] = 1, 999
    visits = session.tensor(numbers, "uint32", shard_grid=session.grid, name="visits")
    counts = session.tensor(np.zeros((120, 1)), "uint32", shard_grid=session.grid, name="different")
    doing = f"the customers among {each} visits on each of {ranks} ranks"
    arguments = session, visits, counts, ranks, each
    did = trial.call_host("count_customers", *arguments, doing=doing, sealed=[visits, counts])
    expected = np.bincount(np.unique(numbers[:ranks]) % ranks, minlength=120)
    trial.expect_close(counts.read()[:, 0], expected, "different", tolerance=0)
    if not any(run.trace().message_slots for run in did.runs):
        raise WrongResult("The counts are right, but they should come from routed messages.")


EXERCISES = [
    Exercise(
        id="27.1",
        title="The takings",
        file_name="compute.cpp",
        starter=HERE / "takings/starter.cpp",
        solution=HERE / "takings/solution.cpp",
        check=lambda trial: check_jobs(trial, takings, "takings"),
        hints=[
            "The owner cannot see the sender's receipts. All it knows is in the message.",
            "Words 2 to 15 of the message are free. Fill one, and add it in place of the 1.",
        ],
        wrong_answers=[
            WrongAnswer("uses word 0", {"kPrice = 2": "kPrice = 0"}, "are wrong"),
            WrongAnswer("eight receipts", {"i < each": "i < 8"}, says="The check asked for"),
            WrongAnswer("keeps the last price", {"] += packet": "] = packet"}, says="are wrong"),
            WrongAnswer("all three CPUs add", {"UNPACK(({": "(({"}, says="[race]"),
        ],
    ),
    Exercise(
        id="27.2",
        title="Rivers",
        file_name="compute.cpp",
        starter=HERE / "rivers/starter.cpp",
        solution=HERE / "rivers/solution.cpp",
        check=lambda trial: check_jobs(trial, rivers, "flow"),
        hints=[
            "Start from the parcel's loop. A message is a drop that has just reached a field.",
            "Count it, and look up the next field. Forward it to that field's rank, or consume it.",
        ],
        wrong_answers=[
            WrongAnswer("sends a new drop", {"m.forward(": "m.send("}, "message-not-ended"),
            WrongAnswer(
                "takes numbers for heights",
                {"next == field": "next >= field"},
                says="are wrong",
            ),
            WrongAnswer("all three CPUs add", {"UNPACK(({": "(({"}, says="[race]"),
        ],
    ),
    Exercise(
        id="27.3",
        title="How many customers?",
        file_name="host.py",
        starter=HERE / "customers/starter",
        solution=HERE / "customers/solution",
        check=check_customers,
        hints=[
            "Make an L1 tensor of zeros with a word for each customer, and pass its address. One "
            "from `empty` may hold anything.",
            "The program needs `dynamic`, and the group two more cores than there are ranks.",
            "Test a customer's word, count, and set the word, all inside one `UNPACK`.",
        ],
        wrong_answers=[
            WrongAnswer("forgets the counter cores", {"ranks + 2": "ranks"}, says="are wrong"),
            WrongAnswer("remembers nobody", {"seen[customer] = 1;": ""}, says="are wrong"),
            WrongAnswer(
                "takes empty room for zeros",
                {"tensor(np.zeros((120, 1000)),": "empty((120, 1000),"},
                says="are wrong",
            ),
        ],
    ),
]
