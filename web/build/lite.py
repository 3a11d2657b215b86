"""The site's `lite/` folder: JupyterLite, with a learner's copy of the course."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from web.build import cache, python, tools, wheels

_SETTINGS = {
    "appName": "The Komorebi course",
    "exposeAppInBrowser": True,  # the tests drive it
    "litePluginSettings": {
        "@jupyterlite/pyodide-kernel-extension:kernel": {
            # JupyterLite takes a URL for a relative one only if it starts with "./".
            "pyodideUrl": f"./../python/{python.START}",
            "loadPyodideOptions": python.OPTIONS,
            "disablePyPIFallback": True,
        }
    },
}


def write(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        project = Path(name)
        tools.call(sys.executable, "-m", "komorebi.course", "export", project / "files")
        for hidden in project.glob("files/.*"):  # JupyterLite lists none of them
            shutil.rmtree(hidden) if hidden.is_dir() else hidden.unlink()
        shutil.copytree(cache.ROOT / "runtime/labextension", project / "extension")
        anywidget = next(one for one in wheels.originals() if one.name.startswith("anywidget"))
        build = {
            "apps": ["lab"],
            "federated_extensions": [str(anywidget), "extension"],
            "no_sourcemaps": True,
            "no_unused_shared_packages": True,
        }
        (project / "jupyter_lite_config.json").write_text(json.dumps({"LiteBuildConfig": build}))
        settings = {"jupyter-lite-schema-version": 0, "jupyter-config-data": _SETTINGS}
        (project / "jupyter-lite.json").write_text(json.dumps(settings))

        def make(output: Path) -> None:
            tools.run("jupyter-lite", "build", "--output-dir", output, folder=project)

        shutil.copytree(cache.made("lite", [project, tools.prefix().name], make), folder)
