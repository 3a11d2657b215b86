"""Facts about the Blackhole card that the host needs, whichever back end it talks to."""

from dataclasses import dataclass

COLUMNS = 12
ROWS = 10
CORES = COLUMNS * ROWS
DRAM_BANKS = 8
CYCLES_PER_MICROSECOND = 1350
TICKS_PER_MICROSECOND = 50
X280_MHZ = 1000
# The card numbers a thread's command as its handle plus its cluster times this.
THREAD_HANDLES = 10_000_000_000

L1_BYTES = 1_572_864
L1_RESERVED_BYTES = 41_088
KERNEL_BYTES = 70_656
LOCAL_BYTES = {"reader": 8192, "writer": 8192, "unpack": 4096, "math": 4096, "pack": 4096}
# A DRAM read must land at the same offset within 64 bytes, so every buffer starts on one.
BUFFER_ALIGNMENT = 64

PROGRAM_BUFFERS = 32
SEMAPHORES = 16
COMMAND_WORDS = 10
RUNTIME_WORDS = 1024
LAST_HANDLER = 239
MOST_IN_FLIGHT = 64

# The three kernels, and the five CPUs that run them.
KERNELS = ("reader", "writer", "compute")
CPUS = ("reader", "writer", "unpack", "math", "pack")

Position = tuple[int, int]


def aligned(count: int, step: int = BUFFER_ALIGNMENT) -> int:
    return count + -count % step


def data_base(kernel_bytes: int) -> int:
    """Where buffers begin in L1, above this much room for code."""
    return aligned(L1_RESERVED_BYTES + kernel_bytes)


@dataclass(frozen=True)
class Nocs:
    """Where the cores sit on the network on chip. Keys are `(column, row)`."""

    grid: Position
    noc0: dict[Position, Position]
    """Physical coordinates, which decide distances."""
    noc_xy: dict[Position, Position]
    """The coordinates that kernels pass to `get_noc_addr`."""

    @property
    def words(self) -> list[int]:
        """`x | y << 16` of `noc_xy`, in core order."""
        columns, rows = self.grid
        places = (self.noc_xy[column, row] for row in range(rows) for column in range(columns))
        return [x | y << 16 for x, y in places]

    @property
    def panels(self) -> list[Position]:
        """The first and last column of each run of physically adjacent columns."""
        xs = [self.noc0[column, 0][0] for column in range(self.grid[0])]
        starts = [column for column, x in enumerate(xs) if column == 0 or x != xs[column - 1] + 1]
        return [(a, b - 1) for a, b in zip(starts, [*starts[1:], len(xs)], strict=True)]

    def __repr__(self) -> str:
        return f"Nocs(grid={self.grid}, panels={self.panels})"
