"""The exercises of lesson 8."""

import operator
from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course.authoring import Exercise, Trial, WrongAnswer, WrongResult

HERE = Path(__file__).parent
OPERATIONS = {"add": operator.add, "subtract": operator.sub, "multiply": operator.mul}


def play(trial: Trial, script: list[tuple[str | int, int, int]]) -> None:
    """Send each handler with its argument, and compare the result with the expected one."""
    story = []
    with trial.running() as run:
        for handler, word, expected in script:
            takes_a_word = handler in ("deposit", "withdraw", "push")
            name = handler if isinstance(handler, str) else f"handler {handler}"
            story.append(f"{name} {word}" if takes_a_word else name)
            got = trial.command(run, handler, [word], ", ".join(story))
            if got != expected:
                raise WrongResult(f"The last result was {got}, and should be {expected}.")


def check_bank(trial: Trial) -> None:
    paid, taken = trial.rng.integers([100, 1], [900, 99]).tolist()
    left = paid - taken
    script = [("deposit", paid, paid), ("withdraw", taken, left), ("balance", 5, left)]
    script += [("withdraw", left + 1, left), ("withdraw", left, 0), ("deposit", taken, taken)]
    script += [("deposit", 70_000 + paid, balance := 70_000 + paid + taken)]
    for amount in [0, 1, 10**6, *trial.rng.integers(1000, 50_000, 6).tolist()]:
        balance -= amount if amount <= balance else 0
        script += [("withdraw", amount, balance)]
    play(trial, script)


def check_stack(trial: Trial) -> None:
    script, stack = [], []

    def send(handler: str | int, word: int = 0) -> None:
        if handler == "push":
            stack.append(word)
        elif handler in OPERATIONS:
            stack[-2:] = [OPERATIONS[handler](*stack[-2:])]
        script.append((handler, word, stack[-1]))

    def every_handler() -> None:
        a, b, c = trial.rng.integers([200, 2, 2], [600, 99, 9]).tolist()
        for step in [
            ("push", a),
            ("push", b),
            ("subtract",),
            ("push", c),
            ("look",),
            ("multiply",),
        ]:
            send(*step)

    every_handler()
    for number in trial.rng.permutation([0, *trial.rng.integers(1, 100_000, 12)]).tolist():
        send("push", number)
    send("push", 5)
    send("push", 3)  # the sixteenth
    send(int(trial.rng.integers(6, 100)), 1)  # a handler that has no name
    for _ in range(int(trial.rng.integers(3, 9))):
        send("add")
    every_handler()
    while len(stack) > 1:
        send("add")
    play(trial, script)


def check_election(trial: Trial) -> None:
    program = trial.call_host("ballot_box", doing="a program").result
    if not isinstance(program, km.Program):
        raise WrongResult(f"`ballot_box` returned {program!r}, and should return a km.Program.")
    try:
        for name in ("vote", "votes_for", "winner", "new_election"):
            program.handler(name)
    except KeyError as error:
        raise WrongResult(f"In your answer, {error.args[0]}.") from None

    run = trial.session.load(program, deadline=0.01)
    tie = trial.rng.choice(np.arange(2, 8), 2, replace=False).tolist()
    for ballots in [[7, 0, 7], tie * 2, [], [1], [0], trial.rng.integers(0, 8, 20).tolist()]:
        for candidate in ballots:
            trial.command(run, "vote", [candidate], f"a vote for {candidate}")
        votes = np.bincount(np.array(ballots, int), minlength=8)
        questions = [("votes_for", [one], votes[one]) for one in range(8)]
        for name, args, expected in [*questions, ("winner", [], votes.argmax())] * 2:
            doing = " ".join(map(str, [name, *args, "after the votes", ballots]))
            if (got := trial.command(run, name, args, doing)) != expected:
                raise WrongResult(f"The result was {got}, and should be {expected}.")
        trial.command(run, "new_election", [], "a new election")
    run.stop()
    if run.findings:
        raise WrongResult(str(run.findings[0]))


EXERCISES = [
    Exercise(
        id="8.1",
        title="One more handler",
        file_name="writer.cpp",
        starter=HERE / "bank/starter.cpp",
        solution=HERE / "bank/solution.cpp",
        given=[HERE / "bank/handlers.h"],
        check=check_bank,
        hints=[
            "Copy the deposit's case, and put an `if` in front of the subtraction.",
            "Compare before you subtract. A `uint32_t` is never below 0, so `balance - "
            "amount >= 0` is always true.",
        ],
        wrong_answers=[
            WrongAnswer(
                "tests after subtracting",
                {"amount <= balance": "balance - amount >= 0"},
                says="should be",
            ),
            WrongAnswer("cannot empty the account", {"<= balance": "< balance"}, says="should be"),
            WrongAnswer(
                "keeps 16 bits", {"uint32_t balance": "uint16_t balance"}, says="should be"
            ),
        ],
    ),
    Exercise(
        id="8.2",
        title="A stack calculator",
        file_name="writer.cpp",
        starter=HERE / "stack/starter.cpp",
        solution=HERE / "stack/solution.cpp",
        given=[HERE / "stack/handlers.h"],
        check=check_stack,
        hints=[
            "The lesson's `marks` and `count` are a stack already. The top is at `count - 1`.",
            "An operation makes the stack one shorter. After `--size`, the old top is "
            "`stack[size]`, and the answer belongs in `stack[size - 1]`.",
        ],
        wrong_answers=[
            WrongAnswer(
                "subtracts the other way",
                {"-= stack[size];": "= stack[size] - stack[size - 1];"},
                says="should be",
            ),
            WrongAnswer("falls through", {"break;": ""}, says="The check asked for"),
            WrongAnswer(
                "subtracts at the bottom",
                {"stack[size - 1] -= stack[size]": "stack[0] -= stack[1]"},
                says="should be",
            ),
            WrongAnswer(
                "takes other handlers for a product",
                {"case kHandlerMultiply:": "case kHandlerLook: break; default:"},
                says="should be",
            ),
        ],
    ),
    Exercise(
        id="8.3",
        title="A ballot box",
        file_name="host.py",
        starter=HERE / "election/starter",
        solution=HERE / "election/solution",
        check=check_election,
        hints=[
            'Python\'s name `"votes_for"` comes from the constant `kHandlerVotesFor`. '
            "`km.Program` learns the names only if you give it `handlers=`.",
            "Declare `uint32_t votes[8] = {};` before the loop: the empty braces make every "
            "count 0. For the winner, replace the best so far only by a candidate with *more* "
            "votes.",
        ],
        wrong_answers=[
            WrongAnswer(
                "does not name the header",
                {'handlers=cells / "handlers.h",': ""},
                says="no handler 'vote'",
            ),
            WrongAnswer(
                "gives a tie to the last", {"> votes[winner]": ">= votes[winner]"}, says="should be"
            ),
        ],
    ),
]
