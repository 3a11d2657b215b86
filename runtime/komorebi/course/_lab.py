"""Serving a folder of lessons in JupyterLab."""

import os
import secrets
import tempfile
from pathlib import Path
from urllib.parse import quote

from jupyter_core import paths
from jupyter_server.auth import PasswordIdentityProvider
from jupyter_server.serverapp import ServerApp
from jupyterlab.labapp import LabApp
from platformdirs import user_cache_dir
from traitlets.config import Config

from komorebi.course._files import can_write


class CourseServer(ServerApp):
    """Listens on loopback and asks for a token, unless the command line says otherwise.

    Options could not ensure that: a configuration file has many names for each setting, some of
    which outrank the command line, and a token given there would show in `ps`.
    """

    def _was_asked_for(self, *settings: str) -> bool:
        return any(name in section for section in self.cli_config.values() for name in settings)

    def init_configurables(self) -> None:
        ours = Config()
        if not self._was_asked_for("ip"):
            ours.CourseServer.ip = "127.0.0.1"
        if not self._was_asked_for("identity_provider_class"):
            ours.CourseServer.identity_provider_class = PasswordIdentityProvider
        self.update_config(ours)
        super().init_configurables()
        if not self.identity_provider.token and not self._was_asked_for("token"):
            self.identity_provider.token = secrets.token_hex(24)
            self.identity_provider.token_generated = True  # so that it is printed


def serve(folder: Path, first_notebook: Path | None, options: list[str]) -> None:
    """Returns when JupyterLab has been stopped."""
    ours = [f"--ServerApp.root_dir={folder.resolve()}"]
    if first_notebook:
        path = quote(first_notebook.relative_to(folder).as_posix(), errors="surrogateescape")
        ours.append(f"--LabApp.default_url=/lab/tree/{path}")
    if os.geteuid() == 0 and "--allow-root" not in options:  # usual in a container
        ours.append("--allow-root")
    with tempfile.TemporaryDirectory(prefix="komorebi-lab-", ignore_cleanup_errors=True) as spare:
        _move_unwritable_folders(Path(spare))
        LabApp.serverapp_class = CourseServer
        LabApp.launch_instance(ours + options)  # type: ignore[no-untyped-call]


def _move_unwritable_folders(spare: Path) -> None:
    """Point what would write in a read-only home at `spare`. Notebooks' kernels inherit this."""
    config, data = paths.jupyter_config_dir(), paths.jupyter_data_dir()
    usual = {
        "JUPYTER_CONFIG_DIR": config,
        "JUPYTER_DATA_DIR": data,
        "JUPYTER_RUNTIME_DIR": paths.jupyter_runtime_dir(),
        "JUPYTERLAB_SETTINGS_DIR": f"{config}/lab/user-settings",
        "JUPYTERLAB_WORKSPACES_DIR": f"{config}/lab/workspaces",
        "IPYTHONDIR": os.path.expanduser("~/.ipython"),  # noqa: PTH111 (Path raises if no home)
        "MPLCONFIGDIR": user_cache_dir("matplotlib"),
        "KM_CACHE_DIR": user_cache_dir("komorebi"),
    }
    moved = [name for name in usual if not can_write(Path(os.environ.get(name) or usual[name]))]
    for name in moved:
        (spare / name).mkdir()
        os.environ[name] = str(spare / name)
    # What is in the usual folders can still be read.
    for name, search in (("JUPYTER_CONFIG_DIR", "CONFIG_PATH"), ("JUPYTER_DATA_DIR", "PATH")):
        if name in moved:
            folders = [os.environ.get(f"JUPYTER_{search}"), usual[name]]
            os.environ[f"JUPYTER_{search}"] = os.pathsep.join(filter(None, folders))
    if moved:
        print(
            "Jupyter cannot write to its usual folders, so its settings last only until it stops."
        )
