"""A run's X280 threads on the virtual card, with their regions."""

import functools
import threading
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from komorebi import _card
from komorebi._base import chip
from komorebi._errors import KomorebiError
from komorebi._programs import threads
from komorebi._programs.spec import ProgramSpec
from komorebi._toolchain import thread_build
from komorebi.thread import Thread, ThreadResult, ThreadRun

_ERRORS = ("none", "args", "bank", "late", "stopped", "parallel", "result")
_CYCLES_PER_TICK = chip.CYCLES_PER_MICROSECOND // chip.TICKS_PER_MICROSECOND


class VirtualThreads:
    """Making one builds the threads; `start` puts them on the card."""

    def __init__(self, program: ProgramSpec, memory: _card.Memory, lock: threading.RLock) -> None:
        self._declared = dict(sorted(program.threads.items()))
        self._servers = threads.servers(program.ports, self._declared)
        self.binaries = thread_build.for_threads(self._declared)
        self._memory = memory
        self._lock = lock
        self._allocated: dict[tuple[int, str], tuple[int, int]] = {}  # the address and the bytes
        self._contents: dict[tuple[int, str], NDArray[np.uint8]] = {}
        self.runs: dict[int, ThreadRun] = {}

    def start(self, machine: _card.Machine) -> None:
        with self._lock:
            try:
                specs = [self._place(thread) for thread in self._declared.values()]
                self._native = _card.start_threads(machine, specs, self._servers)
            except BaseException as error:
                self._free_regions()
                if isinstance(error, MemoryError):
                    raise KomorebiError("This computer has no memory for the regions.") from None
                raise
        self._machine = machine

    def is_live(self, cluster: int) -> bool:
        with self._lock:
            return self._native.is_live(cluster)

    def places(self) -> list[tuple[int, int, bool, int]]:
        with self._lock:
            return self._native.places()

    def request_stop(self, clusters: Iterable[int]) -> None:
        with self._lock:
            for cluster in filter(self._native.is_live, clusters):
                self._native.request_stop(cluster)

    def abandon(self, cluster: int) -> None:
        """Names the line where it is stuck, and ends it there."""
        with self._lock:
            self._native.name_stuck(cluster)
            self._native.end(cluster)

    def outlive_failure(self) -> bool:
        """Whether a thread's command has timed out, and the threads have yet to end."""
        with self._lock:
            return self._native.outlive_failure

    def told_of_failure(self) -> bool:
        """Whether the run failed by a thread's command that timed out, and a thread knows it or
        had given up on it."""
        with self._lock:
            failure = self._machine.failure
            if not (failure and failure.command) or self._native.faulted:
                return False
            cluster = failure.command.handle // chip.THREAD_HANDLES
            if cluster == 0:
                return False
            result = self.result(cluster)
            return self._native.heard_timeout or not result.ran or result.error in _ERRORS[3:5]

    def result(self, cluster: int) -> ThreadResult:
        with self._lock:
            returned, error, code, words, where, marked, ended = self._native.outcome(cluster)
        state = ("failed" if error else "done") if returned else "running" if ended else "boot"
        marked_at, ended_at = (
            cycles // _CYCLES_PER_TICK / chip.TICKS_PER_MICROSECOND for cycles in (marked, ended)
        )
        return ThreadResult(
            returned, state, _ERRORS[error], code, words, where, marked_at, ended_at
        )

    def finish(self) -> None:
        """The run is over: keep the regions' bytes, and give their DRAM back."""
        with self._lock:
            for cluster, run in self.runs.items():
                self._native.end(cluster)
                run.busy_cycles = self._native.busy_cycles(cluster)
            for key, (address, size) in self._allocated.items():
                self._contents[key] = np.empty(size, np.uint8)
                self._memory.read(address, self._contents[key])
            self._free_regions()

    def _free_regions(self) -> None:
        while self._allocated:
            self._memory.free(self._allocated.popitem()[1][0])

    def _place(self, thread: Thread) -> _card.ThreadSpec:
        cluster = thread.cluster
        addresses = {name: self._allocate(cluster, name, thread.regions) for name in thread.regions}
        contents = functools.partial(_region_in, self._contents, cluster)
        self.runs[cluster] = ThreadRun(cluster, _card.bank_of_cluster(cluster), addresses, contents)
        binary = self.binaries[cluster]
        alike = (other for other, its in self.binaries.items() if its.image == binary.image)
        return _card.thread_spec(
            cluster,
            sum(1 << other for other in alike),
            binary.image,
            len(binary.code),
            binary.constant_bytes,
            binary.entry,
            list(addresses.values()),
            list(thread.words),
            round(thread.deadline * 1e6 * chip.CYCLES_PER_MICROSECOND),
        )

    def _allocate(
        self, cluster: int, name: str, regions: Mapping[str, int | NDArray[np.uint8]]
    ) -> int:
        given = regions[name]
        size = given if isinstance(given, int) else given.size
        address = _card.allocate_region(self._memory, cluster, size, f"region {name!a}")
        if address is None:
            raise KomorebiError(
                f"DRAM is full: region {name!r} of cluster {cluster} needs {size:,} bytes in one "
                "bank. Make it smaller, or call free() on tensors that are no longer needed."
            )
        self._allocated[cluster, name] = address, size
        if not isinstance(given, int):
            self._memory.write(address, given)
        return address


def _region_in(
    contents: Mapping[tuple[int, str], NDArray[np.uint8]], cluster: int, name: str
) -> NDArray[np.uint8] | None:
    return contents.get((cluster, name))
