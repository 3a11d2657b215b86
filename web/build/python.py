"""The site's `python/` folder: all that the kernel's worker loads, but for the compiler."""

import gzip
import hashlib
import io
import json
import shutil
import zipfile
from importlib import metadata
from pathlib import Path
from typing import Any

from packaging.utils import canonicalize_name

from web.build import cache, downloads, wheels

# These are fetched in the background, and installed when one of them is first imported.
_PLOTTING = "contourpy cycler kiwisolver matplotlib pillow pyparsing python-dateutil"
START = "start.js"
# The worker installs each of these unless it is told that it has them. We do without jedi.
OPTIONS = {
    "packages": ["comm", "ipykernel", "ipython", "jedi", "micropip", "piplite", "pyodide-kernel"]
}


def write(folder: Path) -> None:
    folder.mkdir()
    package = downloads.npm_package(downloads.PYODIDE)
    files = {one.stem: _entry(folder, one.stem, one.read_bytes()) for one in wheels.pyodide()}
    locked = {}
    for wheel in [*wheels.others(), wheels.course()]:
        described = _described(wheel)
        locked[described["name"]] = described
        entry = _entry(folder, wheel.stem, wheel.read_bytes())
        files[described["file_name"]] = entry | {"late": described["name"] in _PLOTTING.split()}
    lock = json.loads((package / "pyodide-lock.json").read_bytes()) | {"packages": locked}
    files["pyodide-lock.json"] = _entry(
        folder, "pyodide-lock.json", gzip.compress(json.dumps(lock).encode(), mtime=0)
    )
    # As `.js`, because some servers do not know what a `.mjs` is.
    scripts = {
        name: _stored(folder, name, ".js", source.read_bytes())
        for name, source in {
            "pyodide": package / "pyodide.mjs",
            "runtime": package / "pyodide.asm.mjs",
            "worker": next(wheels.kernel_extension().glob("comlink.worker.*.js")),
        }.items()
    }
    for script in (cache.ROOT / "web/python").glob("*.js"):
        shutil.copy(script, folder)
    first = [entry["bytes"] for entry in files.values() if not entry["late"]]
    description = {
        "worker": scripts["worker"],
        "pyodideUrl": START,
        "loadPyodideOptions": OPTIONS,
        "bytes": sum(first) + sum(file.stat().st_size for file in folder.glob("*.js")),
        "scripts": scripts,
        "files": files,
    }
    (folder / "kernel.json").write_text(json.dumps(description, indent=1))


def _entry(folder: Path, name: str, packed: bytes) -> dict[str, Any]:
    url = _stored(folder, name, wheels.SUFFIX, packed)
    return {"url": url, "bytes": len(packed), "late": False}


def _stored(folder: Path, name: str, suffix: str, data: bytes) -> str:
    """Under a name that changes with its content, so that a cached file is never stale."""
    file = folder / f"{name}-{cache.digest([data])}{suffix}"
    file.write_bytes(data)
    return file.name


def _described(wheel: Path) -> dict[str, Any]:
    """As Pyodide's lock file describes a package."""
    unpacked = gzip.decompress(wheel.read_bytes())
    with zipfile.ZipFile(io.BytesIO(unpacked)) as archive:
        tops = {name.split("/")[0].removesuffix(".pyc") for name in archive.namelist()}
        (information,) = (top for top in tops if top.endswith(".dist-info"))
        about = metadata.PathDistribution(zipfile.Path(archive, f"{information}/"))
        name, version = canonicalize_name(about.name), about.version
    return {
        "name": name,
        "version": version,
        "file_name": f"{name.replace('-', '_')}-{version}-py3-none-any.whl",
        "imports": sorted(filter(str.isidentifier, tops)),
        "depends": [],
        "install_dir": "site",
        "package_type": "package",
        "sha256": hashlib.sha256(unpacked).hexdigest(),
    }
