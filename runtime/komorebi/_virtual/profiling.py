"""A profile, from a replay that is followed an instruction at a time."""

import re
from collections.abc import Mapping, Sequence

from komorebi import _card
from komorebi._base import chip
from komorebi._findings import SourceLine
from komorebi._toolchain.binary import Binary
from komorebi._tracing.profile_rows import ProfileRow, Use, added
from komorebi._virtual.sites import Sites

_UNITS = ("unpackers", "matrix unit", "vector unit", "packer")
_GB_A_SECOND = chip.CYCLES_PER_MICROSECOND / 1000  # for a byte a cycle


def rows_of(tallies: _card.Tallies, sites: Sites) -> tuple[ProfileRow, ...]:
    """Time inside a library goes to the learner's line that called it."""
    spots = tallies.rows()
    lines = [
        next(iter(sites.binaries[image].lines_of([address])), None) or sites.line(caller)
        for image, _, caller, address, *_ in spots
    ]
    starts = {
        image: _start_of(
            binary,
            [one for one, spot in zip(lines, spots, strict=True) if one and spot[0] == image],
        )
        for image, binary in sites.binaries.items()
    }
    rows = []
    for where, (image, x280_core, _, _, working, waiting) in zip(lines, spots, strict=True):
        place = (where.file, where.line) if where else starts[image]
        role = image % chip.IMAGES_OF_PART
        cluster = role - len(chip.CPUS)
        cpu = chip.x280_name(cluster, x280_core) if cluster > 0 else chip.CPUS[role]
        rows.append(ProfileRow(*place, cpu, working, waiting))
    return added(rows)


def _start_of(binary: Binary, ran: Sequence[SourceLine]) -> tuple[str, int]:
    """The line for what runs before and after the learner's code: where that begins."""
    for file in (binary.name, *binary.sources):
        text = binary.sources[file]
        found = re.finditer(r"\b(void\s+kernel_main|int\s+kmx_main)\b", text)
        if mains := [text.count("\n", 0, one.start()) + 1 for one in found]:
            # A file may hold one for each CPU, between #if and #endif.
            last = max((one.line for one in ran if one.file == file), default=0)
            return file, max((line for line in mains if line <= last), default=mains[0])
    return binary.name, 1


def use_of(tallies: _card.Tallies) -> Mapping[str, Use]:
    cycles = max(tallies.cycles, 1)
    moved = tallies.dram_bytes
    rates = _card.DRAM_READ_BYTES_PER_CYCLE, _card.DRAM_WRITE_BYTES_PER_CYCLE
    # Writing is slower than reading, so the peak is that of this run's mix of the two.
    least_cycles = sum(count / rate for count, rate in zip(moved, rates, strict=True))
    peak = sum(moved) / least_cycles if least_cycles else rates[0]
    use = {"DRAM": Use(sum(moved) / cycles * _GB_A_SECOND, peak * _GB_A_SECOND, "GB/s")}
    link = _card.LINK_BYTES_PER_CYCLE * _GB_A_SECOND
    for noc, busy in enumerate(tallies.link_cycles):
        use[f"NoC {noc}"] = Use(busy / cycles * link, link, "GB/s on its busiest link")
    for unit, busy in zip(_UNITS, tallies.unit_cycles, strict=True):
        use[unit] = Use(busy / max(len(tallies.cores), 1), tallies.cycles, "cycles a core")
    return use
