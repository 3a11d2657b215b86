"""One launch on a card: tensors in, the command buffer executed, results and coverage out."""

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import numpy as np

from komorebi import Buffer, Program, Run, Tensor
from komorebi._base import arguments, chip, paging
from komorebi._errors import KernelFailed, KernelFault, WaitTimeout, explain
from komorebi._findings import Finding, SourceLine, describe_cores, merged
from komorebi._host.session import Session, open_card_of
from komorebi._toolchain.scratch import scratch_folder
from komorebi.cta._codegen.tensix import PAGE_BYTES, Tensix
from komorebi.cta._language import form as f
from komorebi.cta._running.binding import Array, Binding, WrongType, bind
from komorebi.cta._running.commands import ControlRegister, ControlRegisters, encode, execute
from komorebi.cta._running.coverage import Coverage, totals
from komorebi.cta._running.grid import Grid, Slice, checked_grid, checked_slices, executed_slice
from komorebi.cta._running.launch import Launch
from komorebi.cta._running.log import Log
from komorebi.cta._running.mistakes import Mistakes

_FILE = "writer.cpp"
_HANDLER = 1
_MOST_HARTS = 255
_LOW = 0xFFFF_FFFF


def launch_quietly(
    session: Session,
    code: Tensix,
    grid: object,
    given: Iterable[object],
    slices: object = None,
    cores: int = 0,
    deadline: float = 1.0,
    timeout: float | None = 60.0,
    checks: str = "error",
) -> Launch:
    """Its warnings are the caller's to show."""
    if not isinstance(session, Session):
        raise WrongType(f"A launch takes a km.Session first, not {arguments.shown(session)}.")
    counts = checked_grid(grid)
    ids = checked_slices(slices, counts)
    most_cores = arguments.whole(cores, "cores", 0, _MOST_HARTS)
    strict = arguments.choice(checks, "checks", ("error", "strict")) == "strict"
    execution = _Execution(session, code, bind(code.form, list(given)), counts, most_cores)
    return execution.run(ids, deadline, arguments.timeout(timeout), strict)


class _Execution:
    def __init__(
        self, session: Session, code: Tensix, binding: Binding, grid: Grid, most_cores: int
    ) -> None:
        self._session = session
        self._code = code
        self._binding = binding
        self._grid = grid
        self._most_cores = most_cores
        self._cores = _cores_for(grid[0], most_cores)
        self._cleanup = ExitStack()
        self._slices: list[Slice] = []

    def run(self, slices: Sequence[int], deadline: float, timeout: float, strict: bool) -> Launch:
        binding, code = self._binding, self._code
        with open_card_of(self._session).turns.lock, self._cleanup:
            tensors = {
                tensor.name: self._upload(_stored(tensor, binding.arrays[tensor.name]))
                for tensor in code.form.tensors
                if binding.owners[tensor.name] == tensor.name
            }
            log = Log(self._allocate, self._cores)
            block, registers = self._block(tensors, log)
            commands = encode(registers, self._grid[0], slices, self._most_cores)
            lines = self._execute(self._program(block), commands, deadline, timeout)
            records = (
                log.records(code.record_words)
                if slices
                else np.empty((0, code.record_words), np.int32)
            )
            coverage = Coverage(
                code, {name: a.shape for name, a in binding.arrays.items()}, records
            )
            mistakes = Mistakes(coverage, self._grid, self._cores, binding.owners)
            findings = mistakes.findings(log.overflowed, len(slices))
            launch = Launch(
                self._grid,
                self._slices,
                commands,
                "\n".join(lines),
                findings,
                coverage,
                mistakes.blamed,
                self._run,
            )
            if errors := [finding for finding in findings if strict or finding.severity == "error"]:
                raise KernelFault(
                    f"`{code.form.name}` made a mistake, so its arrays are left as they were.",
                    errors,
                    result={"status": "fault", "submitted": len(slices), "completed": len(slices)},
                    cores=sorted({core for error in errors for core in error.cores}),
                    launch=launch,
                    _debug=lambda core, *_: launch.debug(core),
                )
            for output in code.form.outputs:
                self._download(output, tensors[binding.owners[output.name]], coverage)
        return launch

    def _allocate(self, pages: int) -> Tensor:
        tensor = self._session.empty((pages, PAGE_BYTES // 4), "uint32")
        self._cleanup.callback(tensor.free)
        return tensor

    def _upload(self, values: Array) -> Tensor:
        pages = np.zeros((-(-values.nbytes // PAGE_BYTES), PAGE_BYTES), np.uint8)
        pages.reshape(-1)[: values.nbytes] = values.reshape(-1).view(np.uint8)
        tensor = self._session.tensor(pages.view(np.uint32), "uint32")
        self._cleanup.callback(tensor.free)
        return tensor

    def _download(self, output: f.Memory, tensor: Tensor, coverage: Coverage) -> None:
        array = self._binding.arrays[output.name]
        stored = tensor.read_bytes().reshape(-1)[: array.size * f.BYTES[output.type]]
        if array.itemsize == f.BYTES[output.type]:
            array[...] = stored.view(array.dtype.newbyteorder("=")).reshape(array.shape)
        else:  # float32 for bf16: what was not stored must not come back rounded
            values = (stored.view(np.uint16).astype(np.uint32) << 16).view(np.float32)
            counts = totals(coverage.accesses([output.name], True), array.shape)
            np.copyto(array, values.reshape(array.shape), where=counts > 0)

    def _block(self, tensors: dict[str, Tensor], log: Log) -> tuple[Tensor, ControlRegisters]:
        """What every core reads: the arguments, then the kernel's `Schedule`."""
        binding, form = self._binding, self._code.form
        words = [
            tensors[binding.owners[p.name]].address if p.shape else binding.words[p.name]
            for p in form.parameters
        ] + [binding.extents[extent.name] for extent in form.extents]
        schedule = [*self._grid, *log.words]
        block = self._upload(np.array(words + schedule, np.uint32))
        argument_bytes, schedule_bytes = 4 * len(words), 4 * len(schedule)
        # A register that describes bytes has their count above their place.
        return block, {
            ControlRegister.ENTRY_PT_FN: _HANDLER,
            ControlRegister.RETURN_ADDR: 0,  # a CTA returns to the command loop
            ControlRegister.KUB_DESC: argument_bytes + schedule_bytes << 32 | block.address,
            ControlRegister.KARGS_INFO: argument_bytes << 32,
            ControlRegister.TSD_INFO: schedule_bytes << 32 | argument_bytes,
            ControlRegister.STACK_TOP: self._code.memory_bytes,
        }

    def _program(self, paged_like: Tensor) -> Program:
        folder = self._cleanup.enter_context(scratch_folder())
        Path(folder, _FILE).write_text(self._code.text, "utf-8")
        size = chip.aligned(self._code.memory_bytes + chip.DRAM_ALIGNMENT, chip.DRAM_ALIGNMENT)
        return Program(
            self._code.form.name,
            {"writer": Path(folder, _FILE)},
            [Buffer(0, "uint32", size, 1)],
            compile_args={"writer": paged_like.accessor_args()},
        )

    def _execute(
        self, program: Program, commands: bytes, deadline: float, timeout: float
    ) -> list[str]:
        self._run = run = self._session.load(program, deadline=deadline)
        card = open_card_of(self._session)
        self._cleanup.callback(card.abort_run, "its launch ended")
        assert card.driver is not None
        # The log tells of these by CTA and element, where the card could name only our own C++.
        card.driver.unshown_rules = frozenset({"race"})
        until = time.monotonic() + timeout
        try:
            lines = list(execute(commands, lambda *command: self._run_slice(run, until, *command)))
            run.stop()
        except KernelFailed as error:
            findings = merged(map(self._in_kernel, error.findings))
            details = {name: value for name, value in vars(error).items() if name != "findings"}
            message = f"Slice command {len(self._slices) + 1} of `{program.name}` did not complete."
            raise type(error)(message, findings, **details) from None
        except WaitTimeout:
            raise WaitTimeout(
                f"`{program.name}` had not finished after {timeout:g} s of the host's time, and "
                "was ended. Look for an endless loop, or pass a longer timeout.",
                pending=[],
            ) from None
        except KeyboardInterrupt as interrupt:
            explain(interrupt, self._interruption(card.driver.lines_at_work("writer")))
            raise
        return lines

    def _interruption(self, at_work: dict[int, SourceLine | None]) -> str:
        lines: dict[SourceLine | None, list[int]] = defaultdict(list)
        for core, line in at_work.items():
            lines[self._kernel_line([line])].append(core)
        places = "".join(
            f"\n  {f'at {line}' if line else 'at work'} ({describe_cores(cores)})"
            for line, cores in lines.items()
        )
        return (
            f"You stopped the launch of `{self._code.form.name}`, and its arrays are as they were."
            f"{places and ' Its CTAs were here:'}{places}\nIf it should have ended by now, check "
            "what ends its loops. Mend the kernel, run its cell, and launch it again."
        )

    def _run_slice(
        self,
        run: Run,
        until: float,
        registers: ControlRegisters,
        instances: int,
        id: int,
        most: int,
    ) -> None:
        block = registers[ControlRegister.KUB_DESC]
        words = [instances, id, block & _LOW, block >> 32]
        words += [
            registers[r] & _LOW
            for r in (
                ControlRegister.KARGS_INFO,
                ControlRegister.TSD_INFO,
                ControlRegister.STACK_TOP,
            )
        ]
        cores, rows = _cores_for(instances, most), self._grid[1]
        handle = run.submit(registers[ControlRegister.ENTRY_PT_FN], (0, cores), words)
        event = run.wait(handle, max(0.0, until - time.monotonic()))
        self._slices.append(
            executed_slice(
                id,
                y=id % rows,
                z=id // rows,
                instances=instances,
                cores=cores,
                microseconds=event.microseconds,
            )
        )

    def _in_kernel(self, finding: Finding) -> Finding:
        where = self._kernel_line([finding.where, *finding.callers])
        return replace(finding, where=where, cpu=None, callers=(), related=(), accesses=())

    def _kernel_line(self, stack: Iterable[SourceLine | None]) -> SourceLine | None:
        """The card names lines of the C++, and the learner wrote the kernel."""
        code = self._code
        lines = (code.origins[one.line - 1] for one in stack if one and one.file == _FILE)
        line = next(filter(None, lines), None)
        return code.form.source.line(line) if line else None


def _cores_for(instances: int, most: int) -> int:
    return min(instances, most or chip.CORES, chip.CORES)


def _stored(tensor: f.Memory, array: Array) -> Array:
    """Row-major, with the bytes that the card expects."""
    if tensor.type == "bf16" and array.dtype.name == "float32":
        flat = array.reshape(-1).astype(np.float32)
        return paging.to_pages(flat, paging.paging_of(flat.shape, "bfloat16", "row"))
    return np.ascontiguousarray(array, array.dtype.newbyteorder("="))
