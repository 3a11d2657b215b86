"""Bit for bit against Tenstorrent's simulator.

ttsim_digests.json holds the start of the SHA-256 of each case's output pages. They are from the
same compute kernels and input pages, run through ttnn 0.81.1 on ttsim 1.10.0 (Blackhole).
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from support.exact_cases import CASES, digest, inputs_of

EXPECTED = json.loads((Path(__file__).parent / "ttsim_digests.json").read_text())


@pytest.mark.parametrize("name", CASES)
def test_the_bits_are_the_simulators(core, name):
    assert digest(core.run(CASES[name], *inputs_of(name)).read_bytes()) == EXPECTED[name]


@pytest.mark.parametrize("refusal", ["KM_NO_AVX2", "KM_NO_AVX512"])
def test_the_narrower_paths_give_the_same_bits(refusal, tmp_path):
    script = """
import json, pathlib, sys
from support.exact_cases import CASES, digest, inputs_of
from support.tiles import Core
core = Core(pathlib.Path(sys.argv[1]))
print(json.dumps({n: digest(core.run(k, *inputs_of(n)).read_bytes()) for n, k in CASES.items()}))
"""
    environment = os.environ | {refusal: "1", "PYTHONPATH": str(Path(__file__).parents[1])}
    child = subprocess.run(
        [sys.executable, "-c", script, tmp_path],
        env=environment,
        stdout=subprocess.PIPE,
        check=True,
    )
    assert json.loads(child.stdout.splitlines()[-1]) == EXPECTED
