"""Installing matplotlib when it is first imported, so that the kernel starts without it."""

import gzip
import importlib
import io
import sysconfig
import zipfile
import zlib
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
            taken = _komorebi_site.take_now(package["file_name"])
            wheel = (gzip.decompress if taken.packed else bytes)(taken.file.to_bytes())
        except JsException as error:
            raise ImportError(f"{error.message} Run the cell again.") from None
        except (OSError, EOFError, zlib.error):
            raise ImportError(f"{name} arrived damaged. Run the cell again.") from None
        with zipfile.ZipFile(io.BytesIO(wheel)) as archive:
            archive.extractall(sysconfig.get_path("purelib"))
        importlib.invalidate_caches()
        return PathFinder.find_spec(name)
