"""Every operation against ttsim's recorded results, or else numpy. The bounds are the book's."""

import numpy as np
import pytest
from compute import recordings
from compute.vector import batches
from compute.vector.cases import BATCHES, run_by_ttsim
from compute.vector.formulas import FORMULAS

RECORDED = recordings.load_vectors()
# An error is counted as a share of the value, or of 1 if that is more. The two bounds are for a
# 16-bit and a 32-bit dest, as powers of two. Integers have none.
USUAL = (-7, -22)
FURTHER_FROM_NUMPY = {
    "addcdiv": (-7, -21),
    "rdiv": (-6, -22),
    "xlogy_binary": (-6, -22),
    "lgamma_stirling_float": (-5, -22),
    "i0": (-7, -13),
    "erfinv": (-7, -9),
    "softplus": (-7, -8),
    "logsigmoid": (-7, -7),
}
# Against ttsim. All others give the same bits, on special values too.
_NEAR = "cbrt sin cos tan atan sinh cosh tanh_derivative tanhshrink xielu lgamma_adjusted"
OF_TTSIM = {
    **dict.fromkeys([*_NEAR.split(), "logaddexp_binary", "logaddexp2_binary"], USUAL),
    "scaled exp": (None, -22),
    "gelu_tanh": (-7, -18),
    "i0": (-7, -13),
    "softplus": (-7, -10),
    "softcap": (-7, -8),
    "erf": (-7, -7),
    "logsigmoid": (-7, -7),
}


def entry(table, name, default=None):
    return table.get(name, table.get(name.partition("<")[0].partition(":")[0], default))


def worst_error(values, expected):
    """As a power of two. Where `expected` is not finite, nothing is asked."""
    errors = abs(values - expected) / np.maximum(abs(expected), 1)
    return np.log2(errors[np.isfinite(expected)].max())


def ordinary(case, tile):
    return tile if case.domain.startswith("plain") else tile[:, 16:]


def complaint_of_ttsim(batch, name, result):
    case = batch.cases[name]
    bits, recorded = case.part_of(result.bits), RECORDED[batch.title_of(name)]
    if (bound := entry(OF_TTSIM, name, (None, None))[batch.wide]) is None:
        return recordings.difference(bits[None], recorded[None])
    floats = (recorded.astype(np.uint32) << 32 - 8 * recorded.itemsize).view(np.float32)
    error = worst_error(ordinary(case, case.part_of(result.values)), ordinary(case, floats))
    return "" if error <= bound else f"2^{error:.1f} from ttsim"


def complaint_of_numpy(batch, name, result):
    case, formula = batch.cases[name], entry(FORMULAS, name)
    count = formula.nin if isinstance(formula, np.ufunc) else formula.__code__.co_argcount
    operands = batches.operands(case.domain, batch.source)[:count].astype(float)
    expected = formula(*(ordinary(case, tile) for tile in operands))
    error = worst_error(ordinary(case, result.values), expected)
    is_integer = result.values.dtype.kind != "f"
    bound = -np.inf if is_integer else entry(FURTHER_FROM_NUMPY, name, USUAL)[batch.wide]
    return "" if error <= bound else f"2^{error:.1f} from numpy"


@pytest.mark.parametrize("batch", BATCHES, ids=lambda one: one.title_of(next(iter(one.cases))))
def test_results_are_ttsims_or_near_numpys(core, batch):
    results = batches.run(core, batch, list(batch.cases))
    recorded = run_by_ttsim(batch)
    with np.errstate(all="ignore"):
        complaints = [(name, complaint_of_ttsim(batch, name, results[name])) for name in recorded]
        complaints += [
            (name, complaint_of_numpy(batch, name, result))
            for name, result in results.items()
            if name not in recorded or entry(FORMULAS, name)
        ]
    assert [one for one in complaints if one[1]] == []
