"""The history of one core or cluster, replayed a chapter at a time."""

import sys
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from komorebi import _card
from komorebi._findings import Finding
from komorebi._toolchain.binary import Binary
from komorebi._tracing.recording import TracedBuffer, TracedTensor

# km::debug::Pace
_PACE = np.dtype(
    [("pc", "u4"), ("callers", "u4"), ("depth", "u4"), ("moment", "u4"), ("time", "u8")]
)
# About a millisecond of work, after which Python can see Ctrl-C.
_EFFORT = 500_000
_MOST_KEPT = 2


class Blame(NamedTuple):
    """Who a finding is about. After the five Tensix CPUs, roles count the X280 clusters."""

    is_error: bool
    core: int
    role: int


@dataclass(frozen=True)
class Subject:
    """A run as far as it had got.

    `binary` takes a core and a role, `buffers` a core, and `finding` a blame's index.
    """

    name: str
    journal: _card.Journal
    lock: threading.RLock
    binary: Callable[[int, int], Binary | None]
    cores: Sequence[int]
    buffers: Callable[[int], Sequence[TracedBuffer]]
    tensors: Sequence[TracedTensor]
    blames: Sequence[Blame]
    finding: Callable[[int], Finding]


def steps_of(path: _card.Path) -> NDArray[Any]:
    return np.frombuffer(path.steps(), _PACE)


class Chapter:
    def __init__(self, number: int, history: _card.History) -> None:
        self.number = number
        self.history = history
        self._paths: dict[int, tuple[_card.Path, NDArray[Any]]] = {}

    def path(self, track: int) -> tuple[_card.Path, NDArray[Any]]:
        """As the card ran it, with its steps."""
        if track not in self._paths:
            path = _card.Path(self.history, track)
            self._paths[track] = path, steps_of(path)
        return self._paths[track]


class Chapters:
    """`cluster` is None for a Tensix core."""

    def __init__(self, subject: Subject, core: int, cluster: int | None) -> None:
        self._subject = subject
        self._group = (core, False) if cluster is None else (cluster, True)
        self._recorder = self._start()
        self._whole: _card.Recorder | None = None  # one that has seen the run to its end
        self._kept: dict[int, Chapter] = {}
        self._moments: dict[int, int] = {}  # by finding

    def get(self, number: int) -> Chapter | None:
        """None past the end."""
        if self._whole and number >= self._whole.chapters:
            return None
        if number not in self._kept:
            if self._recorder.chapters > number or self._is_within_chapter:
                self._recorder = self._start()
            self._run_to(number)
            if (history := self._recorder.take()) is None:
                return None
            self._kept = dict([*self._kept.items()][1 - _MOST_KEPT :])
            self._kept[number] = Chapter(number, history)
        return self._kept[number]

    @property
    def count(self) -> int:
        return self._seen_whole().chapters

    def reached(self, number: int, track: int) -> NDArray[np.bool_]:
        """For each instruction, whether that CPU came to it in that chapter."""
        return np.frombuffer(self._seen_whole().reached(number, track), np.bool_)

    def at_cycle(self, cycle: int) -> int:
        whole = self._seen_whole()
        return next((n for n in range(whole.chapters) if whole.end_of(n) >= cycle), self.count - 1)

    def when_found(self, finding: int) -> tuple[int, int] | None:
        """Its chapter and its moment."""
        found = self._recorder.found(finding) or self._seen_whole().found(finding)
        if found is None or self.get(found[0]) is None or finding not in self._moments:
            return None
        return found[0], self._moments[finding]

    def _start(self) -> _card.Recorder:
        self._is_within_chapter = False
        with self._subject.lock:
            return _card.Recorder(self._subject.journal, *self._group)

    def _seen_whole(self) -> _card.Recorder:
        if self._whole is None:
            self._run_to(sys.maxsize)
        assert self._whole is not None
        return self._whole

    def _run_to(self, number: int) -> None:
        recorder, going = self._recorder, True
        self._is_within_chapter = True  # in case Ctrl-C ends this
        while going:
            with self._subject.lock:
                going = recorder.advance(_EFFORT, number)
        self._is_within_chapter = False
        if recorder.is_over:
            self._whole = recorder
        for finding in range(len(self._subject.blames)):
            if (found := recorder.found(finding)) and found[1] is not None:
                self._moments[finding] = found[1]
