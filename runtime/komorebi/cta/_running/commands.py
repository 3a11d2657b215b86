"""RefSi's command buffers: encoding a launch, and executing one."""

import enum
import struct
from collections.abc import Callable, Iterable, Iterator, Mapping

_WORD = struct.Struct("<Q")
_PACKET = 3 << 30


class Opcode(enum.IntEnum):
    FINISH = 1
    WRITE_REG64 = 2
    RUN_KERNEL_SLICE = 7


class ControlRegister(enum.IntEnum):
    ENTRY_PT_FN = 1
    RETURN_ADDR = 6
    KUB_DESC = 2
    KARGS_INFO = 3
    TSD_INFO = 4
    STACK_TOP = 5


ControlRegisters = Mapping[ControlRegister, int]
RunSlice = Callable[[ControlRegisters, int, int, int], None]
"""Takes the registers, the instance count, the slice's id and the limit on cores."""


def encode(
    registers: ControlRegisters, instances: int, slices: Iterable[int], most_cores: int
) -> bytes:
    commands = [_command(Opcode.WRITE_REG64, name, registers[name]) for name in ControlRegister]
    commands += [_command(Opcode.RUN_KERNEL_SLICE, most_cores, instances, id) for id in slices]
    return b"".join([*commands, _command(Opcode.FINISH, 0)])


def _command(opcode: Opcode, inline: int, *payload: int) -> bytes:
    header = opcode << 8 | 2 * len(payload) << 16 | _PACKET | inline << 32
    return b"".join(map(_WORD.pack, (header, *payload)))


def execute(buffer: bytes, run_slice: RunSlice) -> Iterator[str]:
    """Yields a line of the log as it starts each command."""
    words = (word for (word,) in _WORD.iter_unpack(buffer))
    registers: dict[ControlRegister, int] = {}
    for header in words:
        opcode, inline = Opcode(header >> 8 & 0xFF), header >> 32
        payload = [next(words) for _ in range((header >> 16 & 0x3FFF) // 2)]
        if opcode is Opcode.WRITE_REG64:
            registers[ControlRegister(inline)] = payload[0]
            yield f"WRITE_REG64({ControlRegister(inline).name}, {payload[0]:#x})"
        elif opcode is Opcode.RUN_KERNEL_SLICE:
            instances, slice_id = payload
            yield f"RUN_KERNEL_SLICE(n={instances}, slice_id={slice_id}, max_harts={inline & 0xFF})"
            run_slice(registers, instances, slice_id, inline & 0xFF)
        else:
            yield "FINISH"
            return
