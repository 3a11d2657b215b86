"""Dividing a core's L1 among code, buffers and tensors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from komorebi._base import chip, rules
from komorebi._errors import KernelSizeError, L1BudgetError, ProgramError
from komorebi._programs.buffers import Buffer
from komorebi._tracing.recording import TracedBuffer


@dataclass(frozen=True)
class Plan:
    data_base: int
    buffers: tuple[tuple[TracedBuffer, ...], ...]
    """For each part."""
    end: int


def plan(
    parts: Sequence[Sequence[Buffer]],
    code: Mapping[str, int],
    kernel_bytes: int | None,
    tensor_base: int,
) -> Plan:
    """Buffers go upwards from the code, and must stay under the tensors.

    As in tt-metal, a buffer that several parts declare has one address in them all.
    """
    total = sum(code.values())
    if total > (kernel_bytes or chip.L1_BYTES - chip.L1_RESERVED_BYTES):
        each = ", ".join(f"{cpu} {size:,}" for cpu, size in code.items())
        room = (
            f"the session's kernel_bytes is {kernel_bytes:,}" if kernel_bytes else "L1 is smaller"
        )
        raise KernelSizeError(
            f"The kernels' code takes {total:,} bytes ({each}), but {room}.", sizes=dict(code)
        )
    base = chip.data_base(kernel_bytes or max(total, chip.KERNEL_BYTES))
    ends = [base] * len(parts)
    placed: dict[Buffer, TracedBuffer] = {}
    for buffer, users in users_of(parts).items():
        if under := placed[buffer.on] if isinstance(buffer.on, Buffer) else buffer.on:
            address = under.address
        else:
            address = chip.aligned(max(ends[number] for number in users))
        placed[buffer] = TracedBuffer(
            buffer.index, buffer.format, buffer.page_bytes, buffer.pages, address, buffer.name
        )
        for number in () if buffer.on else users:
            ends[number] = address + buffer.page_bytes * buffer.pages
    if (end := max(ends)) > tensor_base:
        fullest = [buffer for buffer in parts[ends.index(end)] if not buffer.on]
        raise _over_budget(fullest, base, end, chip.L1_BYTES - tensor_base)
    return Plan(base, tuple(tuple(map(placed.__getitem__, own)) for own in parts), end)


def users_of(parts: Sequence[Sequence[Buffer]]) -> dict[Buffer, list[int]]:
    """The numbers of the parts that declare each buffer, in the order in which they get room."""
    users: dict[Buffer, list[int]] = {}
    for number, buffers in enumerate(parts):
        for buffer in buffers:
            users.setdefault(buffer, []).append(number)
    for buffer, numbers in users.items():
        if isinstance(buffer.on, Buffer) and users.get(buffer.on) != numbers:
            raise ProgramError(
                f"Buffer {buffer.index} shares the memory of buffer {buffer.on.index}, so a "
                "program that has either of them in its `buffers` must have both."
            )
    return dict(sorted(users.items(), key=lambda item: isinstance(item[0].on, Buffer)))


def _over_budget(buffers: list[Buffer], base: int, end: int, tensors: int) -> L1BudgetError:
    table = {f"buffer {buffer.index}": buffer.page_bytes * buffer.pages for buffer in buffers}
    notes = [
        f"  ({buffer.pages:,} pages of {buffer.page_bytes:,}) {buffer.name}".rstrip()
        for buffer in buffers
    ]
    if tensors:
        table["tensors in L1"] = tensors
        notes.append("")
    needed, room = end - base + tensors, chip.L1_BYTES - base
    rows = [
        f"  {name:<14}{size:>12,} bytes{note}"
        for (name, size), note in zip(table.items(), notes, strict=True)
    ]
    message = "\n".join(
        [
            f"Each core has {room:,} bytes of L1 for data, and this is {needed - room:,} too many:",
            *rows,
            f"  {'total':<14}{needed:>12,} bytes",
        ]
    )
    return L1BudgetError(
        "The buffers do not fit in L1.", [rules.finding("l1-budget", message)], table=table
    )
