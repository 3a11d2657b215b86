"""What a dynamic program's routed messages need besides its own kernels: memory, and movers."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from komorebi._backend import Card, Settings
from komorebi._base import chip, sources
from komorebi._base.paging import paging_of
from komorebi._base.sharding import Sharding
from komorebi._errors import KomorebiError, ProgramError
from komorebi._programs.handlers import numbered
from komorebi._programs.spec import ProgramSpec
from komorebi._toolchain import build, tools

_ON_EVERY_CORE = Sharding.in_runs(chip.CORES, range(chip.CORES))
_MOVERS = tools.INCLUDE / "komorebi/device/messages"
# As in komorebi/device/messages/post.hpp.
_QUEUE_MESSAGES = 64
_SLOT_BYTES = 1024
_SIGNAL_BYTES = 384
_SETTINGS = 7


class NoRoom(KomorebiError, ValueError):
    """The card cannot hold the messages' memory."""


class MessageMemory:
    """A dynamic run's tensors: signals, queues and slots in every L1, and the inboxes in DRAM."""

    def __init__(self) -> None:
        self._addresses: list[int] = []

    def prepare(
        self, card: Card, program: ProgramSpec, settings: Settings
    ) -> tuple[ProgramSpec, Settings]:
        """What to load. A dynamic program gains its movers, and the messages' settings."""
        dynamic = program.dynamic
        if dynamic is None:
            return program, settings
        if settings.plain:
            raise ProgramError("A dynamic program takes commands: use session.load, not launch.")
        kernels = _kernels(program.kernels)
        sources.kernel_files(kernels)  # which says what is wrong with them
        first = max(map(len, program.common_args.values()), default=0)
        if first + _SETTINGS > chip.RUNTIME_WORDS:
            raise ProgramError(
                f"a dynamic program can have {chip.RUNTIME_WORDS - _SETTINGS} common arguments"
            )
        room_bytes = 2 * _QUEUE_MESSAGES * dynamic.message_bytes + chip.CORES * _SLOT_BYTES
        words = [
            signals := self._allocate(card, _SIGNAL_BYTES, _ON_EVERY_CORE, zeroed=True),
            room := self._allocate(card, room_bytes, _ON_EVERY_CORE),
            self._allocate(card, dynamic.inbox_bytes, None),
            dynamic.queue_messages,
            dynamic.quota,
            dynamic.bins,
            max(dynamic.idle_cycles, 1),
        ]
        numbers = dynamic.numbers(numbered(program.handlers))
        common_args = {
            kernel: (*own, *[0] * (first - len(own)), *words)
            for kernel in chip.KERNELS
            for own in [program.common_args.get(kernel, ())]
        }
        defines = {
            **program.defines,
            "KM_DYNAMIC_HANDLERS": f"{int.from_bytes(bytes(numbers))}u",
            "KM_MESSAGE_BYTES": str(dynamic.message_bytes),
            "KM_MESSAGE_COUNTERS": str(dynamic.counters),
            "KM_MESSAGE_ARGUMENTS": str(first),
        }
        whole = replace(program, kernels=kernels, common_args=common_args, defines=defines)
        end = room + room_bytes
        slots = (end - chip.CORES * _SLOT_BYTES, end, dynamic.message_bytes)
        outgoing = room + _QUEUE_MESSAGES * dynamic.message_bytes
        return _with_cpus_that_get_packets(whole), replace(
            settings,
            one_at_a_time=numbers,
            counter_tiles=dynamic.counters,
            message_slots=slots,
            signal_words=(signals, _SIGNAL_BYTES),
            # Searching these would slow every message down, and only the library can race there.
            relay_bytes=(0, 0) if settings.strict else (outgoing, end - outgoing),
        )

    def release(self, card: Card) -> None:
        while self._addresses:
            card.free(self._addresses.pop())

    def _allocate(
        self, card: Card, bytes_per_core: int, shards: Sharding | None, zeroed: bool = False
    ) -> int:
        paging = paging_of((chip.CORES, bytes_per_core // 4), "uint32", "row")
        try:
            address = (
                card.allocate(paging, shards).address if zeroed else card.reserve(paging, shards)
            )
        except KomorebiError as error:
            what = "queues in L1" if shards else "inboxes in DRAM (see queue_messages)"
            raise NoRoom(f"There is no room for the messages' {what}. {error}") from None
        self._addresses.append(address)
        if zeroed:
            card.write(address, np.zeros((chip.CORES, bytes_per_core), np.uint8))
        return address


def _kernels(given: Path | Mapping[str, Path]) -> dict[str, Path]:
    """With the runtime's reader and writer where the program has none."""
    if isinstance(given, Path):
        if given.is_file():
            sources.kernel_files(given)  # which says what is wrong with that
        paths = {role: given / f"{role}.cpp" for role in sources.ROLES}
        files = {role: path for role, path in paths.items() if role == "compute" or path.exists()}
    else:
        files = dict(given)
    if "compute" not in files:
        raise ProgramError("A dynamic program needs a compute kernel, which handles the messages.")
    for role in () if "movement" in files else ("reader", "writer"):
        own = _MOVERS / f"messages_{role}.cpp"
        if role not in files or (files[role].name.endswith(own.name) and not files[role].exists()):
            files[role] = own
    return files


def _with_cpus_that_get_packets(program: ProgramSpec) -> ProgramSpec:
    """Math and pack follow unpack from packet to packet only if they have work.

    The compiler decides: see KM_UNPACK_ALONE. Any other error comes again from the real build.
    """
    if "KM_MESSAGES_ON_EVERY_CPU" in program.defines:
        return program
    alone, together = (
        replace(program, defines={**program.defines, "KM_MESSAGES_ON_EVERY_CPU": value})
        for value in "01"
    )
    try:
        build.for_program(alone)
    except ProgramError:
        return together
    return alone
