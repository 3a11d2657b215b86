import numpy as np
from numpy.typing import NDArray

_Bytes = NDArray[np.uint8]

# bindings/layout.cpp
def uses_avx2() -> bool: ...
def tilize(source: _Bytes, target: _Bytes, rows: int, columns: int, value_bytes: int) -> None: ...
def untilize(source: _Bytes, target: _Bytes, rows: int, columns: int, value_bytes: int) -> None: ...
def round_to_bfloat16(source: _Bytes, target: _Bytes) -> None: ...
def widen_bfloat16(source: _Bytes, target: _Bytes) -> None: ...
def encode_bfp8(source: _Bytes, target: _Bytes) -> None: ...
def decode_bfp8(source: _Bytes, target: _Bytes) -> None: ...

# bindings/machine.cpp
NEVER: int
EVENT_KINDS: tuple[str, ...]
WAIT_KINDS: tuple[str, ...]

def rules() -> list[tuple[str, str, str, int, str, str, str, str]]: ...
def coordinates(core: int) -> tuple[int, int]: ...
def bank_coordinates(bank: int, noc: int) -> tuple[int, int]: ...
def physical_coordinates(core: int) -> tuple[int, int]: ...

class Memory:
    def allocate(
        self,
        format: int,
        tiled: bool,
        pages: int,
        page_bytes: int,
        columns: int,
        rows: int,
        name: str,
        l1_floor: int,
    ) -> int | None: ...
    def free(self, address: int) -> None: ...
    def write(self, address: int, pages: _Bytes) -> None: ...
    def read(self, address: int, pages: _Bytes) -> None: ...
    def lowest_l1_tensor(self) -> int: ...

class Program:
    data_base: int
    def set_image(self, role: int, code: bytes, globals: bytes, entry: int) -> None: ...
    def set_buffer(
        self, index: int, format: int, page_bytes: int, pages: int, address: int
    ) -> None: ...
    def set_compute(
        self,
        fidelity: int,
        fp32: bool,
        full_sync: bool,
        approximate: bool,
        precise: bool,
        to_dest: int,
    ) -> None: ...
    def set_arguments(self, core: int, words: list[list[int]]) -> None: ...
    def set_common_arguments(self, words: list[list[int]]) -> None: ...
    def set_semaphores(self, values: list[int]) -> None: ...

class RunOptions:
    cores: list[int]
    plain: bool
    depth: int
    deadline: int
    wait_limit: int
    idle_limit: int
    traced_commands: int
    carry_on: bool
    one_at_a_time: list[int]
    seed: int | None

class Command:
    handle: int
    sequence: int
    slot: int
    first: int
    count: int
    issued: int
    completed: int
    result: int
    rejected: bool

class Failure:
    timed_out: bool
    command: Command | None
    cores: list[int]

class Machine:
    site_count: int
    now: int
    over: bool
    failure: Failure | None
    prints_dropped: bool
    def __init__(self, memory: Memory, program: Program, options: RunOptions) -> None: ...
    def submit(
        self,
        handler: int,
        first: int,
        count: int,
        words: list[int],
        exclusive: bool,
        result: bool,
        queued: bool,
    ) -> int: ...
    def advance(self, effort: int, waiting: bool, until: int) -> bool: ...
    def stop(self) -> None: ...
    def move_ended(self, target: list[Command]) -> None: ...
    def in_flight(self, handle: int) -> Command | None: ...
    def take_printed(self) -> list[tuple[int, int, str, list[tuple[int, int, str]]]]: ...
    def findings_from(
        self, first: int
    ) -> list[tuple[str, bool, int, int, int, str, list[tuple[int, str]]]]: ...
    def cpu_state(
        self, core: int, role: int
    ) -> tuple[str, str, int, int, int, tuple[str, str] | None, int]: ...
    def full_pages(self, core: int, buffer: int) -> int: ...
    def reports_of(self, core: int) -> int: ...
    def frame(self, site: int) -> tuple[int, int, int]: ...
    def trace(self) -> tuple[bytes, dict[int, bytes], bool]: ...

# bindings/x280.cpp
class ThreadSpec: ...

class Threads:
    outlive_failure: bool
    faulted: bool
    heard_timeout: bool
    def outcome(self, cluster: int) -> tuple[bool, int, int, list[int], int, int, int]: ...
    def is_live(self, cluster: int) -> bool: ...
    def request_stop(self, cluster: int) -> None: ...
    def name_stuck(self, cluster: int) -> None: ...
    def end(self, cluster: int) -> None: ...

def thread_spec(
    cluster: int,
    team: int,
    image: bytes,
    code_bytes: int,
    constant_bytes: int,
    entry: int,
    regions: list[int],
    words: list[int],
    deadline: int,
) -> ThreadSpec: ...
def allocate_region(memory: Memory, cluster: int, bytes: int, name: str) -> int | None: ...
def bank_of_cluster(cluster: int) -> int: ...
def start_threads(
    machine: Machine, specs: list[ThreadSpec], servers: list[tuple[int, int] | None] | None
) -> Threads: ...
