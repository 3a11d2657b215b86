"""A Python inside bubblewrap: numpy and the standard library, and no network, files or children."""

import functools
import os
import platform
import shutil
import site
import struct
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

import numpy as np

# By machine: seccomp's name for it, and the system calls that would get round a limit on one
# process: clone, clone3, shmget and msgget, and fork and vfork where they exist.
_FORBIDDEN_CALLS = {
    "x86_64": (0xC000003E, (56, 435, 29, 68, 57, 58)),
    "aarch64": (0xC00000B7, (220, 435, 194, 186)),
}
_APPARMOR = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
NOBODY = 65534
# Whether an answer runs as that user where it would run as root, with bubblewrap or without.
without_root = ContextVar("without_root", default=False)


def gives_up_root() -> bool:
    return without_root.get() and os.geteuid() == 0


def works() -> bool:
    return obstacle() is None


def obstacle() -> str | None:
    """Why it cannot be used, as the rest of a sentence that starts with "bubblewrap"."""
    return _obstacle(gives_up_root())


@functools.cache
def _obstacle(_as_nobody: bool) -> str | None:
    if not shutil.which("bwrap"):
        return "is not installed"
    if platform.machine() not in _FORBIDDEN_CALLS:
        return f"is not used on {platform.machine()} machines"
    try:
        with python() as (command, descriptors):
            probe = subprocess.run(
                [*command, "-c", "import numpy"],
                env={"OPENBLAS_NUM_THREADS": "1"},
                pass_fds=descriptors,
                capture_output=True,
            )
    except OSError as error:
        return f"cannot be started ({error})"
    if probe.returncode == 0:
        return None
    said = probe.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    reason = f"is installed, but fails ({said or f'exit code {probe.returncode}'})"
    if _APPARMOR.is_file() and _APPARMOR.read_text().strip() == "1":
        reason += ", and AppArmor restricts the user namespaces that it needs"
    return reason


@contextmanager
def python() -> Iterator[tuple[list[str], tuple[int, ...]]]:
    """The command that starts it, and the file descriptors to pass to that command."""
    interpreter = str(Path(sys.executable).resolve())
    command = [str(shutil.which("bwrap")), "--unshare-all", "--die-with-parent"]
    command += ["--cap-drop", "ALL", "--chdir", "/", "--setenv", "PYTHONPATH", "/packages"]
    if gives_up_root():
        command += ["--unshare-user", "--uid", str(NOBODY), "--gid", str(NOBODY)]
    command += [*_mounts(interpreter), "--remount-ro", "/"]
    with tempfile.TemporaryFile() as rules:
        rules.write(_seccomp_program())
        rules.seek(0)
        yield [*command, "--seccomp", str(rules.fileno()), interpreter, "-S"], (rules.fileno(),)


def _mounts(interpreter: str) -> list[str]:
    libraries = ["/usr/lib", "/usr/lib64", "/lib", "/lib64", f"{sys.base_prefix}/lib"]
    shown = [*libraries, sysconfig.get_path("stdlib")]
    visible = {folder for path in shown for folder in (Path(path), Path(path).resolve())}
    mounts = []
    for path in [*sorted(visible), Path(interpreter), Path("/etc/ld.so.cache")]:
        mounts += ["--ro-bind-try", str(path), str(path)]
    # Installed packages are hidden, because the course and its solutions may be among them.
    installed = {Path(p).resolve() for p in site.getsitepackages([sys.prefix, sys.base_prefix])}
    for folder in sorted(visible):
        for packages in installed:
            if packages.is_dir() and packages.is_relative_to(folder.resolve()):
                hidden = str(folder / packages.relative_to(folder.resolve()))
                mounts += ["--tmpfs", hidden, "--remount-ro", hidden]
    for name in ("numpy", "numpy.libs"):
        mounts += ["--ro-bind-try", str(Path(np.__path__[0]).with_name(name)), f"/packages/{name}"]
    return mounts


def _seccomp_program() -> bytes:
    """Classic BPF, each instruction as (operation, jump if true, jump if false, operand)."""
    load, if_equal, if_at_least, give = 0x20, 0x15, 0x35, 0x06
    allow, refuse = (give, 0, 0, 0x7FFF0000), (give, 0, 0, 0x00050001)  # refused with EPERM
    machine, calls = _FORBIDDEN_CALLS[platform.machine()]
    program = [(load, 0, 0, 4), (if_equal, 1, 0, machine), refuse]
    program += [(load, 0, 0, 0), (if_at_least, 0, 1, 0x40000000), refuse]  # x32's numbers
    for call in calls:
        program += [(if_equal, 0, 1, call), refuse]
    return b"".join(struct.pack("HBBI", *instruction) for instruction in [*program, allow])
