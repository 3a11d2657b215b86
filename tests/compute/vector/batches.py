"""Runs many operations of the vector unit in one kernel, since a simulator is slow to start."""

import functools
import hashlib
import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from compute import recordings

from komorebi._toolchain import tools

B, F = "bfloat16", "float32"
OPERANDS = 4
_DEFINES = {"WELFORD_SFPU_LOCAL_COMBINE": "1"}
_CALL = re.compile(r"^ALWI void (\w+)\(", re.MULTILINE)
_SIZES = np.array([0, 1e-39, 0.5, 1, 2.5, 3e38, np.inf, np.nan], np.float32)
_SPECIAL = {
    "f": np.concatenate([_SIZES, -_SIZES]),
    "i": np.array([0, 1, 2, 5, 31, 32, 255, 256, 65535, 65536, 2**31 - 1, 2**31, -1, -2, -5, -40]),
}
# What the ordinary values are, from numbers that are uniform between 0 and 1.
DOMAINS = {
    "any": lambda u: np.sinh(6 * u - 3),
    "positive": lambda u: 2 ** (12 * u - 5),
    "unit": lambda u: 1.98 * u - 0.99,
    "halves": lambda u: np.floor(16 * u - 8) / 2,
    "large": lambda u: np.sinh(48 * u - 24),
    "bits": lambda u: np.floor(2**32 * u),
    "small": lambda u: np.floor(80 * u - 40),
    "medium": lambda u: np.floor(60000 * u - 30000),
}
# Those from "plain" on have no special values.
_KINDS = [*DOMAINS, *(f"plain {name}" for name in ("any", "halves", "bits", "medium"))]


@dataclass(frozen=True)
class Case:
    """`code` finds its operands in registers 0 to 3, and leaves its result in register `out`."""

    code: str
    domain: str = "any"
    out: int = 0
    # The rows and columns that are recorded: the special values, and some ordinary ones.
    rows: tuple = tuple(range(16))
    columns: tuple = tuple(range(24))
    target: str = ""  # the format that it is packed to, if not that of its operands

    def part_of(self, tile):
        return tile[np.ix_(self.rows, self.columns)]


@dataclass(frozen=True)
class Batch:
    source: str
    wide: bool
    cases: dict

    @property
    def codes(self):
        return list(dict.fromkeys(case.code for case in self.cases.values()))

    def title_of(self, name):
        return f"{name}, on {self.source}, dest {32 if self.wide else 16}"


class Result(NamedTuple):
    bits: np.ndarray
    values: np.ndarray


def operands(kind, format):
    """Four tiles. Unless they are plain, their first faces pair every two special values."""
    words = hashlib.shake_128(kind.encode()).digest(OPERANDS * 4096)
    uniform = np.frombuffer(words, "<u4").reshape(OPERANDS, 32, 32) / 2**32
    tiles = DOMAINS[kind.removeprefix("plain ")](uniform)
    is_integer = "int" in format
    tiles = tiles.astype(np.int64 if is_integer else np.float32)
    if not kind.startswith("plain"):
        special = _SPECIAL["i" if is_integer else "f"]
        rows, columns = np.indices((16, 16))
        tiles[:3, :16, :16] = special[[rows, columns, (rows + 3 * columns) % 16]]
    if format == B:
        return (tiles.view(np.uint32) & 0xFFFF0000).view(np.float32)
    return tiles.astype(format) if is_integer else tiles


_KERNEL = """#include "api/compute/common.h"
INCLUDES
__attribute__((noinline)) void load(uint32_t first) {
    tile_regs_acquire();
    for (uint32_t n = 0; n < 4; ++n) copy_tile(0, first + n, n);
}
__attribute__((noinline)) void pack(uint32_t out, uint32_t cb) {
    tile_regs_commit();
    tile_regs_wait();
    cb_reserve_back(cb, 1);
    pack_reconfig_data_format(cb);
    pack_tile(out, cb);
    cb_push_back(cb, 1);
    tile_regs_release();
}
FUNCTIONS
void kernel_main() {
    compute_kernel_hw_startup(0, 16);
    copy_init(0);
    cb_wait_front(0, TILES);
    for (uint32_t n = 0; n < get_arg_val<uint32_t>(0); ++n) {
        const uint32_t word = get_arg_val<uint32_t>(1 + n);
        load(word & 0xff);
        switch (word >> 16) { CASES }
        pack(word >> 8 & 7, 16 + (word >> 11 & 7));
    }
    cb_pop_front(0, TILES);
}"""


def includes_for(code):
    """The headers that define the calls in it."""
    words = set(re.findall(r"\w+", code))
    return "".join(f'#include "{name}"\n' for name, calls in _calls().items() if calls & words)


@functools.cache
def _calls():
    return {
        path.relative_to(tools.INCLUDE).as_posix(): set(_CALL.findall(path.read_text()))
        for path in sorted((tools.INCLUDE / "api/compute").rglob("*.h"))
    }


def _kernel_of(batch):
    """Its runtime arguments say which cases to run."""
    functions = "".join(
        f"__attribute__((noinline)) void case_{number}() {{ {code}; }}\n"
        for number, code in enumerate(batch.codes)
    )
    cases = "".join(f"case {n}: case_{n}(); break;\n" for n in range(len(batch.codes)))
    code = _KERNEL.replace("TILES", str(OPERANDS * len(_KINDS))).replace("CASES", cases)
    code = code.replace("FUNCTIONS", functions)
    return code.replace("INCLUDES", includes_for(code))


def run(core, batch, names):
    """For each of those cases its tile of results, as bits and as numbers."""
    by_target = {}
    for name in names:
        by_target.setdefault(batch.cases[name].target or batch.source, []).append(name)
    results, words = {}, []
    for slot, (target, group) in enumerate(by_target.items()):
        results[16 + slot] = core.tiles(np.zeros((len(group), 32, 32)), target)
        for name in group:
            case = batch.cases[name]
            number = batch.codes.index(case.code)
            first = OPERANDS * _KINDS.index(case.domain)
            words.append(first | case.out << 8 | slot << 11 | number << 16)
    path = core.folder / "batch.cpp"
    path.write_text(_kernel_of(batch))
    settings = {"fp32_dest_acc_en": batch.wide}
    if batch.source == F:
        settings["unpack_to_dest_mode"] = {0: "UnpackToDestFp32"}
    values = np.concatenate([operands(kind, batch.source) for kind in _KINDS])
    inputs = {0: core.tiles(values, batch.source)}
    core.launch(path, inputs, results, [len(words), *words], compute=settings, defines=_DEFINES)
    assert core.findings == []
    return {
        name: Result(*tiles)
        for group, tensor in zip(by_target.values(), results.values(), strict=True)
        for name, *tiles in zip(group, recordings.bits_of(tensor), tensor.read(), strict=True)
    }
