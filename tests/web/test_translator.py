"""The translator against unicorn, on seeded random code. These tests need no built site."""

import json
import random
import subprocess
from pathlib import Path

import numpy as np
import pytest

from support import riscv
from support.riscv import CODE, DATA, LOG, TABLE, VALUES, i_type, r_type, store
from web.compiler.hosted import DENO_ENVIRONMENT, deno_command

RA, SP, GP, TP, T0, T1, S0, S1, A0, A1 = 1, 2, 3, 4, 5, 6, 8, 9, 10, 11
ARGUMENTS = [*range(10, 18), 7, *range(28, 32)]
ECALL, NOP = 0x73, 0x13
INVALID = 0x10


def addi(rd, rs1, immediate):
    return i_type(0x13, rd, 0, rs1, immediate)


def jalr(rd, rs1):
    return i_type(0x67, rd, 0, rs1, 0)


def constant(rd, value):
    return [(value + 0x800) & 0xFFFFF000 | rd << 7 | 0x37, addi(rd, rd, value)]


def scattered(value, top, layout):
    return sum((value >> bit & 1) << top - k for k, bit in enumerate(layout))


def jal(rd, offset):
    return scattered(offset, 31, [20, *range(10, 0, -1), 11, *range(19, 11, -1)]) | rd << 7 | 0x6F


def branch(funct3, a, b, offset):
    high, low = (
        scattered(offset, 31, [12, *range(10, 4, -1)]),
        scattered(offset, 11, [4, 3, 2, 1, 11]),
    )
    return high | low | r_type(0x63, 0, funct3, a, b, 0)


@pytest.fixture
def translated(tmp_path):
    """Gives how the run ended, and the memory. An `ecall` follows the last word."""

    def run(words, memory=(0,), starts=(CODE,)):
        case = {
            "code": riscv.as_bytes([*words, ECALL]).hex(),
            "data": np.asarray(memory, np.uint64).tobytes().hex(),
            "starts": starts,
            "dataAddress": DATA,
        }
        (tmp_path / "case.json").write_text(json.dumps(case))
        command = deno_command(Path(__file__).with_name("run_riscv.js"), tmp_path / "case.json")
        printed = subprocess.check_output(command, env=DENO_ENVIRONMENT, timeout=300)
        in_advance, late = json.loads(printed)
        assert in_advance == late
        return late["ending"], np.frombuffer(bytes.fromhex(late["data"]), np.uint64)

    return run


POINTERS = [*constant(TABLE, DATA), *constant(LOG, DATA + 8 * VALUES)]


@pytest.mark.parametrize("seed", range(12))
def test_arithmetic_and_its_flags_are_unicorns(translated, seed):
    rng = random.Random(seed)
    words, steps = riscv.stream(rng, reads_flags=True)
    memory = riscv.table_and_log(rng)
    (ending, got), expected = translated(POINTERS + words, memory), riscv.by_unicorn(words, memory)
    assert ending == "ecall"
    assert np.array_equal(got[:VALUES], expected[:VALUES])
    for at in np.flatnonzero(got[VALUES:] != expected[VALUES:]):
        step, ours, theirs = steps[at // 3], int(got[VALUES + at]), int(expected[VALUES + at])
        # Unicorn misses one invalid case of a fused operation. The last test here has it.
        is_that_case = at % 3 == 2 and step[-2] & 0x73 == 0x43 and (ours, theirs) == (INVALID, 0)
        assert is_that_case, ([hex(word) for word in step], at % 3, hex(ours), hex(theirs))


def test_every_division_at_the_edges_is_unicorns(translated):
    edges = [0, 1, 2**31, 2**32, 2**63, 2**64 - 2**31, 2**64 - 1]
    words = [*POINTERS]
    for a, b in np.ndindex(len(edges), len(edges)):
        words += [i_type(0x03, A0, 3, TABLE, 8 * a), i_type(0x03, A1, 3, TABLE, 8 * b)]
        for opcode, funct3 in [(0x33, f) for f in range(8)] + [(0x3B, f) for f in range(4, 8)]:
            words += [r_type(opcode, S0, funct3, A0, A1, 1), store(0x23, 3, LOG, S0, 0)]
            words.append(addi(LOG, LOG, 8))
    memory = np.array(edges + [0] * 800, np.uint64)
    assert np.array_equal(translated(words, memory)[1], riscv.by_unicorn(words, memory))


def compressed_step(rng):
    """Any that does not jump, on x8 to x15. It may be given a base address first."""
    half, register = rng.getrandbits(11) << 2, rng.randrange(8, 16)
    whole = half & ~0xF80 | register << 7
    choices = [
        [half | 0x20],  # addi4spn
        *([addi(half >> 7 & 7 | 8, SP, 0), half | kind << 13] for kind in (1, 2, 3, 5, 6, 7)),
        *([whole | kind << 13 | 1] for kind in (0, 1, 2)),
        [whole | 0x6005],  # lui
        [half & ~0xF80 | 0x6105, addi(register, SP, 0), *constant(SP, DATA)],  # addi16sp
        *[[half & ~(0x40 if half & 0x1C00 == 0x1C00 else 0) | 0x8001]] * 4,
        *([whole | kind << 13 | 2] for kind in (0, 1, 2, 3)),
        *([half & ~0x60 | 0x20 | kind << 13 | 2] for kind in (5, 6, 7)),
        [whole & ~0x60 | 0x8022],  # mv or add
    ]
    return rng.choice(choices)


@pytest.mark.parametrize("seed", range(3))
def test_compressed_instructions_are_unicorns(translated, seed):
    rng = random.Random(seed)
    words = [*POINTERS, *constant(SP, DATA)]
    for _ in range(1000):
        words += compressed_step(rng)
        for k in range(8):
            words += [store(0x23, 3, LOG, 8 + k, 16 * k), store(0x27, 3, LOG, 8 + k, 16 * k + 8)]
        words.append(addi(LOG, LOG, 128))
    memory = np.zeros(VALUES + 16 * 1000, np.uint64)
    memory[:VALUES] = [rng.getrandbits(64) for _ in range(VALUES)]
    ending, got = translated(words, memory)
    assert ending == "ecall"
    assert np.array_equal(got, riscv.by_unicorn(words, memory))


class Tangle:
    """Functions whose blocks jump anywhere, and call later ones. gp is fuel, and tp a checksum."""

    FUNCTIONS, BLOCKS, BLOCK_BYTES = 6, 14, 128
    SAVED = (RA, S0, S1)
    TABLES = ((0, 0), (1, 0), (0, 1))  # whether the entries are relative, and whether of 8 bytes

    def __init__(self, rng):
        self.rng = rng
        self.tables = [0, 0]  # the checksum goes here
        self.starts = [CODE, *(self.address(k, 0) for k in range(self.FUNCTIONS))]
        end = self.address(self.FUNCTIONS, 0)
        self.words = [*constant(SP, DATA + 8000), addi(S0, 0, 60), addi(S1, 0, 7)]
        again = self.here
        self.words += [addi(GP, 0, 200), *(addi(one, TP, one) for one in ARGUMENTS)]
        self.words.append(jal(RA, self.starts[1] - self.here))
        self.words += [r_type(0x33, TP, 0, TP, S1, 0), addi(S0, S0, -1)]
        self.words.append(branch(1, S0, 0, again - self.here))
        self.words += [*constant(T0, DATA), store(0x23, 3, T0, TP, 0)]
        self.words.append(jal(0, end - self.here))
        for function, block in np.ndindex(self.FUNCTIONS, self.BLOCKS):
            self.pad_to(self.address(function, block))
            self.write_block(function, block)
        self.pad_to(end)
        self.starts.append(end)
        self.memory = np.array(self.tables + [0] * (2000 - len(self.tables)), np.int32)

    @property
    def here(self):
        return CODE + len(riscv.as_bytes(self.words))

    def address(self, function, block):
        return CODE + self.BLOCK_BYTES * (1 + function * self.BLOCKS + block)

    def pad_to(self, address):
        assert self.here <= address
        self.words += [0x0001] * ((address - self.here) // 2)

    def write_block(self, function, block):
        rng, words, last = self.rng, self.words, self.BLOCKS - 1
        callee = self.address(rng.randint(function, self.FUNCTIONS - 1) + 1, 0)
        has_callee = callee < self.address(self.FUNCTIONS, 0)
        if block == 0:
            words.append(addi(SP, SP, -32))
            words += [store(0x23, 3, SP, one, 8 * k) for k, one in enumerate(self.SAVED)]
            words += [addi(S0, A0, 1), addi(S1, A1, 2)]
            return
        if block == last:
            words += [i_type(0x03, one, 3, SP, 8 * k) for k, one in enumerate(self.SAVED)]
            words.append(addi(SP, SP, 32))
            tail_calls = [[jal(0, callee - self.here)], [*constant(T1, callee), jalr(0, T1)]]
            words += rng.choice([[jalr(0, RA)], *tail_calls * has_callee])
            return

        def anywhere():
            return self.address(function, rng.randint(1, last))

        words.append(addi(GP, GP, -1))
        words.append(branch(4, GP, 0, self.address(function, last) - self.here))
        rd, a, b = (rng.choice([*ARGUMENTS, S0, S1]) for _ in range(3))
        words += [r_type(0x33, rd, 4, a, TP, 0), i_type(0x13, T0, 1, TP, 5)]
        words += [
            r_type(0x33, TP, 0, TP, T0, 0),
            r_type(0x33, TP, 0, TP, b, 0),
            addi(TP, TP, block),
        ]
        self.write_jump(anywhere, callee if has_callee else None)

    def write_jump(self, anywhere, callee):
        rng, words = self.rng, self.words
        words += [i_type(0x13, T0, 5, TP, 9), i_type(0x13, T0, 7, T0, 0x1C)]
        kind = rng.choice(["branch", "short branch", "jump", "switch", "call", "call"])
        if kind == "branch":
            words.append(addi(T1, 0, 12))
            words.append(branch(rng.choice([0, 1, 4, 5, 6, 7]), T0, T1, anywhere() - self.here))
        elif kind == "short branch":
            words.append(i_type(0x13, S0, 7, T0, 4))
            offset = min((anywhere() - self.here for _ in range(30)), key=abs)
            high, low = scattered(offset, 12, [8, 4, 3]), scattered(offset, 6, [7, 6, 2, 1, 5])
            words.append(rng.choice([0xC001, 0xE001]) | high | low)
        elif kind == "jump":
            offset = anywhere() - self.here
            short = 0xA001 | scattered(offset, 12, [11, 4, 9, 8, 10, 6, 7, 3, 2, 1, 5])
            words.append(rng.choice([jal(0, offset), short]))
        elif kind == "switch":
            table, (is_relative, is_wide) = DATA + 4 * len(self.tables), rng.choice(self.TABLES)
            for _ in range(8):
                self.tables += [anywhere() - table * is_relative, *[0] * is_wide]
            words += [i_type(0x13, T0, 1, T0, is_wide), *constant(T1, table)]
            words += [r_type(0x33, T0, 0, T0, T1, 0), i_type(0x03, T0, 2 + is_wide, T0, 0)]
            words += [r_type(0x33, T0, 0, T0, T1 * is_relative, 0), jalr(0, T0)]
        elif callee:
            far = [*constant(T1, callee), NOP, jalr(RA, T1)]
            words += rng.choice([[jal(RA, callee - self.here)], far])
            # The convention leaves all but a0 and a1 undefined.
            words += [addi(one, rng.choice([A0, A1, S1]), one) for one in ARGUMENTS[2:]]


@pytest.mark.parametrize("seed", range(20))
def test_tangled_jumps_switches_and_calls_are_unicorns(translated, seed):
    tangle = Tangle(random.Random(seed))
    memory = tangle.memory.view(np.uint64)
    ending, got = translated(tangle.words, memory, tangle.starts)
    assert ending == "ecall"
    assert got[0] == riscv.by_unicorn(tangle.words, memory)[0] != 0


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ([i_type(0x03, A0, 3, 0, 0)], "out of bounds"),
        ([addi(A0, 0, 0), store(0x23, 0, A0, A1, 2047)], "out of bounds"),
        ([addi(A0, 0, 0), jalr(RA, A0)], "jumped to 0x0, where no function starts"),
        ([*constant(A0, CODE + 16), NOP, jalr(0, A0)], "jumped to 0x100010, where no function"),
        ([NOP, r_type(0x33, A0, 2, A0, A1, 0x10)], "at 0x100004 cannot be translated"),
        ([0x0000], "at 0x100000 cannot be translated"),
        ([jal(T0, 4)], "at 0x100000 cannot be translated"),
        ([i_type(0x03, SP, 3, A0, 104)], "at 0x100000 cannot be translated"),
        ([r_type(0x53, 0, 5, 0, 0, 0)], "0x5053 cannot be translated"),
        ([i_type(0x73, A0, 2, 0, 0xC00)], "0xc0002573 cannot be translated"),
    ],
    ids=[
        *("null load", "null store", "null call", "jump with no table", "Zba", "illegal"),
        *("another link register", "longjmp", "no such rounding", "the cycle counter"),
    ],
)
def test_what_is_wrong_or_unknown_stops_the_run(translated, words, complaint):
    assert complaint in translated(words)[0]


def test_boxing_and_signalling_nans_where_unicorn_is_out_of_date(translated):
    def single_result(load_funct3, funct7, first, second, slot):
        loads = [i_type(7, 1, load_funct3, TABLE, 8 * first), i_type(7, 2, 2, TABLE, 8 * second)]
        return [*loads, r_type(0x53, 0, 0, 1, 2, funct7), store(0x27, 3, TABLE, 0, 8 * slot)]

    words = [*single_result(2, 0, 0, 0, 3), *single_result(3, 0, 0, 0, 4)]
    words += single_result(2, 0x14, 1, 2, 5)
    _, got = translated(POINTERS + words, [0x3F800000, 0x7F800001, 5, 0, 0, 0])
    assert got[3:].tolist() == [0xFFFFFFFF40000000, 0xFFFFFFFF7FC00000, 0xFFFFFFFF00000005]


@pytest.mark.parametrize(("factor", "flags"), [(np.inf, INVALID), (1.0, 0)])
def test_infinity_times_zero_is_invalid_even_beside_a_quiet_nan(translated, factor, flags):
    words = [i_type(7, k, 3, TABLE, 8 * k) for k in range(3)]
    words += [r_type(0x43, 0, 0, 0, 1, 2 << 2 | 1), i_type(0x73, A0, 2, 0, 1)]
    words.append(store(0x23, 3, TABLE, A0, 0))
    assert (
        translated(POINTERS + words, np.array([factor, 0, np.nan]).view(np.uint64))[1][0] == flags
    )
