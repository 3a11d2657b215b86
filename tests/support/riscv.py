"""Seeded random streams of RV64 instructions, and what unicorn makes of them."""

import struct

import numpy as np
import unicorn
from unicorn import riscv_const

CODE, DATA = 0x10_0000, 0x20_0000
STEPS = 2300
VALUES = 128  # in the table that operands are loaded from
# x5 points to that table, and x6 to a log that gets each step's result and flags.
TABLE, LOG, FLAGS = 5, 6, 7
# Unicorn's min and max follow an old rule for a signalling NaN, so the table ends without any.
QUIET = 96
FREE = [0, *range(10, 18), *range(28, 32)]


def r_type(opcode, rd, funct3, rs1, rs2, funct7):
    return funct7 << 25 | rs2 << 20 | rs1 << 15 | funct3 << 12 | rd << 7 | opcode


def i_type(opcode, rd, funct3, rs1, immediate):
    return (immediate & 0xFFF) << 20 | rs1 << 15 | funct3 << 12 | rd << 7 | opcode


def store(opcode, funct3, base, source, offset):
    return r_type(opcode, offset & 31, funct3, base, source, offset >> 5)


def awkward_value(rng):
    """Integers and floats, mostly from the edges of their ranges."""
    kind = rng.randrange(5)
    if kind == 0:
        return (rng.choice([0, 1 << 31, 1 << 32, 1 << 63]) + rng.randint(-2, 2)) % 2**64
    if kind == 1:
        return rng.getrandbits(rng.choice([6, 32, 64]))
    width, fraction = rng.choice([(32, 23), (64, 52)])
    top = 2 ** (width - 1 - fraction) - 1
    exponent = rng.choice([0, 1, top - 1, top, *[top // 2 + rng.randint(-2, 65)] * 2, top // 2])
    short = rng.getrandbits(3) << fraction - 3
    digits = rng.choice([0, 1, 2**fraction - 1, short, rng.getrandbits(fraction)])
    return (2**64 - 2**width) | rng.getrandbits(1) << width - 1 | exponent << fraction | digits


def integer_step(rng, rd, a, b):
    size = rng.randrange(4)
    offset = rng.randrange(VALUES * 8 >> size) << size
    atomic = rng.choice([0, 1, 4, 8, 12, 16, 20, 24, 28]) << 2
    width = rng.choice([2, 3])
    shift = rng.choice([(1, 0), (5, 0), (5, 0x400)])
    word_op = rng.choice(
        [(0, 0), (1, 0), (5, 0), (0, 32), (5, 32), *((f, 1) for f in (0, 4, 5, 6, 7))]
    )
    return rng.choice(
        [
            [r_type(0x33, rd, rng.randrange(8), a, b, rng.randrange(2))],
            [r_type(0x33, rd, rng.choice([0, 5]), a, b, 32)],
            [r_type(0x3B, rd, word_op[0], a, b, word_op[1])],
            [i_type(0x13, rd, rng.choice([0, 2, 3, 4, 6, 7]), a, rng.getrandbits(12))],
            [i_type(0x13, rd, shift[0], a, shift[1] | rng.randrange(64))],
            [i_type(0x1B, rd, shift[0], a, shift[1] | rng.randrange(32))],
            [i_type(0x1B, rd, 0, a, rng.getrandbits(12))],
            [rng.getrandbits(20) << 12 | rd << 7 | 0x37],
            [i_type(0x03, rd, size + 4 * (size < 3 and rng.random() < 0.5), TABLE, offset)],
            [store(0x23, 3, LOG, b, 0), store(0x23, size, LOG, a, 0), i_type(0x03, rd, 3, LOG, 0)],
            [r_type(0x2F, rd, width, TABLE, b, atomic)],
            [r_type(0x2F, rd, width, TABLE, 0, 2 << 2), r_type(0x2F, rd, width, TABLE, b, 3 << 2)],
            [r_type(0x2F, rd, width, TABLE, b, 3 << 2)],
            [r_type(0x63, 8, rng.choice([0, 1, 4, 5, 6, 7]), a, b, 0), i_type(0x13, rd, 4, rd, -1)],
        ]
    )


def float_step(rng, rd, a, b):
    """With its operands' loads and its result's store: unicorn does not box singles."""
    double, c, rounding = rng.randrange(2), rng.choice(FREE), rng.choice([0, 0, 1, 2, 3, 4, 7])

    def operation(number, funct3=rounding, rs2=b):
        return r_type(0x53, rd, funct3, a, rs2, number << 2 | double)

    def load(register, is_double, first=0):
        return i_type(0x07, register, 2 + is_double, TABLE, 8 * rng.randrange(first, VALUES))

    fused = rng.choice([0x43, 0x47, 0x4B, 0x4F])
    step = rng.choice(
        [
            *([operation(number)] for number in range(4)),
            *[[r_type(fused, rd, rounding, a, b, c << 2 | double)]] * 2,
            [operation(0x0B, rs2=0)],
            [operation(0x04, rng.randrange(3))],
            [load(a, double, QUIET), load(b, double, QUIET), operation(0x05, rng.randrange(2))],
            [load(a, 1 - double), operation(0x08, rs2=1 - double)],
            [operation(0x14, rng.randrange(3))],
            [operation(0x18, rs2=rng.randrange(4))],
            [operation(0x1A, rs2=rng.randrange(4))],
            [operation(0x1C, rng.randrange(2), 0)],
            [operation(0x1E, 0, 0)],
        ]
    )
    loads = [load(register, double) for register in (rd, a, b, c)]
    return [*loads, *step, store(0x27, 2 + double, LOG, rd, 8)]


def stream(rng, reads_flags):
    words = [i_type(0x03, index, 3, TABLE, 8 * index) for index in FREE]
    steps = []
    for _ in range(STEPS):
        rd, a, b = (rng.choice(FREE) for _ in range(3))
        words += [i_type(0x03, operand, 3, TABLE, 8 * rng.randrange(VALUES)) for operand in (a, b)]
        if rng.random() < 0.05:
            words.append(i_type(0x73, 0, 5, rng.randrange(5), 2))  # sets the dynamic rounding
        steps.append((float_step if rng.random() < 0.6 else integer_step)(rng, rd, a, b))
        words += [*steps[-1], store(0x23, 3, LOG, rd, 0)]
        if reads_flags:
            words += [i_type(0x73, FLAGS, 1, 0, 1), store(0x23, 3, LOG, FLAGS, 16)]
        words.append(i_type(0x13, LOG, 0, LOG, 24))
    return words, steps


def table_and_log(rng):
    memory = np.zeros(VALUES + 3 * STEPS, np.uint64)
    memory[:VALUES] = [awkward_value(rng) for _ in range(VALUES)]
    for as_floats, quiet_bit in ((np.float32, 1 << 22), (np.float64, 1 << 51)):
        tail = memory[QUIET:VALUES]
        tail[np.isnan(tail.view(as_floats).reshape(len(tail), -1)[:, 0])] |= quiet_bit
    return memory


def as_bytes(words):
    """A compressed instruction takes two bytes."""
    return b"".join(struct.pack("<I" if word & 3 == 3 else "<H", word) for word in words)


def by_unicorn(words, memory):
    """The memory, once it has run past the last word."""
    code = as_bytes(words)
    peer = unicorn.Uc(unicorn.UC_ARCH_RISCV, unicorn.UC_MODE_RISCV64)
    peer.mem_map(CODE, 2 << 20)
    peer.mem_write(CODE, code)
    peer.mem_write(DATA, memory.tobytes())
    peer.reg_write(riscv_const.UC_RISCV_REG_MSTATUS, 0x6000)  # turns the float unit on
    peer.reg_write(riscv_const.UC_RISCV_REG_X5, DATA)
    peer.reg_write(riscv_const.UC_RISCV_REG_X6, DATA + 8 * VALUES)
    peer.emu_start(CODE, CODE + len(code))
    return np.frombuffer(peer.mem_read(DATA, memory.nbytes), np.uint64)
