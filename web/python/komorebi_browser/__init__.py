"""What the kernel does differently in a browser. `start.js` starts it, before any cell runs."""

import os
import sys
from pathlib import Path


def start() -> None:
    # It holds the lessons' kernels, compiled.
    os.environ["KM_CACHE_DIR"] = str(Path(__file__).parent)

    import pyodide_kernel

    from komorebi.course._checking import python_answer
    from komorebi_browser import answers, late_packages, printing

    sys.meta_path.append(late_packages.Installer())
    python_answer.run_child_with(answers.run_in_this_process)
    printing.limit(pyodide_kernel.ipython_shell, [sys.stdout, sys.stderr])
    pyodide_kernel.ipython_shell.Completer.use_jedi = False
