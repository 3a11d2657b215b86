"""Seeded randomness for the fuzz tests."""

import os
import random
import re

import komorebi as km
from komorebi_widgets import BufferView, CardView, Timeline


def rounds(quick):
    """A generator of random numbers for each round. KM_FUZZ_ROUNDS overrides their count, and
    KM_FUZZ_SEED is the first one's seed. The last seed that a failed test printed is to blame.
    """
    first = int(os.environ.get("KM_FUZZ_SEED", "0"))
    for seed in range(first, first + int(os.environ.get("KM_FUZZ_ROUNDS", quick))):
        print(f"seed {seed}", flush=True)
        yield random.Random(seed)


def enumerators(header, name):
    """An enum of the card's private headers, so that a new call is fuzzed too."""
    text = (km.abi.headers().device[0].parents[1] / "virtual" / header).read_text()
    body = re.search(rf"enum {name}\b[^{{]*\{{(.*?)\}}", re.sub(r"//.*", "", text), re.DOTALL)[1]
    numbers, number = {}, -1
    for enumerator, given in re.findall(r"k(\w+)(?: = (\d+))?", body):
        numbers[enumerator] = number = int(given or number + 1)
    return numbers


def wild(rng, bits=32):
    edge = (1 << rng.randrange(bits + 1)) + rng.choice([-4, -1, 0, 0, 1])
    return rng.choice([edge, -rng.randrange(5), rng.randrange(70), rng.getrandbits(bits)]) % 2**bits


def instruction(rng, opcodes):
    """A RISC-V word. Clearing some fields makes a legal one likelier."""
    fields = rng.choice([0xFFFFFF80, 0x03FFFF80, 0x01FFBF80, 0x00F7AF80, 0xF81FBF80])
    return rng.getrandbits(32) & fields | rng.choice(opcodes)


def damaged(rng, content):
    """The bytes cut short, or with some of them changed, dropped or repeated."""
    changed = bytearray(content)
    for _ in range(rng.choice([1, 1, 2, 8])):
        at, count = rng.randrange(len(changed) or 1), rng.choice([1, 1, 2, 4, 64])
        old = changed[at : at + count]
        changed[at : at + count] = rng.choice(
            [
                *[bytes(byte ^ 1 << rng.randrange(8) for byte in old)] * 4,
                *(bytes([fill]) * len(old) for fill in (0, 0x7F, 0xFF)),
                b"",
                old * 2,
            ]
        )
    return bytes(changed[: rng.randrange(len(changed) + 1)] if rng.random() < 0.1 else changed)


def look_at(trace, folder):
    """Everything that reads a trace."""
    trace.transfers()
    trace.to_perfetto(folder / "perfetto.json")
    for handle in set(trace.select("take", "report")["link"].tolist()):
        trace.phases(handle)
    for finding in trace.findings:
        str(finding)
    for kind in (BufferView, CardView, Timeline) if trace.card == "virtual" else (BufferView,):
        view = kind(trace)
        assert view.sentence
        view.close()
