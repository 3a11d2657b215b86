"""A run of a core's steps, as the front end draws them."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from komorebi import Finding
from komorebi.analysis import waits_for
from komorebi_widgets._data.core_state import CoreState, Event, Kept, Ring
from komorebi_widgets._data.dram import MOST_CELLS, Dram, pages_per_cell
from komorebi_widgets._data.findings import described
from komorebi_widgets._data.narrator import Narrator
from komorebi_widgets._data.source import start_of
from komorebi_widgets._data.story import Story
from komorebi_widgets._view import Json, affordable, encoded

WINDOW_STEPS = 1500
_LARGEST_PAGE_BYTES = 4096
_OPENING = "Nothing has happened on this core yet."


class Window:
    """The steps around one, as many as a widget holds. Each has what it changes in the picture."""

    def __init__(self, story: Story, step: int) -> None:
        first = max(0, min(step - WINDOW_STEPS // 2, story.steps - WINDOW_STEPS))
        last = min(first + WINDOW_STEPS, story.steps)
        self.first, self.last = first, last
        self._story = story
        self._trace = story.trace
        self._state = CoreState(story.trace)
        # The replay starts a step early, so that the first step has its sentence too.
        start = max(0, first - 1)
        self._events = list(story.between(start, last))
        self._lead_up = story.lead_up(start)
        every_event = [*self._lead_up, *(event for event, _ in self._events)]
        self._dram = Dram(story, self._state, every_event, start)
        self._sites: dict[int, list[Any] | None] = {}
        self._tiles: dict[tuple[Kept, int, bool], int] = {}
        self._registers = self._halves = 1
        self.steps = list(self._replay())
        if first:
            before = self.steps.pop(0)["changes"]
            self.steps[0]["changes"] = before | self.steps[0]["changes"]

    def picture(self, step: int) -> Json:
        picture: Json = {}
        for entry in self.steps[: step - self.first + 1]:
            picture |= entry["changes"]
        return picture

    def data(self) -> Json:
        story, trace = self._story, self._trace
        files = {*trace.kernels.values(), *(site[0] for site in self._sites.values() if site)}
        return {
            "program": trace.program,
            "core": story.core,
            "first": self.first,
            "total": story.steps,
            "steps": self.steps,
            "cpus": list(trace.cpus),
            "computes": story.computes,
            "buffers": [self._describe_ring(ring) for ring in self._state.rings.values()],
            "tensors": list(self._dram.tensors.values()),
            "registers": self._registers,
            "halves": self._halves,
            "kernels": dict(trace.kernels),
            "sources": {file: text for file, text in trace.sources.items() if file in files},
            "tiles": self._affordable_tiles(),
            "findings": [self._describe_finding(finding) for finding in story.findings],
            "truncated": trace.truncated,
        }

    def tile(self, number: int) -> Json:
        if not 0 <= number < len(self._tiles):
            return {}
        kept, index, by_rows = list(self._tiles)[number]
        buffer = self._state.rings[index].buffer
        start = kept.position * buffer.page_bytes
        size = min(buffer.page_bytes, _LARGEST_PAGE_BYTES)
        stored = self._trace.contents[kept.row][start : start + size]
        return {
            "format": buffer.format,
            "rows": by_rows,
            "bytes": encoded(stored),
        }

    def _affordable_tiles(self) -> dict[str, Json]:
        """Those nearest to where the view opens. A kernel supplies the others when asked."""
        numbers = range(len(self._tiles))
        return affordable(reversed(numbers) if self._story.failed else numbers, self.tile)

    def _replay(self) -> Iterator[Json]:
        state, narrator = self._state, Narrator(self._state, self._dram.names)
        origin = start_of(self._trace)
        for event in self._lead_up:
            state.apply(event)
        before = self._draw()
        yield {"time": 0, "cpu": None, "sentence": _OPENING, "changes": before}
        for event, is_step in self._events:
            start = (
                state.in_flight.get((event.link, event.peer)) if event.kind == "landed" else None
            )
            state.apply(event)
            if is_step:
                after = self._draw()
                yield {
                    "time": max(0, event.time - origin),
                    "cpu": event.cpu if event.cpu < len(state.cpus) else None,
                    "kind": event.kind,
                    "sentence": narrator.tell(event, start),
                    "route": self._route(start or event),
                    "changes": {key: now for key, now in after.items() if now != before[key]},
                }
                before = after

    def _draw(self) -> Json:
        state = self._state
        picture: Json = {"dest": self._draw_dest()}
        for number, cpu in enumerate(state.cpus):
            block = cpu.block
            reason = block and waits_for(self._trace, number, block.peer, block.number)
            picture[f"cpu{number}"] = [cpu.status, reason, self._line(cpu.site)]
        for index, ring in state.rings.items():
            picture |= self._draw_ring(index, ring)
        moving = [self._route(event) for event in islice(state.in_flight.values(), MOST_CELLS)]
        picture["moving"] = [route for route in moving if route]
        for page, kind in state.moved.items():
            self._dram.mark(page, kind)
        state.moved.clear()
        return picture | self._dram.draw()

    def _draw_ring(self, index: int, ring: Ring) -> Json:
        per = pages_per_cell(ring.buffer.pages)
        firsts = range(0, ring.buffer.pages, per)
        cells = "".join(str(max(ring.pages[first : first + per])) for first in firsts)
        drawn: Json = {f"buffer{index}": [cells, ring.write, ring.read, ring.filled]}
        for cell, page in enumerate(firsts):
            origin, kept, tile = ring.origins.get(page), ring.kept.get(page), None
            if kept and kept.row in self._trace.contents:
                by_rows = bool(origin and self._trace.tensors[origin.tensor].layout == "row")
                tile = self._tiles.setdefault((kept, index, by_rows), len(self._tiles))
            name = origin and self._dram.names.get(origin.tensor)
            drawn[f"page{index}.{cell}"] = [origin and name and f"{name}{origin.page}", tile]
        return drawn

    def _draw_dest(self) -> list[list[int]]:
        """For each half in use: its number, its state, and the registers written."""
        for half in self._state.dest:
            self._halves = max(self._halves, half.half + 1)
            self._registers = min(16, max(self._registers, *(r + 1 for r in half.written), 1))
        return [[half.half, int(half.state), *sorted(half.written)] for half in self._state.dest]

    def _route(self, event: Event) -> list[str] | None:
        """The places that an event's data passes, by the names that the picture gives them."""
        cpu, page = f"cpu{event.cpu}", None
        if ring := self._state.ring_at(event.address):
            cell = ring.page_at(event.address) // pages_per_cell(ring.buffer.pages)
            page = f"page{ring.buffer.index}.{cell}"
        match event.kind:
            case "read" | "write":
                found = self._state.tensor_page(event)
                far = self._dram.place(found) if found else None
                route = [far, cpu, page] if event.kind == "read" else [page, cpu, far]
            case "unpack":
                route = [page, cpu, f"cpu{self._trace.cpus.index('math')}"]
            case "math":
                route = [cpu, "dest"]
            case "pack":
                route = ["dest", cpu, page]
            case "reserve" | "push":
                route = [cpu, page]
            case "wait" | "pop":
                route = [page, cpu]
            case _:
                return None
        return [place for place in route if place]

    def _line(self, site: int | None) -> list[Any] | None:
        if site is not None and site not in self._sites:
            where = self._trace.sites[site]
            self._sites[site] = [where.file, where.line] if where else None
        return None if site is None else self._sites[site]

    def _describe_finding(self, finding: Finding) -> Json:
        data = described(finding)
        for access, shown in zip(finding.accesses, data.get("accesses", ()), strict=True):
            if access.core == self._story.core:
                shown["step"] = self._story.step_at(access.time)
        return data

    def _describe_ring(self, ring: Ring) -> Json:
        buffer = ring.buffer
        return {
            "index": buffer.index,
            **({"label": buffer.name} if buffer.name else {}),
            "format": buffer.format,
            "pages": buffer.pages,
            "pageBytes": buffer.page_bytes,
            "address": buffer.address,
            "per": pages_per_cell(buffer.pages),
            "fillers": self._story.users(buffer.index, "reserve", "push"),
            "drainers": self._story.users(buffer.index, "wait", "pop"),
        }
