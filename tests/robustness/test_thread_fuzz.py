"""Whatever an X280 thread does, the host gets a result or a report."""

import contextlib

import numpy as np

import komorebi as km
from support.fuzz import enumerators, instruction, look_at, rounds, wild

NUMBERS = enumerators("x280_abi.h", "KmxCall")
# An argument is an offset from one of these.
BASES = ("0", "scratch", "stack", "data", "job", "command", "pull")
# Twelve words a call: its number, a mask of the cores that make it, and five bases and offsets.
CALLER = """
    static uint32_t scratch[64];
    static kmx_pull pull[] = {{.units = 9, .per = 2}};
    static km_command_t command[] = {{.hdr = 1, .group = 2 << 16}};
    static void job(void);
    static void make_calls(uint64_t who) {
        uint64_t bytes, stack[8] = {0};
        const uint64_t *call = kmx_region(0, &bytes), *end = call + bytes / 8;
        void* data = kmx_region(1, 0);
        const void* bases[] = {BASES};
        for (; call < end; call += 12) {
            if (!(call[1] & who)) continue;
    #define ARGUMENT(n) \\
        register uint64_t a##n asm("a" #n) = (uint64_t)bases[call[2 + 2 * n]] + call[3 + 2 * n]
            ARGUMENT(0); ARGUMENT(1); ARGUMENT(2); ARGUMENT(3); ARGUMENT(4);
            register uint64_t a7 asm("a7") = call[0];
            asm volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a3), "r"(a4), "r"(a7)
                         : "memory");
        }
    }
    static void job(void) { make_calls(2); }
    ---
    command->hdr |= WORD(0) << 8;
    command->group ^= WORD(1);
    make_calls(kmx_cluster() == kmx_lead() ? 1 : 4);""".replace("BASES", ", ".join(BASES))
LEAD, WORKERS, FOLLOWER = 1, 2, 4
PHRASES = [
    (LEAD, "Submit command scratch; Wait small -1 stack; Poll data"),
    (LEAD, "Submit command data; Submit command 0; Submit command stack; Poll stack"),
    (LEAD, "Fork job; Join"),
    (LEAD, "ForkAll job small flag command; PortOpen; PortTold small data; Join stack"),
    (LEAD, "PullBegin pull; ForkAll job 0 1 command; PullCount; Join data; PullSpoilt flag"),
    (FOLLOWER, "NextJob stack; PortOpen; Join"),
    (WORKERS, "PullSettings stack; PullCount; PortOpen; PortCores; PortOwner small"),
    (7, "PortTell small 1; PortTold small stack; PortAsked small data; PortAnswer small 1"),
    (7, "Region flag data; Sweep 1 small 256 flag; Result 0 data small"),
    (7, "Args; Progress small; Time; StopRequested; Cluster; Clusters"),
]
READER = "port.tell(1, 2, 3);"
OPCODES = [0x03, 0x07, 0x0F, 0x13, 0x17, 0x1B, 0x23, 0x27, 0x2F, 0x33, 0x37, 0x3B, 0x63, 0x67]
OPCODES += [0x43, 0x47, 0x4B, 0x4F, 0x53, 0x53, 0x53, 0x53, 0x6F, 0x73]


def calls(rng):
    wildness, words = rng.choice([0, 0.02, 0.2]), []
    for who, phrase in (rng.choice(PHRASES) for _ in range(rng.randint(1, 10))):
        for name, *given in (call.split() for call in phrase.split(";")):
            if rng.random() < wildness:
                words += [rng.choice(list(NUMBERS.values())), rng.randrange(8)]
            else:
                words += [NUMBERS[f"Kmx{name}"], who]
            for word in [*given, *"00000"][:5]:
                if rng.random() < wildness:
                    words += [rng.randrange(len(BASES)), wild(rng, 64)]
                elif word in BASES:
                    words += [BASES.index(word), 0]
                else:
                    values = {"small": rng.randrange(3), "flag": rng.randrange(2)}
                    words += [0, values[word] if word in values else int(word) % 2**64]
    return np.array(words, np.uint64)


def ending(x280, program, rng):
    """The rules that the run broke."""
    checks = rng.choice(["error", "warn"])
    run = x280.session.load(program, checks=checks, seed=rng.getrandbits(8), deadline=0.001)
    for call in (lambda: run.thread_results(0.05), run.stop):
        with contextlib.suppress(km.ThreadFailed, km.KernelFailed):
            call()
    assert repr(run).endswith("ended>")
    assert len(run.thread.read("data")) == 250
    trace = run.trace()
    if rng.random() < 0.1:
        trace.save(x280.folder / "saved.trace")
        look_at(km.Trace.load(x280.folder / "saved.trace"), x280.folder)
    return {finding.rule for finding in run.findings}


def test_random_calls(x280):
    broken = set()
    for rng in rounds(100):
        program = x280.program(
            CALLER,
            reader=READER,
            serve=rng.choice([False, {0: (1, 0), 1: (1, 1), 2: (1, 0)}]),
            clusters=rng.choice([[1], [1, 2], [1, 2, 3]]),
            regions={"calls": calls(rng), "data": 250},
            words=[rng.choice([0, 0, 2, 4, 8, 14]), rng.choice([0, 0, 0, wild(rng)])],
            deadline=0.002,
        )
        broken |= ending(x280, program, rng)
    assert len(broken) > 3


def test_random_instructions(x280):
    # Each ends in a breakpoint.
    noises = [[instruction(rng, OPCODES) for _ in range(3)] + [0x100073] for rng in rounds(200)]
    broken = set()
    for index, rng in enumerate(rounds(200)):
        batch = noises[index - index % 4000 :][:4000]  # what fits a cluster's memory
        main = f"""
            asm(".text\\nnoise: .word {", ".join(str(w) for noise in batch for w in noise)}");
            extern uint32_t noise[];
            typedef void Noise(void*, void*, void*, uint64_t, uint64_t, double, double, float);
            ---
            char* data = kmx_region(0, 0);
            ((Noise*)(noise + WORD(0)))(data, data + 248, noise, 1ull << 63, -1, 1e308, 1e-310, -1);
        """
        program = x280.program(main, regions={"data": 250}, words=[index % 4000 * 4])
        broken |= ending(x280, program, rng)
    assert len(broken) > 2
