"""The macros from which komorebi/generated/names.h declares a kernel's names, on either card."""

import functools
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from komorebi._base.cpp_text import without_comments
from komorebi._base.formats import format_named
from komorebi._errors import ProgramError
from komorebi._programs.buffers import Buffer
from komorebi._programs.names import Names
from komorebi._programs.spec import ProgramSpec

HEADER = "komorebi/generated/names.h"

_SPACES = "args|dfb|tensor|sem|scratch"
_CALLS = "TT_KERNEL|get_named_c|get_(?:common_|compile_time_|num_compile_time_)?vararg"
# The first is quick, and tells most kernels from those that are worth a closer look.
_CLUES = ("args::", "dfb::", "tensor::", "sem::", "scratch::", "TT_KERNEL", "get_named_c", "vararg")
_USE = re.compile(rf"(?<!\w)(?<!\w::)({_SPACES})::\s*(\w*)")
_CALL = re.compile(rf"\b(?:{_CALLS})")
_OWN = re.compile(rf"\b(?:namespace|struct|class|enum|union|using)\s+({_SPACES})\s*[{{:=]")
_OPTIONAL = re.compile(r'\bdfb::get_token_if_present\s*<\s*"(\w+)"')
_ENTRY = re.compile(
    r"(?:\btemplate\s*<(?P<fixed>[^<>;{}]*)>\s*)?"
    r"\bTT_KERNEL\s+void\s+(?P<name>\w+)\s*\((?P<given>[^()]*)\)"
)
_PARAMETER = re.compile(r"\s*(?:\[\[\w+\]\]\s*)?(\w[\w:\s]*?)\s+(\w+)\s*")
_KEYWORDS = """
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t
    char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr
    constinit continue decltype default delete do double dynamic_cast else enum explicit export
    extern false float for friend goto if inline int long mutable namespace new noexcept not not_eq
    nullptr operator or or_eq private protected public register reinterpret_cast requires return
    short signed sizeof static static_assert static_cast struct switch template this thread_local
    throw true try typedef typeid typename union unsigned using virtual void volatile wchar_t while
    xor xor_eq"""


class Entry(NamedTuple):
    """A `TT_KERNEL` function. Its parameters' types are by name."""

    name: str
    fixed: dict[str, str]
    given: dict[str, str]


class Uses(NamedTuple):
    """What a kernel's text asks of its host."""

    names: frozenset[tuple[str, str]] = frozenset()
    calls: frozenset[str] = frozenset()
    own: frozenset[str] = frozenset()  # those of the namespaces' names that it declares itself
    entry: Entry | None = None


def uses_in(texts: Iterable[str]) -> Uses:
    each = [_uses(text) for text in texts if any(clue in text for clue in _CLUES)]
    return Uses(
        frozenset(name for one in each for name in one.names),
        frozenset(call for one in each for call in one.calls),
        frozenset(space for one in each for space in one.own),
        next((one.entry for one in each if one.entry), None),
    )


@functools.lru_cache(256)
def _uses(text: str) -> Uses:
    optional = {("dfb", name) for name in _OPTIONAL.findall(text)}
    code = without_comments(text, keep_literals=False)
    found = _ENTRY.search(code) if "TT_KERNEL" in code else None
    return Uses(
        frozenset({*_USE.findall(code), *optional}),
        frozenset(_CALL.findall(code)),
        frozenset(_OWN.findall(code)),
        found and Entry(found["name"], _parameters(found["fixed"]), _parameters(found["given"])),
    )


def _parameters(text: str | None) -> dict[str, str]:
    parameters = {}
    for part in text.split(",") if text and text.strip() not in ("", "void") else ():
        if not (found := _PARAMETER.fullmatch(part[:200])):
            raise ProgramError(
                "Each parameter of a TT_KERNEL function is written like `uint32_t tiles`, "
                f"not `{' '.join(part.split())[:80]}`."
            )
        parameters[found[2]] = " ".join(found[1].split())
    return parameters


def for_kernel(program: ProgramSpec, kernel: str, texts: Iterable[str]) -> dict[str, str]:
    """Empty for a kernel that uses no names. `texts` are those of its own files."""
    names, uses = program.names.get(kernel, Names()), uses_in(texts)
    used = {space for space, _ in uses.names}
    spaces = used - uses.own
    lists: dict[str, Iterable[Sequence[object]]] = {}
    if "get_named_c" in uses.calls or names.compile_args:
        lists["NAMED_WORDS"] = [(f'"{n}"', f"{word}u") for n, word in names.compile_args.items()]
    if "args" in spaces or ("args" in used and _has_arguments(names)) or uses.entry:
        lists["ARGS"] = [
            *((name, "CtaVal", f"{word}u") for name, word in names.compile_args.items()),
            *((name, "CrtaArg", 4 * place) for place, name in enumerate(names.common_args)),
            *((name, "RtaArg", 4 * place) for place, name in enumerate(names.args)),
        ]
    if "dfb" in spaces or names.buffers:
        buffers = {**_named_buffers(program.buffers, names, uses), **names.buffers}
        lists["DFB"] = [(name, one.index, _code(one.format)) for name, one in buffers.items()]
    if "tensor" in spaces or names.tensors or names.tensor_lists:
        lists["TENSOR"] = [
            (name, one.description, one.address, _code(one.format))
            for name, one in names.tensors.items()
        ]
    if names.tensor_lists:
        lists["TENSOR_LISTS"] = [(name, *members) for name, members in names.tensor_lists.items()]
    if "sem" in spaces or names.semaphores:
        lists["SEM"] = names.semaphores.items()
    if "scratch" in spaces or names.scratch:
        lists["SCRATCH"] = [
            (name, address, buffer.page_bytes * buffer.pages, _code(buffer.format))
            for name, (buffer, address) in names.scratch.items()
        ]
    # These cannot be declared. A kernel that asks for one gets an error at its own line.
    taken = {*_KEYWORDS.split(), *program.defines} if lists else set()
    defined = {
        f"KM_{kind}(KM_X)": " ".join(
            f"KM_X({','.join(map(str, row))})" for row in rows if row[0] not in taken
        )
        for kind, rows in lists.items()
    }
    if any(call.endswith("vararg") for call in uses.calls):
        counts = names.compile_varargs, len(names.args), names.first_common_vararg
        defined["KM_VARARGS"] = ",".join(map(str, counts))
    return defined | (_entry_macros(uses.entry, kernel, names) if uses.entry else {})


def _has_arguments(names: Names) -> bool:
    return bool(names.compile_args or names.common_args or names.args)


def _code(format_name: str) -> int:
    return format_named(format_name).code


def _named_buffers(buffers: Iterable[Buffer], names: Names, uses: Uses) -> dict[str, Buffer]:
    """Only those that the kernel mentions, since a buffer's name may be any text."""
    found: dict[str, Buffer] = {}
    for buffer in buffers:
        name = buffer.name
        if name and ("dfb", name) in uses.names and name not in names.buffers:
            if name in found:
                raise ProgramError(
                    f"Buffers {found[name].index} and {buffer.index} are both named {name!r}, so "
                    f"`dfb::{name}` could be either. Say which in the program's bindings."
                )
            found[name] = buffer
    return found


def _entry_macros(entry: Entry, kernel: str, names: Names) -> dict[str, str]:
    """The function is declared and called ahead of the kernel's text, which then defines it."""

    def values(parameters: Mapping[str, str]) -> str:
        return ",".join(f"get_arg(args::{name})" for name in parameters)

    known = {*names.compile_args, *names.common_args, *names.args}
    wanted = [
        (entry.fixed.keys() - names.compile_args.keys(), f'compile_args["{kernel}"]'),
        (entry.given.keys() - known, f'the "{kernel}" part of args'),
    ]
    if lacking := [f"{', '.join(sorted(some))} in {place}" for some, place in wanted if some]:
        raise ProgramError(
            f"The parameters of the TT_KERNEL function `{entry.name}` are arguments by name. "
            f"The program must still give {', and '.join(lacking)}."
        )
    template = f"template <{','.join(entry.fixed.values())}> " if entry.fixed else ""
    chosen = f"<{values(entry.fixed)}>" if entry.fixed else ""
    return {
        "KM_ENTRY": f"{template}TT_KERNEL void {entry.name}({','.join(entry.given.values())})",
        "KM_ENTRY_CALL": f"{entry.name}{chosen}({values(entry.given)})",
    }
