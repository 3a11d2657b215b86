"""The command that starts JupyterLab on a folder of lessons."""

import os
import sys
from pathlib import Path
from urllib.parse import quote


def lab_command(copy: Path, first_notebook: Path | None, options: list[str]) -> list[str]:
    """Jupyter's token stays on. Only the caller's own `--ip` opens it beyond this machine."""
    command = [sys.executable, "-m", "jupyterlab", f"--ServerApp.root_dir={copy.resolve()}"]
    named = {option.partition("=")[0] for option in options}
    if not named & {"--ip", "--ServerApp.ip"}:
        command.append("--ip=127.0.0.1")
    if first_notebook:
        path = quote(first_notebook.relative_to(copy).as_posix())
        command.append(f"--LabApp.default_url=/lab/tree/{path}")
    if os.geteuid() == 0 and "--allow-root" not in named:  # usual in a container
        command.append("--allow-root")
    return command + options
