"""Whatever a Tensix kernel does, the host gets a result or a report."""

import pytest

import komorebi as km
from support import random_calls
from support.fuzz import instruction, look_at, rounds

KERNELS = ("reader", "writer", "compute")
OPCODES = [0x03, 0x0F, 0x13, 0x13, 0x17, 0x23, 0x2F, 0x33, 0x33, 0x37, 0x63, 0x67, 0x6F, 0x73]


def ending(bench, program, rng, served=False):
    """The rule that ended the run, or None. Some traces are also saved and shown."""
    options = {"deadline": 0.001, "trace": 1, "seed": rng.choice([None, rng.getrandbits(64)])}
    options["checks"] = rng.choice(["error", "warn", "warn", "warn"])
    try:
        if served:
            run = bench.session.load(program, wait=0.0002, **options)
            handles = [run.submit(1, (0, 2)), run.submit(2, (0, rng.choice([1, 2])))]
            run.wait(handles, None)
            run.inspect((0, 2))
            run.stop(None)
        else:
            run = bench.session.launch(program, 2, timeout=None, **options)
    except km.KernelFailed as error:
        run, failure = None, error
    trace = run.trace() if run else failure.trace
    if rng.random() < 0.1:
        trace.save(bench.folder / "saved.trace")
        look_at(km.Trace.load(bench.folder / "saved.trace"), bench.folder)
    if run:
        return None
    assert failure.findings or failure.given_up
    return failure.findings[-1].rule if failure.findings else "gave up"


@pytest.mark.parametrize("served", [False, True])
def test_random_calls(bench, served):
    first_buffer = 1_572_864 - bench.session.l1()[1]
    words = {}
    program = bench.program(
        **dict.fromkeys(KERNELS, random_calls.KERNEL),
        buffers=random_calls.BUFFERS,
        args=lambda core: words.get(core, {}),
    )
    endings = set()
    for rng in rounds(200 if served else 300):
        for core in (0, 1):
            words[core] = [
                random_calls.arguments(rng, kernel, first_buffer, bench.source.address, served)
                for kernel in KERNELS
            ]
        endings.add(ending(bench, program, rng, served))
        bench.log.clear()
    assert len(endings) > 10
    assert (bench.session.tensor(bench.values, "uint32").read() == bench.values).all()


def test_random_instructions(bench):
    # Eight words, which start with registers that point into L1, local memory and the stack.
    noises = [[instruction(rng, OPCODES) for _ in range(8)] for rng in rounds(300)]
    listed = ", ".join(str(word) for noise in noises for word in noise)
    entry = [0]
    program = bench.program(
        reader=f"""
            asm(".text\\nnoise: .word {listed}");
            extern "C" uint32_t noise[];
            using Noise = void(uint32_t, uint32_t, void*, uint32_t, uint32_t, uint32_t);
            ---
            const auto start = reinterpret_cast<Noise*>(noise + get_arg_val<uint32_t>(0));
            start(get_write_ptr(0), 0xFFB01FFC, noise, 0x17FFFC, 1u << 31, ~0u);""",
        args=lambda core: {"reader": entry},
    )
    endings = set()
    for index, rng in enumerate(rounds(300)):
        entry[0] = 8 * index
        endings.add(ending(bench, program, rng))
    assert len(endings) > 3
