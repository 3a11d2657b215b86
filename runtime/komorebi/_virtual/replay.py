"""What is kept of a run so that it can be repeated, and its repetition."""

import threading
import weakref
from collections.abc import Mapping, Sequence

from komorebi import _card
from komorebi._errors import KomorebiError
from komorebi._toolchain.binary import Binary
from komorebi._tracing.recording import TracedTensor
from komorebi._virtual.parts import Parts
from komorebi._virtual.sites import Sites

# About a millisecond of work, after which Python can see Ctrl-C.
_EFFORT = 500_000
_MOST_KEPT_BYTES = 1 << 30
_LEAST_BYTES = 1 << 20
# The journals of ended runs, oldest first. Each may be the last to hold its tensors as they were.
_kept: weakref.WeakKeyDictionary[_card.Journal, int] = weakref.WeakKeyDictionary()
_kept_lock = threading.Lock()


class Replay:
    """A fresh `machine` that does what the run has done so far. It shares nothing that changes."""

    def __init__(
        self, journal: _card.Journal, binaries: Mapping[int, Binary], lock: threading.RLock
    ) -> None:
        self.native = _card.Replay(journal)
        self.machine = self.native.machine
        self.sites = Sites(self.machine, binaries, lock)
        self._lock = lock  # a run that goes on adds to its journal

    def advance(self) -> bool:
        """A moment's worth. False at the end."""
        with self._lock:
            return self.native.advance(_EFFORT)

    def finish(self) -> None:
        while self.advance():
            pass


class Record:
    """It may outlive the run's machine."""

    def __init__(
        self,
        journal: _card.Journal,
        parts: Parts,
        tensors: Sequence[TracedTensor],
        lock: threading.RLock,
    ) -> None:
        self.parts = parts
        self.tensors = tensors
        self.lock = lock
        self._journal = journal
        self._late_writes: dict[int, bool] = {}
        self._late_turn = 0

    @property
    def turns(self) -> int:
        """How far the run has got."""
        return self._journal.turns

    def late_writes(self) -> dict[int, bool]:
        """The tensors that the host has written, or has only made, since the run last moved."""
        if self._late_turn != self.turns:
            self._late_turn, self._late_writes = self.turns, {}
        return self._late_writes

    @property
    def is_kept(self) -> bool:
        return self._journal.is_kept

    def close(self) -> None:
        """The run is over. The oldest records give way to it."""
        with self.lock:
            self._journal.close()
        if self._journal.is_kept:
            _keep(self._journal)

    def replay(self) -> Replay:
        with self.lock:
            return Replay(self.journal(), self.parts.images, self.lock)

    def journal(self) -> _card.Journal:
        """As far as the run has got. This copy is never forgotten."""
        with self.lock:
            if (journal := self._journal.copy()).is_kept:
                return journal
        if self._journal.call_bytes > _card.MOST_CALL_BYTES:
            raise KomorebiError(
                "This run is too long to be replayed: the host's calls, with the tensors that it "
                f"wrote while the program was loaded, came to over {_card.MOST_CALL_BYTES >> 20} "
                "MiB. Load the program again, and give it less to do."
            )
        raise KomorebiError(
            "This run can no longer be replayed. Runs keep their tensors as they were, up to "
            f"{_MOST_KEPT_BYTES >> 30} GiB in all, and later runs have taken its room. "
            "Run it again."
        )


def _keep(journal: _card.Journal) -> None:
    with _kept_lock:
        _kept[journal] = _LEAST_BYTES + journal.start_bytes + journal.call_bytes
        excess = sum(_kept.values()) - _MOST_KEPT_BYTES
        for oldest in list(_kept)[:-1] if excess > 0 else ():
            if excess > 0:
                excess -= _kept.pop(oldest)
                oldest.forget()
