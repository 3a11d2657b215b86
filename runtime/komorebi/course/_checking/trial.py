"""What an exercise's check is given to work with."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import komorebi as km
from komorebi._base import chip
from komorebi._errors import CompilerFailed
from komorebi.course._checking.hosting.card import HostedCard, HostRecord, Terms
from komorebi.course._checking.hosting.graph_answer import build_graph
from komorebi.course._checking.hosting.server import Server
from komorebi.course._checking.python_answer import call_answer, simplified
from komorebi.course._checking.wrong_tensor import WrongTensor
from komorebi.course._errors import AnswerFailed, MachineGaveOut
from komorebi.engines.graph import Graph, Register

if TYPE_CHECKING:
    from komorebi import cta

KERNELS = ("reader", "compute", "writer", "movement")
# In card seconds, so that a verdict never depends on the host's speed.
COMMAND_BUDGET = 0.01
CTA_BUDGET = 0.05  # for a slice, whose floats are worked out in software
THREAD_BUDGET = 0.05
PROBLEM_BUDGET = 0.05
HOST_PATIENCE = 60.0
PROBLEM_PATIENCE = 300.0
THREAD = "thread.c"
# These say only that tt-metal's compiler would refuse a kernel whose run is right. An answer is
# told of them, and passes.
_REMARKS = ("dynamic-initialiser", "local-memory", "not-in-compute", "removed-call")

# What came back, and what should have.
Mismatch = tuple[NDArray[Any] | WrongTensor, NDArray[Any]]


class WrongResult(Exception):
    """Raised by a check. The message tells the learner what came back, and what should have."""


_LEARNERS_MISTAKES = WrongResult, km.ProgramError, km.KernelFailed, km.GridTimeout, km.ThreadFailed


class Failure(NamedTuple):
    """What an answer got wrong, with whatever a view can show of it."""

    message: str
    mismatch: Mismatch | None
    launch: "cta.Launch | None"
    findings: Sequence[km.Finding]


@dataclass
class Observed:
    """What a verdict keeps of a trial. `remarks` are the warnings that do not fail an answer."""

    remarks: list[km.Finding] = field(default_factory=list)
    runs: list[km.Run | km.Launch] = field(default_factory=list)
    cycles: int = 0


class Trial:
    """One run of a check. Draw every input from `rng`, a seeded numpy generator."""

    def __init__(self, answer: Path, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        self._answer = answer
        self._seed = seed
        # What the check is asking for at the moment, which introduces any failure.
        self._doing = ""
        self._warnings: list[km.Finding] = []
        self._observed = Observed()
        self._mismatch: Mismatch | None = None
        self._launch: cta.Launch | None = None

    @cached_property
    def session(self) -> km.Session:
        """A virtual card for this trial alone."""
        return km.Session(backend="virtual", log=lambda _: None)

    @contextmanager
    def running(
        self,
        dynamic: Mapping[str, int] | None = None,
        *,
        allow: Sequence[str] = (),
        **settings: Any,
    ) -> Iterator[km.Run]:
        """Load the answer with the given files, yield the `Run`, and stop it afterwards.

        `settings` are those of `km.Program`. A given `handlers.h` names the handlers. With
        `dynamic`, the options of `Program.dynamic`, handler 1 routes messages. A warning fails the
        answer, unless `allow` holds its rule's id.
        """
        program = self._program(settings)
        if dynamic is not None:
            program.dynamic(1, **dynamic)
        run = self._load(program)
        yield run
        self._doing = ""
        run.stop(timeout=HOST_PATIENCE)
        self._warnings += self._failing(one for one in run.findings if one.rule not in allow)

    def _load(self, program: km.Program) -> km.Run:
        run = self.session.load(program, seed=self._seed, deadline=COMMAND_BUDGET)
        self._observed.runs.append(run)
        return run

    def _failing(self, findings: Iterable[km.Finding]) -> list[km.Finding]:
        """Those that fail an answer. The others are kept as remarks."""
        failing: list[km.Finding] = []
        for finding in findings:
            (self._observed.remarks if finding.rule in _REMARKS else failing).append(finding)
        return failing

    def run_thread(
        self,
        doing: str,
        *,
        regions: Mapping[str, object],
        words: Iterable[int] = (),
        clusters: Sequence[int] = (1,),
        ports: bool | Mapping[int, tuple[int, int]] = False,
        loaded: Callable[[km.Run], object] | None = None,
        **settings: Any,
    ) -> km.Run:
        """Run `thread.c`, the answer or a given file, to its end. Returns the stopped run.

        It runs beside at least one kernel, and any finding fails the answer. `ports` is True, or
        the `serve` of `program.ports`. `loaded` is called with the run before the card moves, and
        can tell a kernel where a region is. `settings` are those of `km.Program`.
        """
        self._doing = doing
        program = self._program(settings)
        program.thread(
            clusters=clusters,
            sources=[self._answer.with_name(THREAD)],
            regions=regions,
            words=words,
            deadline=THREAD_BUDGET,
        )
        if ports:
            program.ports(None if ports is True else ports)
        run = self._load(program)
        if loaded:
            loaded(run)
        # Past the deadline, so that a thread which notices it can say where it was waiting.
        cycles, started = (
            round(THREAD_BUDGET * 1.1 * 1e6 * km.session.aiclk_mhz()),
            time.monotonic(),
        )
        run.step(cycles, HOST_PATIENCE)
        if time.monotonic() - started >= HOST_PATIENCE and run.cycles < cycles:
            raise MachineGaveOut(
                f"The thread had modelled time left after {HOST_PATIENCE:g} s of the host's. "
                "Try again when the machine is idle."
            )
        run.thread_results(timeout=1e-6)
        run.stop(timeout=HOST_PATIENCE)
        if findings := self._failing(run.findings):
            self._warnings = findings
            raise WrongResult("\n\n".join(map(str, findings)))
        return run

    def _program(self, settings: dict[str, Any]) -> km.Program:
        folder = self._answer.parent
        kernels = {path.stem: path for path in folder.glob("*.cpp") if path.stem in KERNELS}
        if (folder / "handlers.h").exists():
            settings.setdefault("handlers", folder / "handlers.h")
        # An answer may choose any semaphore, and has no program in which to declare it.
        given = list(settings.get("semaphores", ()))
        settings["semaphores"] = given + [0] * (chip.SEMAPHORES - len(given))
        return km.Program("exercise", kernels, **settings)

    def command(
        self,
        run: km.Run,
        handler: str | int,
        args: Sequence[int],
        doing: str,
        group: tuple[int, int] = (0, 1),
    ) -> int | None:
        """Run one command and return its result. A failure starts "The check asked for `doing`"."""
        self._doing = doing
        handle = run.submit(handler, group=group, args=args, result=True)
        return run.wait(handle, timeout=HOST_PATIENCE).result

    def compile(self, **constants: int) -> "cta.Kernel":
        """A CTA answer's kernel, with these values for its `@autotune` constants."""
        from komorebi import cta

        return cta.compile(self._answer, **constants)

    def launch(
        self, kernel: "cta.Kernel", grid: int | Sequence[int], *arguments: object, doing: str
    ) -> "cta.Launch":
        """Launch a CTA kernel, and return the launch.

        Any finding fails the answer, a warning too, and the notebook then shows its coverage.
        """
        from komorebi import cta

        self._doing = doing
        try:
            launch = kernel.launch(
                self.session, grid, *arguments, deadline=CTA_BUDGET, timeout=HOST_PATIENCE
            )
        except cta.LaunchError as error:  # the answer has changed the kernel's parameters
            raise WrongResult(str(error)) from None
        except km.KernelFault as error:
            self._launch = getattr(error, "launch", None)
            raise
        if launch.findings:
            self._launch, self._warnings = launch, launch.findings
            raise WrongResult("\n\n".join(map(str, launch.findings)))
        return launch

    def expect_shared(self, launch: "cta.Launch", tensor: str, most: int) -> None:
        """Require that no CTA stores to more than `most` elements of this tensor."""
        shape = launch.stores(tensor).shape
        for number in range(math.prod(launch.grid)):
            stored = np.zeros(shape, bool)
            for access in (each for step in launch.steps(number) for each in step.accesses):
                if access.stores and access.tensor == tensor:
                    stored[access.unmasked] = True
            if stored.sum() > most:
                raise WrongResult(
                    f"The numbers are right, but CTA {number} stores {stored.sum():,} of them. "
                    f"Its share of {tensor} is at most {most:,}."
                )

    def expect_close(
        self, got: NDArray[Any], expected: NDArray[Any], name: str, tolerance: float = 1e-5
    ) -> None:
        """Require each element to be within `tolerance * (1 + abs(expected))` of `expected`."""
        wrong = np.argwhere(~np.isclose(got, expected, tolerance, tolerance, equal_nan=True))
        if len(wrong) == 0:
            return
        # TileView marks every difference, so those within the tolerance are taken out.
        shown = got.astype(np.float32)
        shown[tuple(wrong.T)] = expected[tuple(wrong.T)]
        self._mismatch = got.astype(np.float32), shown
        first = tuple(wrong[0])
        raise WrongResult(
            f"{len(wrong):,} of the {got.size:,} numbers of {name} are wrong.\n"
            f"The first is {name}[{', '.join(map(str, first))}]: "
            f"it is {got[first]:.7g} and should be {expected[first]:.7g}."
        )

    def call_each(
        self, function: str, calls: Iterable[Sequence[object]], *, simplify: bool = False
    ) -> list[Any]:
        """Call a Python answer's function once with each list of arguments; return the results.

        With `simplify`, tuples and arrays come back as lists and whole floats as ints, so that the
        check need not know which form the answer chose.
        """
        try:
            results = call_answer(self._answer, function, calls)
        except AnswerFailed as failure:
            raise WrongResult(str(failure)) from None
        return list(map(simplified, results)) if simplify else results

    def call_host(
        self,
        function: str,
        *arguments: object,
        doing: str,
        sealed: Sequence[km.Tensor] = (),
        allow: Sequence[str] = (),
        steady: bool = False,
    ) -> HostRecord:
        """Call a Python answer's function that drives the card, and return a `HostRecord`.

        Its `arguments` are plain data, this trial's `session`, tensors, or a run from `running`.
        Only kernels may read or change the `sealed` tensors. `allow` is as for `running`.
        With `steady` the NoC's timing is not varied, so times are those that the learner measures.
        """
        seed = None if steady else self._seed
        terms = Terms(self._answer.parent, seed, COMMAND_BUDGET, HOST_PATIENCE, sealed, False)
        return self._host(function, arguments, doing, terms, allow)

    def _host(
        self,
        function: str,
        arguments: Sequence[object],
        doing: str,
        terms: Terms,
        allow: Sequence[str],
    ) -> HostRecord:
        self._doing = doing
        card = HostedCard(self.session, terms)
        try:
            Server(card, arguments, terms.is_scored).call(self._answer, function)
            card.stop_all()
        except (CompilerFailed, km.WaitTimeout, *_LEARNERS_MISTAKES):
            raise
        except (AnswerFailed, km.KomorebiError) as failure:  # such as a second wait for a handle
            raise WrongResult(_with_notes(failure)) from None
        finally:
            self._observed.runs += card.record.runs
        found = [*card.caught, *(one for run in card.record.runs for one in run.findings)]
        self._warnings += self._failing(one for one in found if one.rule not in allow)
        return card.record

    def build_graph(self, function: str, graph: Graph) -> dict[str, Register]:
        """Have a Python answer's function, which takes a graph, add its nodes to this one.

        The answer gets a stand-in that only notes its calls, so it cannot read a register's or a
        node's number. It fails if the order of two nodes matters, and no `after` settles it.
        Returns the graph's bindings, by name.
        """
        try:
            return build_graph(self._answer, function, graph)
        except AnswerFailed as failure:
            raise WrongResult(str(failure)) from None

    def expect_tiles(
        self, got: km.Tensor | NDArray[Any], expected: NDArray[Any], name: str
    ) -> None:
        """Require a 2-D tensor or array to equal `expected`, padding included.

        A failure says in which tiles it does not.
        """
        tensor, got = (got, got.read()) if isinstance(got, km.Tensor) else (None, got)
        # A Python answer may hand back anything.
        if not isinstance(got, np.ndarray) or got.shape != expected.shape:
            raise WrongResult(f"{name} must be an array of the shape {expected.shape}.")
        wrong = np.argwhere(got != expected)
        if len(wrong) == 0:
            return
        self._mismatch = WrongTensor(tensor) if tensor else got, expected
        row, column = wrong[0]
        across = math.ceil(expected.shape[1] / 32)
        pages = np.unique(wrong[:, 0] // 32 * across + wrong[:, 1] // 32)
        listed = ", ".join(map(str, pages[:12])) + (" and more" if len(pages) > 12 else "")
        raise WrongResult(
            f"{len(wrong)} numbers of {name} are wrong, in "
            f"{'page' if len(pages) == 1 else 'pages'} {listed}.\n"
            f"The first is at row {row}, column {column}: "
            f"it is {got[row, column]:.10g} and should be {expected[row, column]:.10g}."
        )

    def _judge(self, check: "Callable[[Trial], None]") -> Failure | None:
        """What the answer got wrong, if anything."""
        try:
            check(self)
        except CompilerFailed:  # which says nothing about the answer
            raise
        except _LEARNERS_MISTAKES as error:
            asked = self._doing and f"The check asked for {self._doing}.\n\n"
            findings = error.findings if isinstance(error, km.KomorebiError) else self._warnings
            # A warning, such as a race, is often why the numbers are wrong.
            clues = [text for text in map(str, self._warnings) if text not in str(error)]
            return Failure(
                "\n\n".join([f"{asked}{_with_notes(error)}", *clues]),
                self._mismatch,
                self._launch,
                findings,
            )
        finally:
            if "session" in vars(self):
                self.session.close()
        if self._warnings:
            reports = "\n\n".join(map(str, self._warnings))
            message = f"The numbers are right, but the card has a warning.\n\n{reports}"
            return Failure(message, self._mismatch, self._launch, self._warnings)
        return None


def _with_notes(error: Exception) -> str:
    """A host answer's error has a note of the line that made the call."""
    return "\n\n".join([str(error), *filter(None, getattr(error, "__notes__", ()))])


def score(trial: Trial, *arguments: object, doing: str) -> HostRecord:
    """Call a problem's `solve` with the session and these arguments, and add its cycles up.

    Nothing comes back from the card to the answer, and the NoC's timing is not varied.
    """
    sealed = [one for one in arguments if isinstance(one, km.Tensor)]
    folder = trial._answer.parent  # noqa: SLF001
    terms = Terms(folder, None, PROBLEM_BUDGET, PROBLEM_PATIENCE, sealed, True)
    record = trial._host("solve", [trial.session, *arguments], doing, terms, ())  # noqa: SLF001
    idle = sum(_idle_at_start(run) for run in record.runs if isinstance(run, km.Run))
    trial._observed.cycles += record.cycles - idle  # noqa: SLF001
    return record


def _idle_at_start(run: km.Run) -> int:
    """The cycles for which every kernel only waits for the first command.

    A launch has no such wait, and a kernel could hide work in it, so a score leaves it out.
    """
    trace = run.trace()
    first = min(trace.select("issue")["time"][:1].tolist(), default=0)
    waits = trace.select("block")
    ready = waits["time"][(waits["peer"] == trace.waits.index("command")) & (waits["time"] < first)]
    if len(ready) != chip.CORES * len(trace.kernels):
        return 0
    # The NoC and the compute units go on with what a kernel has started, while that kernel waits.
    started = np.concatenate([trace.select(kind) for kind in ("read", "write", "atomic")])
    landed = trace.select("landed")
    landed = landed[np.isin(landed["link"], started["link"][started["time"] < first])]
    units = np.concatenate([trace.select(kind) for kind in ("unpack", "math", "pack")])
    units = units[units["time"] < first]
    ends = np.concatenate([ready, landed["time"], units["time"] + units["peer_address"]])
    return max(first - int(ends.max()), 0)


def judge(
    check: Callable[[Trial], None], answer: Path, seed: int, observed: Observed | None = None
) -> Failure | None:
    trial = Trial(answer, seed)
    if observed is not None:
        trial._observed = observed  # noqa: SLF001
    return trial._judge(check)  # noqa: SLF001
