"""Against Tenstorrent's simulator, whose results record_ttsim.py has stored."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from compute import recordings
from compute.exact_cases import ALL_CASES, CASES, EDGE_CASES, result_of

RECORDED = recordings.load()


def test_every_case_is_recorded_with_its_versions():
    assert set(RECORDED) == set(recordings.versions()) == set(ALL_CASES)


@pytest.mark.parametrize("name", CASES)
def test_the_bits_are_the_simulators(core, name):
    difference = recordings.difference(result_of(core, name), RECORDED[name])
    assert not difference, difference


@pytest.mark.parametrize("name", EDGE_CASES)
def test_edge_values_agree_with_the_simulator(core, name):
    steps = 3 if name.endswith("dest 32") else 0
    difference = recordings.difference(result_of(core, name), RECORDED[name], steps)
    assert not difference, difference


@pytest.mark.parametrize("refusal", ["KM_NO_AVX2", "KM_NO_AVX512"])
def test_the_narrower_paths_give_the_same_bits(refusal, tmp_path):
    script = """
import pathlib, sys, numpy
from compute.exact_cases import CASES, result_of
from support.tiles import Core
folder = pathlib.Path(sys.argv[1])
core = Core(folder)
numpy.savez(folder / "results.npz", **{name: result_of(core, name) for name in CASES})
"""
    environment = os.environ | {refusal: "1", "PYTHONPATH": str(Path(__file__).parents[1])}
    subprocess.run([sys.executable, "-c", script, tmp_path], env=environment, check=True)
    with np.load(tmp_path / "results.npz") as results:
        differences = {name: recordings.difference(results[name], RECORDED[name]) for name in CASES}
    assert {name: text for name, text in differences.items() if text} == {}


@pytest.mark.parametrize(("format", "one"), [("float32", "0x3f800000"), ("bfp8_b", "0x7f40")])
def test_a_difference_names_its_element(core, format, one):
    values = np.zeros((2, 32, 32))
    values[1, 3, 16] = 1
    changed, zeros = (recordings.bits_of(core.tiles(v, format)) for v in (values, 0 * values))
    told = recordings.difference(changed, zeros)
    assert f"in tile 1 at row 3, column 16, is {one} and was recorded as 0x0" in told
