"""What an attached card needs of this computer, and whether it is there. Nothing here opens it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from komorebi._errors import StartError

INSTALL_DRIVER = "fit a Blackhole card and load its driver, tt-kmd, or set TT_METAL_SIMULATOR"
INSTALL_TTNN = (
    "`pip install ttnn==0.81.1` in a Python 3.10 or 3.12 environment of its own, and set "
    "KM_TTNN_PYTHON to its `python`"
)
INSTALL_SFPI = "install Tenstorrent's SFPI, in the version that ttnn asks for, in /opt/tenstorrent"

_SYSTEM_SFPI = Path("/opt/tenstorrent/sfpi")
# Importing ttnn takes seconds, and may touch the card.
_FIND_TTNN = """
import importlib.metadata as metadata, importlib.util, json
folder = importlib.util.find_spec("ttnn").submodule_search_locations[0]
version = next((found.version for found in metadata.distributions(name="ttnn")), "of no version")
print(json.dumps([version, folder]))
"""


def ttnn_python() -> str:
    named = os.environ.get("KM_TTNN_PYTHON") or sys.executable
    found = shutil.which(os.path.expanduser(named))  # noqa: PTH111, Path would drop a "./"
    if found is None:
        raise StartError(
            f"KM_TTNN_PYTHON is {named!r}, which is no program. Set it to the `python` of an "
            "environment that has ttnn."
        )
    return str(Path(found).absolute())


def card() -> str | None:
    if simulator := os.environ.get("TT_METAL_SIMULATOR"):
        return f"simulated by {simulator}" if Path(simulator).exists() else None
    return ", ".join(sorted(map(str, Path("/dev/tenstorrent").glob("[0-9]*")))) or None


def ttnn() -> str | None:
    found = _find_ttnn()
    return found and f"{found[0]}, for {ttnn_python()}"


def compiler() -> str | None:
    """Where tt-metal looks for it."""
    found = _find_ttnn()
    folders = [found[1] / "runtime/sfpi", _SYSTEM_SFPI] if found else [_SYSTEM_SFPI]
    present = (one for one in folders if (one / "compiler/bin/riscv-tt-elf-g++").is_file())
    return next(map(str, present), None)


def _find_ttnn() -> tuple[str, Path] | None:
    try:
        command = [ttnn_python(), "-c", _FIND_TTNN]
        done = subprocess.run(
            command, cwd="/", stdin=subprocess.DEVNULL, capture_output=True, check=True, timeout=10
        )
        version, folder = json.loads(done.stdout.splitlines()[-1])
        return version, Path(folder)
    except (StartError, OSError, subprocess.SubprocessError, ValueError, IndexError, TypeError):
        return None
