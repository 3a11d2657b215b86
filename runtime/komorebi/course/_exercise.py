"""What a lesson declares about an exercise, and what its check is given to work with."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import komorebi as km

# Card seconds for one command, so that a verdict never depends on the host's speed.
COMMAND_BUDGET = 0.01
HOST_PATIENCE = 60.0


class WrongResult(Exception):
    """Raised by a check. The message tells the learner what was asked and what came back."""


@dataclass
class Trial:
    """One run of a check: a card of its own, seeded inputs and a seeded schedule."""

    session: km.Session
    seed: int
    folder: Path
    rng: np.random.Generator
    # What the check is asking for at the moment, which introduces any failure.
    doing: str = ""
    warnings: list[Any] = field(default_factory=list)

    @contextmanager
    def running(self, **settings: Any) -> Iterator[km.Run]:
        """Load the answer beside the given files. `settings` are those of `km.Program`."""
        kernels = {source.stem: source for source in self.folder.glob("*.cpp")}
        program = km.Program("exercise", kernels, handlers=self.folder / "handlers.h", **settings)
        run = self.session.load(program, seed=self.seed, deadline=COMMAND_BUDGET)
        yield run
        self.doing = ""
        run.stop(timeout=HOST_PATIENCE)
        self.warnings += run.findings

    def command(self, run: km.Run, handler: str, args: Sequence[int], doing: str) -> int | None:
        """Run one command on core 0 and return its result word."""
        self.doing = doing
        handle = run.submit(handler, group=(0, 1), args=args, result=True)
        return run.wait(handle, timeout=HOST_PATIENCE).result

    def expect_tiles(self, got: NDArray[Any], expected: NDArray[Any], name: str) -> None:
        """Require two 2-D arrays of whole tiles to be equal, and say where they are not."""
        wrong = np.argwhere(got != expected)
        if len(wrong) == 0:
            return
        row, column = wrong[0]
        pages = np.unique(wrong[:, 0] // 32 * (got.shape[1] // 32) + wrong[:, 1] // 32)
        raise WrongResult(
            f"{len(wrong)} of the {got.size} numbers of {name} are wrong, in "
            f"{'page' if len(pages) == 1 else 'pages'} {', '.join(map(str, pages))}.\n"
            f"The first is at row {row}, column {column}: "
            f"it is {got[row, column]:g} and should be {expected[row, column]:g}."
        )


@dataclass(frozen=True)
class WrongAnswer:
    """A plausible mistake: the solution with these replacements. Its verdict must hold `says`."""

    name: str
    replacements: dict[str, str]
    says: str

    def source(self, solution: str) -> str:
        for old, new in self.replacements.items():
            if old not in solution:
                raise ValueError(f"wrong answer {self.name!r}: the solution has no {old!r}")
            solution = solution.replace(old, new)
        return solution


@dataclass(frozen=True)
class Exercise:
    """An exercise whose answer is the kernel `file_name`, run beside the `given` files."""

    id: str
    title: str
    file_name: str
    starter: Path
    solution: Path
    given: Sequence[Path]
    hints: Sequence[str]
    wrong_answers: Sequence[WrongAnswer]
    check: Callable[[Trial], None]

    @property
    def lesson(self) -> int:
        return int(self.id.partition(".")[0])
