"""The names in tt-metal's kernel API. Run with KM_TTNN_DIR set to write the toolchain's list."""

import os
import re
import textwrap
from pathlib import Path

from komorebi._base import lacking
from komorebi._base.cpp_text import without_comments

LIST = Path(lacking.__file__).with_name("tt_metal_names.txt")
_HEADING = "# Names in the kernel API of ttnn 0.81.1, listed by tests/support/tt_metal_names.py.\n"
_FOLDERS = "hw/inc hw/ckernels/blackhole tt-llk/tt_llk_blackhole tt-llk/common hostdevcommon"
_OTHER_CHIPS = re.compile(r"tt-2xx|wormhole|quasar")
# Tables of registers and instructions, which `lacking.FAMILIES` covers.
_TABLES = re.compile(r"cfg_defines|ckernel_ops|overlay_parameters|sfpu")
_FIRMWARES_OWN = re.compile(
    r"eth|fabric|hostdev/(?!socket)|internal/(debug|profiler)|/cfg/|_regs?\b|c_tensix"
)
_LOW_LEVEL_SCOPES = re.compile(r"_defs|ckernel_structs|tensix_types|tensor|circular_buffer|addrgen")
_MARKS = {"if": "@", "el": "$", "end": "`"}
_OPEN_NAMESPACES = ("ckernel", "")
_NOT_A_NAME = re.compile(
    r"__attribute__\(\(.*?\)\)+|\[\[.*?\]\]|alignas\(\w+\)|\b(public|private):|[@$`]", re.DOTALL
)
_SCOPE = re.compile(
    r"(?:\w+\s+)??(namespace|class|struct|union|enum(?: class)?)\b\s*([\w:]*)[^(]*$", re.DOTALL
)


def names_in(wheel):
    """Headers, plain names, and `Scope::name` for what lies in a class, an enum or a namespace."""
    root = Path(wheel) / "ttnn/tt_metal"
    names = set()
    for header in (one for folder in _FOLDERS.split() for one in (root / folder).rglob("*.h*")):
        path = header.relative_to(root).as_posix()
        if _OTHER_CHIPS.search(path):
            continue
        is_api = path.startswith("hw/inc/api/")
        if is_api or not lacking.HEADERS.fullmatch(header.name):
            names.add(path.removeprefix("hw/inc/") if is_api else header.name)
        if is_api:
            names.update(_declared_in(header.read_text("utf-8")))
        elif not _TABLES.search(path) and not _FIRMWARES_OWN.search(path):
            # Of the lower layers, one word such as WIDTH is more likely the learner's own.
            wanted = r"\w+(_|[a-z][A-Z])\w+" + r"|.+::.+" * bool(_LOW_LEVEL_SCOPES.search(path))
            declared = _declared_in(header.read_text("utf-8"))
            names.update(name for name in declared if re.fullmatch(wanted, name))
    return sorted(name for name in names if _is_worth_listing(name))


def _is_worth_listing(name):
    scope, _, last = name.rpartition("::")
    if lacking.FAMILIES.fullmatch(scope or last) or name.endswith("_") or "detail" in scope:
        return False
    # A plain word such as `size` is more likely the learner's own.
    return bool(scope) or "." in name or (len(name) > 3 and not re.fullmatch(r"[a-z]+\d*", name))


def _declared_in(text):
    code = re.sub(r'"(?:\\.|[^"\\\n])*"|\'\\?.\'', "", without_comments(text).replace("\\\n", ""))
    yield from re.findall(r"#\s*define\s+(\w+)", code)
    scopes = []  # None inside a function or an initialiser
    branches = []  # the scopes at each #if, since its branches may each open one
    code = re.sub(r"(?m)^\s*#\s*(if|el|end)?.*", lambda line: _MARKS.get(line[1], ""), code)
    for words, end in re.findall(r"([^;{}]*)([;{}])", code):
        for mark in re.findall("[@$`]", words):
            if mark == "@":
                branches.append([*scopes])
            elif mark == "$":
                scopes = [*branches[-1]]
            else:
                branches.pop()
        kind, scope = scopes[-1] if scopes else ("namespace", "")
        head = _without_templates(_NOT_A_NAME.sub(" ", words)).strip() if kind else ""
        opened = _SCOPE.match(head) if end == "{" else None
        if opened:
            found = opened[2].split("::")[-1:]
        elif kind and kind.startswith("enum"):
            found = re.findall(r"(?:^|,)\s*(\w+)", head)
        elif head.startswith(("static_assert", "using namespace", "friend")):
            found = []
        else:
            found = re.findall(r"^[^(=]*?[\w>&*][\s&*]+(\w+)\s*(?:[(=\[]|$)", head)
        for name in filter(None, found):
            if scope not in _OPEN_NAMESPACES:
                yield f"{scope}::{name}"
            if scope in _OPEN_NAMESPACES or (kind == "enum" and len(scopes) < 3):
                yield name
        if end == "{":
            scopes.append((opened[1], found[0]) if opened else (None, ""))
        elif end == "}" and scopes:
            scopes.pop()


def _without_templates(head):
    while (shorter := re.sub(r"(template\s*)?<[^<>]*>", " ", head)) != head:
        head = shorter
    return head


if __name__ == "__main__":
    words = " ".join(names_in(os.environ["KM_TTNN_DIR"]))
    listed = textwrap.fill(words, 100, break_on_hyphens=False, break_long_words=False)
    LIST.write_text(f"{_HEADING}{listed}\n")
