"""The programs of a run, as they were built and placed."""

from collections.abc import Mapping, Sequence

from komorebi._base import chip
from komorebi._programs.spec import Part
from komorebi._toolchain.binary import Binary
from komorebi._tracing.recording import TracedBuffer, TracedPart


class Parts:
    """Roles count the five Tensix CPUs, and then the X280 clusters."""

    def __init__(
        self,
        parts: Sequence[Part],
        built: Sequence[Mapping[str, Binary]],
        buffers: Sequence[tuple[TracedBuffer, ...]],
        threads: Mapping[int, Binary],
    ) -> None:
        self.traced = tuple(
            TracedPart(program.name, (*cores,), {cpu: one.name for cpu, one in own.items()}, placed)
            for (program, cores), own, placed in zip(parts, built, buffers, strict=True)
        )
        # By the numbers that the card gives them.
        self.images = {len(chip.CPUS) + cluster: binary for cluster, binary in threads.items()} | {
            number * chip.IMAGES_OF_PART + chip.CPUS.index(cpu): binary
            for number, own in enumerate(built)
            for cpu, binary in own.items()
        }
        self._numbers = {core: number for number, part in enumerate(parts) for core in part.cores}

    def binary(self, core: int, role: int) -> Binary | None:
        number = self._numbers.get(core, 0) if role < len(chip.CPUS) else 0
        return self.images.get(number * chip.IMAGES_OF_PART + role)

    def buffers(self, core: int) -> tuple[TracedBuffer, ...]:
        return self.traced[self._numbers.get(core, 0)].buffers

    def sources(self) -> dict[str, str]:
        return {name: text for one in self.images.values() for name, text in one.sources.items()}
