"""What CoverageView draws, from a launch's coverage."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from komorebi.cta import Launch
from komorebi_widgets._view import Json
from komorebi_widgets._words import counted

MOST_STEPS = 300  # of one CTA
_MOST_HELD_STEPS = 1000
_MOST_FRAMES = 200
_MOST_PANELS, _MOST_CELLS = 16, 8192
NEVER, TWICE = 1, 2


def as_planes(shape: tuple[int, ...]) -> tuple[int, int, int]:
    rows, columns = (1, *shape)[-2:]
    return math.prod(shape[:-2]), rows, columns


class CoverageData:
    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self._outline = outline = launch.outline()
        self._names = list(outline.tensors)
        self.step_counts = outline.step_counts
        self.mistake = next(filter(None, map(launch.place_of, launch.findings)), None)
        self.longest = min(MOST_STEPS, max(self.step_counts.values(), default=0))
        self.complete = (
            sum(min(n, MOST_STEPS) for n in self.step_counts.values()) <= _MOST_HELD_STEPS
        )
        count = len(launch.slices)
        self.frames = np.unique(
            np.linspace(0, count, min(count, _MOST_FRAMES) + 1).round().astype(int)
        )
        # For each slice id, the frame from which it has run; 0 if it never did.
        self._frame_of = np.zeros(launch.grid[1] * launch.grid[2], np.int64)
        self._frame_of[np.array(launch.slices, int)] = np.searchsorted(
            self.frames, np.arange(1, count + 1)
        )
        self.tensors = [self._tensor(name) for name in self._names]

    def data(self, chosen: int) -> Json:
        launch, outline = self._launch, self._outline
        ctas = list(self.step_counts)
        if not self.complete:
            each_end = max(1, _MOST_HELD_STEPS // 6 // max(1, self.longest))
            ctas = sorted({chosen, *ctas[:each_end], *ctas[-each_end:]})
        x, y, z = launch.grid
        return {
            "name": outline.name,
            "source": outline.source,
            "threads": outline.threads,
            "sharedBytes": outline.shared_bytes,
            "grid": launch.grid,
            "gridMap": _map((z, y, x), self._frame_of.reshape(z, y, 1), np.ones((1, 1, 1), int)),
            "tensors": self.tensors,
            "sites": {
                str(number): {
                    "line": statement.line,
                    "elements": statement.elements,
                    "tiles": [list(tile) for tile in statement.tiles],
                }
                for number, statement in outline.statements.items()
            },
            "ctas": {str(cta): self.steps(cta) for cta in ctas},
            "complete": self.complete,
            "all": self._all_ctas(),
            "frames": [self.frame_sentence(frame) for frame in range(len(self.frames))],
            "findings": [
                {
                    "line": finding.line,
                    "error": finding.severity == "error",
                    "text": finding.message.replace("`", ""),
                }
                for finding in launch.findings
            ],
            "cut": MOST_STEPS * any(count > MOST_STEPS for count in self.step_counts.values()),
        }

    def steps(self, cta: int) -> list[Json]:
        """Its first steps, and the one of the mistake if that comes later."""
        who = _named(cta, self._launch.grid)
        last = self.mistake[1] if self.mistake and self.mistake[0] == cta else 0
        steps = self._launch.steps(cta, max(MOST_STEPS, last + 1))
        late = [self._step(who, step) | {"number": last} for step in steps[MOST_STEPS:][-1:]]
        return [self._step(who, step) for step in steps[:MOST_STEPS]] + late

    def _step(self, who: str, step: Any) -> Json:
        return {
            "site": step.statement,
            "accesses": [self._access(access) for access in step.accesses],
            "tiles": self._tiles_sentence(who, step),
            "lanes": _lanes_sentence(step),
        }

    def _access(self, access: Any) -> Json:
        return {
            "tensor": self._names.index(access.tensor),
            "stores": access.stores,
            "width": access.width,
            "start": access.start,
            "shape": access.shape,
            "low": [part.start for part in access.unmasked],
            "high": [part.stop for part in access.unmasked],
        }

    def _tiles_sentence(self, who: str, step: Any) -> str:
        if not step.accesses:
            return f"{who} works in shared memory alone."
        deeds = []
        for verb, stores in (("reads", False), ("stores", True)):
            if regions := [str(access) for access in step.accesses if access.stores == stores]:
                deeds.append(f"{verb} {_listed(regions)}")
        masked = sum(access.masked for access in step.accesses)
        told = f"{who} {', and '.join(deeds)}. {counted(masked, 'element')} masked; "
        # A store sets the threads' work. Without one, it is the last read that is not all masked.
        last = [step.accesses[-1], *(a for a in step.accesses if a.stores or a.busy_threads)][-1]
        told += f"{last.busy_threads} of {self._outline.threads} threads busy"
        most = min(math.prod(last.shape), last.passes * last.width)
        return f"{told}, {counted(most, 'element')} each." if last.busy_threads else f"{told}."

    def _all_ctas(self) -> list[Json]:
        """For each step: its sentence, and for each slice in the source a box round all CTAs'."""
        return [
            {
                "accesses": [self._box(box) for box in step.boxes],
                "site": step.statement,
                "tiles": _joint_sentence(step),
            }
            for step in self._launch.joint_steps(self.longest)
        ]

    def _box(self, box: Any) -> Json:
        extents = self._outline.tensors[box.tensor].shape
        return {
            "tensor": self._names.index(box.tensor),
            "stores": box.stores,
            "start": list(box.start),
            "shape": list(box.shape),
            "low": np.clip(box.start, 0, extents).tolist(),
            "high": np.clip(np.add(box.start, box.shape), 0, extents).tolist(),
        }

    def frame_sentence(self, frame: int) -> str:
        launch = self._launch
        x, y, z = launch.grid
        if frame == 0:
            return f"The grid is {x} x {y} x {z}: {counted(y * z, 'slice')} of {counted(x, 'CTA')}."
        done = int(self.frames[frame])
        last = launch.slices[done - 1]
        return (
            f"Slice {last} (y = {last.y}, z = {last.z}) runs {counted(x, 'CTA')} on "
            f"{counted(last.cores, 'core')}. Slices run so far: {done:,} of {y * z:,}."
        )

    def _tensor(self, name: str) -> Json:
        tensor = self._outline.tensors[name]
        shape = tensor.shape
        planes, fills = as_planes(shape), None
        if tensor.is_output:
            counts = sums = self._launch.stores(name).reshape(planes)
            if len(self.frames) > 2:
                sums = self._launch.stores(name, self._frame_of).reshape(planes)
            fills = _map(planes, sums, counts)
        return {
            "name": name,
            "type": tensor.type,
            "bytes": tensor.element_bytes,
            "shape": shape,
            "map": fills or {"size": planes, "block": [-(-planes[0] // _MOST_PANELS), 1, 1]},
        }


def _map(size: tuple[int, int, int], frames: NDArray[Any], counts: NDArray[Any]) -> Json:
    """Cells that each stand for a block: the frame in which it fills, and its marks."""
    block = [-(-size[0] // _MOST_PANELS), 1, 1]
    while math.prod(cells := [-(-n // b) for n, b in zip(size, block, strict=True)]) > _MOST_CELLS:
        block[1 if cells[1] > cells[2] else 2] *= 2
    marks = (counts == 0) * np.uint8(NEVER) + (counts > 1) * np.uint8(TWICE)
    if marks.max() == TWICE:  # `frames` is a sum over each element's stores
        frames = frames // np.maximum(counts, 1)
    frames, marks = np.broadcast_to(frames, size), np.broadcast_to(marks, size)
    for axis in (2, 1, 0):
        starts = np.arange(0, size[axis], block[axis])
        frames = np.maximum.reduceat(frames, starts, axis)
        marks = np.bitwise_or.reduceat(marks, starts, axis)
    return {
        "size": size,
        "block": block,
        "frames": frames.ravel().tolist(),
        "marks": marks.ravel().tolist(),
    }


def _lanes_sentence(step: Any) -> str:
    if not step.accesses:
        return "This step touches no global memory."
    parts = [
        f"{counted(len(access.lines), 'line')} of {access.tensor}"
        + f" ({len(access.extra_lines)} extra)" * bool(access.extra_lines)
        for access in step.accesses
    ]
    return f"In its first pass, warp 0 touches {_listed(parts)}."


def _joint_sentence(step: Any) -> str:
    deeds = []
    for verb, stores in (("read", False), ("store to", True)):
        if names := list(dict.fromkeys(box.tensor for box in step.boxes if box.stores == stores)):
            deeds.append(f"{verb} {_listed(names)}")
    done = ", and ".join(deeds) or "work in shared memory alone"
    return (
        f"This step is taken by {counted(step.ctas, 'CTA')}, to {done}. "
        f"{counted(step.masked, 'element')} masked."
    )


def _named(cta: int, grid: tuple[int, int, int]) -> str:
    axes = 3 if grid[2] > 1 else 2 if grid[1] > 1 else 1
    position = tuple(map(int, np.unravel_index(cta, grid, order="F")))
    return f"CTA {position[:axes] if axes > 1 else cta}"


def _listed(items: list[str]) -> str:
    if len(items) > 4:
        items = [*items[:3], f"{len(items) - 3} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
