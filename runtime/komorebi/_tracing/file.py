"""Saved traces. Every later release must open each format that was released.

Format 1 is a zip archive of `trace.json`, `events.npy` and `contents.bin`. It holds no pickle.
A reader ignores the keys of `trace.json` that it does not know, so adding one needs no new format.

Format 2 is the same archive, and may hold what a reader of format 1 would refuse or misread: events
of zones and of X280 cores, several programs, and tensors whose shards split their rows. A trace
that has none of those is still saved as format 1.
"""

import functools
import io
import json
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import asdict, is_dataclass, replace
from pathlib import Path
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

from komorebi import _card
from komorebi._base import arguments, chip
from komorebi._base.files import replacing
from komorebi._base.formats import format_named
from komorebi._base.paging import Paging, paging_of
from komorebi._errors import KomorebiError
from komorebi._tracing.activity import X280_LANE_KINDS, of_kind
from komorebi._tracing.recording import (
    EVENT,
    Events,
    Recording,
    TracedBuffer,
    TracedPart,
    TracedTensor,
)

_Trace = TypeVar("_Trace", bound=Recording)

FORMATS = (1, 2)
_MOST_BYTES = 2**29  # several times what the caps on a trace allow
_KINDS, _WAITS = 26, 11  # in every file of format 1
_X280_CORES = chip.FIRST_X280 + np.arange(
    chip.CLUSTER_CORES, chip.CLUSTER_CORES * (chip.LAST_CLUSTER + 1)
)


def save(trace: Recording, path: Path) -> None:
    findings = [asdict(finding) for finding in trace.findings]
    description = {
        "format": 2 if _needs_format_2(trace) else 1,
        "card": trace.card,
        "program": trace.program,
        "kinds": trace.kinds,
        "waits": trace.waits,
        "sites": [where and asdict(where) for where in trace.sites],
        "sources": dict(trace.sources),
        "kernels": dict(trace.kernels),
        "buffers": [_without_name(buffer) for buffer in trace.buffers],
        "tensors": [_without_name(tensor) for tensor in trace.tensors],
        "names": [one.name for one in trace.buffers] + [one.name for one in trace.tensors],
        "findings": findings,
        # Apart from their findings, where the first release would refuse them.
        "accesses": [finding.pop("accesses") for finding in findings],
        "contents": [[int(row), len(pages)] for row, pages in trace.contents.items()],
        "truncated": trace.truncated,
        "rehearsal": trace.rehearsal,
        "message_slots": trace.message_slots,
        "zone_names": trace.zone_names,
        "parts": [asdict(part) for part in trace.parts],
    }
    events = io.BytesIO()
    np.save(events, trace.events, allow_pickle=False)
    with (
        replacing(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr("trace.json", json.dumps(description, default=int))
        archive.writestr("events.npy", events.getvalue())
        archive.writestr("contents.bin", b"".join(trace.contents.values()))


def _needs_format_2(trace: Recording) -> bool:
    splits_rows = any(_whole_pages(tensor).pages != tensor.pages for tensor in trace.tensors)
    return bool(trace.parts or splits_rows or (trace.events["kind"] >= _KINDS).any())


def _whole_pages(tensor: TracedTensor) -> Paging:
    return paging_of(tensor.shape, tensor.dtype, tensor.layout)


def _without_name(one: TracedBuffer | TracedTensor) -> dict[str, Any]:
    """An earlier release ignores a key that it does not know only at the top."""
    return {key: value for key, value in asdict(one).items() if key != "name"}


def load(path: Path, make: type[_Trace]) -> _Trace:
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                saved = json.loads(_member(archive, "trace.json"))
                if saved["format"] not in FORMATS:
                    raise _OtherFormat(
                        f"{path} is a trace of format {arguments.shown(saved['format'])}, and "
                        f"this release reads 1 to {FORMATS[-1]}: update the course to open it"
                    )
                events = _events(_member(archive, "events.npy"))
                trace = _rebuild(make, saved, events, _member(archive, "contents.bin"))
            trace = _with_todays_names(trace)
            _check(trace)
        except _OtherFormat as error:
            raise KomorebiError(str(error)) from None
        except Exception as error:  # zipfile, numpy and json each have many ways to refuse
            raise KomorebiError(f"{path} is not a saved trace, or is damaged: {error}") from None
    return trace


class _OtherFormat(Exception):
    pass


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    if archive.getinfo(name).file_size > _MOST_BYTES:
        raise ValueError(f"its {name} unpacks to more than {_MOST_BYTES >> 20} MiB")
    with archive.open(name) as member:
        return member.read(_MOST_BYTES)


def _events(content: bytes) -> Events:
    events: Events = np.load(io.BytesIO(content), allow_pickle=False)
    if events.dtype != EVENT or events.ndim != 1:
        raise ValueError("its events have other columns")
    return events


def _rebuild(
    make: type[_Trace], saved: dict[str, Any], events: Events, contents_file: bytes
) -> _Trace:
    sizes = _typed(saved["contents"], Sequence[tuple[int, ...]], "contents")
    if sum(size for _, size in sizes) != len(contents_file):
        raise ValueError("its pages' contents have the wrong length")
    contents = io.BytesIO(contents_file)
    if "accesses" in saved:
        for finding, accesses in zip(saved["findings"], saved["accesses"], strict=True):
            finding["accesses"] = accesses
    if "names" in saved:
        for one, name in zip([*saved["buffers"], *saved["tensors"]], saved["names"], strict=True):
            one["name"] = name
    described = {
        name: _typed(saved[name], kind, name)
        for name, kind in _fields(Recording).items()
        if name in saved and name not in ("events", "contents")
    }
    pages = {row: contents.read(size) for row, size in sizes}
    return make(events=events, contents=pages, **described)


_fields = functools.cache(get_type_hints)


def _typed(saved: Any, kind: Any, name: str) -> Any:
    """A JSON value as the type that its field is declared to have."""
    container, parts = get_origin(kind), get_args(kind)
    if container is UnionType:
        return None if saved is None else _typed(saved, parts[0], name)
    if container in (tuple, Sequence) and type(saved) is list:
        return tuple(_typed(item, parts[0], name) for item in saved)
    if container is Mapping and type(saved) is dict:
        return {key: _typed(item, parts[1], name) for key, item in saved.items()}
    if isinstance(kind, type) and is_dataclass(kind) and type(saved) is dict:
        return kind(**{key: _typed(item, _fields(kind)[key], key) for key, item in saved.items()})
    if type(saved) is not kind or (kind is int and not 0 <= saved < 2**63):
        raise ValueError(f"{arguments.shown(saved)} cannot be its {name}")
    return saved


def _with_todays_names(trace: _Trace) -> _Trace:
    """Each release adds to the kinds of event and of wait, and readers ask for today's."""
    lists = (trace.kinds, _card.EVENT_KINDS, _KINDS), (trace.waits, _card.WAIT_KINDS, _WAITS)
    for saved, todays, least in lists:
        if len(saved) < least or saved[: len(todays)] != todays[: len(saved)]:
            raise ValueError("no run has such kinds of event or wait")
    kinds, waits = (max(saved, todays, key=len) for saved, todays, _ in lists)
    return replace(trace, kinds=kinds, waits=waits)


def _check(trace: Recording) -> None:
    """What every run's trace has in common, and so what views and exports take for granted."""

    def require(holds: Any, what: str) -> None:
        if not np.all(holds):
            raise ValueError(f"no run has such {what}")

    events, times = trace.events, trace.events["time"]
    require(events["kind"] < len(trace.kinds), "kinds of event")
    require(events["site"] < len(trace.sites), "sites")
    require((times[:-1] <= times[1:]).all() and (times < 2**63).all(), "times")
    on_grid = (events["core"] < chip.CORES) & (events["cpu"] < len(chip.CPUS))
    off_grid = (events["core"] == chip.DISPATCHER) & of_kind(
        trace, events, "issue", "complete", "fault"
    )
    on_x280 = np.isin(events["core"], _X280_CORES) & (events["cpu"] == chip.DISPATCHER)
    only_x280 = of_kind(trace, events, "answer", "deal", *X280_LANE_KINDS)
    at_port = of_kind(trace, events, "ask", "answer", "tell", "receive", "deal")
    either = of_kind(trace, events, "tell", "receive")
    require((on_grid | off_grid) & ~only_x280 | on_x280 & (only_x280 | either), "cores")
    peers = events["peer"][at_port]
    require(np.where(on_x280[at_port], peers < chip.CORES, np.isin(peers, _X280_CORES)), "messages")
    waits = trace.select("block", "wake", "x280_block", "x280_wake")
    require(waits["peer"] < len(trace.waits), "kinds of wait")
    require(trace.select("zone")["index"] < len(trace.zone_names), "zones")
    moves = trace.select("read", "write", "atomic", "sent", "landed")
    banks = range(chip.FIRST_BANK, chip.FIRST_BANK + chip.DRAM_BANKS)
    require(
        np.isin(moves["peer"], [*range(chip.CORES), *banks]) & (moves["index"] < 2), "transfers"
    )
    require([row < len(events) for row in trace.contents], "contents")
    programs: list[Recording | TracedPart] = [trace, *trace.parts]
    require([one.kernels.keys() <= set(chip.CPUS) for one in programs], "CPUs")
    require([core < chip.CORES for one in trace.findings for core in one.cores], "cores")
    require([len(one.accesses) in (0, 2) for one in trace.findings], "races")
    for access in (access for one in trace.findings for access in one.accesses):
        require([core < chip.CORES for core in (access.core or 0, *access.cores)], "cores")
        require(access.core is None or access.cpu in chip.CPUS, "CPUs")
    for buffer in (buffer for one in programs for buffer in one.buffers):
        require(format_named(buffer.format).name == buffer.format, "buffers")
        require(0 < buffer.pages * buffer.page_bytes <= chip.L1_BYTES - buffer.address, "buffers")
    for tensor in trace.tensors:
        whole = _whole_pages(tensor)
        require(whole.format.name == tensor.dtype, "tensors")
        pieces = 1 if tensor.in_dram or tensor.layout == "tile" else tensor.pages // whole.pages
        require(tensor.pages == whole.pages * pieces, "tensors")
        require(tensor.page_bytes * pieces == whole.page_bytes, "tensors")
        require(tensor.page_bytes <= tensor.aligned_page_bytes < 2**32 > tensor.address, "tensors")
    if trace.message_slots:
        start, end, message_bytes = trace.message_slots
        require(0 < message_bytes <= end - start <= end <= chip.L1_BYTES, "message slots")
