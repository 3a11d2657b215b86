"""`kmr cta`. It imports the language late: most commands do not need it."""

import argparse
import sys
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from komorebi._errors import KomorebiError
from komorebi.course._errors import WrongCall
from komorebi.course._files import write_output
from komorebi.course._in_notebook.cta_cell import parse_settings
from komorebi.course._text import printable

if TYPE_CHECKING:
    from komorebi.cta import Kernel


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    compile = actions.add_parser("compile", help="write PTX; needs no GPU", allow_abbrev=False)
    bench = actions.add_parser("bench", help="check, tune and time on a GPU", allow_abbrev=False)
    for action, what in ((compile, "a constant"), (bench, "a constant or an extent")):
        action.add_argument("file", type=Path, metavar="FILE.ph", help="the kernel's source")
        action.add_argument("--kernel", metavar="NAME", help="which, if the file has several")
        action.add_argument(
            "-D",
            "--set",
            action="append",
            default=[],
            metavar="NAME=N",
            help=f"give {what} a value",
        )
    compile.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: the terminal")
    compile.add_argument(
        "--emit",
        choices=("ptx", "cpp", "form"),
        default="ptx",
        help="PTX, the card's C++, or the typed form that both are made from",
    )


def cta(call: argparse.Namespace) -> int:
    """Compile a CTA kernel to PTX, or check, autotune and time it on an NVIDIA GPU."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", UserWarning)
            warnings.showwarning = lambda note, *_, **__: print(note, file=sys.stderr)
            (_compile if call.action == "compile" else _bench)(call, parse_settings(call.set))
    except KomorebiError as error:
        print("\n".join(map(printable, str(error).split("\n"))), file=sys.stderr)
        return 1
    return 0


def _chosen(call: argparse.Namespace, constants: dict[str, int]) -> "Kernel":
    from komorebi.cta import compile_all

    kernels = compile_all(call.file, **constants)
    name = call.kernel or (next(iter(kernels)) if len(kernels) == 1 else None)
    if name not in kernels:
        raise WrongCall(f"{call.file} has {', '.join(kernels)}: choose one with --kernel")
    return kernels[name]


def _compile(call: argparse.Namespace, constants: dict[str, int]) -> None:
    text = getattr(_chosen(call, constants), call.emit)
    if call.output is None:
        print(text, end="")
    elif call.output.exists() and call.output.samefile(call.file):
        raise WrongCall(f"{call.output} is the kernel's own source: give another file to -o")
    else:
        write_output(call.output, text.encode())


def _bench(call: argparse.Namespace, settings: dict[str, int]) -> None:
    from komorebi.cta._bench import bench

    kernel = _chosen(call, {})
    constants = {name: settings.pop(name) for name in kernel.constants if name in settings}
    for line in bench(kernel.with_constants(**constants), settings):
        print(line, flush=True)
