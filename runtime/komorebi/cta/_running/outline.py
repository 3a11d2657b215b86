"""A launch's coverage as plain records, for whatever draws it."""

from typing import NamedTuple

import numpy as np

from komorebi.cta._language import form as f
from komorebi.cta._running.coverage import CTA, SITE, VALUES, Coverage


class TensorOutline(NamedTuple):
    type: str
    element_bytes: int
    shape: tuple[int, ...]
    is_output: bool


class StatementOutline(NamedTuple):
    line: int
    elements: int  # that it stores or fetches in the end, or 0 if that varies
    tiles: list[tuple[str, int, int]]  # the name, offset and bytes of each that is alive


class Outline(NamedTuple):
    name: str
    source: str
    threads: int
    shared_bytes: int
    tensors: dict[str, TensorOutline]
    statements: dict[int, StatementOutline]
    step_counts: dict[int, int]


class Box(NamedTuple):
    tensor: str
    stores: bool
    start: tuple[int, ...]
    shape: tuple[int, ...]


class JointStep(NamedTuple):
    statement: int
    ctas: int
    masked: int
    boxes: list[Box]


def outline_of(coverage: Coverage) -> Outline:
    code, form = coverage.code, coverage.code.form
    by_name = {tensor.name: tensor for tensor in form.tensors}
    tensors = {
        name: TensorOutline(tensor.type, f.BYTES[tensor.type], shape, tensor in form.outputs)
        for name, shape in coverage.shapes.items()
        for tensor in [by_name[name]]
    }
    statements = {
        number: StatementOutline(
            step.place.line,
            f.elements(f.regions_of(code.tiles.step_ends[step])[-1].shape or ()) or 0,
            [(t.name, code.tiles.offsets[t], f.bytes_of(t)) for t in code.tiles.alive(step)],
        )
        for number, site in enumerate(code.sites)
        if isinstance(step := site.statement, f.Step)
    }
    ctas, starts = np.unique(coverage.records[:, CTA], return_index=True)
    counts = np.maximum.reduceat(coverage.step_numbers, starts) + 1 if len(ctas) else ctas
    step_counts = dict(zip(ctas.tolist(), counts.tolist(), strict=True))
    return Outline(
        form.name,
        form.source.text,
        form.threads,
        code.tiles.bytes,
        tensors,
        statements,
        step_counts,
    )


def joint_steps(coverage: Coverage, most: int) -> list[JointStep]:
    records, numbers, sites = coverage.records, coverage.step_numbers, coverage.code.sites
    kept = np.nonzero((numbers >= 0) & (numbers < most) & (records[:, SITE] < len(sites)))[0]
    keys = numbers[kept] * len(sites) + records[kept, SITE]
    order = np.argsort(keys, kind="stable")
    found, starts = np.unique(keys[order], return_index=True)
    steps = [JointStep(0, 0, 0, []) for _ in range(numbers[kept].max(initial=-1) + 1)]
    for key, rows in zip(found.tolist(), np.split(kept[order], starts[1:]), strict=False):
        number, site_number = divmod(key, len(sites))
        step, site = steps[number], sites[site_number]
        if isinstance(site.statement, f.Step):
            first = step.statement if step.ctas else site_number
            steps[number] = step._replace(statement=first, ctas=step.ctas + len(rows))
        elif site.region:
            rank = len(site.region.axes)
            axes = records[rows, VALUES : VALUES + 4 * rank].astype(np.int64).reshape(-1, rank, 4)
            start, length, begin, end = np.moveaxis(axes, 2, 0)
            low, high = start.min(0), (start + length).max(0)
            place = tuple(low.tolist()), tuple((high - low).tolist())
            step.boxes.append(Box(site.region.memory.name, site.stores, *place))
            masked = int((length.prod(1) - (end - begin).prod(1)).sum())
            steps[number] = step._replace(masked=step.masked + masked)
    return steps
