"""What a compiler's message means to somebody who is learning tt-metal."""

import functools
import itertools
import re
from pathlib import Path

from komorebi._base import sources
from komorebi._toolchain import tools

_NOT_FOUND = re.compile(r"'(.+)' file not found")
_UNKNOWN_NAME = re.compile(
    r"(?:use of undeclared identifier|unknown type name|no (?:member|template|type) named) '(\w+)'"
)
_TYPESET = re.compile(r"unexpected character <U\+(20[0-2].|2212)>")
_TT_METAL_HEADER = re.compile(
    r"(api|internal|experimental|hostdev\w*|debug|tools|ttnn|cpp/ttnn|tt[-_]metal\w*|tt_stl|noc|sfpu"
    r"|compute_kernel_api|accessor)/.*|(ckernel|llk_|sfpi|risc_|tensix|dataflow_|compute_kernel|noc_"
    r"|dev_m|eth_|chlkc|cmath_|lltt)\w*\.h(pp)?"
)
_SEE_THE_LIST = 'The book\'s page "Kernel calls" lists what is.'


def for_error(text: str, source: Path, kernel: str) -> str:
    """The message, or a better one."""
    if missing := _NOT_FOUND.match(text):
        return _for_header(missing[1], source) or text
    if _TYPESET.match(text):
        return f"{text}: text copied from a document has its own quotes and dashes, so retype it"
    if kernel == "thread":  # the rest is about kernels' headers
        return text.partition("; ISO C99")[0]
    if unknown := _UNKNOWN_NAME.match(text):
        return _for_name(unknown[1], text, kernel) or text
    return text


def for_symbol(symbol: str) -> str:
    if symbol.startswith(("operator new", "operator delete", "malloc", "calloc", "free")):
        return ": a Tensix CPU has no heap"
    if symbol in ("printf", "puts", "putchar"):
        return ': a kernel prints with DPRINT, from "api/debug/dprint.h"'
    return ""


def for_accessor_offset(words: list[int]) -> str:
    starts = [
        str(index)
        for index, (kind, size) in enumerate(itertools.pairwise(words))
        if kind in (1, 2) and size and size % 16 == 0
    ]
    return f" A tensor's arguments seem to start at {' and at '.join(starts)}." if starts else ""


def _for_header(name: str, source: Path) -> str | None:
    if _TT_METAL_HEADER.fullmatch(name):
        ours = [header for header in _our_headers() if Path(header).name == Path(name).name]
        instead = f'Did you mean "{ours[0]}"?' if ours else _SEE_THE_LIST
        return f'the header "{name}" is not on the virtual card. {instead}'
    if "/" not in name and sources.is_cell(source) and name.endswith((".h", ".hpp")):
        return f"'{name}' file not found: {sources.describe_missing(source.parent / name)}"
    return None


def _for_name(name: str, text: str, kernel: str) -> str | None:
    is_member = " named " in text and " in '" in text
    definition = re.compile(
        rf"^(?:(?:#define|class|struct|enum class) {name}\b|\w[^\n(=;]* {name}\()", re.MULTILINE
    )
    homes = (
        [] if is_member else [h for h, code in _our_headers().items() if definition.search(code)]
    )
    usable = [home for home in homes if _serves(home, kernel)]
    plain = text.split(";")[0]
    if usable:
        return f'{plain}: add #include "{usable[0]}"'
    if homes:
        other = "the reader and the writer" if kernel == "compute" else "the compute kernel"
        return f"{plain}: it is only for {other}"
    if name in _tt_metal_names() or name.lstrip("_").startswith("llk_"):
        return f"tt-metal's `{name}` is not on the virtual card. {_SEE_THE_LIST}"
    return None


def _serves(header: str, kernel: str) -> bool:
    if header.endswith(("circular_buffer.h", "dataflow_buffer.h")):
        return True
    others = ("api/dataflow/", "api/tensor/") if kernel == "compute" else ("api/compute/",)
    return not header.startswith(others)


@functools.cache
def _our_headers() -> dict[str, str]:
    paths = {
        path.relative_to(tools.INCLUDE).as_posix(): path for path in tools.INCLUDE.rglob("*.h*")
    }
    public = sorted(name for name in paths if name.startswith(("api/", "komorebi/device/")))
    return {name: paths[name].read_text("utf-8") for name in public}


@functools.cache
def _tt_metal_names() -> frozenset[str]:
    lines = Path(__file__).with_name("tt_metal_names.txt").read_text("utf-8").splitlines()
    return frozenset(name for line in lines if line[:1] != "#" for name in line.split())
