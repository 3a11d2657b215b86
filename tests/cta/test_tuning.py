import numpy as np
import pytest

import komorebi as km
from komorebi import cta
from support.cta import example, floats

SOURCE = """@autotune(B in [4, 64, 20000])
kernel k(x: tensor<f32>[N], out: tensor<f32>[N]) {
  var t = x[B * ctx.block.x :+ B]
  out[B * ctx.block.x :+ B] += %s
}"""


def test_candidates_are_ranked_by_card_time(session, capsys):
    x, out = floats(3001), np.ones(3001, np.float32)
    tuning = cta.compile(SOURCE % "t").autotune(session, lambda c: -(-3001 // c["B"]), x, out)
    assert (out == 1).all()
    times = {
        b: tuning.best.with_constants(B=b)
        .launch(session, -(-3001 // b), x, out.copy())
        .microseconds
        for b in (4, 64)
    }
    assert [(r.constants["B"], r.microseconds) for r in tuning.results] == sorted(
        times.items(), key=lambda item: item[1]
    )
    assert tuning.best.constants["B"] == min(times, key=times.get)
    [(constants, reason)] = tuning.skipped
    assert constants == {"B": 20000}
    assert "48 KB" in reason
    assert "Tuning k" in capsys.readouterr().err
    assert [bar.get_width() for bar in tuning.figure().axes[0].patches] == [*times.values()]
    assert tuning._repr_png_().startswith(b"\x89PNG")


def test_candidates_must_agree(session):
    kernel, x = cta.compile(SOURCE % "f32(iota(0))"), floats(100)
    with pytest.raises(
        km.KomorebiError, match=r"different answers: with B=64, out\[4\] is 4, but it is 0 with B=4"
    ):
        kernel.autotune(session, None, x, np.zeros_like(x), progress=False)


def test_a_given_constant_is_kept_and_the_grid_is_worked_out(session, logged):
    arrays = floats(9, 40), floats(40, 20), floats(9, 20)
    tuning = example("gemm", SIDE=8).autotune(session, None, *arrays, progress=False)
    assert sorted((r.constants["DEPTH"], r.grid) for r in tuning.results) == [
        (8, (3, 2, 1)),
        (16, (3, 2, 1)),
    ]
    assert logged == []


def test_a_search_that_cannot_run_says_why(session):
    with pytest.raises(cta.LaunchError, match="float64"):
        cta.compile(SOURCE % "t").autotune(session, None, np.zeros(4), np.zeros(4))
    space = "@autotune(A in [1, 99999999], B in [1, 99999999], C in [1, 9]) kernel k() {}"
    with pytest.raises(cta.LaunchError, match="at most 1,024"):
        cta.compile(space).autotune(session, 1)
