"""The seam between the host API and a card. Arguments are checked before they get here."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from komorebi._base.chip import Nocs
from komorebi._base.paging import Paging
from komorebi._base.sharding import Sharding
from komorebi._debugging.debugger import Debugger
from komorebi._findings import Finding, SourceLine
from komorebi._programs.spec import Part
from komorebi._tracing.history import Past
from komorebi._tracing.profile import Profile
from komorebi._tracing.trace import Trace
from komorebi.thread import ThreadResult, ThreadRun

Pages = NDArray[np.uint8]


@dataclass(frozen=True)
class Settings:
    """How to run a program. Times are the card's, in seconds; 0 is no limit."""

    cores: Sequence[int]
    arguments: Mapping[int, list[list[int]]]
    plain: bool
    depth: int
    deadline: float
    wait: float
    idle: float
    trace: int
    checks: str
    seed: int | None
    rehearse: bool = True
    one_at_a_time: tuple[int, ...] = ()
    """The dynamic handlers. A command for one waits while another such is in flight."""
    counter_tiles: int = 0
    message_slots: tuple[int, ...] = ()
    """As in `Trace`."""
    signal_words: tuple[int, int] = (0, 0)
    """The address and bytes, in every L1, of the words that routed messages use as flags."""
    relay_bytes: tuple[int, int] = (0, 0)
    """Likewise, of memory that only their library uses, and that is not searched for races."""

    @property
    def carry_on(self) -> bool:
        return self.checks == "warn"

    @property
    def strict(self) -> bool:
        return self.checks == "strict"


@dataclass(frozen=True)
class Placed:
    """Where a tensor went."""

    address: int
    aligned_page_bytes: int
    accessor_args: tuple[int, ...]


class Command(Protocol):
    """A command that the dispatcher has issued or refused. Times are cycles."""

    @property
    def handle(self) -> int: ...
    @property
    def sequence(self) -> int: ...
    @property
    def slot(self) -> int: ...
    @property
    def first(self) -> int: ...
    @property
    def count(self) -> int: ...
    @property
    def issued(self) -> int: ...
    @property
    def completed(self) -> int: ...
    @property
    def result(self) -> int: ...
    @property
    def rejected(self) -> bool: ...


class Failure(Protocol):
    @property
    def timed_out(self) -> bool: ...
    @property
    def command(self) -> Any:
        """The Command that missed its deadline, or None."""

    @property
    def cores(self) -> list[int]: ...


@dataclass(frozen=True)
class CpuState:
    state: str  # "absent", "running", "blocked", "returned" or "halted"
    wait: str | None
    line: SourceLine | None
    sequence: int
    taken: int
    gave_up: tuple[str, str] | None  # the code, and where
    buffer: int | None = None  # the one that it waits on


class Threads(Protocol):
    """A run's X280 threads, by cluster."""

    runs: dict[int, ThreadRun]

    def is_live(self, cluster: int) -> bool: ...
    def request_stop(self, clusters: Iterable[int]) -> None: ...
    def abandon(self, cluster: int) -> None:
        """End a thread that ignores the stop, with a finding that says where it is."""

    def result(self, cluster: int) -> ThreadResult: ...
    def told_of_failure(self) -> bool:
        """Whether the run's failure has reached a thread in its own terms, and so is not raised."""


class Loaded(Protocol):
    """Kernels that are running on a card."""

    remark: str  # follows the first sentence of a failure's message
    missed_deadline: bool  # for a card that has no finding to say so

    @property
    def card(self) -> str:
        """The name of the back end that the states of CPUs and buffers come from."""

    @property
    def states_heading(self) -> str:
        """Comes before a list of those states, unless it is empty."""

    @property
    def threads(self) -> Threads | None: ...
    @property
    def over(self) -> bool: ...
    @property
    def failure(self) -> Failure | None: ...
    @property
    def cycles(self) -> int: ...

    def thread_places(self) -> list[tuple[int, int, bool, SourceLine | None]]:
        """For each X280 core at work: its cluster, its number, whether it waits, and its line."""

    def stopwatch(self) -> float:
        """Seconds, for timing a poll. The virtual card counts its work, which no host changes."""

    def submit(
        self,
        handler: int,
        group: tuple[int, int],
        words: list[int],
        exclusive: bool,
        result: bool,
        queued: bool,
    ) -> int: ...

    def expect(self, handles: Collection[int], every: bool) -> None:
        """The host is about to wait for all of these, or for any one."""

    def advance(self, waiting: bool, cycles: int | None = None) -> list[Any] | None:
        """Give the card a moment. The `Command`s that ended, or None if it has nothing to do.

        The caller empties the list once it has noted them. Until then they may come again.
        """

    def saw(self, handles: Iterable[int]) -> None:
        """The host program has learnt that these have ended, so what it does next follows them."""

    def stop(self) -> None:
        """Ask the kernels to end once every command has; `advance` then leads to `over`."""

    def abort(self) -> None: ...
    def in_flight(self, handle: int) -> Command | None: ...
    def findings(self) -> list[Finding]: ...
    def cpu_state(self, core: int, cpu: str) -> CpuState: ...
    def reports(self, core: int) -> int: ...
    def buffer_fill(self, core: int) -> dict[int, tuple[int, int]]:
        """For each buffer, its full pages and all its pages."""

    def trace(self) -> Trace: ...
    def profile(self, core: int | None) -> Profile: ...
    def past(self) -> Past: ...
    def debug(self, core: object, cpu: object, cluster: object, at_end: bool = False) -> Debugger:
        """It checks these itself. With no finding to open at, it may start `at_end`."""


class Card(Protocol):
    description: str
    reads_during_waits: bool  # whether `read` is safe while another Python thread advances a run

    def nocs(self) -> Nocs: ...
    def allocate(self, paging: Paging, sharding: Sharding | None, name: str = "") -> Placed: ...
    def past(self) -> Past:
        """Of its last few runs."""

    def reserve(self, paging: Paging, sharding: Sharding | None) -> int:
        """The address of scratch memory for kernels. The host never reads or keeps its contents."""

    def free(self, address: int) -> None: ...
    def write(self, address: int, pages: Pages) -> None: ...
    def read(self, address: int, paging: Paging) -> Pages: ...
    def load(self, parts: Sequence[Part], settings: Settings) -> Loaded: ...
    def close(self) -> None: ...
