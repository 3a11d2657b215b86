"""What a compiler's message means to somebody who is learning tt-metal."""

import functools
import itertools
import re
from pathlib import Path

from komorebi._base import lacking, sources
from komorebi._toolchain import tools

_NOT_FOUND = re.compile(r"'(.+)' file not found")
_UNKNOWN_NAME = re.compile(
    r"(?:use of undeclared identifier|unknown type name|no (?:member|template|type) named"
    r"|field designator) '(?P<name>\w+)'(?:[^;']* in (?:namespace |type )?'(?P<scope>[^'<]+))?"
)
# As komorebi/virtual/lacking.h marks them.
_MARKED = re.compile(r"call to '.*?(?P<name>\w+)[<(].*' declared with 'error' attribute: km:(.*)")
_TYPESET = re.compile(r"unexpected character <U\+(20[0-2].|2212)>")
_TABLES = "komorebi/virtual/descriptors.h"
_ON_ONE_CPU = {f"komorebi/virtual/llk/{cpu}.h": cpu.upper() for cpu in ("unpack", "math", "pack")}
_ON_ONE_CPU["komorebi/virtual/llk/operands.h"] = "UNPACK(()) or MATH"
_COMPUTE_ONLY = ("api/compute/", "komorebi/virtual/llk/")
_MATH_FUNCTION = re.compile(
    r"(pow|cbrt|hypot|a(sin|cos|tan)[2h]?|(sin|cos|tan)h|erfc?|[lt]gamma|expm1|log1p|l*r(int|ound)"
    r"|nearbyint|ldexp|frexp|modf|scalbn|remainder|nextafter)[fl]?"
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
        scope = re.split(r"::| ", unknown["scope"] or "")[-1]
        return _for_name(unknown["name"], scope, text, kernel) or text
    if marked := _MARKED.match(text):
        if marked[2] == "no-mailbox":
            return f"the writer's CPU has no mailboxes, so `{marked['name']}` is not for it"
        return _lacks(marked["name"])
    return text


def for_symbol(symbol: str) -> str:
    if symbol.startswith(("operator new", "operator delete", "malloc", "calloc", "free")):
        return ": a Tensix CPU has no heap"
    if _MATH_FUNCTION.fullmatch(symbol):
        return f": this function of <cmath> is not on the virtual card. {_SEE_THE_LIST}"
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
    is_plain = "/" not in name and not lacking.HEADERS.fullmatch(name)
    if is_plain and sources.is_cell(source) and name.endswith((".h", ".hpp")):
        return f"'{name}' file not found: {sources.describe_missing(source.parent / name)}"
    if name.startswith(("ttnn/", "cpp/ttnn/")):
        return (
            f'the header "{name}" is not on the virtual card. It is one of ttnn\'s own, so give '
            "the folders of ttnn's wheel that hold it as the program's include_paths."
        )
    if not lacking.is_tt_metals_header(name):
        return None
    ours = [header for header in _our_headers() if Path(header).name == Path(name).name]
    has_moved = ours and not ("/" in name and lacking.is_listed(name))
    instead = f'Did you mean "{ours[0]}"?' if has_moved else _SEE_THE_LIST
    return f'the header "{name}" is not on the virtual card. {instead}'


def _for_name(name: str, scope: str, text: str, kernel: str) -> str | None:
    plain = text.split(";")[0]
    if scope in ("", "ckernel") and _is_our_sfpi(name):
        inside = "#ifdef TRISC_MATH or MATH(())"
        return f"{plain}: SFPI is only for math and pack, so put it inside {inside}"
    if scope in ("", "ckernel") and (advice := _how_to_get(name, kernel)):
        return f"{plain}: {advice}"
    if lacking.is_tt_metals(name, scope):
        return _lacks(f"{scope}::{name}" if scope else name)
    return None


def _is_our_sfpi(name: str) -> bool:
    """Math and pack would have got it on demand."""
    code = "".join(map(Path.read_text, (tools.INCLUDE / "komorebi/virtual/sfpi").iterdir()))
    spelled = re.sub(r"(un|bin|tern)ary", "##kind##", name)
    looks_so = re.fullmatch(rf"{lacking.SFPI_NAMES}|sfp[iu]|sfpi_inline|v_\w+", name)
    return bool(looks_so and re.search(rf"\b({name}|{spelled})\b", code))


def _lacks(name: str) -> str:
    return f"tt-metal's `{name}` is not on the virtual card. {_SEE_THE_LIST}"


def _how_to_get(name: str, kernel: str) -> str | None:
    if name == "ckernel":
        return 'add #include "ckernel.h"'
    definition = re.compile(
        rf"^(?:(?:#define|class|struct|enum(?: class)?) {name}\b|\w[^\n(=;]* {name}\("
        rf"|KM_LACKS\({name}\))",
        re.MULTILINE,
    )
    homes = [header for header, code in _our_headers().items() if definition.search(code)]
    usable = [home for home in homes if _serves(home, kernel)]
    if usable and (cpu := _ON_ONE_CPU.get(usable[0])):
        return f'it comes with "api/compute/common.h", and is for use inside {cpu}(())'
    if usable:
        return f'add #include "{usable[0]}"'
    if homes:
        other = "the reader and the writer" if kernel == "compute" else "the compute kernel"
        return f"it is only for {other}"
    if name.startswith(("pack_", "unpack_")) and re.search(rf"\b{name}[;{{]", _read(_TABLES)):
        return f"only {'pack has' if name[0] == 'p' else 'unpack and math have'} this table"
    return None


def _serves(header: str, kernel: str) -> bool:
    if header.endswith(("circular_buffer.h", "dataflow_buffer.h")):
        return True
    others = ("api/dataflow/", "api/tensor/") if kernel == "compute" else _COMPUTE_ONLY
    return not header.startswith(others)


@functools.cache
def _our_headers() -> dict[str, str]:
    names = [path.relative_to(tools.INCLUDE).as_posix() for path in tools.INCLUDE.rglob("*.h*")]
    public = [name for name in sorted(names) if name.startswith(("api/", "komorebi/device/"))]
    low_level = [name for name in sorted(names) if not name.startswith(("api/", "komorebi/", "km"))]
    return {name: _read(name) for name in [*public, *low_level, *_ON_ONE_CPU]}


def _read(header: str) -> str:
    return (tools.INCLUDE / header).read_text("utf-8")
