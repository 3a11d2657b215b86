"""The card, through ttnn. No other module calls ttnn."""

import importlib
import os
from collections.abc import Iterable, Mapping
from typing import Any

from .mailbox import WORD

_COLUMNS, _ROWS, _BANKS = 12, 10, 8
# A Tensix core's registers, from Tenstorrent's ISA documentation and tt-metal's stream_io_map.h.
_CLOCK_LOW, _CLOCK_HIGH = 0xFFB1_21F0, 0xFFB1_21F4
_SOFT_RESET, _ALL_FIVE_CPUS = 0xFFB1_21B0, 0x4_7800
_NOC_NODE_ID = 0xFFB2_0044
_PAGES_POPPED, _PAGES_PUSHED, _BUFFER_STRIDE = 0xFFB4_0020, 0xFFB4_0028, 0x1000

_FIDELITIES = {0: "LoFi", 2: "HiFi2", 3: "HiFi3", 4: "HiFi4"}
_CYCLES_PER_NUDGE = 64


class Unsuitable(Exception):
    """The card is not one that the course can use."""


class Device:
    """Addresses are the notebook's to hand out: under slow dispatch tt-metal keeps nothing of its
    own in DRAM, or in L1 above the code."""

    def __init__(self, number: int, data_base: int, data_bytes: int, dram_base: int) -> None:
        self._ttnn = ttnn = importlib.import_module("ttnn")
        self._device = device = ttnn.open_device(device_id=number, worker_l1_size=data_bytes)
        self._chip = device.get_device_ids()[0]
        self.simulated = bool(os.environ.get("TT_METAL_SIMULATOR"))
        self._banks = ttnn.cluster.get_dram_bank_table(self._chip)
        grid, kind = device.compute_with_storage_grid_size(), device.arch().name.capitalize()
        if kind != "Blackhole" or grid.x < _COLUMNS or grid.y < _ROWS or len(self._banks) != _BANKS:
            raise Unsuitable(
                f"it is a {kind} with {grid.x} x {grid.y} cores and {len(self._banks)} DRAM banks, "
                f"and the course needs a Blackhole with {_COLUMNS} x {_ROWS} and {_BANKS}: "
                "a p150, not a p100"
            )
        # generic_op wants an input and an output, though it touches neither.
        self._token = ttnn.allocate_tensor_on_device(
            ttnn.Shape([1, 16]), ttnn.uint32, ttnn.ROW_MAJOR_LAYOUT, device
        )
        l1_base = ttnn.get_allocator_base_address(device, ttnn.BufferType.L1)
        if l1_base != data_base or self._token.buffer_address() >= dram_base:
            raise Unsuitable(
                f"tt-metal's free memory starts at {l1_base:#x} in L1 and "
                f"{self._token.buffer_address():#x} in DRAM, and the course needs {data_base:#x} "
                f"and under {dram_base:#x}; use ttnn 0.81.1, without its profiler"
            )
        self._l1_top = data_base + data_bytes
        self._cover: Any = None
        device.disable_and_clear_program_cache()
        cores = map(self._logical, range(_COLUMNS * _ROWS))
        self.places = [(at.x, at.y) for at in map(device.worker_core_from_logical_core, cores)]

    def physical_places(self) -> list[tuple[int, int]]:
        nodes = (self._register(core, _NOC_NODE_ID) for core in range(len(self.places)))
        return [(node & 63, node >> 6 & 63) for node in nodes]

    def read(self, core: int, address: int, count: int) -> bytes:
        x, y = self.places[core]
        return bytes(self._ttnn.cluster.read_from_core(self._chip, x, y, address, count))

    def write(self, core: int, address: int, data: bytes) -> None:
        self._ttnn.cluster.write_to_core(self._chip, *self.places[core], address, data)

    def read_bank(self, bank: int, address: int, count: int) -> bytes:
        return bytes(self._ttnn.cluster.read_from_core(*self._in_bank(bank, address), count))

    def write_bank(self, bank: int, address: int, data: bytes) -> None:
        self._ttnn.cluster.write_to_core(*self._in_bank(bank, address), data)

    def clock(self, core: int) -> int:
        while True:
            high, low = self._register(core, _CLOCK_HIGH), self._register(core, _CLOCK_LOW)
            if self._register(core, _CLOCK_HIGH) == high:
                return high << 32 | low

    def full_pages(self, core: int, buffer: int) -> int:
        # In this order, a pop between the two reads cannot make the count negative.
        popped = self._register(core, _PAGES_POPPED + buffer * _BUFFER_STRIDE)
        return (self._register(core, _PAGES_PUSHED + buffer * _BUFFER_STRIDE) - popped) & 0xFFFF

    def halt(self, core: int) -> None:
        write = self._ttnn.cluster.write_to_core_immediate  # the other may merge and delay writes
        write(self._chip, *self.places[core], _SOFT_RESET, WORD.pack(_ALL_FIVE_CPUS))

    def nudge(self) -> None:
        """Let time pass. The simulator runs one cycle for each access by the host."""
        if self.simulated:
            read, (x, y) = self._ttnn.cluster.read_from_core, self.places[0]
            for _ in range(_CYCLES_PER_NUDGE):
                read(self._chip, x, y, 0, 4)

    def launch(self, program: Mapping[str, Any]) -> None:
        """Compile the kernels and start them. It does not wait for them."""
        ttnn = self._ttnn
        kernels, semaphores = [], []
        for part in program["parts"]:
            cores = self._core_set(part["cores"])
            kernels += [self._kernel(kernel, part, cores) for kernel in part["kernels"]]
            semaphores += [
                ttnn.SemaphoreDescriptor(id=index, core_ranges=cores, initial_value=value)
                for index, value in enumerate(part["semaphores"])
            ]
        self._cover_top(max((one["below_top"] or 0 for one in program["buffers"]), default=0))
        buffers = [self._buffer(**buffer) for buffer in program["buffers"]]
        descriptor = ttnn.ProgramDescriptor(kernels=kernels, semaphores=semaphores, cbs=buffers)
        ttnn.generic_op([self._token, self._token], descriptor)

    def retire(self) -> None:
        """After every kernel has returned."""
        self._ttnn.synchronize_device(self._device)

    def close(self) -> None:
        self._ttnn.close_device(self._device)

    def _register(self, core: int, address: int) -> int:
        return int(self._ttnn.cluster.read_reg(self._chip, *self.places[core], address))

    def _in_bank(self, bank: int, address: int) -> tuple[int, int, int, int]:
        entry = self._banks[bank]
        return self._chip, entry["noc_x"], entry["noc_y"], entry["base_addr"] + address

    def _logical(self, core: int) -> Any:
        return self._ttnn.CoreCoord(core % _COLUMNS, core // _COLUMNS)

    def _core_set(self, cores: Iterable[int]) -> Any:
        ttnn = self._ttnn
        return ttnn.CoreRangeSet([ttnn.CoreRange(at, at) for at in map(self._logical, cores)])

    def _cover_top(self, size: int) -> None:
        """tt-metal puts a buffer only on a tensor of its own, so one spans all the notebook's."""
        ttnn = self._ttnn
        if self._cover is not None:
            ttnn.deallocate(self._cover)
        self._cover = None
        if size:
            count, words = len(self.places), size // 4
            spec = ttnn.ShardSpec(
                self._core_set(range(count)), [1, words], ttnn.ShardOrientation.ROW_MAJOR
            )
            config = ttnn.MemoryConfig(
                ttnn.TensorMemoryLayout.HEIGHT_SHARDED, ttnn.BufferType.L1, spec
            )
            self._cover = ttnn.allocate_tensor_on_device(
                ttnn.Shape([count, words]), ttnn.uint32, ttnn.ROW_MAJOR_LAYOUT, self._device, config
            )

    def _buffer(
        self, size: int, uses: list[tuple[int, str, int]], cores: list[int], below_top: int | None
    ) -> Any:
        """One stretch of L1, and the indices that use it."""
        ttnn, where = self._ttnn, self._core_set(cores)
        formats = [
            ttnn.CBFormatDescriptor(
                buffer_index=index, data_format=getattr(ttnn, dtype), page_size=page_bytes
            )
            for index, dtype, page_bytes in uses
        ]
        if below_top is None:
            return ttnn.CBDescriptor(total_size=size, core_ranges=where, format_descriptors=formats)
        offset = self._l1_top - below_top - self._cover.buffer_address()
        described = ttnn.cb_descriptor_from_sharded_tensor(
            uses[0][0], self._cover, offset, size, where
        )
        described.format_descriptors = formats
        return described

    def _kernel(self, kernel: Mapping[str, Any], part: Mapping[str, Any], cores: Any) -> Any:
        ttnn = self._ttnn
        arguments = ttnn.RuntimeArgs()
        for core, words in kernel["arguments"].items():
            arguments[core % _COLUMNS][core // _COLUMNS] = words
        options = {}
        if kernel["opt"]:
            levels = ttnn._ttnn.operations.experimental.fabric_mux.KernelBuildOptLevel  # noqa: SLF001
            options["opt_level"] = getattr(levels, kernel["opt"])
        return ttnn.KernelDescriptor(
            kernel_source=kernel["source"],
            source_type=ttnn.KernelDescriptor.SourceType.SOURCE_CODE,
            core_ranges=cores,
            compile_time_args=kernel["compile_args"],
            runtime_args=arguments,
            common_runtime_args=kernel["common_args"],
            config=self._config(kernel["role"], part["compute"]),
            compiler_include_paths=kernel["include_paths"],
            **options,
        )

    def _config(self, role: str, compute: Mapping[str, Any]) -> Any:
        ttnn = self._ttnn
        if role != "compute":
            mover = int(role == "writer")
            return ttnn.DataMovementConfigDescriptor(
                processor=getattr(ttnn.DataMovementProcessor, f"RISCV_{mover}"),
                noc=getattr(ttnn.NOC, f"NOC_{mover}"),
            )
        config, flags = ttnn.ComputeConfigDescriptor(), dict(compute)
        config.math_fidelity = getattr(ttnn.MathFidelity, _FIDELITIES[flags.pop("math_fidelity")])
        if mask := flags.pop("unpack_to_dest"):
            modes = ttnn.UnpackToDestMode.Default, ttnn.UnpackToDestMode.UnpackToDestFp32
            config.unpack_to_dest_mode = [modes[mask >> index & 1] for index in range(64)]
        for name, value in flags.items():
            if value != getattr(config, name, False):  # an older ttnn lacks some
                setattr(config, name, value)
        return config
