"""The packages that the browser's Python has, cut down to what it uses, and as bytecode."""

import fnmatch
import gzip
import io
import shutil
import zipfile
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

from komorebi._toolchain.tools import INCLUDE
from web.build import cache, card, downloads, kernels, plotting, tools

SUFFIX = ".gzip"  # some servers would unpack a `.gz` on the way, and others would not
_SITE_PACKAGES = "/lib/python3.14/site-packages"
_UNUSED = [
    *("*/tests/*", "*.pyi", "*.pxd", "*.a", "*.c", "*.h", "*.data/*", "*.dist-info/RECORD"),
    *("*.dist-info/licenses/*", "*.dist-info/sboms/*"),  # licences.html has them
    *("*-linux-gnu.so", "*.libs/*", "anywidget/labextension/*", "anywidget/nbextension/*"),
    *("numpy/f2py/*", "numpy/_pyinstaller/*", "numpy/*/_examples/*", "numpy/*_tests.cpython*"),
    *("matplotlib/backends/web_backend/*", "matplotlib/mpl-data/sample_data/*"),
    *("matplotlib/mpl-data/images/*", "*/fonts/afm/*", "*/fonts/pdfcorefonts/*"),
    *("*/DejaVuSerif*", "*/DejaVuSansMono-*"),
]
# Those that the course and IPython use, with what they import. The rest come to over a megabyte.
_LEXERS = {
    *("__init__", "_mapping", "special", "c_cpp", "rust", "python", "diff", "shell", "data"),
    *("html", "css", "_css_builtins", "javascript", "jvm", "ruby", "perl", "markup"),
    *("lisp", "_scheme_builtins", "lilypond", "_lilypond_builtins"),
}
# It starts a thread, only to say that it is slow.
_FONT_TIMER = "        timer.start()\n"


def originals() -> list[Path]:
    """Other people's wheels, as they were published."""
    published = downloads.wheels("wasm-wheels", tools.pins("wheels.txt"), [downloads.WASM])
    # These stand in for Jupyter's own kernel, and come only inside JupyterLite's.
    names = ("ipykernel", "piplite", "pyodide_kernel")
    inside = [next((kernel_extension() / "pypi").glob(f"{name}-*.whl")) for name in names]
    return [*published, *inside, *plotting.linux_wheels()]


def kernel_extension() -> Path:
    extensions = tools.prefix() / "share/jupyter/labextensions"
    return extensions / "@jupyterlite/pyodide-kernel-extension/static"


def others() -> list[Path]:
    def make(folder: Path) -> None:
        unpacked = folder / "unpacked"
        for wheel in originals():
            tree = unpacked / wheel.name.split("-")[0].lower()
            with zipfile.ZipFile(wheel) as archive:
                archive.extractall(tree, [name for name in archive.namelist() if _is_used(name)])
            own = {n: data for n, data in modules.items() if (tree / n.split("/")[0]).is_dir()}
            _write(tree, own)
        fonts = unpacked / "matplotlib/matplotlib/font_manager.py"
        before, after = fonts.read_text("utf-8").split(_FONT_TIMER)
        fonts.write_text(before + after, "utf-8")
        for tree in unpacked.iterdir():
            _compile(tree, _SITE_PACKAGES, keep_source=False)
            _pack(tree, folder / f"{tree.name}{SUFFIX}")
        shutil.rmtree(unpacked)

    modules = plotting.modules()
    inputs: cache.Inputs = [Path(__file__), *map(str, originals()), *modules.values()]
    return sorted(cache.made("wheels", inputs, make).iterdir())


def course() -> Path:
    """Laid out as its own wheel is. It keeps its source, which tracebacks and `??` show."""

    def make(folder: Path) -> None:
        tree = folder / "unpacked"
        _write(tree, files)
        _compile(tree, _SITE_PACKAGES, keep_source=True)
        _pack(tree, folder / f"komorebi_course{SUFFIX}")
        shutil.rmtree(tree)

    sources = {
        "komorebi": cache.ROOT / "runtime/komorebi",
        "komorebi/course/lessons": cache.ROOT / "lessons",
        "komorebi/include": INCLUDE,
        "komorebi/lib": INCLUDE.with_name("lib"),
        "komorebi_widgets": cache.ROOT / "widgets/komorebi_widgets",
        "komorebi_browser": cache.ROOT / "web/python/komorebi_browser",
    }
    files = card.module()
    for name, folder in sources.items():
        for file in cache.files_in(folder):
            files[f"{name}/{file.relative_to(folder).as_posix()}"] = file.read_bytes()
    translated = cache.ROOT / "web/compiler/komorebi_translated.py"
    files[translated.name] = translated.read_bytes()
    for entry in kernels.of_lessons():
        files[f"komorebi_browser/kernels/{entry.name}"] = entry.read_bytes()
    version = metadata.version("komorebi-course")
    files[f"komorebi_course-{version}.dist-info/METADATA"] = (
        f"Metadata-Version: 2.1\nName: komorebi-course\nVersion: {version}\n".encode()
    )
    (packed,) = cache.made("course", [Path(__file__), *files, *files.values()], make).iterdir()
    return packed


def pyodide() -> list[Path]:
    """The interpreter and its standard library, which Pyodide publishes as source."""

    def make(folder: Path) -> None:
        wasm = (package / "pyodide.asm.wasm").read_bytes()
        (folder / f"pyodide.asm.wasm{SUFFIX}").write_bytes(gzip.compress(wasm, mtime=0))
        tree = folder / "unpacked"
        shutil.unpack_archive(package / "python_stdlib.zip", tree)
        _compile(tree, "/lib/python314.zip", keep_source=False)
        _pack(tree, folder / f"python_stdlib.zip{SUFFIX}")
        shutil.rmtree(tree)

    package = downloads.npm_package(downloads.PYODIDE)
    inputs: cache.Inputs = [Path(__file__), downloads.PYODIDE, tools.prefix().name]
    return sorted(cache.made("pyodide", inputs, make).iterdir())


def _is_used(name: str) -> bool:
    if name.startswith("pygments/lexers/"):
        return Path(name).stem in _LEXERS
    return not any(fnmatch.fnmatchcase(name, pattern) for pattern in _UNUSED)


def _write(tree: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).write_bytes(data)


def _compile(tree: Path, installed: str, keep_source: bool) -> None:
    """A lesson's Python is data. A starter may not even parse."""
    options = ["-q", "--invalidation-mode=unchecked-hash", "-d", installed, "-x", "/lessons/"]
    tools.run("python", "-m", "compileall", *options, *([] if keep_source else ["-b"]), tree)
    for source in [] if keep_source else tree.rglob("*.py"):
        source.unlink()


def _pack(tree: Path, target: Path) -> None:
    """A zip file that is compressed as a whole. That is smaller, and the browser unpacks it."""
    files = sorted(path for path in tree.rglob("*") if path.is_file())
    whole = io.BytesIO()
    with zipfile.ZipFile(whole, "w") as archive:
        for file in files:
            archive.writestr(zipfile.ZipInfo(file.relative_to(tree).as_posix()), file.read_bytes())
    target.write_bytes(gzip.compress(whole.getvalue(), mtime=0))
