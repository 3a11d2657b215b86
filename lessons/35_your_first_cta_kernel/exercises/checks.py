"""The exercises of lesson 35."""

from pathlib import Path

import numpy as np

from komorebi.course.authoring import Exercise, WrongAnswer

HERE = Path(__file__).parent


def sounds(trial, span, count):
    """A grid, that many sounds to fill it, and room for a result."""
    ctas = int(trial.rng.integers(3, 12))
    data = trial.rng.uniform(-2, 2, (count, ctas * span)).astype(np.float32)
    return ctas, *data, np.full(ctas * span, np.nan, np.float32)


def check_limiter(trial):
    for span, loudness in [(32, 1), (48, 1000)]:
        ctas, sound, out = sounds(trial, span, 1)
        sound *= loudness
        limit = loudness * int(trial.rng.integers(2, 12)) / 8
        doing = f"{out.size} samples within ±{limit}, with SPAN = {span}"
        launch = trial.launch(trial.compile(SPAN=span), ctas, limit, sound, out, doing=doing)
        trial.expect_close(out, np.clip(sound, -limit, limit), "out")
        trial.expect_shared(launch, "out", span)


def check_crossfade(trial):
    for span in (32, 48):
        ctas, old, new, out = sounds(trial, span, 2)
        expected = old + (new - old) * np.arange(out.size) / out.size
        doing = f"a fade over {out.size} samples, with SPAN = {span}"
        launch = trial.launch(trial.compile(SPAN=span), ctas, old, new, out, doing=doing)
        trial.expect_close(out, expected, "out")
        trial.expect_shared(launch, "out", span)


def check_echo(trial):
    for span in (32, 48):
        ctas, out = sounds(trial, span, 0)
        delay, gain = int(trial.rng.integers(1, 100)), int(trial.rng.integers(1, 8)) / 8
        sound = trial.rng.uniform(-2, 2, out.size + delay).astype(np.float32)
        doing = f"{out.size} samples with a delay of {delay}, a gain of {gain} and SPAN = {span}"
        launch = trial.launch(trial.compile(SPAN=span), ctas, delay, gain, sound, out, doing=doing)
        trial.expect_close(out, sound[delay:] + gain * sound[:-delay], "out")
        *_, name = launch.outline().tensors  # the answer names its own parameters
        trial.expect_shared(launch, name, span)


EXERCISES = [
    Exercise(
        id="35.1",
        title="A limiter",
        file_name="limiter.ph",
        starter=HERE / "limiter/starter.ph",
        solution=HERE / "limiter/solution.ph",
        check=check_limiter,
        hints=[
            "`max` puts a floor under the samples. Where should that floor be now?",
            "Put `min(limit, ...)` around the result, for the ceiling.",
        ],
        wrong_answers=[
            WrongAnswer("keeps the floor at zero", {"-limit": "0.0"}, says="are wrong"),
            WrongAnswer(
                "the span as a number", {"= SPAN *": "= 48 *", ":+ SPAN": ":+ 48"}, says="Its share"
            ),
        ],
    ),
    Exercise(
        id="35.2",
        title="A crossfade",
        file_name="crossfade.ph",
        starter=HERE / "crossfade/starter.ph",
        solution=HERE / "crossfade/solution.ph",
        check=check_crossfade,
        hints=[
            "Begin as saxpy does, with `let first = SPAN * ctx.block.x`.",
            "An element's position in the whole sound is `first + iota(0)`.",
            "Dividing one integer by another drops the fraction. Convert them first.",
        ],
        wrong_answers=[
            WrongAnswer("fades in every CTA", {"first + iota(0)": "iota(0)"}, says="are wrong"),
            WrongAnswer(
                "one CTA does it all",
                {
                    "let first = SPAN * ctx.block.x": (
                        "if ctx.block.x > 0 { return }\n for first in range(0, N, SPAN) {"
                    ),
                    "f32(N)\n": "f32(N) }\n",
                },
                says="Its share",
            ),
        ],
    ),
    Exercise(
        id="35.3",
        title="An echo",
        file_name="echo.ph",
        starter=HERE / "echo/starter.ph",
        solution=HERE / "echo/solution.ph",
        check=check_echo,
        hints=[
            "The heading of `fade_in` has an integer parameter, and saxpy's has a float.",
            "Any name will do for the recording's length, as long as it is not `N`.",
            "Take two slices of `sound`. One starts at `first`, and the other `delay` later.",
        ],
        wrong_answers=[
            WrongAnswer("one length for both", {"LONGER": "N"}, says="The check asked for"),
            WrongAnswer(
                "the echo comes first",
                {"now + gain * earlier": "earlier + gain * now"},
                says="are wrong",
            ),
        ],
    ),
]
