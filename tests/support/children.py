"""Other Python processes, for what one process cannot show."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

_PRELUDE = f"""\
import pathlib, signal, sys
sys.path.insert(0, {str(Path(__file__).parents[1])!r})
signal.signal(signal.SIGINT, signal.default_int_handler)
import komorebi as km
"""


def start(script, folder, wrapper=(), **variables):
    """It runs in `folder`, has `km`, and can import `support`."""
    return subprocess.Popen(
        [*wrapper, sys.executable, "-u", "-c", _PRELUDE + textwrap.dedent(script)],
        cwd=folder,
        env={**os.environ, "KM_CARD": "virtual", **{k: str(v) for k, v in variables.items()}},
        stdout=subprocess.PIPE,
        text=True,
    )


def output_of(process):
    output = process.communicate(timeout=600)[0]
    assert process.returncode == 0, output
    return output
