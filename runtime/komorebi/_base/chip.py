"""Facts about the Blackhole card, whichever back end is used. The numbers are written in C++."""

from dataclasses import dataclass

from komorebi import _card

COLUMNS = _card.COLUMNS
ROWS = _card.ROWS
CORES = COLUMNS * ROWS
TORUS = (_card.NOC_WIDTH, _card.NOC_HEIGHT)
CYCLES_PER_MICROSECOND = _card.CYCLES_PER_MICROSECOND

# The three kernels, and the five CPUs that run them.
KERNELS = ("reader", "writer", "compute")
CPUS = ("reader", "writer", "unpack", "math", "pack")

L1_BYTES = _card.L1_BYTES
L1_ALIGNMENT = _card.L1_ALIGNMENT
L1_RESERVED_BYTES = _card.CODE_BASE
KERNEL_BYTES = _card.KERNEL_BYTES
LOCAL_BASE = _card.LOCAL_BASE
LOCAL_BYTES = {cpu: _card.local_bytes(role) for role, cpu in enumerate(CPUS)}
# The part of that which tt-metal's firmware takes.
FIRMWARE_BYTES = {cpu: _card.firmware_bytes(role) for role, cpu in enumerate(CPUS)}
LEAST_STACK_BYTES = _card.LEAST_STACK_BYTES

DRAM_BANKS = _card.DRAM_BANKS
DRAM_BASE = _card.DRAM_BASE
BANK_BYTES = _card.DRAM_END - DRAM_BASE
DRAM_ALIGNMENT = _card.DRAM_ALIGNMENT
# A DRAM read must land at the same offset within this, so every buffer starts on a multiple.
BUFFER_ALIGNMENT = DRAM_ALIGNMENT

PROGRAM_BUFFERS = _card.PROGRAM_BUFFERS
IMAGES_OF_PART = _card.IMAGES_OF_PART
SEMAPHORES = _card.SEMAPHORES
COMMAND_WORDS = _card.COMMAND_WORDS
RUNTIME_WORDS = _card.RUNTIME_WORDS
LAST_HANDLER = _card.LAST_HANDLER
MOST_IN_FLIGHT = _card.MOST_IN_FLIGHT
MOST_UNPLACED = _card.MOST_UNPLACED

# In a trace: the core of the dispatcher's events, and the peer that stands for DRAM bank 0.
DISPATCHER = _card.DISPATCHER
FIRST_BANK = _card.FIRST_BANK
FIRST_X280 = _card.FIRST_X280

X280_MHZ = _card.X280_MHZ
TICKS_PER_MICROSECOND = _card.X280_TICKS_PER_SECOND // 1_000_000
LAST_CLUSTER = _card.X280_CLUSTERS - 1
CLUSTER_CORES = _card.X280_CLUSTER_CORES
THREAD_IMAGE_BASE = _card.THREAD_IMAGE_BASE
THREAD_IMAGE_BYTES = _card.THREAD_IMAGE_BYTES
THREAD_REGIONS = _card.THREAD_REGIONS
THREAD_WORDS = _card.THREAD_WORDS
# The card numbers a thread's command as its handle plus its cluster times this.
THREAD_HANDLES = _card.THREAD_HANDLES

Position = tuple[int, int]


def aligned(count: int, step: int = BUFFER_ALIGNMENT) -> int:
    return count + -count % step


def data_base(kernel_bytes: int) -> int:
    """Where buffers begin in L1, above this much room for code."""
    return aligned(L1_RESERVED_BYTES + kernel_bytes)


def x280_name(cluster: int, core: int) -> str:
    """As the `cpu` of a finding or of a profile's row."""
    return f"cluster {cluster}, X280 core {core}"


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
