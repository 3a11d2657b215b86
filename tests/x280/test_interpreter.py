"""RV64IMAFD, against unicorn on seeded random streams of instructions."""

import random

import numpy as np
import pytest

from support.riscv import VALUES, by_unicorn, stream, table_and_log


@pytest.mark.parametrize("reads_flags", [False, True], ids=["host floats", "exact flags"])
@pytest.mark.parametrize("seed", range(4))
def test_a_random_stream_gives_what_unicorn_does(x280, seed, reads_flags):
    rng = random.Random(seed)
    words, steps = stream(rng, reads_flags)
    memory = table_and_log(rng)
    x280.words(
        f"""
        asm(".text; stream: mv x5, a0; addi x6, a0, {8 * VALUES};"
            ".word {",".join(map(str, words))}; ret");
        void stream(void*);
        ---
        stream(kmx_region(0, 0));""",
        regions={"data": memory},
    )
    got, expected = x280.run.thread.read("data").view(np.uint64), by_unicorn(words, memory)
    for at in np.flatnonzero(got[VALUES:] != expected[VALUES:]):
        step = [hex(word) for word in steps[at // 3]]
        assert hex(got[VALUES + at]) == hex(expected[VALUES + at]), (step, at % 3)
    assert np.array_equal(got, expected)


def test_boxing_and_signalling_nans_where_unicorn_is_out_of_date(x280):
    main = """
        uint64_t boxed, unboxed, least;
        asm("fmv.w.x ft0, %1; fadd.s ft0, ft0, ft0; fmv.x.d %0, ft0"
            : "=r"(boxed) : "r"(0x3F800000) : "ft0");
        asm("fmv.d.x ft0, %1; fadd.s ft0, ft0, ft0; fmv.x.w %0, ft0"
            : "=r"(unboxed) : "r"(0x3F800000) : "ft0");
        asm("fmv.w.x ft0, %1; fmv.w.x ft1, %2; fmin.s ft0, ft0, ft1; fmv.x.w %0, ft0"
            : "=r"(least) : "r"(0x7F800001), "r"(5) : "ft0", "ft1");
        RESULT(boxed >> 32, boxed, unboxed, least);"""
    assert x280.words(main) == [0xFFFFFFFF, 0x40000000, 0x7FC00000, 5]
