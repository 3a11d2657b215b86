"""X280 threads: C programs that run beside the Tensix cores."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from komorebi._base.arguments import shown
from komorebi._errors import KomorebiError

__all__ = ["Thread", "ThreadResult", "ThreadRun"]


@dataclass(frozen=True, eq=False)
class Thread:
    """What `Program.thread` declared for one `cluster`.

    `sources`, `regions`, `words`, `deadline`, `includes`, `defines` and `prefetch` are that call's
    arguments. A region is a size or its first bytes.
    """

    cluster: int
    sources: tuple[Path, ...]
    regions: Mapping[str, int | NDArray[np.uint8]]
    words: tuple[int, ...]
    deadline: float
    includes: tuple[Path, ...]
    defines: Mapping[str, str]
    prefetch: str

    def __repr__(self) -> str:
        return f"<Thread of {self.sources[0].name} on cluster {self.cluster}>"


class ThreadResult(NamedTuple):
    """How a thread ended. Its times are the card's, from the thread's start."""

    ran: bool
    """Whether it had returned by the timeout."""
    state: str
    """`"boot"`, `"running"`, `"done"`, or after a library error `"failed"`."""
    error: str
    """The first library error, or `"none"`."""
    code: int
    """The code given to `kmx_result`, or else what `kmx_main` returned."""
    words: list[int]
    """The words given to `kmx_result`."""
    where: int
    """The last `kmx_progress`."""
    where_microseconds: float
    """When that was."""
    microseconds: float
    """When the thread ended."""
    stuck: bool = False
    """Whether it ignored the stop."""
    detail: str = ""
    """For a stuck thread, that in words."""


class _Regions:
    def __init__(self, bank: int, addresses: Mapping[str, int]) -> None:
        self._bank = bank
        self._addresses = addresses

    def address(self, name: str) -> tuple[int, int]:
        """The region's DRAM bank and its address there, for a kernel."""
        if not isinstance(name, str) or name not in self._addresses:
            known = ", ".join(map(repr, self._addresses))
            raise KeyError(f"the thread has no region {shown(name)}; it has {known}")
        return self._bank, self._addresses[name]


class ThreadRun:
    """The thread on one `cluster`, in a run.

    `regions.address(name)` gives a region's DRAM bank and its address there, for a kernel. Once
    the run has been stopped, `busy_cycles` has the card's cycles for which each of the cluster's
    four cores ran instructions. Waits in the library, and most of a loop that only polls, are left
    out.
    """

    def __init__(
        self,
        cluster: int,
        bank: int,
        addresses: Mapping[str, int],
        contents: Callable[[str], NDArray[np.uint8] | None],
    ) -> None:
        self.cluster = cluster
        self.regions = _Regions(bank, addresses)
        self._contents = contents
        self.busy_cycles: list[int] = []

    def read(self, name: str) -> NDArray[np.uint8]:
        """The bytes of this cluster's copy of a region, once the run has been stopped."""
        self.regions.address(name)
        contents = self._contents(name)
        if contents is None:
            raise KomorebiError(f"Region {name!r} can be read only after run.stop().")
        return contents.copy()

    def __repr__(self) -> str:
        return f"<ThreadRun on cluster {self.cluster}>"
