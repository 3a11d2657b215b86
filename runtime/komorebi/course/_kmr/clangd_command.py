"""`kmr clangd`, which tells an editor how each kernel in a folder is compiled."""

import argparse
import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from komorebi._base import lacking, sources
from komorebi._errors import KomorebiError
from komorebi._toolchain import build, includes, thread_build, tools
from komorebi._toolchain.names import stand_ins
from komorebi.course._errors import WrongCall
from komorebi.course._files import write_output
from komorebi.course._text import printable

_DATABASE = "compile_commands.json"
_OURS = "-DKM_EDITOR"  # marks our entries, so that those of deleted files do not pile up
_IS_KERNEL = re.compile(r"\bkernel_main\b|\bTT_KERNEL\b")
_USES_SFPI = re.compile(rf"\b({lacking.SFPI_NAMES}|sfpi)\b")
_IS_THREAD = re.compile(r"\bkmx[_.]")
# Most assertions are about the host's values, for which an editor has only stand-ins.
_WITHOUT_ASSERTIONS = "-Dstatic_assert(...)=static_assert(true)"
# With how many words each takes. They only shape a build's output, but for the last, which chooses
# a stdint.h that clangd 19 cannot read.
_LEFT_OUT = {"-mllvm": 2, "-MMD": 1, "-MF": 2, "-MT": 2, "-o": 2, "-ffreestanding": 1}
# Many of tt-metal's headers only bring in others, and clangd would offer to remove them.
_SETTINGS = b"Diagnostics:\n  UnusedIncludes: None\n"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", nargs="?", type=Path, default=Path(), metavar="FOLDER", help="default: this one")
    add(
        "-D",
        "--define",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a macro that the program's `defines` would give",
    )
    add(
        "-I",
        "--include",
        action="append",
        default=[],
        type=Path,
        metavar="FOLDER",
        help="a folder that the program's `include_paths` would give",
    )


def clangd(call: argparse.Namespace) -> int:
    """Write compile_commands.json in a folder, so that clangd completes and checks the kernels and
    X280 threads in it and below it. It needs clangd 19 or newer. Entries for other files are kept.
    A folder that has no .clangd gets one, which stops the warnings about unused includes.

    A kernel's arguments and names get stand-in values, so static_assert is not checked. Run it
    again after you add a kernel, or a name such as args::tiles.
    """
    for given in (call.folder, *call.include):
        if not given.is_dir():
            raise WrongCall(f"{given} is not a folder")
    folder, search = call.folder.resolve(), [one.resolve() for one in call.include]
    pairs = (one.partition("=") for one in call.define)
    defines = {name: value if has_value else "1" for name, has_value, value in pairs}
    entries: dict[str, dict[str, Any]] = {}
    kinds: list[str] = []
    for source, kind in _sources_in(folder):
        try:
            files, arguments = _command(source, kind, defines, search)
        except KomorebiError as error:
            print(printable(f"Left out {source.relative_to(folder)}: {error}"))
            continue
        except ValueError as error:
            raise WrongCall(str(error)) from None
        kinds.append(kind)
        for file in files:  # a header is read as the first source to include it reads it
            if file == source or (file.is_relative_to(folder) and str(file) not in entries):
                entries[str(file)] = {
                    "directory": str(source.parent),
                    "file": str(file),
                    "arguments": [*arguments, str(file)],
                }
    if not kinds:
        raise WrongCall(
            f"there is no kernel in {folder}: no .cpp file has kernel_main, and no .c file kmx_main"
        )
    target = folder / _DATABASE
    whole = [*_other_entries(target, entries), *entries.values()]
    write_output(target, json.dumps(whole, indent=1).encode())
    if not os.path.lexists(folder / ".clangd"):
        write_output(folder / ".clangd", _SETTINGS)
    counts = ", ".join(f"{kind} {kinds.count(kind)}" for kind in sorted(set(kinds)))
    print(printable(f"Wrote {target} ({counts})."))
    return 0


def _sources_in(folder: Path) -> Iterator[tuple[Path, str]]:
    for parent, below, names in os.walk(folder):
        below[:] = sorted(one for one in below if not one.startswith("."))
        paths = (Path(parent, name) for name in sorted(names) if name.endswith((".cpp", ".c")))
        texts = {one: one.read_bytes().decode("latin-1") for one in paths if one.is_file()}
        # A thread's other C files need not mention the library.
        has_thread = any(_IS_THREAD.search(texts[one]) for one in texts if one.suffix == ".c")
        for path, text in texts.items():
            if path.suffix == ".c" and has_thread:
                yield path, "thread"
            elif path.suffix == ".cpp" and _IS_KERNEL.search(text.replace("\0", "")):
                yield path, sources.likely_role(path, text)


def _command(
    source: Path, kind: str, defines: Mapping[str, str], search: Sequence[Path]
) -> tuple[list[Path], list[str]]:
    """The source's own files, and the compiler's arguments but for the file."""
    files = includes.own_files(source, search)
    options = [_OURS, *includes.search_options(search)]
    if kind == "thread":
        options += [f"-D{name}={value}" for name, value in defines.items()]
        arguments = thread_build.compile_arguments(f"./{source.name}", options, Path())
    else:
        texts = [sources.as_text(content) for content in files.values()]
        program = stand_ins.program_for(source, kind, texts, defines)
        options += build.options_for(program, "math" if kind == "compute" else kind, texts)
        options += [*includes.ON_DEMAND, _WITHOUT_ASSERTIONS]
        options += includes.SFPI if any(map(_USES_SFPI.search, texts)) else ()
        arguments = tools.compile_arguments(source.name, options, Path())
    arguments.remove(f"./{source.name}")
    for option, words in _LEFT_OUT.items():
        while option in arguments:
            del arguments[(at := arguments.index(option)) : at + words]
    return [Path(os.path.normpath(source.parent / name)) for name in files], arguments


def _other_entries(target: Path, ours: Mapping[str, object]) -> list[Any]:
    """Those that another tool wrote, such as CMake for the host's code."""
    if not target.exists():
        return []
    try:
        return [
            entry
            for entry in json.loads(target.read_bytes() or "[]")
            if os.path.normpath(Path(entry["directory"], entry["file"])) not in ours
            and _OURS not in entry.get("arguments", ())
        ]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise WrongCall(f"{target} is not a list of commands: move it away first") from None
