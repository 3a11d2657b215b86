"""The results that record_ttsim.py has recorded, as each element's bits."""

import io
import json
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parent / "recorded"
_SHARED_EXPONENTS = 64


def bits_of(tensor):
    """By tile, row and column. An element that shares an exponent has it in its upper byte."""
    pages = tensor.read_bytes()
    if tensor.dtype.startswith("bfp"):
        exponents, values = np.split(pages, [_SHARED_EXPONENTS], axis=1)
        if tensor.dtype == "bfp4_b":
            values = np.stack([values & 15, values >> 4], axis=-1).reshape(len(pages), -1)
        faces = exponents.astype("<u2").repeat(16, axis=1) << 8 | values
    else:
        faces = pages.view(f"<u{tensor.page_bytes // 1024}")
    return faces.reshape(-1, 2, 2, 16, 16).transpose(0, 1, 3, 2, 4).reshape(-1, 32, 32)


def difference(bits, recorded, steps=0):
    """In words, the elements that are more than `steps` apart; empty if there is none."""
    if (bits.shape, bits.dtype) != (recorded.shape, recorded.dtype):
        return f"{bits.dtype}{bits.shape} in place of {recorded.dtype}{recorded.shape}"
    wrong = np.argwhere(abs(bits.astype(np.int64) - recorded) > steps)
    if len(wrong) == 0:
        return ""
    tile, row, column = first = tuple(wrong[0])
    return (
        f"{len(wrong)} of {bits.size} elements differ; the first, in tile {tile} at row {row}, "
        f"column {column}, is {bits[first]:#x} and was recorded as {recorded[first]:#x}"
    )


def load():
    with np.load(FOLDER / "results.npz") as stored:
        return dict(stored)


def versions():
    """What each case was recorded with."""
    return json.loads((FOLDER / "versions.json").read_text())


def store(name, bits, recorded_with):
    packed = io.BytesIO()
    np.savez_compressed(packed, **dict(sorted((load() | {name: bits}).items())))
    listed = json.dumps(versions() | {name: recorded_with}, indent=2, sort_keys=True)
    (FOLDER / "results.npz").write_bytes(packed.getvalue())
    (FOLDER / "versions.json").write_text(f"{listed}\n")


def load_vectors():
    """The recorded part of each case in vector/cases.py, by its title."""
    with np.load(FOLDER / "vector_results.npz") as stored:
        parts = np.split(stored["bits"], np.cumsum(stored["shapes"].prod(1))[:-1])
        rows = zip(stored["titles"].tolist(), parts, stored["shapes"], stored["sizes"], strict=True)
        return {title: part.reshape(shape).astype(f"u{size}") for title, part, shape, size in rows}


def store_vectors(parts, recorded_with):
    """As one array, since a member of the archive for each case would weigh more than the case."""
    titles, parts = zip(*sorted(parts.items()), strict=True)
    np.savez_compressed(
        FOLDER / "vector_results.npz",
        titles=titles,
        shapes=[part.shape for part in parts],
        sizes=[part.itemsize for part in parts],
        bits=np.concatenate([part.reshape(-1) for part in parts], dtype=np.uint32),
        versions=recorded_with,
    )
