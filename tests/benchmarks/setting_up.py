"""Times a first `make lab` in a fresh clone of each commit that is named, until JupyterLab answers.

    python tests/benchmarks/setting_up.py HEAD 3c64239

Neither pip nor the C++ compiler has a cache.
"""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
_SET_BY_DEVELOPERS = ("CI", "CMAKE_CXX_COMPILER_LAUNCHER", "PYTHONDONTWRITEBYTECODE", "MAKEFLAGS")


def first_lab(commit, clone):
    """Seconds, and the bytes that the clone then takes."""
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, clone], check=True)
    name = subprocess.check_output(["git", "rev-parse", commit], cwd=ROOT, text=True).strip()
    subprocess.run(["git", "checkout", "--quiet", "--detach", name], cwd=clone, check=True)
    environment = {key: value for key, value in os.environ.items() if key not in _SET_BY_DEVELOPERS}
    started = time.perf_counter()
    with subprocess.Popen(
        ["make", "lab", "LAB_OPTIONS=--no-browser --allow-root"],
        cwd=clone,
        env=environment | {"PIP_NO_CACHE_DIR": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    ) as make:
        for line in make.stdout:
            print(f"{time.perf_counter() - started:4.0f} s  {line}", end="", file=sys.stderr)
            if re.search(r"http://\S+token=", line):
                seconds = time.perf_counter() - started
                os.killpg(make.pid, signal.SIGTERM)
                break
        else:
            sys.exit(f"make lab failed at {commit}")
    return seconds, sum(path.lstat().st_size for path in clone.rglob("*"))


if __name__ == "__main__":
    for commit in sys.argv[1:] or ["HEAD"]:
        with tempfile.TemporaryDirectory() as folder:
            seconds, size = first_lab(commit, Path(folder, "clone"))
        print(f"{commit}: {seconds:.0f} s, {size / 1e9:.2f} GB", flush=True)
