"""An open card."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from types import TracebackType
from typing import Self

from numpy.typing import ArrayLike, DTypeLike

from komorebi._backend import Pages, Settings
from komorebi._base import arguments, chip
from komorebi._base.paging import Paging, as_array, paging_of, sizes, to_pages
from komorebi._base.sharding import ShardGrid, Sharding, sharded
from komorebi._base.turns import in_turn
from komorebi._errors import (
    CardLost,
    CommandTimeout,
    GridTimeout,
    KomorebiError,
    ThreadFailed,
    WaitTimeout,
)
from komorebi._host import backends, showing
from komorebi._host.driver import Driver
from komorebi._host.launch import Cores, Launch, parts_of
from komorebi._host.message_memory import MessageMemory
from komorebi._host.open_card import OpenCard
from komorebi._host.run import Run
from komorebi._host.tensor import (
    Allocation,
    Tensor,
    allocation_of,
    pages_to_fill,
    require_tensors_of,
)
from komorebi._programs.handlers import numbered
from komorebi._programs.program import Program, spec_of, with_arguments
from komorebi._programs.spec import Arguments, Part, name_of

# How long a run that is being replaced may take over its last commands.
_LAST_CHANCE_SECONDS = 0.5
_CHECKS = ("error", "warn", "strict")


class Session:
    """A Blackhole card, with a `grid` of `(12, 10)` cores and 8 `dram_banks`.

    `backend` is `"virtual"`, or `"tenstorrent"` for attached card number `card`; by default the
    variable KM_CARD decides, or else it is virtual. With `rehearse`, a virtual card runs everything
    before an attached one does. `log` is called with each warning; by default they go to stderr.
    `kernel_bytes` fixes the room for code in L1, which on the virtual card otherwise grows to fit.
    `grid_timeout` is the host's seconds for the kernels to end at a stop.

    Leaving a `with` block closes it.
    """

    grid = (chip.COLUMNS, chip.ROWS)
    dram_banks = chip.DRAM_BANKS

    def __init__(
        self,
        card: int | None = None,
        log: Callable[[str], object] | None = None,
        kernel_bytes: int | None = None,
        grid_timeout: float = 10.0,
        *,
        backend: str | None = None,
        rehearse: bool = True,
    ) -> None:
        backend = backends.chosen(backend)
        number = (
            0 if card is None else arguments.whole(card, "card", 0, arguments.LARGEST_WORD >> 1)
        )
        self._rehearse = arguments.flag(rehearse, "rehearse")
        if log is not None and not callable(log):
            raise arguments.WrongKind(
                f"log must be a function that takes a string, not {arguments.shown(log)}"
            )
        if kernel_bytes is not None:
            most = chip.L1_BYTES - chip.L1_RESERVED_BYTES
            kernel_bytes = arguments.whole(kernel_bytes, "kernel_bytes", 1, most)
        self._kernel_bytes = kernel_bytes or chip.KERNEL_BYTES
        self._grid_timeout = arguments.seconds(grid_timeout, "grid_timeout")
        log = log or showing.to_stderr
        self._open = OpenCard(backends.open_card(backend, number, kernel_bytes, log), log)
        self._turns = self._open.turns
        self._run: Run | None = None
        self._messages = MessageMemory()

    def nocs(self) -> chip.Nocs:
        """Where the cores are on the NoC.

        `noc_xy` maps a core's `(column, row)` to the coordinates that kernels pass to
        `get_noc_addr`, and `noc0` to the physical ones. `words` has `x | y << 16` of `noc_xy` in
        core order, and `panels` the first and last column of each run of adjacent columns.
        """
        return self._open.require().nocs()

    def l1(self) -> tuple[int, int]:
        """The bytes of each core's L1 for code, and for buffers and tensors."""
        return self._kernel_bytes, chip.L1_BYTES - chip.data_base(self._kernel_bytes)

    @in_turn
    def tensor(
        self,
        data: ArrayLike,
        dtype: DTypeLike,
        layout: str = "row",
        shard_grid: ShardGrid | None = None,
        *,
        shard: str | tuple[int, int] | None = None,
        name: str | None = None,
    ) -> Tensor:
        """Put `data` in DRAM, and return its `Tensor`.

        `data` is an array, nested lists, or anything with `__array__` or DLPack.

        `dtype` is `bfloat16`, `float32`, `bfp8_b` or `bfp4_b` (tiles only), `int32`, `uint32`,
        `uint16`, `uint8`, or `float16`, which compute does not take. ttnn's dtypes and their names,
        such as `bfloat8_b` and `Float16_b`, do as well. A page is a row, or with `layout="tile"` a
        zero-padded 32 x 32 tile. Views and reports use its `name`, if it has one.

        With `shard_grid` it goes into the L1 of those cores instead. That is `(columns, rows)`, or
        a list of cores as `(x, y)`. Each gets a run of pages, unless `shard` says how to cut the
        tensor: by `"height"`, `"width"` or `"block"`, or into shards of `(rows, columns)` values.
        """
        array = as_array(data)
        paging, sharding = sharded(paging_of(array.shape, dtype, layout), shard_grid, shard)
        # Room comes first: a broadcast view can stand for more values than any memory holds.
        tensor = self._allocate(paging, sharding, array.shape, name)
        try:
            self._open.require().write(tensor.address, to_pages(array, paging))
        except BaseException:
            tensor.free()
            raise
        return tensor

    @in_turn
    def empty(
        self,
        shape: int | Sequence[int],
        dtype: DTypeLike,
        layout: str = "row",
        shard_grid: ShardGrid | None = None,
        *,
        shard: str | tuple[int, int] | None = None,
        name: str | None = None,
    ) -> Tensor:
        """As `Session.tensor`, but its values are not set."""
        paging, sharding = sharded(paging_of(shape, dtype, layout), shard_grid, shard)
        return self._allocate(paging, sharding, sizes(shape), name)

    def read(self, *tensors: Tensor) -> list[Pages]:
        """Each tensor's bytes as `[pages, page_bytes]`, at once, even while a program runs."""
        card, allocations = self._open.require(), []
        for tensor in tensors:
            if not isinstance(tensor, Tensor):
                raise arguments.WrongKind(
                    f"read takes tensors, as in read(a, b), not {arguments.shown(tensor)}"
                )
            allocations.append(allocation_of(tensor))
            if allocations[-1].card() is not card:
                raise KomorebiError("That tensor is on another session's card.")
        with self._open.reading():
            return [allocation.read() for allocation in allocations]

    @in_turn
    def load(
        self,
        program: Program,
        depth: int | None = None,
        trace: int = 0,
        deadline: float = 1.0,
        wait: float = 2.0,
        idle: float = 0.0,
        *,
        checks: str = "error",
        seed: int | None = None,
        rehearse: bool | None = None,
        fill: Mapping[Tensor, ArrayLike] | None = None,
    ) -> Run:
        """Compile the kernels, start them on every core, and return the `Run`.

        It first stops a run that is still loaded, and says so.

        - `deadline` limits a command, `wait` a kernel's `reserve` or `wait_front`, and `idle` a
          core's time between commands. They are seconds on the card's clock; 0 is no limit.
        - The trace keeps the pages' contents for each core's first `trace` commands.
        - By default an error is raised, and a warning is logged while the run goes on. With
          `checks="warn"` the card carries on past errors too, as the hardware would. With
          `checks="strict"` a warning ends the run too, with a `KernelFault`.
        - `seed` varies the timing, reproducibly.
        - A tensor keeps what an earlier run left in it. `fill={result: 0}` first sets it to a
          number or an array, so that an old answer cannot pass for a new one.
        - `depth` overrides the program's, and `rehearse` the session's.
        """
        spec = spec_of(program)
        cores = range(chip.CORES)
        if depth is None:
            depth = program.depth
        spec, words = with_arguments(spec, spec.args, arguments.cores_as_named(cores))
        settings = Settings(
            cores=cores,
            arguments=words,
            plain=False,
            depth=arguments.whole(depth, "depth", 1, chip.MOST_IN_FLIGHT),
            deadline=arguments.seconds(deadline, "deadline"),
            wait=arguments.seconds(wait, "wait"),
            idle=arguments.seconds(idle, "idle"),
            trace=_traced(trace),
            checks=arguments.choice(checks, "checks", _CHECKS),
            seed=_seed(seed),
            rehearse=self._rehearses(rehearse),
        )
        return self._start([Part(spec, cores)], settings, pages_to_fill(fill, self._open))[0]

    @in_turn
    def launch(
        self,
        program: Program | Mapping[Program, Cores],
        cores: Cores | None = None,
        args: Arguments | None = None,
        *,
        deadline: float = 1.0,
        timeout: float | None = 10.0,
        trace: int = 0,
        checks: str = "error",
        seed: int | None = None,
        rehearse: bool | None = None,
    ) -> Launch:
        """Run plain TT-Metalium kernels once, and return a `Launch` when they have ended.

        `cores` is a count, a `(first, count)` tuple, or a list or range of cores, each a number or
        `(x, y)`. To run several programs side by side, give a dict from each to its cores, as in
        `launch({sender: [(0, 0)], receiver: range(1, 8)})`. A `Buffer` that several of them declare
        has the same address in each.

        `args` replaces the programs' own: for a core, it gives the three kernels' `get_arg_val`
        words. A function is told the core in the form in which it was named. The other arguments
        are as in `Session.load`.
        """
        seconds = arguments.timeout(timeout)
        parts, words = parts_of(program, cores, args)
        settings = Settings(
            cores=[core for part in parts for core in part.cores],
            arguments=words,
            plain=True,
            depth=1,
            deadline=arguments.seconds(deadline, "deadline"),
            wait=0,
            idle=0,
            trace=_traced(trace),
            checks=arguments.choice(checks, "checks", _CHECKS),
            seed=_seed(seed),
            rehearse=self._rehearses(rehearse),
        )
        run, driver = self._start(parts, settings)
        driver.see_launch_through(seconds)
        return Launch(run.cycles / chip.CYCLES_PER_MICROSECOND, run.findings, driver.loaded)

    def close(self) -> None:
        """Stop a run that is still loaded, and close the card. Closing again does nothing."""
        with self._turns.for_closing(self._grid_timeout):
            try:
                if self._run and self._open.live:
                    self._run.stop(self._grid_timeout)
            except (CardLost, CommandTimeout, WaitTimeout, GridTimeout, ThreadFailed) as error:
                self._open.log(f"While the card was closing: {error}")
            finally:
                self._abort_and_close()

    def __enter__(self) -> Self:
        self._open.require()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        if kind is None:
            return self.close()
        with self._turns.for_closing(0):
            self._abort_and_close()

    def __repr__(self) -> str:
        card = self._open.card
        return f"<Session: {card.description if card else 'closed'}>"

    def _abort_and_close(self) -> None:
        self._run = None
        self._open.abort_and_close()

    def _rehearses(self, given: bool | None) -> bool:
        return self._rehearse if given is None else arguments.flag(given, "rehearse")

    def _allocate(
        self, paging: Paging, sharding: Sharding | None, shape: tuple[int, ...], name: object
    ) -> Tensor:
        label = arguments.label(name)
        card = self._open.require()
        if self._open.live is None:
            self._messages.release(card)
        placed = card.allocate(paging, sharding, label)
        return Tensor(Allocation(self._open, paging, placed, shape, label, sharding))

    def _start(
        self, parts: list[Part], settings: Settings, fill: Iterable[tuple[int, Pages]] = ()
    ) -> tuple[Run, Driver]:
        card = self._open.require()
        for part in parts:
            require_tensors_of(part.program, self._open)
        if old := self._open.live:
            old.make_way(_LAST_CHANCE_SECONDS)
        self._run = self._open.driver = None
        for address, pages in fill:
            card.write(address, pages)
        handlers = numbered(parts[0].program.handlers)
        self._messages.release(card)
        for number, (program, cores) in enumerate(parts):
            program, settings = self._messages.prepare(card, program, settings)
            parts[number] = Part(program, cores)
        loaded = card.load(parts, settings)
        driver = Driver(name_of(parts), loaded, settings, self._open.log, self._turns)
        self._run, self._open.driver = Run(driver, handlers, self._grid_timeout), driver
        return self._run, driver


def open_card_of(session: Session) -> OpenCard:
    return session._open  # noqa: SLF001


def _traced(commands: object) -> int:
    count = int(commands) if isinstance(commands, bool) else commands
    return arguments.whole(count, "trace", 0, arguments.LARGEST_WORD)


def _seed(seed: object) -> int | None:
    return None if seed is None else arguments.whole(seed, "seed", 0, 2**64 - 1)
