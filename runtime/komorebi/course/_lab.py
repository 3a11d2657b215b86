"""`kmr lab`: JupyterLab on a learner's own copy of the lessons."""

import json
import os
import shutil
import sys
from pathlib import Path
from urllib.parse import quote

from komorebi.course._catalogue import course_version, lessons

DEFAULT_FOLDER = "my-lessons"
COPY_RECORD = ".komorebi-course.json"


def default_folder() -> Path:
    return Path() if Path(COPY_RECORD).is_file() else Path(DEFAULT_FOLDER)


def add_missing_lessons(copy: Path) -> list[Path]:
    """Copy the notebooks and pictures that `copy` lacks. Returns the notebooks that are new."""
    added = []
    for lesson in lessons().values():
        folder = copy / lesson.folder.name
        folder.mkdir(parents=True, exist_ok=True)
        # A renamed notebook is still that lesson's.
        wanted = [] if any(folder.glob("*.ipynb")) else [lesson.notebook]
        added += [folder / notebook.name for notebook in wanted]
        for file in [*wanted, *lesson.folder.glob("*.svg")]:
            if not os.path.lexists(folder / file.name):
                shutil.copyfile(file, folder / file.name)
    if added and not os.path.lexists(copy / COPY_RECORD):
        record = {"format": 1, "course_version": course_version()}
        (copy / COPY_RECORD).write_text(json.dumps(record) + "\n")
    return added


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
