"""`kmr doctor`: what is installed, and what to do about the rest. It opens no real card."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable
from importlib import metadata
from pathlib import Path

import komorebi as km
from komorebi._attached import installation
from komorebi._host.backends import BACKENDS
from komorebi._toolchain import native
from komorebi.course._checking import sandbox
from komorebi.course._checking.catalogue import course_version, exercises, lessons
from komorebi.course._copies.next_step import next_step
from komorebi.course._text import printable, table

_REINSTALL = "install the course again (in a checkout, delete .venv and run `make lab`)"
_FOR_A_CLASS = "it isolates a class's Python answers"
_KERNEL = """
#include "komorebi/device/km_worker.hpp"
void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        writer.result(command.a0 * 1.5f);
        return true;
    });
}
"""


def _virtual_card() -> str | None:
    with (
        tempfile.TemporaryDirectory() as folder,
        km.Session(backend="virtual", log=lambda _: None) as session,
    ):
        kernel = Path(folder, "writer.cpp")
        # Never the same twice, so that the cache cannot stand in for the compiler.
        kernel.write_text(f"{_KERNEL}// {os.urandom(8).hex()}\n")
        run = session.load(km.Program("doctor", {"writer": kernel}))
        result = run.wait(run.submit(1, group=(0, 1), args=[4], result=True)).result
        run.stop()
    return "built, and ran a kernel" if result == 6 else None


def _compiler() -> str:
    if obstacle := native.old_system():
        return obstacle
    command = [sys.executable, "-m", "ziglang", "clang", "--version"]
    done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=60)
    clang = done.stdout.splitlines()[0].partition(" (")[0]
    return f"{clang} (ziglang {metadata.version('ziglang')})"


def _lessons() -> str:
    return f"{len(lessons())}, with {len(exercises())} exercises" if lessons() else ""


def _cell_colours() -> str | None:
    from jupyter_core.paths import jupyter_path

    folders = jupyter_path("labextensions", "komorebi-cpp-cells")
    return "installed" if any(Path(folder).is_dir() for folder in folders) else None


def _bubblewrap() -> str | None:
    if not shutil.which("bwrap"):
        return None
    obstacle = sandbox.obstacle()
    return f"{obstacle}. It is optional: {_FOR_A_CLASS}" if obstacle else "works"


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
    ("bubblewrap", _bubblewrap, f"optional, on Linux: {_FOR_A_CLASS}"),
    ("Card in use", _back_end, f"set KM_CARD to {' or '.join(BACKENDS)}, or unset it"),
]
_FOR_AN_ATTACHED_CARD: list[tuple[str, Callable[[], str | None], str]] = [
    ("Tenstorrent card", installation.card, installation.INSTALL_DRIVER),
    ("Its host memory", installation.host_memory, installation.INSTALL_HOST_MEMORY),
    ("ttnn", installation.ttnn, installation.INSTALL_TTNN),
    ("SFPI compiler", installation.compiler, installation.INSTALL_SFPI),
]


def doctor(_: Namespace) -> int:
    """List what the course needs, whether it works, and what to do next. It runs a small kernel on
    the virtual card, and opens no real one."""
    rows, lacking, causes = [], [], []
    need = "" if _back_end() == "tenstorrent" else "optional, for an attached card: "
    attached = [(name, look, need + advice) for name, look, advice in _FOR_AN_ATTACHED_CARD]
    for name, look, advice in _CHECKS + attached:
        try:
            found = look()
        except Exception as error:  # whatever is broken, the other rows still help
            found = None
            causes.append(f"{name}: {error}")
        rows.append((name, found or f"not found ({advice})"))
        if not found and not advice.startswith("optional"):
            lacking.append(name)
    unready = f"Not ready: do what the rows above say about {', '.join(lacking)}."
    closing = unready if lacking else f"Ready: {next_step()}"
    print(printable("\n\n".join([table(rows), *causes, closing])))
    return 0
