"""Installing matplotlib when it is first imported.

The kernel does that itself for an `import` in a cell. This is for one in a library, such as a
view's `figure`.
"""

import gzip
import importlib
import io
import sysconfig
import zipfile
from importlib.machinery import ModuleSpec, PathFinder

import _komorebi_site
import pyodide_js
from pyodide.ffi import JsException


class Installer:
    """The last of Python's finders, so it is asked only for what is not installed."""

    def __init__(self) -> None:
        packages = pyodide_js.lockfile.packages.to_py().values()
        files = set(_komorebi_site.late_files)
        self._late = [package for package in packages if package["file_name"] in files]

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        package = next((one for one in self._late if name in one["imports"]), None)
        if package is None:
            return None
        try:
            wheel = gzip.decompress(_komorebi_site.take_now(package["file_name"]).to_bytes())
        except JsException as error:
            raise ImportError(f"{error.message} Run the cell again.") from None
        except (OSError, EOFError):
            raise ImportError(f"{name} arrived damaged. Run the cell again.") from None
        with zipfile.ZipFile(io.BytesIO(wheel)) as archive:
            archive.extractall(sysconfig.get_path("purelib"))
        setattr(pyodide_js.loadedPackages, package["name"], "default channel")
        importlib.invalidate_caches()
        return PathFinder.find_spec(name)
