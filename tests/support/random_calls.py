"""A Tensix kernel that makes whichever calls its arguments describe, and random such arguments."""

from support.bench import buffer
from support.fuzz import enumerators, wild

NUMBERS = {
    **enumerators("abi.h", "Call"),
    **enumerators("compute_abi.h", "ComputeCall"),
    **enumerators("x280_abi.h", "KmxPortCall"),
}
BUFFERS = [
    *(buffer(0, 2, 2048, "bfloat16"), buffer(1, 3, 4096, "float32"), buffer(2, 1, 8)),
    *(buffer(3, 2, 1088, "bfp8_b"), buffer(4, 4, 1024, "uint8"), buffer(5, 2, 4096, "int32")),
    buffer(6, 2, 576, "bfp4_b"),
]
_NAMES = ("port", "emit", "next", "slot", "in page", "broadcast_free", "broadcast_valid", "\\xff{}")
# Nine words a call: seven arguments, its number, and masks of the CPUs that make it and of the
# arguments that are offsets into `own`.
KERNEL = """
    #if defined(COMPILE_FOR_TRISC)
    constexpr uint32_t kCpu = 4 << COMPILE_FOR_TRISC;
    #else
    constexpr uint32_t kCpu = 1 << NOC_INDEX;
    #endif
    char own[16][16] = {NAMES};
    ---
    for (uint32_t at = 1; at < get_arg_val<uint32_t>(0); at += 9) {
        const uint32_t masks = get_arg_val<uint32_t>(at + 8);
        const auto word = [&](uint32_t index) {
            const uint32_t base = masks >> 8 >> index & 1 ? reinterpret_cast<uint32_t>(own) : 0;
            return base + get_arg_val<uint32_t>(at + index);
        };
        if (!(masks & kCpu)) continue;
        km::detail::call(word(7), word(0), word(1), word(2), word(3), word(4), word(5), word(6));
    }""".replace("NAMES", ", ".join(f'"{name}"' for name in _NAMES))

# What kernels do, as calls with their arguments. A word stands for one value in all of its phrase.
_ANYWHERE = [
    "Print name scratch small; Spin bytes; Clock; BufferMoves; TensorPages tensor",
    "Reserve in pages flag; WritePointer in; Push in pages",
    "WaitFront out pages flag; ReadPointer out; Pop out pages",
    "SetWritePointer in page; SetReadPointer out page",
    "HasRoom in pages; HasData out pages; FullPages in; BufferField in small",
    "WaitBufferChange in pages flag small name",
    "SetWord semaphore small; WaitWord semaphore small flag flag name",
    "WaitChange semaphore scratch pages name bytes",
    "Mark mark small in pages; Mark mark2 in small small",
    "Mark 0 refusal; GiveUp name in small pages",
]
_MOVER = [
    "Reserve in 1; Read remote place page bytes flags; Barrier 0 flag; Push in 1",
    "WaitFront out 1; Write remote place page bytes flags small; Barrier small flag; Pop out 1",
    "PageAddress tensor small bytes flag; Read remote place page bytes flags",
    "Mark 1 small flag 0; Mark 2; Write remote place page bytes flags small; Mark 3 flag in",
    "WriteWord semaphore place small 15 flags small; AtomicAdd semaphore place 1 0 flags small",
    "SetReadId small flag; Read remote place page bytes flags; IdIsDone small flag",
    "SetWriteId small flag; Write remote place page bytes flags small; IdBarrier small pages",
    "PortServed; PortSend flag small; PortReceive flag small scratch flag",
]
_COMPUTE = [
    "WaitFront in 1; Init operation flag; Acquire; Unpack operation in in2 0 0 small; "
    "Math operation small; VectorInit vector flag; Vector vector faces small 0 small bytes pages; "
    "Commit; WaitForMath; Reserve out 1; Pack 0 small out 0; Release; Push out 1; Pop in 1",
    "Startup in in2 out small; Reconfigure small in in2",
    "UnpackerMode small flag; PackerMode small; PackerMask small",
    "VectorGive vector bytes small; PackerAdds flag; PackerRelu small bytes",
    "UnpackRows in 0 pages flag; Math operation small; PackRows small 0 out 0 pages flag",
    "MailboxWrite 2 bytes; MailboxHasWord small; MailboxRead 1; AwaitUnits bytes; RemapDest flag; "
    "TensixSemaphore small 4 1 2",
    "Unpack operation in in2 flag 0 small; Math operation small; Pack 0 small out 0",
]
_UNPACK, _MATH, _PACK, _EVERY = 4, 8, 16, 31
_MADE_BY = {
    "MailboxWrite": _UNPACK,
    "MailboxRead": _MATH,
    **dict.fromkeys(("WaitFront", "Pop", "Unpack", "UnpackRows", "UnpackerMode"), _UNPACK),
    **dict.fromkeys(("Init", "Acquire", "Math", "VectorInit", "Vector", "Commit"), _MATH),
    **dict.fromkeys(("Reserve", "Push", "WaitForMath", "Pack", "PackRows", "Release"), _PACK),
}


def arguments(rng, kernel, first_buffer, tensor, served=False):
    """The words for one kernel. Most calls are plausible, or few would get past the first."""
    phrases = _ANYWHERE[:-1] + (_COMPUTE if kernel == "compute" else _MOVER) * 3
    chosen = [rng.choice(phrases) for _ in range(rng.randrange(7))]
    if kernel == "compute":
        chosen.insert(0, "Startup in in2 out 0")
    if served:
        chosen.insert(0, "TakeCommand scratch")
        chosen.insert(rng.randint(1, len(chosen)), "FinishCommand 1; TakeCommand scratch")
        chosen.append("FinishCommand 1; TakeCommand scratch")
    if rng.random() < 0.1:
        chosen.insert(rng.randint(0, len(chosen)), _ANYWHERE[-1])
    wildness, words = rng.choice([0, 0.01, 0.03, 0.3]), []
    for phrase in chosen:
        values = _plausible(rng, first_buffer, tensor)
        for name, *given in (call.split() for call in phrase.split(";")):
            row = [values[word] if word in values else int(word) for word in given]
            row += [0] * (7 - len(row))
            row = [wild(rng) if rng.random() < wildness else word for word in row]
            cpus = _MADE_BY.get(name, _EVERY) if kernel == "compute" else _EVERY
            if rng.random() < wildness:
                name, cpus = rng.choice([name, *NUMBERS]), rng.randrange(32)
            own = sum(1 << at for at, word in enumerate(given) if word in ("name", "scratch"))
            words += [*row, NUMBERS[name], cpus | own << 8]
    return [len(words), *words]


def _plausible(rng, first_buffer, tensor):
    def corner():
        return rng.choice([1, 1, 2, 2, 14]) | rng.choice([2, 2, 2, 11]) << 6

    starts = [first_buffer, first_buffer + 4096, 1_572_864 - 64]
    core = rng.choice(starts), (corner() | corner() << 12) << 4
    remote, place = rng.choice([core, (tensor, (17 | 12 << 6) << 4)])
    return {
        **{name: rng.choice([0, 0, 0, 1, 3, 4, 5, 6]) for name in ("in", "in2")},
        "out": rng.choice([0, 1, 1, 1, 3, 4, 5, 6]),
        "pages": rng.choice([1, 1, 1, 2]),
        "flag": rng.randrange(2),
        "small": rng.randrange(4),
        "bytes": rng.choice([4, 16, 64, 2048, 4096]),
        "name": 16 * rng.randrange(len(_NAMES)),
        "scratch": 16 * len(_NAMES),
        "semaphore": rng.choice([0x1000, 0x1010, 0x1180, 0x1400]),
        "page": rng.choice(starts),
        "tensor": tensor,
        "remote": remote,
        "place": place,
        "flags": rng.choice([0, 0, 0, 1, 1 << 8, 1 << 16, 1 << 17, 3 << 17]),
        **{name: rng.randrange(1, 13) for name in ("mark", "mark2")},
        "refusal": rng.randrange(25),
        "operation": rng.randrange(13) | rng.choice([0, 0, 1, 2, 3]) << 8 | rng.randrange(3) << 16,
        "vector": rng.randrange(256),
        "faces": rng.getrandbits(12),
    }
