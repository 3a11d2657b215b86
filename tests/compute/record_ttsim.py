"""Records the results that the tests here compare the virtual card with.

Set up the `tenstorrent` back end with a simulator, as book/attached-card.md says, and run

    python tests/compute/record_ttsim.py --on "ttsim 1.10.0" [PATTERN ...]

To add a case, put it in exact_cases.py and give its name as the pattern. A case that the
simulator cannot run keeps its earlier recording. The batches of vector/cases.py are named
"vector 0", "vector 1" and so on.
"""

import argparse
import sys
import tempfile
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from compute import recordings
from compute.exact_cases import ALL_CASES, result_of
from compute.vector import batches
from compute.vector.cases import BATCHES, run_by_ttsim

import komorebi as km
from komorebi._attached import installation
from support.tiles import Core

VECTOR_BATCHES = {f"vector {number}": batch for number, batch in enumerate(BATCHES)}
KERNEL_BYTES = 256 * 1024  # the batches with sorts need more than the usual room


def record(names, versions, folder):
    """Returns the names that could not be recorded."""
    failed, left = [], list(names)
    while left:  # a simulator that stops takes its session with it
        core = Core(folder, backend="tenstorrent", rehearse=False, kernel_bytes=KERNEL_BYTES)
        try:
            with core.session:
                while left:
                    name = left.pop(0)
                    if name in VECTOR_BATCHES:
                        record_batch(core, name, versions)
                    else:
                        store(name, result_of(core, name), versions)
        except km.KomorebiError as error:
            failed.append(name)
            print(f"{name}: not recorded: {str(error).splitlines()[-1].strip()}", flush=True)
    return failed


def record_batch(core, name, versions):
    batch, before = VECTOR_BATCHES[name], recordings.load_vectors()
    parts = {
        batch.title_of(case): batch.cases[case].part_of(result.bits)
        for case, result in batches.run(core, batch, run_by_ttsim(batch)).items()
    }
    changed = [title for title in parts if not np.array_equal(parts[title], before.get(title))]
    recordings.store_vectors(before | parts, versions)
    print(f"{name}: {'; '.join(changed) + ' changed' if changed else 'unchanged'}", flush=True)


def store(name, bits, versions):
    before = recordings.load().get(name)
    change = "new" if before is None else recordings.difference(bits, before) or "unchanged"
    recordings.store(name, bits, versions)
    print(f"{name}: {change}", flush=True)


def main(words=None):
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--on", required=True, help="the simulator and its version, or the card")
    parser.add_argument("patterns", nargs="*", default=["*"], help="names of cases, with wildcards")
    arguments = parser.parse_args(words)
    names = {}
    for pattern in arguments.patterns:
        matches = [name for name in ALL_CASES | VECTOR_BATCHES if fnmatchcase(name, pattern)]
        if not matches:
            parser.error(f"no case in exact_cases.py is named {pattern!r}")
        names |= dict.fromkeys(matches)
    ttnn = installation.find_ttnn()
    compiler = installation.find_compiler(ttnn)
    if not (ttnn and compiler):
        parser.error("ttnn or its compiler was not found; `kmr doctor` says what to do")
    versions = f"{arguments.on}, ttnn {ttnn.version}, SFPI {compiler.version}"
    try:
        with tempfile.TemporaryDirectory() as folder:
            failed = record(names, versions, Path(folder))
    except km.StartError as error:
        parser.exit(1, f"{error}\n")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
