"""Finding a program's kernel files."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from komorebi._base import arguments
from komorebi._errors import ProgramError

PathLike = str | os.PathLike[str]
ROLES = ("reader", "writer", "compute", "movement")
_LARGEST_SOURCE = 8 << 20
_COMPUTES = re.compile(
    r"/compute/|kernel_lib/eltwise|compute_kernel_api|_compute\.h|\bkm::Compute\b|\btile_regs_"
)
_MOVES = re.compile(r"dataflow_api\.h|\bnoc_async_|\bkm::(Reader|Writer|Movement)\b")
_cell_folders: set[Path] = set()


class MissingSource(FileNotFoundError):
    """A kernel's file is not there."""

    def _render_traceback_(self) -> list[str]:
        return [f"FileNotFoundError: {self}"]


def mark_as_cells(folder: Path) -> None:
    """Files in this folder come from `%%kernel` cells, and messages should say so."""
    _cell_folders.add(folder.resolve())


def as_path(value: object, name: str) -> Path:
    """Absolute, so that a later change of directory does not matter."""
    if not isinstance(value, str | os.PathLike):
        raise arguments.WrongKind(f"{name} must be a path, not {arguments.shown(value)}")
    text = arguments.system_text(os.fsdecode(value), name)
    return Path(os.path.expanduser(text)).absolute()  # noqa: PTH111, which never raises


def is_cell(path: Path) -> bool:
    return path.parent.resolve() in _cell_folders


def describe_missing(path: Path) -> str:
    if is_cell(path):
        return f"the cell `%%kernel {path.name}` has not been run"
    return f"{path} is not a file" if path.exists() else f"{path} does not exist"


def read_source(path: Path) -> bytes:
    if not path.is_file():
        raise MissingSource(describe_missing(path))
    if path.stat().st_size > _LARGEST_SOURCE:
        raise ProgramError(
            f"{path.name} is over {_LARGEST_SOURCE >> 20} MB: too large for a kernel"
        )
    content = path.read_bytes()
    if content[:2] in (b"\xff\xfe", b"\xfe\xff") or content[:4].count(0) > 1:
        raise ProgramError(
            f"{path.name} is in UTF-16 or UTF-32, which the compiler cannot read: use UTF-8"
        )
    return content


def as_text(content: bytes) -> str:
    """With lines that end where the compiler's do."""
    return content.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")


def kernel_files(kernels: Path | Mapping[str, Path]) -> dict[str, Path]:
    """The file for each of reader, writer and compute. Only a dict may leave one out."""
    files = _in_folder(kernels) if isinstance(kernels, Path) else dict(kernels)
    if "movement" in files and files.keys() & {"reader", "writer"}:
        raise ProgramError(
            f"{files['movement'].name} runs on both movers, so the program cannot also have a "
            "reader or a writer: keep one form"
        )
    if missing := [describe_missing(path) for path in files.values() if not path.is_file()]:
        message = "The program lacks a kernel: " + "; ".join(missing) + "."
        if isinstance(kernels, Path) and len(missing) < len(files):
            message += " To leave a kernel out, give kernels= a dict such as {'writer': path}."
        raise MissingSource(message)
    if "movement" in files:
        files["reader"] = files["writer"] = files.pop("movement")
    return files


def likely_role(path: Path, text: str) -> str:
    """Reader, writer or compute, for a kernel that no program names."""
    if path.stem in ("reader", "writer", "compute"):
        return path.stem
    computes, moves = bool(_COMPUTES.search(text)), bool(_MOVES.search(text))
    if computes == moves:
        computes = "compute" in path.stem or path.parent.name == "compute"
    if computes:
        return "compute"
    return "writer" if "writer" in path.stem or "km::Writer" in text else "reader"


def _in_folder(folder: Path) -> dict[str, Path]:
    if folder.is_file():
        raise MissingSource(
            f"{folder} is a file; kernels= takes the folder that holds the kernels, or a dict such "
            "as {'reader': path}"
        )
    paths = {role: folder / f"{role}.cpp" for role in ROLES}
    if not paths["movement"].exists():
        del paths["movement"]
        return paths
    return {role: path for role, path in paths.items() if role == "compute" or path.exists()}
