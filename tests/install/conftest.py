"""`user` is somebody who has installed the course in one of the `KM_WAYS`, on one of `KM_PYTHONS`.

Their folders have spaces and non-ASCII letters in their names. They cannot write to their home, and
have no program on their PATH but those that the install brought.
"""

import functools
import os
import shlex
import shutil
import subprocess
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path

import cmake
import nanobind
import pytest

ROOT = Path(__file__).resolve().parents[2]
PYTHONS = os.environ.get("KM_PYTHONS", "3.11 3.12 3.13").split()
WAYS = os.environ.get("KM_WAYS", "wheel sdist git").split()
UV = [sys.executable, "-m", "uv", "--quiet"]
# What working in a checkout leaves in it.
LITTER = (
    "lessons/01_a_first_look/.ipynb_checkpoints/a_first_look-checkpoint.ipynb",
    "lessons/01_a_first_look/exercises/__pycache__/checks.cpython-311.pyc",
    "runtime/komorebi/__pycache__/abi.cpython-311.pyc",
)


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done


class Packages:
    """Builds each package of the checkout once."""

    def __init__(self, folder):
        self.folder = folder
        self.wheel = functools.cache(self._wheel)
        (folder / "tmp").mkdir()
        # So that ccache sees the same command in every temporary folder, and as in `make install`.
        defines = {"nanobind_DIR": nanobind.cmake_dir(), "KM_WERROR": "ON"}
        if shutil.which("ccache"):
            defines["CMAKE_CXX_COMPILER_LAUNCHER"] = "ccache"
        self.building = os.environ | {
            "CMAKE_ARGS": shlex.join(f"-D{name}={value}" for name, value in defines.items()),
            "CMAKE_EXECUTABLE": f"{cmake.CMAKE_BIN_DIR}/cmake",
            "CCACHE_BASEDIR": str(folder),
            "TMPDIR": str(folder / "tmp"),
        }

    @functools.cached_property
    def sdist(self):
        call(*UV, "build", "--sdist", "--out-dir", self.folder, ROOT)
        [sdist] = self.folder.glob("*.tar.gz")
        return sdist

    @functools.cached_property
    def repository(self):
        """The last commit, as pip would fetch it."""
        call("git", "clone", ROOT, self.folder / "clone")
        return f"git+{(self.folder / 'clone').as_uri()}"

    def _wheel(self, python):
        folder = self.folder / f"wheel for {python}"
        with tarfile.open(self.sdist) as archive:
            archive.extractall(folder, filter="data")
        [source] = folder.iterdir()
        for name in LITTER:
            (source / name).parent.mkdir(exist_ok=True)
            (source / name).touch()
        options = "--wheel", "--python", python, "--out-dir", folder
        call(*UV, "build", *options, source, env=self.building)
        shutil.rmtree(source)
        [wheel] = folder.glob("*.whl")
        return wheel


@dataclass
class User:
    way: str
    folder: Path

    def __post_init__(self):
        self.environment, self.home, self.work, self.tmp = (
            self.folder / name for name in ("environment", "home", "work", "tmp")
        )
        self.home.mkdir(0o555)
        self.work.mkdir()
        self.tmp.mkdir()

    def command(self, program, *arguments):
        """Permissions do not bind root, so for root the home is mounted read-only as well."""
        mount = ["--die-with-parent", "--dev-bind", "/", "/", "--ro-bind", self.home, self.home]
        confined = [shutil.which("bwrap") or "bwrap", *mount] if os.geteuid() == 0 else []
        return [*confined, self.environment / "bin" / program, *arguments]

    @property
    def options(self):
        variables = {"HOME": self.home, "PATH": self.environment / "bin", "TMPDIR": self.tmp}
        return {"cwd": self.work, "env": {name: str(value) for name, value in variables.items()}}

    def run(self, program, *arguments):
        """What it printed. It must succeed, and warn of nothing."""
        done = call(*self.command(program, *arguments), **self.options)
        assert done.stderr == ""
        return done.stdout


@pytest.fixture(scope="session")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages") / "built ü 木漏れ日"
    folder.mkdir()
    return Packages(folder)


@pytest.fixture(scope="session", params=PYTHONS)
def python(request):
    return request.param


@pytest.fixture(scope="session", params=WAYS)
def user(request, python, packages, tmp_path_factory):
    folder = tmp_path_factory.mktemp("user") / "Zoë's 木漏れ日 course"
    folder.mkdir()
    user = User(request.param, folder)
    call(*UV, "venv", "--python", python, user.environment)
    install = *UV, "pip", "install", "--python", user.environment
    if user.way == "wheel":
        call(*install, "--only-binary", ":all:", packages.wheel(python))
    else:
        source = {"sdist": lambda: packages.sdist, "git": lambda: packages.repository}[user.way]()
        call(*install, "pip", "--requirements", ROOT / "pyproject.toml")  # sooner than pip would
        pip = user.environment / "bin/python", "-m", "pip"
        call(*pip, "install", "--no-cache-dir", source, env=packages.building)
    yield user
    shutil.rmtree(user.environment)  # most of a gigabyte
