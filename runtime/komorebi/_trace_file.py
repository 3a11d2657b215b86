"""Saved traces. Every later release must open each format that was released.

Format 1 is a zip archive of `trace.json`, `events.npy` and `contents.bin`. It holds no pickle.
"""

import io
import json
import uuid
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from komorebi._errors import KomorebiError
from komorebi._findings import Finding, Related, SourceLine
from komorebi._trace import EVENT, Trace, TracedBuffer, TracedTensor

FORMAT = 1
_MOST_BYTES = 2**31
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError),
    *(KeyError, TypeError, ValueError, AttributeError),
)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Writes beside `path` first, so that a failure leaves the old file whole."""
    if not path.parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: there is no folder {path.parent}")
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def save(trace: Trace, path: Path) -> None:
    description = {
        "format": FORMAT,
        "card": trace.card,
        "program": trace.program,
        "kinds": trace.kinds,
        "waits": trace.waits,
        "sites": [where and asdict(where) for where in trace.sites],
        "sources": dict(trace.sources),
        "kernels": dict(trace.kernels),
        "buffers": [asdict(buffer) for buffer in trace.buffers],
        "tensors": [asdict(tensor) for tensor in trace.tensors],
        "findings": [asdict(finding) for finding in trace.findings],
        "contents": [[int(row), len(pages)] for row, pages in trace.contents.items()],
        "truncated": trace.truncated,
        "rehearsal": trace.rehearsal,
        "message_slots": trace.message_slots,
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


def load(path: Path) -> Trace:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
                raise ValueError("it unpacks to more than 2 GiB")
            saved = json.loads(archive.read("trace.json"))
            if saved["format"] != FORMAT:
                raise KomorebiError(
                    f"{path} is a trace of format {saved['format']!r}, and this release reads "
                    f"format {FORMAT}: update the course to open it"
                )
            return _rebuild(saved, archive.read("events.npy"), archive.read("contents.bin"))
    except _DAMAGE as error:
        raise KomorebiError(f"{path} is not a saved trace, or is damaged: {error}") from None


def _rebuild(saved: dict[str, Any], events_file: bytes, contents_file: bytes) -> Trace:
    events = np.load(io.BytesIO(events_file), allow_pickle=False)
    if events.dtype != EVENT or events.ndim != 1:
        raise ValueError("its events have other columns")
    for column, names in (("kind", "kinds"), ("site", "sites")):
        if len(events) and events[column].max() >= len(saved[names]):
            raise ValueError(f"an event has an unknown {column}")
    if sum(size for _, size in saved["contents"]) != len(contents_file):
        raise ValueError("its pages' contents have the wrong length")
    contents = io.BytesIO(contents_file)
    return Trace(
        card=saved["card"],
        program=saved["program"],
        events=events,
        kinds=tuple(saved["kinds"]),
        waits=tuple(saved["waits"]),
        sites=tuple(map(_line, saved["sites"])),
        sources=saved["sources"],
        kernels=saved["kernels"],
        buffers=tuple(TracedBuffer(**buffer) for buffer in saved["buffers"]),
        tensors=tuple(TracedTensor(**t | {"shape": tuple(t["shape"])}) for t in saved["tensors"]),
        findings=tuple(map(_finding, saved["findings"])),
        contents={row: contents.read(size) for row, size in saved["contents"]},
        truncated=saved["truncated"],
        rehearsal=bool(saved.get("rehearsal")),
        message_slots=_message_slots(saved.get("message_slots")),
    )


def _message_slots(saved: list[int] | None) -> tuple[int, ...]:
    if not saved:
        return ()
    start, end, message_bytes = map(int, saved)
    if not 0 < message_bytes <= end - start:
        raise ValueError("its messages do not fit their slots")
    return start, end, message_bytes


def _line(saved: dict[str, Any] | None) -> SourceLine | None:
    return SourceLine(**saved) if saved else None


def _finding(saved: dict[str, Any]) -> Finding:
    nested: dict[str, Any] = {
        "where": _line(saved["where"]),
        "cores": tuple(saved["cores"]),
        "related": tuple(Related(r["note"], _line(r["where"])) for r in saved["related"]),
        "callers": tuple(map(_line, saved["callers"])),
    }
    return Finding(**saved | nested)
