"""The whole card's run, cut into frames of equal length for CardView."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from komorebi import Trace
from komorebi.analysis import FIRST_BANK, Lane, is_plain, lanes_of, of_kind
from komorebi_widgets import _chip
from komorebi_widgets._data.findings import cores_of, described, errors_of, warnings_of
from komorebi_widgets._data.source import start_of
from komorebi_widgets._data.x280_frames import X280Frames, thread_span
from komorebi_widgets._view import Json, encoded
from komorebi_widgets._words import counted

MOST_FRAMES = 100
_MOST_LISTED = 120
_MOST_LINKS = 5 * _chip.CORES  # enough for every core to read itself and its four neighbours


class CardFrames:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._errors = errors_of(trace)
        issues, ends = trace.select("issue")["time"], trace.select("complete")["time"]
        times = trace.events["time"] if len(issues) or is_plain(trace) else issues
        self.start = start_of(trace)
        # What follows the last command is only the kernels' return.
        times = ends if 0 < len(ends) == len(issues) and not len(trace.select("fault")) else times
        self.end = int(times[-1]) if len(times) else 0
        if span := thread_span(trace):
            self.start = min(self.start, span[0]) if len(issues) else span[0]
            self.end = max(self.end, span[1]) if len(issues) else span[1]
        cycles = max(self.end + 1 - self.start, 1)
        self.count = min(cycles, MOST_FRAMES)
        self.length = cycles / self.count
        self._edges = self.start + self.length * np.arange(self.count + 1)
        self.cpus = self._cpu_states()
        self.threads = X280Frames(trace, self._edges) if span else None
        self.banks = np.zeros((2, self.count, _chip.CORES), np.uint8)
        self.links: list[list[list[int]]] = [[] for _ in range(self.count)]
        self._bytes = np.zeros((2, self.count))
        self._messages: list[Counter[tuple[int, int]]] = [Counter() for _ in range(self.count)]
        self._delivered = np.zeros(self.count, np.int64)
        self._add_messages()
        self._add_transfers()
        self.groups = self._groups()

    def opening(self) -> int:
        """The frame of a fault, or in which a race's later access is made, or the busiest."""
        if self._errors:
            return self.count - 1
        for race in (one for one in warnings_of(self._trace) if one.accesses):
            return int(self._frame_of(np.array([one.time for one in race.accesses])).max())
        return self._busiest()

    def _busiest(self) -> int:
        """The frame with the most cores in a command and the most traffic, or messages."""
        if self._delivered.any():
            return int(self._delivered.argmax())
        active = self.cpus.any(axis=2).sum(axis=1)
        lines = np.bitwise_count(self.banks).sum(axis=(0, 2)) + list(map(len, self.links))
        return int((active + lines + (self.threads.load() if self.threads else 0)).argmax())

    def sentence(self, frame: int) -> str:
        states = self.cpus[frame]
        busy = int((states == Lane.WORKING).any(axis=1).sum())
        waiting = int(states.any(axis=1).sum()) - busy
        text = f"{counted(busy, 'Tensix core' if self.threads else 'core')} working, "
        text += f"{waiting} waiting, {_chip.CORES - busy - waiting} idle."
        if self.threads:
            text = f"{self.threads.cores(frame)} {text}{self.threads.messages(frame)}"
        read, written = (int(self._bytes[way, frame]) for way in range(2))
        if read or written:
            text += f" {read:,} bytes arrive from DRAM, and {written:,} land in it."
        if delivered := int(self._delivered[frame]):
            text += f" {counted(delivered, 'message')} delivered."
        if len(self._messages[frame]) > _MOST_LISTED:
            text += f" The {_MOST_LISTED} busiest pairs of cores are drawn."
        if len(self.links[frame]) > _MOST_LINKS:
            text += f" {_MOST_LINKS} of {len(self.links[frame]):,} core-to-core lines are drawn."
        if self._errors and frame == self.count - 1:
            return f"The run fails here: {self._errors[0].title}. {text}"
        return text

    def data(self) -> Json:
        messages = [
            [[*pair, count] for pair, count in frame.most_common(_MOST_LISTED)]
            for frame in self._messages
        ]
        extras: Json = {"messages": messages} if self._trace.message_slots else {}
        if self.threads:
            extras["threads"] = self.threads.data()
        if warnings := warnings_of(self._trace):
            extras["warnings"] = list(map(described, warnings))
            extras["warned"] = sorted(set().union(*map(cores_of, warnings)))
        if self._errors:
            extras["errors"] = list(map(described, self._errors))
        return extras | {
            "program": self._trace.program,
            "length": self.length,
            "cpus": encoded(self.cpus.tobytes()),
            "reads": encoded(self.banks[0].tobytes()),
            "writes": encoded(self.banks[1].tobytes()),
            "links": [links[:_MOST_LINKS] for links in self.links],
            "groups": self.groups,
            "sentences": [self.sentence(frame) for frame in range(self.count)],
            "failed": sorted({core for error in self._errors for core in error.cores}),
            "truncated": self._trace.truncated,
        }

    def _frame_of(self, times: NDArray[np.uint64]) -> NDArray[np.intp]:
        frames = (times.astype(np.float64) - self.start) / self.length
        return np.clip(frames, 0, self.count - 1).astype(np.intp)

    def _cpu_states(self) -> NDArray[np.uint8]:
        """By frame, core and CPU: of working and waiting, whichever takes more of the frame."""
        cycles = np.zeros((2, self.count, _chip.CORES, len(self._trace.cpus)))
        for (core, cpu), lane in lanes_of(self._trace).items():
            for which, state in enumerate((Lane.WORKING, Lane.WAITING)):
                cycles[which, :, core, cpu] = lane.time_in(lane.states == state, self._edges)
        working, waiting = cycles
        # A CPU that only glances at each command is idle beside the others of its core.
        active = working + waiting > (working + waiting).max(axis=2, keepdims=True) / 4
        return np.asarray(
            np.where(waiting > working, Lane.WAITING, Lane.WORKING) * active, np.uint8
        )

    def _end_frames(self, starts: NDArray[np.void], ends: NDArray[np.void]) -> NDArray[np.intp]:
        """The frame of the end with each start's `link`; the last frame if there is none."""
        if not len(ends):
            return np.full(len(starts), self.count - 1)
        order = np.argsort(ends["link"], kind="stable")
        found = order.take(np.searchsorted(ends["link"][order], starts["link"]), mode="clip")
        ended = ends["link"][found] == starts["link"]
        return np.where(ended, self._frame_of(ends["time"][found]), self.count - 1)

    def _add_messages(self) -> None:
        """A write into another core's message slots is a batch of routed messages."""
        if not self._trace.message_slots:
            return
        start, end, message_bytes = self._trace.message_slots
        writes, landings = self._trace.select("write"), self._trace.select("landed")
        places = writes["peer_address"]
        writes = writes[(writes["peer"] < _chip.CORES) & (places >= start) & (places < end)]
        counts = writes["count"] // message_bytes
        first, last = self._frame_of(writes["time"]), self._end_frames(writes, landings)
        landed = np.isin(writes["link"], landings["link"])
        np.add.at(self._delivered, last[landed], counts[landed])
        batches = np.c_[first, last, writes["core"], writes["peer"], counts]
        for begin, until, sender, receiver, count in batches.tolist():
            for frame in range(begin, until + 1):
                self._messages[frame][sender, receiver] += count

    def _add_transfers(self) -> None:
        trace = self._trace
        starts, landings = trace.select("read", "write", "atomic"), trace.select("landed")
        first, last = self._frame_of(starts["time"]), self._end_frames(starts, landings)
        way = (~of_kind(trace, starts, "read")).astype(np.intp)
        # Transfers under way, by direction, frame, core and peer: +1 at a start, -1 after its end.
        peers = FIRST_BANK + _chip.DRAM_BANKS
        changes = np.zeros((2, self.count + 1, _chip.CORES, peers), np.int32)
        np.add.at(changes, (way, first, starts["core"], starts["peer"]), 1)
        np.add.at(changes, (way, last + 1, starts["core"], starts["peer"]), -1)
        active = changes.cumsum(axis=1, dtype=np.int32)[:, : self.count] > 0
        self.banks = np.packbits(active[..., FIRST_BANK:], axis=-1, bitorder="little")[..., 0]
        for outward, frame, core, peer in np.argwhere(active[..., : _chip.CORES]).tolist():
            if (core, peer) not in self._messages[frame]:
                self.links[frame].append([core, peer] if outward else [peer, core])
        landed = (starts["peer"] >= FIRST_BANK) & np.isin(starts["link"], landings["link"])
        np.add.at(self._bytes, (way[landed], last[landed]), starts["count"][landed])

    def _groups(self) -> list[list[list[int]]]:
        """By frame, the first core and size of each group that has a command in flight."""
        issues = self._trace.select("issue")
        last = self._end_frames(issues, self._trace.select("complete"))
        spans = np.c_[self._frame_of(issues["time"]), last, issues["index"], issues["count"]]
        groups: list[set[tuple[int, int]]] = [set() for _ in range(self.count)]
        for begin, end, first, count in np.unique(spans, axis=0).tolist():
            for frame in range(begin, end + 1):
                groups[frame].add((first, count))
        return [[list(group) for group in sorted(each)[:_MOST_LISTED]] for each in groups]
