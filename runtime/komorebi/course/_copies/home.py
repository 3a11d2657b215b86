"""Standing in for a read-only home, in which Jupyter and the notebooks would keep their files."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from jupyter_core import paths
from platformdirs import user_cache_dir

from komorebi.course._files import can_write

# Where Jupyter also looks, so that it still reads what is in a folder that we replace.
_SEARCH_PATHS = {"JUPYTER_CONFIG_DIR": "JUPYTER_CONFIG_PATH", "JUPYTER_DATA_DIR": "JUPYTER_PATH"}


@contextmanager
def writable_folders() -> Iterator[None]:
    """Names a temporary folder, in the environment, for each that cannot be written."""
    defaults = {
        "JUPYTER_CONFIG_DIR": paths.jupyter_config_dir(),
        "JUPYTER_DATA_DIR": paths.jupyter_data_dir(),
        "JUPYTER_RUNTIME_DIR": paths.jupyter_runtime_dir(),
        "IPYTHONDIR": os.path.expanduser("~/.ipython"),  # noqa: PTH111 (Path raises if no home)
        "MPLCONFIGDIR": user_cache_dir("matplotlib"),
        "KM_CACHE_DIR": user_cache_dir("komorebi"),
    }
    usual = {name: os.environ.get(name) or default for name, default in defaults.items()}
    unwritable = [name for name, folder in usual.items() if not can_write(Path(folder))]
    if unwritable:
        print("Jupyter cannot write to its usual folders, so its settings last until it stops.")
    with tempfile.TemporaryDirectory(prefix="komorebi-lab-", ignore_cleanup_errors=True) as spare:
        for name in unwritable:
            Path(spare, name).mkdir()
            os.environ[name] = str(Path(spare, name))
            if search := _SEARCH_PATHS.get(name):
                folders = filter(None, [os.environ.get(search), usual[name]])
                os.environ[search] = os.pathsep.join(folders)
        yield
