"""One step backwards from a value, to the deed that made it and the values that that used."""

import math
from typing import NamedTuple

from komorebi import _card
from komorebi._base import chip
from komorebi._tracing.history import HistoryStep
from komorebi._tracing.recording import TracedTensor
from komorebi._virtual.origins import places
from komorebi._virtual.origins.arithmetic import Word, Working, added_onto, working_of
from komorebi._virtual.origins.deeds import Deed, Deeds, Kind, cpu_of, format_of
from komorebi._virtual.origins.places import number_in_words, position_in_words

# A longer run of operations that add onto one register is cut to its weightiest.
_MOST_ADDED = 8


class Byte(NamedTuple):
    """The value that ends at this address, before the deed `before`, read in that format."""

    node: int
    address: int
    before: int
    value: float
    format: str
    half: int = 0


class Cause(NamedTuple):
    order: int
    """The number of its deed."""
    step: HistoryStep
    sources: list[Word | Byte]
    tensor: TracedTensor | None = None
    """Set if the value lay in this tensor when the run began, at the `place`."""
    place: str = ""
    is_filler: bool = False
    """A zero that only fills a tile, around a reduction's results."""


class Causes:
    def __init__(self, deeds: Deeds) -> None:
        self._deeds = deeds

    def of(self, value: Word | Byte) -> Cause:
        return self._of_byte(value) if isinstance(value, Byte) else self._of_word(value)

    def _of_byte(self, byte: Byte) -> Cause:
        deed = self._deeds.last_write(byte.node, byte.address, byte.before)
        tensor, here = self._locate(byte.node, byte.address, deed.core if deed else None, byte.half)
        shown = number_in_words(byte.value)
        if tensor:
            written = self._deeds.last_host_write(tensor.address, byte.before)
            if deed is None or written > deed.number:
                text = f"The host puts {shown} in {here}."
                if tensor.dtype != byte.format:
                    text = (
                        f"The host puts a {tensor.dtype} in {here}. As {byte.format} it is {shown}."
                    )
                step = HistoryStep("host", text, byte.value)
                return Cause(written, step, [], None if written else tensor, here)
        if deed is None:
            text = f"No kernel of this run has written {here}, which holds {shown}."
            return Cause(0, HistoryStep("unwritten", text, byte.value), [])
        if deed.kind == Kind.PACK:
            offset = byte.address - deed.address
            position = places.position_at(offset, format_of(deed), deed.row_stride, byte.half)
            return self.of_packed(deed, position)
        who = f"The {cpu_of(deed)}" if deed.role < 2 else cpu_of(deed).capitalize()
        if deed.kind in (Kind.STORE, Kind.WORD):
            text = f"{who} stores {shown} in {here}."
            if deed.kind == Kind.WORD:
                how = "adds to" if deed.adds else "sets"
                text = f"{who} {how} a word in {here} over the NoC, which leaves {shown}."
            return self._cause(deed, "store", text, byte.value, [])
        address = deed.source_address + byte.address - deed.address
        source = byte._replace(node=deed.source_node, address=address, before=deed.as_of)
        there = self._locate(source.node, address, deed.core, byte.half)[1]
        kind, verb = ("read", "reads") if deed.kind == Kind.READ else ("write", "writes")
        text = f"{who} {verb} {shown} from {there} to {here}."
        return self._cause(deed, kind, text, byte.value, [source])

    def of_packed(self, deed: Deed, position: int) -> Cause:
        deeds, format = self._deeds, format_of(deed)
        address = deed.address + places.byte_of(position, format, deed.row_stride)
        value = deeds.stored(deed, deed.page)[position].item()
        here = self._locate(deed.node, address, deed.core, places.half_of(position, format))[1]
        masked = deeds.places(deed)[position] < 0
        sources: list[Word | Byte] = [] if masked else [Word(deed.a, position)]
        taken = number_in_words(deeds.result(deed.a)[position].item())
        text = "Pack puts a zero in place of" if masked else f"Pack takes {taken} from"
        text += f" {position_in_words(position)} of dest register {deed.index}"
        text += ", applies its ReLU" * bool(deed.operation)
        if deed.adds:
            below = deeds.stored(deed, deed.values)[position].item()
            sources.append(Byte(deed.node, address, deed.number, below, format.name))
            text += f", adds it onto {number_in_words(below)}"
        text += f", and stores {number_in_words(value)} as {format.name} in {here}."
        return self._cause(deed, "pack", text, value, sources)._replace(is_filler=not sources)

    def _of_word(self, word: Word) -> Cause:
        deeds, position = self._deeds, word.position
        if not word.deed:
            text = "Nothing has written this register, so it holds 0."
            return Cause(0, HistoryStep("unwritten", text, 0.0), [])
        deed = deeds[word.deed]
        value = deeds.result(word.deed)[position].item()
        if deed.kind == Kind.UNPACK:
            return self._of_unpacked(deed, position, value)
        working = working_of(deeds, deed, position)
        while not working.text and working.onto:
            deed = deeds[working.onto.deed]
            working = working_of(deeds, deed, position)
        where = f"{position_in_words(position)} of dest register {deed.index}"
        if not working.text:
            text = f"Math gives no result in {where}, which holds {number_in_words(value)}."
            return self._cause(deed, "math", text, value, [])._replace(is_filler=True)
        text = f"Math {working.text}, and leaves {number_in_words(value)} in {where}."
        onto, skipped = self._weightiest_before(working)
        if skipped:
            text += f" The {skipped:,} operations on this register before it are left out."
        return self._cause(deed, "math", text, value, [*onto, *working.operands])

    def _weightiest_before(self, working: Working) -> tuple[list[Word], int]:
        """The earlier result to go on with, and how many lie between."""
        if not working.onto:
            return [], 0
        deeds, position = self._deeds, working.onto.position
        chain, earlier = [], deeds[working.onto.deed]
        while added_onto(earlier):
            chain.append(earlier.number)
            earlier = deeds[earlier.before]
        if len(chain) <= _MOST_ADDED:
            return [working.onto], 0
        chain.append(earlier.number)
        values = [float(deeds.result(number)[position]) for number in chain]
        changes = [
            _weight_of(after, before)
            for after, before in zip(values, [*values[1:], 0.0], strict=True)
        ]
        skipped = changes.index(max(changes))
        return [Word(chain[skipped], position)], skipped

    def _of_unpacked(self, deed: Deed, position: int, value: float) -> Cause:
        deeds, format = self._deeds, format_of(deed)
        origin = int(deeds.places(deed)[position])
        stored = deeds.stored(deed, deed.page)[origin].item()
        address = deed.address + places.byte_of(origin, format, deed.row_stride)
        half = places.half_of(origin, format)
        here = self._locate(deed.node, address, deed.core, half)[1]
        moved = f"{position_in_words(position)} of " * (origin != position)
        text = (
            f"Unpack takes {number_in_words(stored)}, as {format.name}, from "
            f"{position_in_words(origin)} of a tile in {here} to {moved}source {'AB'[deed.index]}"
        )
        if number_in_words(stored) != number_in_words(value):
            text += f", which keeps {number_in_words(value)} of it"
        source = Byte(deed.node, address, deed.number, stored, format.name, half)
        return self._cause(deed, "unpack", f"{text}.", value, [source])

    def _cause(
        self, deed: Deed, kind: str, text: str, value: float, sources: list[Word | Byte]
    ) -> Cause:
        where = self._deeds.line(deed)
        step = HistoryStep(kind, text, value, where, deed.core, cpu_of(deed), deed.time)
        return Cause(deed.number, step, sources)

    def _locate(
        self, node: int, address: int, core: int | None, half: int
    ) -> tuple[TracedTensor | None, str]:
        """The tensor at a place, if any, and words for the place as that core sees it."""
        record = self._deeds.record
        if found := _card.tensor_page_at(self._deeds.replay.native, node, address):
            for tensor in reversed(record.tensors):
                if tensor.address == found[0]:
                    index = places.index_at(tensor, *found[1:], half)
                    return tensor, f"{index} of {places.tensor_in_words(tensor)} (page {found[1]})"
        if node >= chip.FIRST_BANK:
            return None, f"DRAM bank {node - chip.FIRST_BANK} at {address:#x}"
        whose = f" on core {node}" * (node != core)
        for buffer in record.parts.buffers(node):
            page = (address - buffer.address) // buffer.page_bytes
            if 0 <= page < buffer.pages:
                name = f' "{buffer.name}"' * bool(buffer.name)
                return None, f"page {page} of buffer {buffer.index}{name}{whose}"
        return None, f"L1 at {address:#x}{whose}"


def _weight_of(after: float, before: float) -> float:
    """How much a step changed a value. The step that makes it infinite or a NaN weighs most."""
    if not math.isfinite(before):
        return 0.0
    return abs(after - before) if math.isfinite(after) else math.inf
