"""Random instruction streams, run as real kernels and by unicorn."""

import random
import struct

import numpy as np
import pytest
import unicorn
from unicorn import riscv_const

import komorebi as km

STREAMS = 40
LENGTH = 400
# The stack pointer is left alone, and x31 points at the scratch memory.
REGISTERS = [1, *range(3, 31)]
BASE = 31
SCRATCH_WORDS = 64
WORDS = 32 + SCRATCH_WORDS
EDGES = [0, 1, 2, 31, 32, 0x7F, 0x80, 0x8000, 0x7FFF_FFFF, 0x8000_0000, 0xFFFF_FFFF, 0xFF00_00FF]

# (funct7, funct3), from the RISC-V specifications.
TWO_REGISTERS = [
    *((funct7, funct3) for funct7 in (0x00, 0x01) for funct3 in range(8)),
    (0x20, 0),
    (0x20, 5),
]
ZB_TWO_REGISTERS = {
    (0x10, 2): lambda a, b: (a << 1) + b,
    (0x10, 4): lambda a, b: (a << 2) + b,
    (0x10, 6): lambda a, b: (a << 3) + b,
    (0x20, 4): lambda a, b: ~(a ^ b),
    (0x20, 6): lambda a, b: a | ~b,
    (0x20, 7): lambda a, b: a & ~b,
    (0x05, 4): lambda a, b: min(a, b, key=signed),
    (0x05, 5): min,
    (0x05, 6): lambda a, b: max(a, b, key=signed),
    (0x05, 7): max,
    (0x30, 1): lambda a, b: a << b % 32 | a >> 32 - b % 32,
    (0x30, 5): lambda a, b: a >> b % 32 | a << 32 - b % 32,
}
# (the twelve bits above rs1, funct3, opcode)
ZB_ONE_REGISTER = {
    (0x600, 1, 0x13): lambda a: 32 - a.bit_length(),
    (0x601, 1, 0x13): lambda a: (a & -a).bit_length() - 1 if a else 32,
    (0x602, 1, 0x13): int.bit_count,
    (0x604, 1, 0x13): lambda a: (a & 0xFF ^ 0x80) - 0x80,
    (0x605, 1, 0x13): lambda a: (a & 0xFFFF ^ 0x8000) - 0x8000,
    (0x080, 4, 0x33): lambda a: a & 0xFFFF,
    (0x287, 5, 0x13): lambda a: int.from_bytes(bytes(b and 255 for b in a.to_bytes(4))),
    (0x698, 5, 0x13): lambda a: int.from_bytes(a.to_bytes(4), "little"),
    **{(0x600 | n, 5, 0x13): (lambda a, n=n: a >> n | a << 32 - n) for n in (0, 1, 13, 31)},
}


def signed(word):
    return word - (word >> 31 << 32)


def encode(top, rs1, funct3, rd, opcode):
    return (top & 0xFFF) << 20 | rs1 << 15 | funct3 << 12 | rd << 7 | opcode


def instruction(rng, left):
    rd, rs1, rs2 = (rng.choice([0, *REGISTERS]) for _ in range(3))
    size = rng.randrange(3)
    offset = rng.randrange(0, SCRATCH_WORDS * 4, 1 << size)
    skip = 4 * rng.randint(1, min(left, 7))
    match rng.randrange(12):
        case 0 | 1 | 2:
            funct7, funct3 = rng.choice(TWO_REGISTERS)
            return encode(funct7 << 5 | rs2, rs1, funct3, rd, 0x33)
        case 3:
            return encode(rng.getrandbits(12), rs1, rng.choice([0, 2, 3, 4, 6, 7]), rd, 0x13)
        case 4:
            top, funct3 = rng.choice([(0, 1), (0, 5), (0x400, 5)])
            return encode(top | rng.randrange(32), rs1, funct3, rd, 0x13)
        case 5:
            return rng.getrandbits(20) << 12 | rd << 7 | 0x37
        case 6:
            return encode(offset, BASE, size + rng.choice([0, 4] if size < 2 else [0]), rd, 0x03)
        case 7:
            return encode(offset & ~31 | rs2, BASE, size, offset & 31, 0x23)
        case 8:
            if rng.random() < 0.2:
                return skip << 20 | 0x6F
            return encode(rs2, rs1, rng.choice([0, 1, 4, 5, 6, 7]), skip, 0x63)
        case 9:
            return encode(rng.choice([1, *range(0, 32, 4)]) << 7 | rs2, BASE, 2, rd, 0x2F)
        case 10:
            funct7, funct3 = rng.choice(list(ZB_TWO_REGISTERS))
            return encode(funct7 << 5 | rs2, rs1, funct3, rd, 0x33)
    top, funct3, opcode = rng.choice(list(ZB_ONE_REGISTER))
    return encode(top, rs1, funct3, rd, opcode)


def zb_meaning(word):
    """Unicorn has no Zba or Zbb, so those few follow the specification's own definitions."""
    funct3, opcode = word >> 12 & 7, word & 0x7F
    if one := ZB_ONE_REGISTER.get((word >> 20, funct3, opcode)):
        return lambda a, _: one(a)
    return ZB_TWO_REGISTERS.get((word >> 25, funct3)) if opcode == 0x33 else None


def by_unicorn(stream, state):
    code, memory, nothing = 0x1000, 0x8000, 0x13
    machine = unicorn.Uc(unicorn.UC_ARCH_RISCV, unicorn.UC_MODE_RISCV32)
    machine.mem_map(0, 0x10000)
    machine.mem_write(
        code, struct.pack(f"<{LENGTH}I", *(nothing if zb_meaning(w) else w for w in stream))
    )
    machine.mem_write(memory, struct.pack(f"<{SCRATCH_WORDS}I", *state[32:]))
    x0 = riscv_const.UC_RISCV_REG_X0
    for register in REGISTERS:
        machine.reg_write(x0 + register, state[register])
    machine.reg_write(x0 + BASE, memory)
    at = code
    while at < code + 4 * LENGTH:
        word = stream[(at - code) // 4]
        if meaning := zb_meaning(word):
            a, b = (machine.reg_read(x0 + (word >> shift & 31)) for shift in (15, 20))
            if rd := word >> 7 & 31:
                machine.reg_write(x0 + rd, meaning(a, b) % 2**32)
            at += 4
        else:
            machine.emu_start(at, code + 4 * LENGTH, count=1)
            at = machine.reg_read(riscv_const.UC_RISCV_REG_PC)
    after = [machine.reg_read(x0 + r) if r in REGISTERS else state[r] for r in range(32)]
    return after + list(
        struct.unpack(f"<{SCRATCH_WORDS}I", machine.mem_read(memory, SCRATCH_WORDS * 4))
    )


def as_function(name, stream):
    """Loads the registers from the state that a0 points at, and stores them back at the end."""
    lines = [
        f"{name}: addi sp, sp, -128",
        *(f"sw x{r}, {4 * r}(sp)" for r in REGISTERS),
        "addi x31, a0, 128",
        *(f"lw x{r}, {4 * r - 128}(x31)" for r in REGISTERS),
        *(f".word {word}" for word in stream),
        *(f"sw x{r}, {4 * r - 128}(x31)" for r in REGISTERS),
        *(f"lw x{r}, {4 * r}(sp)" for r in REGISTERS),
        "addi sp, sp, 128",
        "ret",
    ]
    return f'asm(".text\\n{"; ".join(lines)}");\nextern "C" void {name}(uint32_t);\n'


@pytest.mark.parametrize("seed", [1, 2])
def test_random_streams_match_unicorn(tmp_path, seed):
    rng = random.Random(seed)
    streams = [[instruction(rng, LENGTH - at) for at in range(LENGTH)] for _ in range(STREAMS)]
    states = [
        [rng.choice([rng.choice(EDGES), rng.getrandbits(32)]) for _ in range(WORDS)]
        for _ in streams
    ]
    calls = "".join(
        f"stream{n}(get_arg_val<uint32_t>(0) + {n * WORDS * 4});" for n in range(STREAMS)
    )
    source = "".join(as_function(f"stream{n}", stream) for n, stream in enumerate(streams))
    (tmp_path / "reader.cpp").write_text(f"{source}void kernel_main() {{ {calls} }}\n")

    with km.Session() as session:
        memory = session.tensor(np.array(states), "uint32", shard_grid=(1, 1))
        program = km.Program("streams", {"reader": tmp_path / "reader.cpp"})
        session.launch(program, 1, {0: {"reader": [memory.address]}})
        results = memory.read().tolist()
    for stream, state, result in zip(streams, states, results, strict=True):
        assert result == by_unicorn(stream, state)
        assert result != state


@pytest.mark.parametrize("level", ["O0", "O2", "Oz"])
def test_software_arithmetic_is_ieee(bench, level):
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, 64)).astype(np.float32)
    memory = bench.session.tensor([[*a, *b, *[0] * 192]], "float32", shard_grid=(1, 1))
    bench.launch(
        opt={"reader": level},
        defines={"MEMORY": memory.address},
        reader="""
            #include <cmath>
            struct Scale {
                virtual float by(float x) const { return x * factor; }
                float factor = get_absolute_logical_x() + 3;
            };
            const Scale scale;
            ---
            float* values = reinterpret_cast<float*>(MEMORY);
            for (int i = 0; i < 64; ++i) {
                values[128 + i] = values[i] / values[64 + i] + scale.by(values[i]);
                values[192 + i] = std::sqrt(std::abs(values[i]));
                values[256 + i] = static_cast<float>((uint64_t{1} << 40) / (i + 3) % 1000);
            }""",
    )
    quotients = [2**40 // (i + 3) % 1000 for i in range(64)]
    expected = [*(a / b + a * np.float32(3)), *np.sqrt(np.abs(a)), *quotients]
    assert memory.read()[0, 128:].tolist() == expected


@pytest.mark.parametrize(("name", "kind"), [("float", np.float32), ("double", np.float64)])
def test_software_floats_round_huge_and_subnormal_results(bench, name, kind):
    rng, count, tiny = np.random.default_rng(0), 4096, np.finfo(kind).smallest_normal
    # Small whole numbers make ties, and the powers of two reach from normal results down to zero.
    a, b = rng.choice([*rng.normal(size=40), *range(-9, 10), np.inf], (2, count)).astype(kind)
    with np.errstate(all="ignore"):
        a = np.ldexp(a * tiny, rng.integers(-np.finfo(kind).nmant - 3, 4, count, np.int32))
        a[::2], b[::2] = np.frombuffer(rng.bytes(a.nbytes), kind).reshape(2, -1)
        a[:2], b[:2] = np.nextafter(2 * tiny, kind(0)), [2, -2]  # rounds up to a normal number
        expected = np.array([a / b, a * b, a + a[::-1]])
    words = np.array([a, b, a]).view(np.uint32).reshape(1, -1)
    memory = bench.session.tensor(words, "uint32", shard_grid=(1, 1))
    bench.launch(
        args={0: {"reader": [memory.address]}},
        reader=f"""
            {name} *a = get_arg_val<{name}*>(0), *b = a + {count}, *c = b + {count};
            for (int i = 0; i < {count}; ++i) c[i] = a[i] + a[{count} - 1 - i];
            for (int i = 0; i < {count}; ++i) {{
                const {name} quotient = a[i] / b[i];
                b[i] *= a[i];
                a[i] = quotient;
            }}""",
    )
    got = memory.read().view(kind).reshape(3, count)
    np.testing.assert_array_equal(got, expected)
    assert (np.signbit(got) == np.signbit(expected))[~np.isnan(expected)].all()
