"""What an attached card needs of this computer, and whether it is there. Nothing here opens it."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from komorebi._errors import StartError

INSTALL_DRIVER = "fit a Blackhole card and load its driver, tt-kmd, or set TT_METAL_SIMULATOR"
INSTALL_TTNN = (
    "`pip install ttnn==0.81.1` in a Python 3.10 or 3.12 environment of its own, and set "
    "KM_TTNN_PYTHON to its `python`"
)
INSTALL_SFPI = "install Tenstorrent's SFPI, in the version that ttnn asks for, in /opt/tenstorrent"
INSTALL_HOST_MEMORY = "turn the IOMMU on, or set up 1 GB hugepages"

_ROOT = Path("/")
# Importing ttnn takes seconds, and may touch the card.
_FIND_TTNN = """
import importlib.metadata as metadata, importlib.util, json
folder = importlib.util.find_spec("ttnn").submodule_search_locations[0]
version = next((found.version for found in metadata.distributions(name="ttnn")), "of no version")
print(json.dumps([version, folder]))
"""


class Installed(NamedTuple):
    version: str
    folder: Path


def ttnn_python() -> str:
    named = os.environ.get("KM_TTNN_PYTHON") or sys.executable
    found = shutil.which(os.path.expanduser(named))  # noqa: PTH111, Path would drop a "./"
    if found is None:
        raise StartError(
            f"KM_TTNN_PYTHON is {named!r}, which is no program. Set it to the `python` of an "
            "environment that has ttnn."
        )
    return str(Path(found).absolute())


def pci_addresses() -> list[str]:
    """Of the cards that this process may open, in the order in which tt-metal numbers them."""
    return sorted(device.resolve().name for device in _pci_devices() if device.exists())


def find_ttnn() -> Installed | None:
    try:
        command = [ttnn_python(), "-c", _FIND_TTNN]
        version, folder = json.loads(_output_of(command).splitlines()[-1])
        return Installed(version, Path(folder))
    except (StartError, OSError, subprocess.SubprocessError, ValueError, IndexError, TypeError):
        return None


def find_compiler(ttnn: Installed | None) -> Installed | None:
    """Where tt-metal looks for it."""
    own = [ttnn.folder / "runtime/sfpi"] if ttnn else []
    for folder in (*own, _ROOT / "opt/tenstorrent/sfpi"):
        if (program := folder / "compiler/bin/riscv-tt-elf-g++").is_file():
            named = re.search(r"sfpi:([\d.]+)", _output_of([str(program), "--version"]))
            return Installed(named[1] if named else "of no version", folder)
    return None


# The rows of `kmr doctor`.


def card() -> str | None:
    if simulator := os.environ.get("TT_METAL_SIMULATOR"):
        return f"simulated by {simulator}" if Path(simulator).exists() else None
    nodes = ", ".join(map(str, _device_nodes()))
    driver = _text_of(_ROOT / "sys/module/tenstorrent/version")
    return f"{nodes} (tt-kmd {driver})" if nodes and driver else nodes or None


def host_memory() -> str | None:
    """tt-metal shares host memory with a card through the IOMMU, or else through hugepages."""
    if os.environ.get("TT_METAL_SIMULATOR"):
        return "a simulator needs none"
    kinds = [_text_of(device / "iommu_group/type") for device in _pci_devices()]
    if kinds and all(kind.startswith("DMA") for kind in kinds):
        return "through the IOMMU"
    pages = _text_of(_ROOT / "sys/kernel/mm/hugepages/hugepages-1048576kB/nr_hugepages")
    return f"hugepages of 1 GB: {pages}" if pages not in ("", "0") else None


def ttnn() -> str | None:
    found = find_ttnn()
    return found and f"{found.version}, for {ttnn_python()}"


def compiler() -> str | None:
    package = find_ttnn()
    if (found := find_compiler(package)) is None:
        return None
    asked = _text_of(package.folder / "tt_metal/sfpi-version") if package else ""
    wanted = re.search(r"sfpi_version='(.+)'", asked)
    row = f"{found.version}, in {found.folder}"
    return f"{row}, but ttnn asks for {wanted[1]}" if wanted and wanted[1] != found.version else row


def _device_nodes() -> list[Path]:
    return sorted((_ROOT / "dev/tenstorrent").glob("[0-9]*"))


def _pci_devices() -> list[Path]:
    folder = _ROOT / "sys/class/tenstorrent"
    return [folder / f"tenstorrent!{node.name}/device" for node in _device_nodes()]


def _text_of(file: Path) -> str:
    return file.read_text().strip() if file.is_file() else ""


def _output_of(command: list[str]) -> str:
    return subprocess.check_output(
        command, cwd="/", stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, text=True, timeout=10
    )
