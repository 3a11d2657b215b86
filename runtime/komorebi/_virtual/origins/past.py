"""A card's last runs, and the history of a number in them."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from komorebi import _card
from komorebi._base.paging import from_pages, paging_of
from komorebi._errors import KomorebiError
from komorebi._tracing.history import History, HistoryStep
from komorebi._tracing.recording import TracedTensor
from komorebi._virtual.origins import places
from komorebi._virtual.origins.arithmetic import Word, spoilt_by_inputs
from komorebi._virtual.origins.causes import Byte, Cause, Causes
from komorebi._virtual.origins.deeds import Deeds, Kind
from komorebi._virtual.replay import Record

_MOST_STEPS = 200

# By a tensor's address, whether the host has written it, or has only made it.
HostWrites = Mapping[int, bool]
# Of the runs that were last asked about, since one question leads to another.
_replayed: dict[tuple[Record, int], Deeds] = {}
_Value = tuple[int, Word | Byte]  # with the index of its run


@dataclass(frozen=True)
class EarlierRun:
    """The run as far as that turn, and what the host did between it and the next."""

    record: Record
    turns: int
    afterwards: HostWrites = field(default_factory=dict)


class VirtualPast:
    """`first` is what the host did before the first of the runs, as far as that is known."""

    def __init__(
        self, runs: Sequence[EarlierRun], tensors: Sequence[TracedTensor], first: HostWrites
    ) -> None:
        self._runs = runs
        self._tensors = {tensor.address: tensor for tensor in tensors}
        self._first = first

    def wrote(self, address: int) -> bool:
        return self._host_write_before(len(self._runs), address) is None

    def history(self, address: int, index: Sequence[int]) -> History:
        tensor = self._tensors[address]
        element = f"{list(index)} of {places.tensor_in_words(tensor)}"
        if not self.wrote(address):
            raise KomorebiError(
                f"No kernel has run since the host made or wrote {places.tensor_in_words(tensor)}, "
                "so its numbers have no history."
            )
        last = len(self._runs) - 1
        page, position = places.page_and_position(tensor, index)
        value = self._element(last, tensor, page, position)
        title = f"{element} is {places.number_in_words(value.value)}."
        return self._follow(title, self._cause_of((last, value)))

    def first_non_finite(self) -> History | None:
        last = len(self._runs) - 1
        in_filler: History | None = None
        for cause in self._non_finite(last) if self._runs else ():
            value = places.number_in_words(cause.step.value)
            title = f"The first infinity or NaN that finite numbers produce is this {value}."
            if not self._comes_from_filler(last, cause):
                return self._follow(title, (last, cause))
            aside = "It lies beside a reduction's results, where it may do no harm."
            in_filler = in_filler or self._follow(f"{title} {aside}", (last, cause))
        return in_filler

    def _deeds(self, run: int) -> Deeds:
        keys = [(one.record, one.turns) for one in self._runs]
        if (deeds := _replayed.get(keys[run])) is None:
            for other in _replayed.keys() - keys:
                _replayed.pop(other, None)
            deeds = _replayed[keys[run]] = Deeds(*keys[run])
        return deeds

    def _host_write_before(self, run: int, address: int) -> bool | None:
        return (self._runs[run - 1].afterwards if run else self._first).get(address)

    def _element(self, run: int, tensor: TracedTensor, page: int, position: int) -> Byte:
        """As it is at the end of the run."""
        deeds = self._deeds(run)
        found = _card.page_after(deeds.replay.native, tensor.address, page)
        assert found
        node, address, content = found
        tiled = tensor.layout == "tile"
        shape = (places.SIDE, places.SIDE) if tiled else (places.values_in_page(tensor),)
        paging = paging_of(shape, tensor.dtype, tensor.layout)
        values = from_pages(np.frombuffer(content, np.uint8), paging).reshape(-1)
        value = values[places.ROW_MAJOR[position] if tiled else position].item()
        address += places.byte_of(position, paging.format)
        half = places.half_of(position, paging.format)
        return Byte(node, address, len(deeds.rows), value, tensor.dtype, half)

    def _cause_of(self, value: _Value) -> tuple[int, Cause]:
        """A value that a run found in a tensor is followed into the run before."""
        run, what = value
        cause = Causes(self._deeds(run)).of(what)
        while cause.tensor and isinstance(what, Byte):
            written = self._host_write_before(run, cause.tensor.address)
            shown = places.number_in_words(what.value)
            if written:
                break
            if written is False:
                text = f"Nothing has written the {shown} in {cause.place} since `session.empty`."
                return run, cause._replace(step=HistoryStep("unwritten", text, what.value))
            if run == 0 or not self._runs[run - 1].record.is_kept:
                text = f"Earlier runs are not followed. They leave {shown} in {cause.place}."
                return run, cause._replace(step=HistoryStep("host", text, what.value))
            run -= 1
            what = what._replace(before=len(self._deeds(run).rows))
            cause = Causes(self._deeds(run)).of(what)
        return run, cause

    def _follow(self, title: str, last: tuple[int, Cause]) -> History:
        """Breadth first, so that a cut leaves out the steps that are furthest away."""
        causes, inputs = [last], [list[int]()]
        numbers: dict[tuple[int, int, str], int] = {}
        unread, complete = deque([0]), True
        while unread:
            run, cause = causes[user := unread.popleft()]
            if len(causes) >= _MOST_STEPS and cause.sources:
                complete = False
                continue
            for source in cause.sources:
                found = self._cause_of((run, source))
                number = numbers.setdefault(
                    (found[0], found[1].order, found[1].step.text), len(causes)
                )
                if number == len(causes):
                    causes.append(found)
                    inputs.append([])
                    unread.append(number)
                inputs[user].append(number)
        order = sorted(range(len(causes)), key=lambda n: (causes[n][0], causes[n][1].order))
        steps = (
            replace(causes[n][1].step, inputs=tuple(sorted({order.index(m) for m in inputs[n]})))
            for n in order
        )
        return History(title, tuple(steps), complete)

    def _comes_from_filler(self, run: int, cause: Cause) -> bool:
        """Whether it is made, value by value, from the zeros around a reduction's results."""
        for _ in range(_MOST_STEPS):
            if cause.is_filler or not cause.sources:
                return cause.is_filler
            # A division's zero is its last operand.
            run, cause = self._cause_of((run, cause.sources[-1]))
        return False

    def _non_finite(self, run: int) -> Iterator[Cause]:
        """In order of time. Of the alike results of one line, only the first."""
        deeds = self._deeds(run)
        causes, seen = Causes(deeds), set()
        kinds = deeds.rows["kind"]
        for number in np.flatnonzero(
            np.isin(kinds, (Kind.PACK, Kind.MATRIX, Kind.VECTOR))
        ).tolist():
            deed = deeds[number]
            packs = deed.kind == Kind.PACK
            fresh = ~np.isfinite(deeds.stored(deed, deed.page) if packs else deeds.words(deed))
            if not fresh.any():
                continue
            if packs:
                fresh &= np.isfinite(deeds.result(deed.a))
                fresh &= np.isfinite(deeds.stored(deed, deed.values)) if deed.adds else True
            else:
                fresh &= ~spoilt_by_inputs(deeds, deed)
            if (deed.site, fresh.tobytes()) in seen:
                continue
            seen.add((deed.site, fresh.tobytes()))
            # A reduction's results are in the first column or the first row.
            for part in (places.POSITIONS[:, 0], places.POSITIONS[0], places.POSITIONS.reshape(-1)):
                for position in part[fresh[part]][:1].tolist():
                    yield (
                        causes.of_packed(deed, position)
                        if packs
                        else causes.of(Word(number, position))
                    )
        yield from self._non_finite_stores(run)

    def _non_finite_stores(self, run: int) -> Iterator[Cause]:
        """These come last, because a CPU may well store an infinity as a constant."""
        deeds = self._deeds(run)
        marked = (deeds.rows["kind"] == Kind.STORE) & (deeds.rows["values"] != 0)
        for number in np.flatnonzero(marked)[:1].tolist():
            deed = deeds[number]
            value = float(np.uint32(deed.values).view(np.float32))
            yield Causes(deeds).of(Byte(deed.node, deed.address, number + 1, value, "float32"))
