"""The virtual card's memory, and loading programs into it."""

import threading
import weakref
from collections import deque
from collections.abc import Mapping, Sequence

import numpy as np

from komorebi import _card
from komorebi._backend import Pages, Placed, Settings
from komorebi._base import chip
from komorebi._base.formats import format_named
from komorebi._base.paging import Paging
from komorebi._base.sharding import Sharding
from komorebi._errors import KomorebiError
from komorebi._programs import l1
from komorebi._programs.buffers import tensor_under
from komorebi._programs.spec import Part, ProgramSpec, common_words, name_of
from komorebi._toolchain import build
from komorebi._toolchain.binary import KernelBinary
from komorebi._tracing.recording import TracedBuffer, TracedTensor
from komorebi._virtual.origins.past import EarlierRun, HostWrites, VirtualPast
from komorebi._virtual.parts import Parts
from komorebi._virtual.replay import Record
from komorebi._virtual.run import VirtualRun
from komorebi._virtual.threads import VirtualThreads

# The first of a tensor's accessor arguments, as tt-metal numbers it.
_IN_DRAM = 2
_RUNS_FOLLOWED = 4


class VirtualCard:
    description = "a virtual Blackhole card"
    reads_during_waits = True

    def __init__(self, kernel_bytes: int | None) -> None:
        self._memory = _card.Memory()
        self._kernel_bytes = kernel_bytes
        # A run releases the GIL, and the card is not to be entered twice.
        self._lock = threading.RLock()
        self.tensors: dict[int, TracedTensor] = {}
        self._run: weakref.ref[VirtualRun] | None = None
        # Each with what the host did before it.
        self._records: deque[tuple[HostWrites, Record]] = deque(maxlen=_RUNS_FOLLOWED)
        self._host_writes: dict[int, bool] = {}  # since the last run

    def nocs(self) -> chip.Nocs:
        places = [(column, row) for row in range(chip.ROWS) for column in range(chip.COLUMNS)]
        return chip.Nocs(
            (chip.COLUMNS, chip.ROWS),
            {place: _card.physical_coordinates(core) for core, place in enumerate(places)},
            {place: _card.coordinates(core) for core, place in enumerate(places)},
        )

    def allocate(
        self, paging: Paging, sharding: Sharding | None, name: str = "", l1_floor: int = 0
    ) -> Placed:
        stride = chip.aligned(
            paging.page_bytes, chip.L1_ALIGNMENT if sharding else chip.DRAM_ALIGNMENT
        )
        share = (sharding.shard_pages if sharding else -(-paging.pages // chip.DRAM_BANKS)) * stride
        run = self._live_run()
        floor = run.l1_end if run else chip.data_base(self._kernel_bytes or chip.KERNEL_BYTES)
        dtype = paging.format
        described = f"{' x '.join(map(str, paging.shape))} {dtype.name} tensor"
        described += f' "{name}"' * bool(name)
        address = None
        if share <= (chip.L1_BYTES if sharding else chip.BANK_BYTES):
            tiled = paging.layout == "tile"
            with self._lock:
                address = self._memory.allocate(
                    dtype.code,
                    tiled,
                    paging.pages,
                    paging.page_bytes,
                    sharding.native() if sharding else _card.Sharding(),
                    described,
                    max(floor, l1_floor),
                )
        if address is None:
            memory, holder = ("L1", "core") if sharding else ("DRAM", "bank")
            raise KomorebiError(
                f"{memory} is full: a {described} needs {share:,} bytes in each {holder}, and no "
                "gap is that large. Make it smaller, or call free() on tensors that are no longer "
                "needed."
            )
        self.tensors[address] = TracedTensor(
            address,
            dtype.name,
            paging.layout,
            paging.shape,
            paging.pages,
            paging.page_bytes,
            stride,
            sharding is None,
            name,
        )
        if run:
            run.tensors.append(self.tensors[address])
            run.host_writes[address] = False
        self._unseen_writes()[address] = False
        words = sharding.accessor_args(stride) if sharding else (_IN_DRAM, stride)
        return Placed(address, stride, words)

    def reserve(self, paging: Paging, sharding: Sharding | None) -> int:
        return self.allocate(paging, sharding).address

    def free(self, address: int) -> None:
        with self._lock:
            self._memory.free(address)
        del self.tensors[address]
        self._host_writes.pop(address, None)

    def write(self, address: int, pages: Pages) -> None:
        self._unseen_writes()[address] = True
        try:
            with self._lock:
                self._memory.write(address, pages)
        except MemoryError:
            raise KomorebiError(
                f"This computer has no memory left for a tensor of {pages.nbytes:,} bytes."
            ) from None

    def read(self, address: int, paging: Paging) -> Pages:
        pages = np.empty((paging.pages, paging.page_bytes), np.uint8)
        with self._lock:
            self._memory.read(address, pages)
        return pages

    def load(self, parts: Sequence[Part], settings: Settings) -> VirtualRun:
        programs = [part.program for part in parts]
        threaded = programs[0].threads or programs[0].ports
        threads = VirtualThreads(programs[0], self._memory, self._lock) if threaded else None
        built = build.for_programs(programs)
        sizes = ({cpu: len(binary.code) for cpu, binary in own.items()} for own in built)
        plan = l1.plan(
            [program.buffers for program in programs],
            max(sizes, key=lambda own: sum(own.values())),
            self._kernel_bytes,
            self._memory.lowest_l1_tensor(),
        )

        native = _card.Program()
        native.data_base = plan.data_base
        for (program, cores), binaries, buffers in zip(parts, built, plan.buffers, strict=True):
            native.add_part(_native_part(program, binaries, buffers), [*cores])
        for core, words in settings.arguments.items():
            native.set_arguments(core, words)
        native.set_signal_words(*settings.signal_words)
        native.set_relay_bytes(*settings.relay_bytes)

        with self._lock:
            machine = _card.Machine(self._memory, native, _options(settings))
        if threads:
            threads.start(machine)
        tensors = [*self.tensors.values()]
        placed = Parts(parts, built, plan.buffers, threads.binaries if threads else {})
        run = VirtualRun(
            name_of(parts), machine, self._lock, placed, plan.end, tensors, threads, settings
        )
        run.start_with(build.warnings_about(built))
        self._run = weakref.ref(run)
        run.host_writes, self._host_writes = self._host_writes, {}
        self._records.append((run.host_writes, run.record))
        return run

    def past(self) -> VirtualPast:
        first, *later = *(before for before, _ in self._records), dict(self._host_writes)
        runs = [
            EarlierRun(record, record.turns, {**record.late_writes(), **afterwards})
            for (_, record), afterwards in zip(self._records, later, strict=True)
        ]
        return VirtualPast(runs, [*self.tensors.values()], first)

    def _unseen_writes(self) -> dict[int, bool]:
        """What the host has done to tensors that no kernel can have seen yet."""
        run = self._live_run()
        return run.record.late_writes() if run else self._host_writes

    def lowest_l1_tensor(self) -> int:
        return self._memory.lowest_l1_tensor()

    def close(self) -> None:
        """Its memory goes when the last run that can be inspected does."""

    def _live_run(self) -> VirtualRun | None:
        run = self._run() if self._run else None
        return run if run and not run.over else None


def _native_part(
    program: ProgramSpec, binaries: Mapping[str, KernelBinary], placed: Sequence[TracedBuffer]
) -> _card.Part:
    native = _card.Part()
    for cpu, binary in binaries.items():
        native.set_image(chip.CPUS.index(cpu), binary.code, binary.globals, binary.entry)
    for buffer, place in zip(program.buffers, placed, strict=True):
        code, on_tensor = format_named(buffer.format).code, tensor_under(buffer) is not None
        native.set_buffer(
            buffer.index, code, buffer.page_bytes, buffer.pages, place.address, on_tensor
        )
    compute = program.compute
    native.set_compute(
        compute.math_fidelity,
        compute.fp32_dest_acc_en,
        compute.dst_full_sync_en,
        compute.bfp8_pack_precise,
        compute.unpack_to_dest,
    )
    native.set_common_arguments([common_words(program, name, placed) for name in chip.KERNELS])
    native.set_semaphores(list(program.semaphores))
    return native


def _options(settings: Settings) -> _card.RunOptions:
    def cycles(seconds: float) -> int:
        count = seconds * 1e6 * chip.CYCLES_PER_MICROSECOND
        return max(1, round(count)) if 0 < count < _card.NEVER / 2 else _card.NEVER

    options = _card.RunOptions()
    options.cores = list(settings.cores)
    options.plain = settings.plain
    options.depth = settings.depth
    options.deadline = cycles(settings.deadline)
    options.wait_limit = cycles(settings.wait)
    options.idle_limit = cycles(settings.idle)
    options.traced_commands = settings.trace
    options.carry_on = settings.carry_on
    options.one_at_a_time = list(settings.one_at_a_time)
    options.seed = settings.seed
    return options
