"""Packs the compiler for the site: python -m web.compiler OUT --cache FOLDER."""

import argparse
import fnmatch
import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from komorebi._toolchain import tools
from web.compiler import profile
from web.compiler.hosted import DENO_ENVIRONMENT, HERE, deno_command

_PLATFORM = "manylinux_2_31_riscv64"
_SHIPPED_CODE = ("loader", "process", "translator")
# Within ziglang's `lib`. Of clang's own headers, those for other processors are left out.
_HEADERS = (
    *("libcxx/include/*", "libcxxabi/include/*"),
    *("libc/include/generic-musl/*", "libc/include/riscv??-linux-musl/*"),
    *(f"include/{name}.h" for name in ("std*", "__std*", "float", "__float*", "riscv_*", "limits")),
    *(f"include/{name}.h" for name in ("inttypes", "iso646", "tgmath", "unwind", "varargs")),
)
# The wheel has no separate copy of LLVM's licence, whose text heads libc++'s.
_LICENCES = {
    "zig": "LICENSE",
    "musl": "lib/libc/musl/COPYRIGHT",
    "LLVM-clang-lld-and-libcxx": "lib/libcxx/LICENSE.TXT",
    "libcxxabi": "lib/libcxxabi/LICENSE.TXT",
    "libunwind": "lib/libunwind/LICENSE.TXT",
}


def pack(out: Path, cache: Path) -> None:
    """`out` gets the pack only once it is whole."""
    if out.exists() and any(out.iterdir()) and not (out / "index.js").is_file():
        sys.exit(f"{out} holds something other than a packed compiler, and would be replaced.")
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as name:
        scratch = Path(name)
        ziglang, headers = _unpack(_wheel(cache), scratch)
        (staged := scratch / "pack").mkdir()
        plan = {
            "out": str(staged),
            "version": tools.compiler().version,
            "program": str(ziglang / "zig"),
            "library": str(ziglang / "lib"),
            "headers": headers,
            "modules": _copy_modules(staged),
        }

        def write(functions: list[int]) -> None:
            (scratch / "plan.json").write_text(json.dumps(plan | {"profile": functions}))
            command = deno_command(HERE / "packing/pack.js", scratch / "plan.json")
            subprocess.run(command, check=True, env=DENO_ENVIRONMENT)

        kept = cache / f"profile-{tools.compiler().version}-{_hash_of(_profile_inputs())}.json"
        if not kept.exists():
            # In two rounds, since a compiler whose functions are all late is ten times slower.
            functions: list[int] = []
            for work in (profile.compile_a_sample, profile.compile_the_course):
                write(functions)
                functions = profile.functions_used(staged, work)
            (fresh := scratch / "profile.json").write_text(json.dumps(functions))
            fresh.replace(kept)
        write(json.loads(kept.read_text()))
        (staged / "licences").mkdir()
        for project, path in _LICENCES.items():
            shutil.copy(ziglang / path, staged / f"licences/{project}.txt")
        shutil.rmtree(out, ignore_errors=True)
        out.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(staged, out)


def _wheel(cache: Path) -> Path:
    """The native compiler's version, built for riscv64."""
    version = metadata.version("ziglang")
    pattern = f"ziglang-{version}-*{_PLATFORM}*.whl"
    if not any(cache.glob(pattern)):
        options = ["--quiet", "--no-deps", "--only-binary=:all:", f"--platform={_PLATFORM}"]
        command = [sys.executable, "-m", "pip", "download", *options, f"ziglang=={version}"]
        subprocess.run([*command, "--dest", cache], check=True)
    return next(cache.glob(pattern))


def _unpack(wheel: Path, folder: Path) -> tuple[Path, list[str]]:
    """Returns the package's folder, and the names of the headers."""
    with zipfile.ZipFile(wheel) as archive:
        library = [name.removeprefix("ziglang/lib/") for name in archive.namelist()]
        headers = sorted(name for one in _HEADERS for name in fnmatch.filter(library, one))
        wanted = ["zig", *_LICENCES.values(), *(f"lib/{name}" for name in headers)]
        archive.extractall(folder, [f"ziglang/{name}" for name in wanted])
    return folder / "ziglang", headers


def _copy_modules(out: Path) -> str:
    files = [path for folder in _SHIPPED_CODE for path in (HERE / folder).glob("*.js")]
    name = f"modules-{_hash_of(files)}"
    for folder in _SHIPPED_CODE:
        shutil.copytree(HERE / folder, out / name / folder)
    return name


def _profile_inputs() -> list[Path]:
    """What decides how clang is used. A profile of older lessons serves as well as a new one."""
    toolchain = Path(tools.__file__).parent
    return [Path(profile.__file__), *profile.SAMPLES.glob("*"), *toolchain.glob("*.py")]


def _hash_of(files: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(files))).hexdigest()[:16]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m web.compiler", description=__doc__)
    parser.add_argument("out", type=Path, help="the folder to serve, which is replaced")
    parser.add_argument("--cache", type=Path, required=True, help="keeps the wheel and the profile")
    options = parser.parse_args()
    pack(options.out, options.cache)
