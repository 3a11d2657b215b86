"""The layout of each core's mailbox, as komorebi/attached/mailbox.h declares it."""

import struct
from collections.abc import Sequence
from typing import Any

BYTES = 8192
# By the names of the C++ members.
OFFSETS = {
    "canary": 0,
    "control.go": 64,
    "control.stop": 68,
    "control.wait_limit": 112,
    "finished": 128,
    "status": 160,
    "notes": 400,
    "tensors": 1536,
    "receipts": 2048,
    "letters": 4096,
}
CPUS = 5
SLOTS = 64
LISTED_TENSORS = 63
CLOSED = 1 << 31
WORD_MASK = 0xFFFF_FFFF

CANARY = b"Komorebi mailbox" * 4
WORD = struct.Struct("<I")
GO = WORD.pack(0x6B6D676F)
FINISHED = struct.Struct(f"<{CPUS}I")
STATUS = struct.Struct("<7I20s")
RECEIPT = struct.Struct(f"<{CPUS}I3I")
NOTE = struct.Struct("<5I")
LETTER = struct.Struct("<16I")

STATES = ("absent", "running", "returned")
WAITS = (None, "command", "room", "data", "reads", "writes", "semaphore", "spin")
EVENTS = ("take", "finish", "block", "wake", "reserve", "push", "wait", "pop")
REASONS = (None, "stop", "deadline", "timeout", "bad_item")


def heading(core: int, salt: int, wait_limit: int, idle_limit: int) -> bytes:
    """All that lies before the list of tensors, as a run starts."""
    control = struct.pack("<12x2I28x2Q", core, salt, wait_limit, idle_limit)
    return (CANARY + control).ljust(OFFSETS["tensors"], b"\0")


def tensor_list(tensors: Sequence[tuple[int, int]]) -> bytes:
    """From (address, pages), oldest first. Kernels mostly use the newest, so those come first."""
    listed = list(reversed(tensors))[:LISTED_TENSORS]
    rows = [(len(listed), len(listed) < len(tensors)), *listed]
    return b"".join(struct.pack("<2I", *row) for row in rows)


def letter(words: Sequence[int], position: int, salt: int) -> bytes:
    """A core's `position`th command: 13 words, then a stamp and a checksum."""
    checksum = stamp = (salt + position) & WORD_MASK
    for word in words:
        checksum = (checksum * 0x9E3779B1 + word) & WORD_MASK
    return LETTER.pack(*words, stamp, 0, checksum)


def statuses(data: bytes) -> list[dict[str, Any]]:
    """One for each CPU. A wild kernel may have written anything here."""
    return [
        {
            "state": STATES[state] if state < len(STATES) else "running",
            "wait": WAITS[wait] if wait < len(WAITS) else None,
            "buffer": buffer,
            "sequence": sequence,
            "taken": taken,
            "clock": clock,
            "gave_up": (REASONS[reason], where.split(b"\0")[0].decode(errors="replace"))
            if 0 < reason < len(REASONS)
            else None,
        }
        for state, wait, buffer, sequence, taken, clock, reason, where in STATUS.iter_unpack(data)
    ]
