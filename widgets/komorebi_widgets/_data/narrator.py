"""A sentence for each event of a core."""

from komorebi.analysis import FIRST_BANK, waits_for
from komorebi_widgets._data.core_state import CoreState, Event, Ring
from komorebi_widgets._words import counted, named

_BARRIERS = (
    "passes the read barrier: all its reads have landed",
    "passes the write barrier: all its writes have landed",
    "passes the flush: all its writes have left L1",
    "passes the atomic barrier: all its increments have landed",
)


class Narrator:
    """Tells each event from the state just after it."""

    def __init__(self, state: CoreState, tensor_names: dict[int, str]) -> None:
        self._state = state
        self._trace = state.trace
        self._tensor_names = tensor_names

    def tell(self, event: Event, start: Event | None) -> str:
        """`start` is the event that began the transfer, if this one ends one."""
        if event.kind == "landed":
            return self._landing(start or event)
        if event.kind == "report":
            return f"Core {event.core} reports that command {event.link} is done."
        if event.kind == "fault":
            errors = (found for found in self._trace.findings if found.severity == "error")
            title = next((found.title for found in errors), "it went no further")
            return f"The run fails here. {title[0].upper()}{title[1:]}."
        return f"{named(self._trace.cpus[event.cpu]).capitalize()} {self._action(event)}."

    def _action(self, event: Event) -> str:
        match event.kind:
            case "take":
                return f"takes command {event.link}"
            case "finish":
                return f"has finished its part of command {event.link}"
            case "block":
                return self._wait(event)
            case "reserve" | "push" | "wait" | "pop" if event.number in self._state.rings:
                return self._ring_call(event, self._state.rings[event.number])
            case "read":
                return f"asks for {self._far_end(event)}, to land in {self._near_end(event)}"
            case "write":
                return f"starts sending {self._near_end(event)} to {self._far_end(event)}"
            case "atomic":
                return f"sends an increment to core {event.peer}"
            case "barrier":
                return _BARRIERS[event.number]
            case "unpack":
                return f"hands {self._near_end(event)} to math"
            case "acquire":
                return "acquires the dest registers, which start at zero"
            case "math":
                return f"computes a tile into dest register {event.link}"
            case "commit":
                return "commits the dest registers: pack may have them"
            case "dest_wait":
                return "takes over the dest registers"
            case "pack":
                return f"copies dest register {event.link} into {self._near_end(event)}"
            case "release":
                return "releases the dest registers: math may have them again"
            case "ask":
                return "asks its X280 core"
            case "tell":
                return "sends a tell to its X280 core"
            case "receive":
                return "reads a tell from its X280 core"
            case "return":
                return "returns from kernel_main"
        return f"makes a {event.kind} call"

    def _wait(self, event: Event) -> str:
        wait = self._trace.waits[event.peer]
        ring = self._state.rings.get(event.number)
        if ring and wait in ("room", "data"):
            room = wait == "room"
            have = ring.buffer.pages - ring.filled if room else ring.filled
            if not have:
                return f"waits: {_ring_name(ring)} is {'full' if room else 'empty'}"
            wanted = counted(event.amount, "free page" if room else "ready page")
            return f"waits: it needs {wanted}, and {_ring_name(ring)} has {have}"
        if wait in ("reads", "writes") and not event.number:
            flights = self._state.in_flight.values()
            count = sum(e.cpu == event.cpu and e.kind == wait[:-1] for e in flights)
            return f"waits at the barrier, with {counted(count, wait[:-1])} still under way"
        return f"waits for {waits_for(self._trace, event.cpu, event.peer, event.number)}"

    def _ring_call(self, event: Event, ring: Ring) -> str:
        pages = _pages(ring, ring.span(event.address, event.amount))
        they_are = "it is" if event.amount == 1 else "they are"
        if event.kind == "reserve":
            return f"reserves {pages}"
        if event.kind == "wait":
            return f"finds {pages} ready, and may read {'it' if event.amount == 1 else 'them'}"
        pushed = event.kind == "push"
        text = f"pushes {pages}: {they_are} ready" if pushed else f"pops {pages}: {they_are} free"
        if (ring.write if pushed else ring.read) == 0 and ring.buffer.pages > 1:
            text += f". The {'write' if pushed else 'read'} pointer wraps to page 0"
        return text

    def _landing(self, start: Event) -> str:
        if start.kind == "read":
            text = f"{self._far_end(start)} lands in {self._near_end(start)}"
        elif start.kind == "atomic":
            text = f"the increment lands on core {start.peer}"
        else:
            text = f"the write to {self._far_end(start)} lands"
        return f"{text[0].upper()}{text[1:]}."

    def _near_end(self, event: Event) -> str:
        if ring := self._state.ring_at(event.address):
            return _pages(ring, ring.under(event.address, max(event.amount, 1)))
        return f"L1 at {event.address:#x}"

    def _far_end(self, event: Event) -> str:
        if found := self._state.tensor_page(event):
            unit = "tile" if self._trace.tensors[found.tensor].layout == "tile" else "row"
            given = self._trace.tensors[found.tensor].name
            name = f'"{given}"' if given else self._tensor_names[found.tensor]
            return f"{unit} {found.page} of tensor {name}"
        place = "DRAM bank" if event.peer >= FIRST_BANK else "core"
        return f"{'data from ' * (event.kind == 'read')}{place} {event.peer % FIRST_BANK}"


def _pages(ring: Ring, pages: list[int]) -> str:
    if len(pages) > 1:
        listed = f"pages {pages[0]} {'and' if len(pages) == 2 else 'to'} {pages[-1]}"
    else:
        listed = f"page {pages[0]}" if pages else "no page"
    return f"{listed} of {_ring_name(ring)}"


def _ring_name(ring: Ring) -> str:
    return f"buffer {ring.buffer.index}" + f' "{ring.buffer.name}"' * bool(ring.buffer.name)
