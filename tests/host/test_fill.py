"""`load`'s `fill`, and what else a new run starts from."""

import numpy as np
import pytest

import komorebi as km


def test_fill_sets_tensors_even_while_the_last_run_is_loaded(bench):
    session, values = bench.session, np.arange(40 * 50).reshape(40, 50)
    padded, whole = (session.tensor(np.ones((40, 50)), "uint32", "tile") for _ in range(2))
    program = bench.program(resident=True, writer="")
    session.load(program)
    session.load(program, fill={padded: 7, whole: values}).stop()
    assert np.array_equal(padded.read(), np.pad(np.full((40, 50), 7), [(0, 24), (0, 14)]))
    assert np.array_equal(whole.read()[:40, :50], values)


def test_a_bad_fill_changes_nothing(bench):
    session, program = bench.session, bench.program(resident=True, writer="")
    kept, wrong, freed = (session.tensor([[1, 2]], "uint32") for _ in range(3))
    freed.free()
    run = session.load(program)
    with km.Session() as other:
        for fill, kind, text in [
            ([kept], TypeError, "fill must map tensors"),
            ({kept: 0, "wrong": 0}, TypeError, "fill must map tensors"),
            ({kept: 0, wrong: [1, 2, 3]}, ValueError, "shape"),
            ({kept: 0, freed: 0}, km.KomorebiError, "freed"),
            ({kept: 0, other.tensor([1], "uint32"): 0}, km.KomorebiError, "another session"),
        ]:
            with pytest.raises(kind, match=text):
                session.load(program, fill=fill)
    run.wait(run.submit(1, (0, 1)))
    run.stop()
    assert kept.read().tolist() == [[1, 2]]


def test_a_region_holds_nothing_of_the_last_runs(bench, tmp_path):
    for body, expected in [("*(int*)kmx_region(0, NULL) = 5;", 5), ("", 0)]:
        source = f'#include "kmx.h"\nint kmx_main(int core) {{ {body} return 0; }}'
        (tmp_path / "thread.c").write_text(source)
        program = bench.program(resident=True, writer="")
        program.thread(sources=[tmp_path / "thread.c"], regions={"data": 4})
        run = bench.session.load(program)
        run.thread_result()
        run.stop()
        assert run.thread.read("data")[0] == expected
