"""A machine's sites, as source lines."""

import threading
from collections.abc import Mapping

from komorebi import _card
from komorebi._findings import SourceLine
from komorebi._toolchain.binary import Binary


class Sites:
    """`binaries` are by the numbers of their images, as in `Parts`."""

    def __init__(
        self, machine: _card.Machine, binaries: Mapping[int, Binary], lock: threading.RLock
    ) -> None:
        self.binaries = binaries
        self._machine = machine
        self._lock = lock
        self._stacks: dict[int, list[SourceLine]] = {0: []}
        self._lines: dict[int, SourceLine | None] = {}

    def binary(self, site: int) -> Binary:
        with self._lock:
            return self.binaries[self._machine.frame(site)[1]]

    def line(self, site: int) -> SourceLine | None:
        """The first of `stack(site)`, without the cost of the rest."""
        if site not in self._lines:
            caller = site
            lines: list[SourceLine] = []
            while caller and not lines:
                with self._lock:
                    caller, image, address = self._machine.frame(caller)
                binary = self.binaries.get(image)
                lines = binary.lines_of([address]) if binary else []
            self._lines[site] = next(iter(lines), None)
        return self._lines[site]

    def stack(self, site: int) -> list[SourceLine]:
        """The learner's own lines that led to a site, innermost first."""
        if site not in self._stacks:
            addresses = []
            caller = site
            with self._lock:
                while caller:
                    caller, image, address = self._machine.frame(caller)
                    addresses.append(address)
            binary = self.binaries.get(image)
            self._stacks[site] = binary.lines_of(addresses) if binary else []
        return self._stacks[site]
