"""For each kernel header, statements that use what it declares, and that the release compiles.

A function is called with the fewest arguments that it takes and with the most. One that deduces a
type from its arguments is only named. Nothing is run.
"""

import functools
import itertools
import json
import re
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import komorebi as km

INCLUDE = km.abi.headers().device[0].parents[2]
PRIVATE_FOLDERS = (
    "komorebi/virtual/",
    "komorebi/attached/",
    "komorebi/cta/",
    "komorebi/generated/",
)
PRIVATE_NAMESPACES = ("abi", "detail", "platform", "std")
ROLES = ("reader", "compute", "thread")
_CPP = """\
template <typename T> T&& any_value();
template <typename T> void accept(T);
#define ANY(...) any_value<__VA_ARGS__>()
namespace km { void released() {
%s
} }
void kernel_main() {}
"""
_C = """\
#define ANY(...) (*(__typeof__(__VA_ARGS__)*)0)
void released(void) {
%s
}
int kmx_main(int core) { return 0; }
"""


def source(role, header, statements):
    """With no `header`, it has what every kernel starts with. A statement `NAME?` is a macro."""
    lines = (
        f"#ifndef {one[:-1]}\n#error the macro {one[:-1]} is gone\n#endif"
        if one.endswith("?")
        else f"{{ {one} }}"
        if one.endswith(";")
        else f"(void)sizeof((void)({one}), 0);"
        for one in statements
    )
    included = f'#include "{header}"\n' if header else "\n"
    return included + (_C if role == "thread" else _CPP) % "\n".join(lines)


def build(folder, role, text):
    """Raises ProgramError if it does not compile."""
    file = folder / ("thread.c" if role == "thread" else f"{role}.cpp")
    file.write_text(text)
    if role == "thread":
        (folder / "idle.cpp").write_text("void kernel_main() {}")
        program = km.Program("released", {"writer": folder / "idle.cpp"})
        program.thread(sources=[file], regions={"data": 64})
    else:
        program = km.Program("released", {role: file})
    with km.Session(backend="virtual") as session:
        session.load(program).stop()


def uses():
    """By `role header`."""
    paths = (path.relative_to(INCLUDE).as_posix() for path in sorted(INCLUDE.rglob("*.h*")))
    found = {f"{role} ": _uses(role, "") for role in ("reader", "compute")}
    for header in (path for path in paths if not path.startswith(PRIVATE_FOLDERS)):
        roles = ["thread"] if header == "kmx.h" else ["compute"] if "/compute/" in header else ROLES
        seen = set()
        for role in roles[:2]:
            if _clang(role, source(role, header, [])).returncode == 0:
                statements = [one for one in _uses(role, header) if one not in seen]
                if statements or not seen:
                    found[f"{role} {header}"] = statements
                seen.update(statements, [header])
        if not seen:
            sys.exit(f"no kernel can include {header}")
    return found


@functools.cache
def _command(role):
    """How this release starts its compiler, without the files that it reads and writes."""
    started = []
    sys.addaudithook(lambda event, call: event == "subprocess.Popen" and started.append(call[1]))
    with tempfile.TemporaryDirectory() as folder:
        build(Path(folder), role, f"{source(role, '', [])}// {uuid.uuid4()}")
    file = "./thread.c" if role == "thread" else f"./{role}.cpp"
    words = next(list(map(str, one)) for one in started if file in one)
    return words[: words.index("-MMD")]


def _clang(role, text, *options):
    language = "c" if role == "thread" else "c++"
    command = [*_command(role), "-fsyntax-only", "-ferror-limit=0", *options, "-x", language, "-"]
    return subprocess.run(command, input=text, capture_output=True, text=True)


def _uses(role, header):
    files = _stood_for(header) if header else None
    ways = [
        choices if file == header or not header else choices[-1:]
        for file, choices in _declared(role, header)
        if files is None or file in files
    ]
    while True:  # a template that fails is blamed on its first use only
        statements = [choices[0] for choices in ways]
        text = source(role, header, statements)
        first = text[: text.index("released(")].count("\n") + 2
        done = _clang(role, text)
        if done.returncode == 0:
            return [*sorted(set(statements)), *_macros(role, header)]
        wrong = {int(line) - first for line in re.findall(r"<stdin>:(\d+):\d+: ", done.stderr)}
        if wrong.isdisjoint(range(len(ways))):
            sys.exit(done.stderr)
        ways = [left for at, choices in enumerate(ways) if (left := choices[at in wrong :])]


def _stood_for(header):
    """The header, and those that it includes if it does nothing else."""
    text = (INCLUDE / header).read_text()
    if re.search(r"^(?!#|//|$)", text, re.MULTILINE):
        return {header}
    return {header}.union(*map(_stood_for, re.findall(r'#include "(.*)"', text)))


def _macros(role, header):
    file = INCLUDE / (header or "komorebi/virtual/kernel_common.h")
    defined = _clang(role, source(role, header, []), "-E", "-dM").stdout
    names = set(re.findall(r"^#define (\w+)", file.read_text(), re.MULTILINE))
    names &= set(re.findall(r"^#define (\w+)", defined, re.MULTILINE))
    return [f"{name}?" for name in sorted(names) if role == "thread" or name[:3] != "KM_"]


def _declared(role, header):
    """For each public declaration: its file, and ways to use it, the most demanding first."""
    last = {"file": ""}

    def fill_in_file(node):  # clang names a file only where it changes
        if "offset" in node:
            last["file"] = node.setdefault("file", last["file"])
        return node

    tree = _clang(role, source(role, header, []), "-Xclang", "-ast-dump=json").stdout
    scope = "" if role == "thread" else "::"
    return list(_in_namespace(json.loads(tree, object_hook=fill_in_file), scope))


def _in_namespace(parent, scope):
    for node in parent.get("inner", []):
        place = node.get("loc", {})
        file, name = Path(place.get("expansionLoc", place).get("file", "")), node.get("name", "")
        if not file.is_relative_to(INCLUDE) or node.get("isImplicit"):
            continue
        if node["kind"] != "NamespaceDecl":
            for choices in _ways_to_use(node, scope):
                yield file.relative_to(INCLUDE).as_posix(), choices
        elif name not in PRIVATE_NAMESPACES:
            yield from _in_namespace(node, f"{scope}{name}::")


def _ways_to_use(node, scope):
    kind, name = node["kind"], node.get("name", "")
    path = scope + name
    named = f"using {path};" if scope else f"ANY(__typeof__({name})*)"
    if kind == "EnumDecl":
        for value in _children(node, "EnumConstantDecl"):
            yield [f"{path}::{value['name']}" if name and scope else scope + value["name"]]
    if not name or name.startswith(("operator", "<", "_")):
        return
    if kind in ("FunctionDecl", "FunctionTemplateDecl"):
        yield from ([*ways, named] for ways in _calls(node, path, bool(scope)))
    elif kind == "CXXRecordDecl":
        yield from _members(node, path)
    elif kind == "ClassTemplateDecl":
        [record] = _children(node, "CXXRecordDecl")
        yield from _members(record, f"{path}<{', '.join(_template_arguments(node, False))}>")
    elif kind == "TypedefDecl" and not scope:
        for field in _words_in_struct(node):
            yield [f"ANY({name}).{field}"]
    if kind.endswith(("VarDecl", "RecordDecl", "TemplateDecl", "TypedefDecl", "TypeAliasDecl")):
        yield [named]


def _words_in_struct(typedef):
    """A C struct has no name of its own. Of the words in its text, only the fields compile."""
    text = Path(typedef["loc"]["file"]).read_text()
    before = text.partition(f" {typedef['name']};")[0].rpartition("typedef ")[2]
    return dict.fromkeys(re.findall(r"[a-z]\w*", before))


def _members(record, path):
    is_public = record["tagUsed"] != "class"
    for node in record.get("inner", []):
        kind, name = node["kind"], node.get("name", "")
        if kind == "AccessSpecDecl":
            is_public = node["access"] == "public"
        elif not is_public or node.get("isImplicit"):
            continue
        elif kind in ("FieldDecl", "VarDecl"):
            yield [f"ANY({path}&).{name}"]
        elif kind == "CXXConstructorDecl":
            yield from _calls(node, path, False)
        elif kind in ("CXXMethodDecl", "FunctionTemplateDecl"):
            named = f"struct Heir : {path} {{ using {path}::{name}; }};"
            yield from ([*ways, named] for ways in _calls(node, f"ANY({path}&).{name}", True))
    for base in record.get("bases", []):
        if base["access"] == "public" and "detail::" not in base["type"]["qualType"]:
            yield [f"accept<{base['type']['qualType']}*>(ANY({path}*))"]


def _calls(node, callee, checks_result):
    function = (_children(node, "FunctionDecl", "CXXMethodDecl", "CXXConstructorDecl") or [node])[0]
    types = {one.get("name") for one in _children(node, "TemplateTypeParmDecl")}
    parameters = _children(function, "ParmVarDecl")
    if any(types & set(re.findall(r"\w+", one["type"]["qualType"])) for one in parameters):
        yield []
        return
    result = function["type"]["qualType"].partition("(")[0].strip()
    for fewest in (True, False):
        given = [one for one in parameters if not (fewest and "init" in one)]
        arguments = ", ".join(f"ANY({one['type']['qualType']})" for one in given)
        chosen = ", ".join(_template_arguments(node, fewest))
        call = f"{callee}{chosen and f'<{chosen}>'}({arguments})"
        yield [f"accept<{result}>({call})", call] if checks_result and result != "void" else [call]


def _template_arguments(node, fewest):
    parameters = _children(node, "TemplateTypeParmDecl", "NonTypeTemplateParmDecl")
    return [
        "uint32_t" if "type" not in one else f"{one['type']['qualType']}{{}}"
        for one in itertools.takewhile(lambda one: not (fewest and "defaultArg" in one), parameters)
    ]


def _children(node, *kinds):
    return [child for child in node.get("inner", []) if child["kind"] in kinds]
