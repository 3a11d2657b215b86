"""Whatever a kernel does, the host gets a result or a report. KM_FUZZ_ROUNDS makes it longer."""

import os
import random

import komorebi as km
from support.bench import buffer

ROUNDS = int(os.environ.get("KM_FUZZ_ROUNDS", "300"))
CALLS = 24
# Makes the calls that its arguments describe, eight words each.
CALLER = """
    for (uint32_t call = 0; call < CALLS; ++call) {
        const auto word = [&](uint32_t index) { return get_arg_val<uint32_t>(call * 8 + index); };
        km::detail::call(word(7), word(0), word(1), word(2), word(3), word(4), word(5), word(6));
    }"""


def survive(bench, program, cores, args, seed):
    """True if it ran to its end."""
    options = {"checks": "warn", "seed": seed, "deadline": 0.001, "timeout": None, "trace": 1}
    try:
        bench.session.launch(program, cores, args, **options).trace()
    except km.KernelFailed as error:
        failure = error
    else:
        return True
    assert failure.findings, f"seed {seed}: {failure}"
    assert len(failure.trace.events) > 0
    return False


def test_random_calls(bench, capsys):
    program = bench.program(
        **dict.fromkeys(("reader", "writer", "compute"), CALLER),
        defines={"CALLS": CALLS},
        buffers=[
            buffer(0),
            buffer(1, 3, 2048, "bfloat16"),
            buffer(2, 1, 8),
            buffer(3, 2, 1088, "bfp8_b"),
        ],
    )
    first_buffer = 1_572_864 - bench.session.l1()[1]
    addresses = [0x1000, first_buffer, 1_572_864, 0xFFB0_0000, 0xFFB0_2000, bench.source.address]
    corners = [(x | y << 6) << 4 for x, y in ((1, 2), (2, 2), (17, 12), (0, 0), (63, 63))]
    numbers = [*range(1, 32), *range(64, 84), *range(192, 200)]

    def word(rng):
        return rng.choice(
            [
                *[rng.randrange(4)] * 6,
                rng.choice([16, 64, 2048, 4096, 2**31, 2**32 - 1, 1 << 17, 3 << 17]),
                rng.choice(addresses) + rng.choice([0, 0, -4, 1, 4096]),
                rng.choice(corners) | rng.choice(corners) << 12,
                rng.getrandbits(rng.choice([8, 16, 32])),
            ]
        )

    for seed in range(ROUNDS):
        rng = random.Random(seed)

        def calls(rng=rng):
            rows = ([*(word(rng) for _ in range(7)), rng.choice(numbers)] for _ in range(CALLS))
            return [value for row in rows for value in row]

        survive(bench, program, 2, {core: [calls(), calls(), calls()] for core in (0, 1)}, seed)
    assert (bench.session.tensor(bench.values, "uint32").read() == bench.values).all()


def test_random_instructions(bench):
    rng = random.Random(0)
    opcodes = [0x03, 0x0F, 0x13, 0x13, 0x17, 0x23, 0x2F, 0x33, 0x33, 0x37, 0x63, 0x67, 0x6F, 0x73]
    words = [
        rng.getrandbits(32) & rng.choice([0xFFFFFF80, 0x01FFBF80, 0x00F7AF80]) | rng.choice(opcodes)
        for _ in range(ROUNDS * 8)
    ]
    program = bench.program(
        reader=f"""
            asm(".text\\nnoise: .word {", ".join(map(str, words))}");
            extern "C" uint32_t noise[];
            ---
            reinterpret_cast<void (*)()>(noise + get_arg_val<uint32_t>(0))();"""
    )
    ended = [
        survive(bench, program, 1, {0: {"reader": [8 * seed]}}, seed) for seed in range(ROUNDS)
    ]
    assert not all(ended)
