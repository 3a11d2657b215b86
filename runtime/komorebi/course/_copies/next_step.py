"""What somebody should do next, from where they stand."""

import os

from komorebi.course._copies.copy import Copy
from komorebi.course._copies.record import default_copy
from komorebi.course._errors import WrongCall
from komorebi.course._files import can_write

NAME_A_FOLDER = "name a folder that you can write to, as in `kmr lab FOLDER`"


def on_a_hub() -> bool:
    """Whether this runs inside a server that JupyterHub or Binder has started."""
    return "JUPYTERHUB_SERVICE_PREFIX" in os.environ


def next_step() -> str:
    try:
        copy = Copy(default_copy())
        if not copy.exists and not can_write(copy.folder):
            return f"this folder is read-only, so {NAME_A_FOLDER}."
        if not copy.exists:
            then = "for the file browser to open" if on_a_hub() else "and opens the first"
            return f"`kmr lab` copies the lessons to ./{copy.folder}, {then}."
        copy.require_no_newer()
        if copy.outdated_lessons():
            return f"`kmr update` brings {copy.folder} up to date, and keeps your answers."
    except (WrongCall, OSError) as error:
        return f"{error}."
    opening = "the file browser" if on_a_hub() else "`kmr lab`"
    return f"{opening} opens your lessons in {copy.folder}; `kmr progress` shows what is left."
