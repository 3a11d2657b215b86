"""`kmr doctor`: what is installed, and what to do about the rest. It opens no card."""

import os
import platform
import subprocess
import sys
from collections.abc import Callable
from importlib import metadata, util
from pathlib import Path

from komorebi._attached import installation
from komorebi._session import BACKENDS
from komorebi.course import _sandbox
from komorebi.course._catalogue import course_version, lessons
from komorebi.course._terminal import table

_REINSTALL = "install the course again (`make install` in a checkout)"


def _virtual_card() -> str | None:
    return "built" if util.find_spec("komorebi._card") else None


def _compiler() -> str:
    command = [sys.executable, "-m", "ziglang", "clang", "--version"]
    done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=60)
    clang = done.stdout.splitlines()[0].partition(" (")[0]
    return f"{clang} (ziglang {metadata.version('ziglang')})"


def _lessons() -> str:
    return ", ".join(map(str, lessons()))


def _cell_colours() -> str | None:
    from jupyter_core.paths import jupyter_path

    folders = jupyter_path("labextensions", "komorebi-cpp-cells")
    return "installed" if any(Path(folder).is_dir() for folder in folders) else None


def _back_end() -> str | None:
    chosen = os.environ.get("KM_CARD") or "virtual"
    return chosen if chosen in BACKENDS else None


_CHECKS: list[tuple[str, Callable[[], str | None], str]] = [
    ("Python", platform.python_version, ""),
    ("Course", course_version, _REINSTALL),
    ("Lessons", _lessons, _REINSTALL),
    ("Virtual card", _virtual_card, _REINSTALL),
    ("Kernel compiler", _compiler, _REINSTALL),
    ("JupyterLab", lambda: metadata.version("jupyterlab"), _REINSTALL),
    ("Widgets", lambda: f"anywidget {metadata.version('anywidget')}", _REINSTALL),
    ("C++ cell colours", _cell_colours, _REINSTALL),
    (
        "bubblewrap",
        lambda: "works" if _sandbox.works() else None,
        "optional: isolates Python answers",
    ),
    ("Card in use", _back_end, f"set KM_CARD to {' or '.join(BACKENDS)}, or unset it"),
]
_FOR_AN_ATTACHED_CARD: list[tuple[str, Callable[[], str | None], str]] = [
    ("Tenstorrent card", installation.card, installation.INSTALL_DRIVER),
    ("ttnn", installation.ttnn, installation.INSTALL_TTNN),
    ("SFPI compiler", installation.compiler, installation.INSTALL_SFPI),
]


def doctor_report() -> str:
    rows, ready = [], True
    need = "" if _back_end() == "tenstorrent" else "optional, for an attached card: "
    attached = [(name, look, need + advice) for name, look, advice in _FOR_AN_ATTACHED_CARD]
    for name, look, advice in _CHECKS + attached:
        try:
            found = look()
        except (ImportError, OSError, subprocess.SubprocessError):
            found = None
        rows.append((name, found or f"not found ({advice})"))
        ready = ready and (bool(found) or advice.startswith("optional"))
    closing = "Ready: `kmr lab` opens the lessons." if ready else "Not ready: see the rows above."
    return f"{table(rows)}\n\n{closing}"
