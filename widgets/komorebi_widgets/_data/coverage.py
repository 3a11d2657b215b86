"""What CoverageView draws, from a launch's coverage."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from komorebi.cta import Launch
from komorebi.cta._codegen.lanes import Access
from komorebi.cta._language import form as f
from komorebi.cta._running.coverage import CTA, SITE, VALUES, Step, totals
from komorebi.cta._running.grid import describe_cta, position_of
from komorebi_widgets._view import Json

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
        self._coverage = coverage = launch._coverage
        self._form = coverage.code.form
        self._names = list(coverage.shapes)
        ctas, starts = np.unique(coverage.records[:, CTA], return_index=True)
        counts = np.maximum.reduceat(coverage.step_numbers, starts) + 1 if len(ctas) else ctas
        self.step_counts: dict[int, int] = dict(zip(ctas.tolist(), counts.tolist(), strict=True))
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
        launch, code = self._launch, self._coverage.code
        ctas = list(self.step_counts)
        if not self.complete:
            each_end = max(1, _MOST_HELD_STEPS // 6 // max(1, self.longest))
            ctas = sorted({chosen, *ctas[:each_end], *ctas[-each_end:]})
        x, y, z = launch.grid
        return {
            "name": self._form.name,
            "source": self._form.source.text,
            "threads": self._form.threads,
            "sharedBytes": code.tiles.bytes,
            "grid": launch.grid,
            "gridMap": _map((z, y, x), self._frame_of.reshape(z, y, 1), np.ones((1, 1, 1), int)),
            "tensors": self.tensors,
            "sites": {
                str(number): {
                    "line": site.statement.place.line,
                    "elements": self._elements(site.statement),
                    "tiles": [
                        [tile.name, code.tiles.offsets[tile], f.bytes_of(tile)]
                        for tile in code.tiles.alive(site.statement)
                    ],
                }
                for number, site in enumerate(code.sites)
                if isinstance(site.statement, f.Step)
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
        coverage = self._coverage
        rows = coverage.rows_of(cta)
        records = coverage.records[rows][coverage.step_numbers[rows] < MOST_STEPS]
        who = describe_cta(cta, self._launch.grid)
        return [
            {
                "site": step._site,
                "accesses": [self._access(access) for access in step.accesses],
                "tiles": self._tiles_sentence(who, step),
                "lanes": _lanes_sentence(step),
            }
            for step in coverage.steps(records)
        ]

    def _elements(self, step: f.Statement) -> int:
        """How many a step stores or fetches in the end, if that is constant."""
        last = self._coverage.code.tiles.step_ends[step]
        return f.elements(f.regions_of(last)[-1].shape or ()) or 0

    def _access(self, access: Access) -> Json:
        return {
            "tensor": self._names.index(access.tensor),
            "stores": access.stores,
            "width": access.width,
            "start": access.start,
            "shape": access.shape,
            "low": [part.start for part in access.unmasked],
            "high": [part.stop for part in access.unmasked],
        }

    def _tiles_sentence(self, who: str, step: Step) -> str:
        if not step.accesses:
            return f"{who} works in shared memory alone."
        deeds = []
        for verb, stores in (("reads", False), ("stores", True)):
            if regions := [str(access) for access in step.accesses if access.stores == stores]:
                deeds.append(f"{verb} {_listed(regions)}")
        masked, last = sum(access.masked for access in step.accesses), step.accesses[-1]
        most = min(math.prod(last.shape), last.passes * last.width)
        return (
            f"{who} {', and '.join(deeds)}. {_counted(masked, 'element')} masked; "
            f"{last.busy_threads} of {self._form.threads} threads busy, "
            f"{_counted(most, 'element')} each."
        )

    def _all_ctas(self) -> list[Json]:
        """For each step: its sentence, and for each slice in the source a box round all CTAs'."""
        coverage = self._coverage
        records, numbers, sites = coverage.records, coverage.step_numbers, coverage.code.sites
        kept = np.nonzero(
            (numbers >= 0) & (numbers < self.longest) & (records[:, SITE] < len(sites))
        )[0]
        keys = numbers[kept] * len(sites) + records[kept, SITE]
        order = np.argsort(keys, kind="stable")
        found, starts = np.unique(keys[order], return_index=True)
        steps: list[Json] = [{"ctas": 0, "masked": 0, "accesses": []} for _ in range(self.longest)]
        for key, rows in zip(found.tolist(), np.split(kept[order], starts[1:]), strict=False):
            step, site = steps[key // len(sites)], sites[key % len(sites)]
            if isinstance(site.statement, f.Step):
                step["ctas"] += len(rows)
                step.setdefault("site", key % len(sites))
            elif site.region:
                rank = len(site.region.axes)
                axes = (
                    records[rows, VALUES : VALUES + 4 * rank].astype(np.int64).reshape(-1, rank, 4)
                )
                start, length, first, end = np.moveaxis(axes, 2, 0)
                step["masked"] += int((length.prod(1) - (end - first).prod(1)).sum())
                low, high = start.min(0), (start + length).max(0)
                extents = coverage.shapes[site.region.memory.name]
                step["accesses"].append(
                    {
                        "tensor": self._names.index(site.region.memory.name),
                        "stores": site.stores,
                        "start": low.tolist(),
                        "shape": (high - low).tolist(),
                        "low": low.clip(0, extents).tolist(),
                        "high": high.clip(0, extents).tolist(),
                    }
                )
        for step in steps:
            deeds = []
            for verb, stores in (("read", False), ("store to", True)):
                names = (
                    self._names[a["tensor"]] for a in step["accesses"] if a["stores"] == stores
                )
                if listed := list(dict.fromkeys(names)):
                    deeds.append(f"{verb} {_listed(listed)}")
            done = ", and ".join(deeds) or "work in shared memory alone"
            step["tiles"] = (
                f"This step is taken by {_counted(step.pop('ctas'), 'CTA')}, to {done}. "
                f"{_counted(step.pop('masked'), 'element')} masked."
            )
        return steps

    def frame_sentence(self, frame: int) -> str:
        launch = self._launch
        x, y, z = launch.grid
        if frame == 0:
            return (
                f"The grid is {x} x {y} x {z}: {_counted(y * z, 'slice')} of {_counted(x, 'CTA')}."
            )
        done = int(self.frames[frame])
        last = launch.slices[done - 1]
        _, row, plane = position_of(last * x, launch.grid)
        return (
            f"Slice {last} (y = {row}, z = {plane}) runs {_counted(x, 'CTA')} on "
            f"{_counted(last.cores, 'core')}. Slices run so far: {done:,} of {y * z:,}."
        )

    def _tensor(self, name: str) -> Json:
        coverage = self._coverage
        shape = coverage.shapes[name]
        [tensor] = (each for each in self._form.tensors if each.name == name)
        planes, fills = as_planes(shape), None
        if tensor in self._form.outputs:
            stores = coverage.accesses([name], True)
            counts = totals(stores, shape).reshape(planes)
            frames = self._frame_of[stores[:, CTA] // self._launch.grid[0]]
            sums = totals(stores, shape, frames).reshape(planes) if len(self.frames) > 2 else counts
            fills = _map(planes, sums, counts)
        return {
            "name": name,
            "type": tensor.type,
            "bytes": f.BYTES[tensor.type],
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


def _lanes_sentence(step: Step) -> str:
    if not step.accesses:
        return "This step touches no global memory."
    parts = [
        f"{_counted(len(access.lines), 'line')} of {access.tensor}"
        + f" ({len(access.extra_lines)} extra)" * bool(access.extra_lines)
        for access in step.accesses
    ]
    return f"In its first pass, warp 0 touches {_listed(parts)}."


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _listed(items: list[str]) -> str:
    if len(items) > 4:
        items = [*items[:3], f"{len(items) - 3} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
