"""Serving a folder of lessons in JupyterLab."""

import os
import secrets
from pathlib import Path
from urllib.parse import quote

from jupyter_server.auth import PasswordIdentityProvider
from jupyter_server.serverapp import ServerApp
from jupyterlab.labapp import LabApp
from traitlets.config import Config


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
    LabApp.serverapp_class = CourseServer
    LabApp.launch_instance(ours + options)  # type: ignore[no-untyped-call]
