"""Copies, sums and bandwidth between DRAM and the cores."""

from figure import KERNELS, Figure, microseconds

import komorebi as km

READ, WRITE = 1, 2
PATTERNS = ("A", "B", "AB", "AAAB", "BBBA", "BBBBBAAA")
BY_PATTERN = {
    (READ, 8): (297.6, 95.5, 190.6, 381.1, 127.1),
    (READ, 120): (422.9, 245.9, 477.8, 498.9, 328.4),
    (WRITE, 8): (86.5, 300.8, 172.5, 115.2, 300.1, 224.1),
    (WRITE, 120): (178.2, 312.6, 354.8, 237.3, 413.4, 460.0),
}


def load(session, kernel, tensor, pages):
    halves = km.BufferPair(0, 1, tensor.dtype, tensor.page_bytes, pages)
    kernels = {"movement": KERNELS / kernel}
    arguments = {"movement": tensor.accessor_args()}
    return session.load(km.Program(kernel, kernels, [halves], compile_args=arguments))


def tensors(session, tiles, dtype):
    return [session.empty((tiles * 32, 32), dtype, "tile") for _ in range(2)]


def copies(session):
    source, target = tensors(session, 256, "uint32")
    ends = [source.address, target.address]
    for pages, silicon in ((1, 54.6), (2, 32.9), (8, 32.6)):
        run = load(session, "copy.cpp", source, pages)
        model = microseconds(run, 1, (0, 1), [*ends, 64, 1])
        yield Figure(
            f"Copying 64 tiles through a {pages}-page buffer", "µs", silicon, model, pages < 8
        )
        if pages == 1:
            model = sum(microseconds(run, 1, (0, 1), [*ends, 1, 1]) for _ in range(8))
            yield Figure("Copying 8 tiles by 8 commands", "µs", 19.1, model)
            yield Figure(
                "Copying 8 tiles by one command",
                "µs",
                8.2,
                microseconds(run, 1, (0, 1), [*ends, 8, 1]),
            )
        run.stop()
    run = load(session, "streams.cpp", source, 16)
    for letters, silicon in (("A", 39.6), ("AB", 21.6)):
        model = microseconds(run, 1, (0, 1), [*ends, km.Pattern(letters).word])
        yield Figure(f"Streaming a copy of 256 tiles, pattern {letters}", "µs", silicon, model)
    run.stop()


def sums(session):
    source, target = tensors(session, 48, "bfloat16")
    program = km.Program(
        "sum",
        {role: KERNELS / f"sum_{role}.cpp" for role in ("movement", "compute")},
        [km.Buffer(index, "bfloat16", 2048, pages) for index, pages in ((0, 2), (1, 7), (16, 1))],
        compile_args={"movement": source.accessor_args()},
    )
    run = session.load(program)
    for what, silicon, cores, *words in (
        ("Summing 48 tiles, group of 1", 25.7, 1, 48, 0, 0),
        ("Summing 48 tiles, group of 8", 6.9, 8, 48, 0, 0),
        ("Summing their squares, group of 1", 25.8, 1, 48, 0, 1),
        ("Summing their squares, group of 8", 7.1, 8, 48, 0, 1),
        ("Reducing a tile from each of 8 cores, to an owner", 5.1, 8, 8, 0, 0),
        ("Reducing a tile from each of 8 cores, by a tree", 4.6, 8, 8, 1, 0),
    ):
        model = microseconds(
            run, 1, (0, cores), [source.address, target.address, *words], exclusive=True
        )
        yield Figure(what, "µs", silicon, model, True)
    run.stop()


def bandwidths(session):
    source, target = tensors(session, 120 * 512, "bfloat16")

    def rate(handler, cores, *words):
        return (
            cores * tiles_for(cores) * 2048 / microseconds(run, handler, (0, cores), words) / 1000
        )

    def tiles_for(cores):
        return 512 if cores == 120 else 4096

    def moved(direction, cores, block, letters):
        return rate(
            direction, cores, source.address, tiles_for(cores), block, km.Pattern(letters).word
        )

    run = load(session, "bandwidth.cpp", source, 128)
    for direction, verb, measured in (
        (READ, "reading", (22.1, 46.0, 63.1)),
        (WRITE, "writing", (36.7, 54.9, 62.6)),
    ):
        for block, silicon in zip((8, 32, 128), measured, strict=True):
            model = moved(direction, 1, block, "A")
            yield Figure(
                f"One mover {verb}, {block} tiles to a barrier", "GB/s", silicon, model, block != 32
            )
    both = moved(READ, 1, 32, "AB") / moved(READ, 1, 32, "A")
    yield Figure("Both movers reading, over one", "times", 1.95, both)
    for (direction, cores), measured in BY_PATTERN.items():
        for letters, silicon in zip(PATTERNS, measured, strict=False):
            what = (
                f"{cores} cores {'reading' if direction == READ else 'writing'}, pattern {letters}"
            )
            yield Figure(
                what,
                "GB/s",
                silicon,
                moved(direction, cores, 32, letters),
                silicon in (498.9, 460.0, 178.2),
            )
    run.stop()

    run = load(session, "copy.cpp", source, 64)
    for cores, silicon in ((1, 45.5), (8, 224.5), (120, 225.6)):
        model = rate(1, cores, source.address, target.address, tiles_for(cores), 32)
        yield Figure(f"Copying in blocks of 32 tiles, group of {cores}", "GB/s", silicon, model)
    run.stop()


def figures(session):
    yield from copies(session)
    yield from sums(session)
    yield from bandwidths(session)
