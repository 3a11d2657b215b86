"""Stands in for ttnn in the child process, for the paths that need no card: it compiles nothing.

PRETEND, a variable, names a way to fail. Otherwise each core finishes every command at once, with
the result 1000 + a0, unless a1 is 1: then it hangs. JOURNAL names a file that lists what the card
was asked to do.
"""

import os
import struct
import sys
import time
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

from ttnn_child.mailbox import BYTES, OFFSETS, RECEIPT, STATUS

_FAULT = os.environ.get("PRETEND", "")
_MAILBOX = 111_744 - BYTES
_REGISTERS = 0xFFB0_0000
_memory = defaultdict(dict)
_finished = defaultdict(int)
_hung = set()
_anything = mock.MagicMock()

print("a log line on stdout")
if _FAULT == "no ttnn":
    raise ModuleNotFoundError("No module named 'ttnn'")


def __getattr__(name):
    if name.startswith("__"):
        raise AttributeError(name)
    return getattr(_anything, name)


def _note(text):
    with Path(os.environ["JOURNAL"]).open("a") as journal:
        print(text, file=journal)


def _fail_at(place):
    if f"dies at {place}" == _FAULT:
        print("ERROR: UnsupportedFunctionality", file=sys.stderr)
        os._exit(3)
    if f"hangs at {place}" == _FAULT:
        time.sleep(600)


def open_device(device_id, worker_l1_size):
    _note(f"open {device_id} {os.getpid()}")
    if visible := os.environ.get("TT_VISIBLE_DEVICES"):
        _note(f"sees {' '.join(address.split(':')[1] for address in visible.split(','))}")
    _fail_at("open")
    if _FAULT.startswith("says "):
        raise RuntimeError(_FAULT.removeprefix("says "))
    if _FAULT == "no card":
        raise RuntimeError(
            "TT_FATAL\ninfo:\nNo chips detected in the cluster\nbacktrace:\n --- f()"
        )
    if _FAULT == "no compiler":
        raise RuntimeError("sfpi not found at here or there")
    if _FAULT.startswith("held by "):
        holder = int(_FAULT.split()[-1])
        print(f"Waiting for lock 'CHIP_IN_USE_0_PCIe' held by thread TID: 1, PID: {holder}")
        while Path(f"/proc/{holder}").exists():
            time.sleep(0.02)
    device = mock.MagicMock()
    device.arch().name = "WORMHOLE_B0" if _FAULT == "wormhole" else "BLACKHOLE"
    device.compute_with_storage_grid_size.return_value = CoreCoord(13, 10)
    device.worker_core_from_logical_core = lambda at: CoreCoord(at.x + 1 + 2 * (at.x > 6), at.y + 2)
    return device


def CoreCoord(x, y):
    return SimpleNamespace(x=x, y=y)


def get_allocator_base_address(device, kind):
    return _MAILBOX + BYTES


def allocate_tensor_on_device(*arguments):
    return SimpleNamespace(buffer_address=lambda: 0x10_0000)


def generic_op(tensors, program):
    _note("launch")
    _fail_at("launch")
    _finished.clear()


def _put(place, address, data):
    _memory[place].update(enumerate(data, address))


def _write(chip, x, y, address, data):
    assert address < _REGISTERS, "a register was written as memory"
    place, offset = (x, y), address - _MAILBOX
    _put(place, address, data)
    if offset == OFFSETS["control.stop"] and place not in _hung:
        _put(place, _MAILBOX + OFFSETS["status"], STATUS.pack(2, *[0] * 6, b"") * 5)
    if OFFSETS["letters"] <= offset < BYTES:
        a0, a1 = struct.unpack_from("<2I", data, 12)
        _note(f"command {a0}")
        _fail_at("command")
        if a1 == 1 or place in _hung:
            return _hung.add(place)
        receipt = _MAILBOX + OFFSETS["receipts"] + _finished[place] % 64 * RECEIPT.size
        _put(place, receipt, RECEIPT.pack(*[0] * 5, 1000 + a0, 0, 0))
        _finished[place] += 1
        _put(place, _MAILBOX + OFFSETS["finished"], struct.pack("<I", _finished[place]) * 5)


def _read(chip, x, y, address, count):
    assert address < _REGISTERS, "a register was read as memory"
    held = _memory[x, y]
    return bytes(held.get(at, 0) for at in range(address, address + count))


cluster = SimpleNamespace(
    write_to_core=_write,
    read_from_core=_read,
    write_to_core_immediate=lambda chip, x, y, address, data: _note(f"register {address}"),
    read_reg=lambda chip, x, y, address: 0,  # so its clock stands still
    get_dram_bank_table=lambda chip: [
        {"noc_x": 17, "noc_y": y, "base_addr": 0} for y in range(7 if _FAULT == "p100" else 8)
    ],
)
