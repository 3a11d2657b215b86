"""Fixtures that drive Chromium: `page` is a blank tab, `lab` is a real JupyterLab in that tab."""

import contextlib
import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import quote

import nbformat
import pytest
from playwright.sync_api import sync_playwright

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
PATIENCE_SECONDS = 120
LAB_SETTINGS = {
    # The news pop-up would cover the bottom right.
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    # Otherwise cells that are scrolled out of sight are not in the page.
    "notebook-extension/tracker": {"windowingMode": "none"},
}


@pytest.fixture(scope="session")
def browser():
    path = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    if path is None:
        reason = "no Chromium on PATH"
        if os.environ.get("KM_REQUIRE_BROWSER") == "1":
            pytest.fail(f"{reason}, and KM_REQUIRE_BROWSER=1 forbids skipping", pytrace=False)
        pytest.skip(reason)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A Playwright page that also lists its console `errors` and the `urls` it asked for."""
    context = browser.new_context(viewport={"width": 1400, "height": 1000})
    tab = context.new_page()
    tab.errors, tab.urls = [], []
    tab.on("pageerror", lambda error: tab.errors.append(str(error)))
    tab.on("console", lambda entry: entry.type == "error" and tab.errors.append(entry.text))
    tab.on("request", lambda request: tab.urls.append(request.url))
    yield tab
    context.close()


class LabServer:
    """JupyterLab on a free loopback port, with all its folders under `home`."""

    def __init__(self, home):
        self.root = home / "root"
        self.root.mkdir()
        self.token = secrets.token_hex(16)
        for name, values in LAB_SETTINGS.items():
            file = home / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
            file.parent.mkdir(parents=True)
            file.write_text(json.dumps(values))
        folders = {
            "JUPYTER_CONFIG_DIR": "config",
            "JUPYTER_DATA_DIR": "data",
            "JUPYTER_RUNTIME_DIR": "runtime",
            "JUPYTERLAB_SETTINGS_DIR": "settings",
            "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
            "IPYTHONDIR": "ipython",
        }
        environment = os.environ | {name: str(home / part) for name, part in folders.items()}
        environment["JUPYTER_TOKEN"] = self.token
        options = [
            "--no-browser",
            "--allow-root",
            "--ip=127.0.0.1",
            "--port=0",
            f"--ServerApp.root_dir={self.root}",
            "--LabApp.expose_app_in_browser=True",
            "--LabApp.extension_manager=readonly",
        ]
        self._log = home / "lab.log"
        with self._log.open("w") as log:
            command = [sys.executable, "-m", "jupyterlab", *options]
            self._process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        self.url = self._wait_for_url(home / "runtime")

    def _wait_for_url(self, runtime):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self._process.poll() is None and time.monotonic() < deadline:
            # The file may be missing, or only half written.
            with contextlib.suppress(StopIteration, ValueError):
                return json.loads(next(runtime.glob("jpserver-*.json")).read_text())["url"]
            time.sleep(0.1)
        self.close()
        raise RuntimeError(f"JupyterLab did not start:\n{self._log.read_text()}")

    def close(self):
        self._process.terminate()
        try:
            self._process.wait(30)
        except subprocess.TimeoutExpired:
            self._process.kill()


class Lab:
    """One JupyterLab tab, and an empty `folder` that it serves."""

    def __init__(self, server, page):
        self.page = page
        self.folder = server.root / secrets.token_hex(4)
        self.folder.mkdir()
        self._server = server

    def write(self, *cells, name="notebook.ipynb"):
        """Save a notebook of these code cells in the folder, and return its path."""
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.folder / name)
        return self.folder / name

    def open(self, notebook):
        """Open a notebook and wait for its kernel. One from elsewhere is copied with its folder."""
        notebook = Path(notebook)
        if not notebook.is_relative_to(self.folder):
            copy = shutil.copytree(notebook.parent, self.folder / notebook.parent.name)
            notebook = copy / notebook.name
        path = quote(notebook.relative_to(self._server.root).as_posix())
        self.page.goto(f"{self._server.url}lab/tree/{path}?reset&token={self._server.token}")
        self._wait_until_idle()
        return notebook

    def command(self, name, **arguments):
        """Run one of Lab's commands, such as "docmanager:save", to its end."""
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def run_all(self):
        self.command("notebook:run-all-cells")
        self._wait_until_idle()

    def tracebacks(self):
        """The names and messages of the exceptions that the open notebook's cells show."""
        cells = self.page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells")
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        return [f"{o['ename']}: {o['evalue']}" for o in outputs if o["output_type"] == "error"]

    def stop_kernels(self):
        sessions = f"{self._server.url}api/sessions"
        headers = {"Authorization": f"token {self._server.token}"}
        self.page.goto("about:blank")
        for session in self.page.request.get(sessions, headers=headers).json():
            self.page.request.delete(f"{sessions}/{session['id']}", headers=headers)

    def _wait_until_idle(self):
        self.page.wait_for_function(
            """() => window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status
                === "idle" && !document.getElementById("jupyterlab-splash")""",
            timeout=PATIENCE_SECONDS * 1000,
        )


@pytest.fixture(scope="session")
def lab_server(browser, tmp_path_factory):
    server = LabServer(tmp_path_factory.mktemp("lab"))
    yield server
    server.close()


@pytest.fixture
def lab(lab_server, page):
    tab = Lab(lab_server, page)
    yield tab
    tab.stop_kernels()
