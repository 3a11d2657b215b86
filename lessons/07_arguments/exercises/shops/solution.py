import numpy as np

import komorebi as km
from komorebi.course import cells


def takings(session, address, days, rates, questions):
    """The kernel's result for each (core, correction) in `questions`."""

    def for_core(core):
        rate_bits = np.float32(rates[core]).view(np.uint32)
        return [], [address, rate_bits], []

    program = km.Program(
        "takings",
        kernels={"writer": cells / "takings.cpp"},
        args=for_core,
        compile_args={"writer": [days]},
    )
    run = session.load(program)
    answers = []
    for core, correction in questions:
        correction_bits = np.int32(correction).view(np.uint32)
        handle = run.submit(1, group=(core, 1), args=[correction_bits], result=True)
        answers.append(run.wait(handle).result)
    run.stop()
    return answers
