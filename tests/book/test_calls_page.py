"""The page of kernel calls lists exactly what the headers have."""

import re
from pathlib import Path

import pytest

import komorebi as km

ROOT = Path(__file__).parents[2]
INCLUDE = ROOT / "runtime/include"
# These are reached through the header that a kernel includes, or through none.
FOLDED_IN = {"api/dataflow/dataflow_api.h": ["komorebi/virtual/noc_addresses.h"]}
_PRIVATE = re.compile(r"^namespace (\S*detail) \{.*?^\}  // namespace \1", re.DOTALL | re.MULTILINE)
_FUNCTION = re.compile(r"^(?:ALWI|FORCE_INLINE|inline|constexpr) [\w: ]+? (\w+)\(", re.MULTILINE)


def functions_in(header):
    texts = [(INCLUDE / name).read_text() for name in [header, *FOLDED_IN.get(header, [])]]
    return [*dict.fromkeys(_FUNCTION.findall(_PRIVATE.sub("", "".join(texts))))]


def listed():
    page = (ROOT / "book/reference/calls.md").read_text()
    rows = {}
    for header, cell in re.findall(r"^\| `(api/\S+)` \|(.*)\|$", page, re.MULTILINE):
        rows.setdefault(header, []).extend(re.findall(r"`(\w+)`", cell))
    return rows


def test_every_function_is_listed():
    rows = listed()
    for path in (INCLUDE / "api").rglob("*.h"):
        header = path.relative_to(INCLUDE).as_posix()
        assert set(functions_in(header)) <= set(rows.get(header, [])), header


@pytest.mark.parametrize("role", ["reader", "compute"])
def test_every_listed_name_compiles(tmp_path, role):
    lines = []
    for header, names in listed().items():
        if header.startswith(("api/compute/", "api/debug/dprint_tensix")) == (role == "compute"):
            lines.append(f'#include "{header}"')
            lines += [f"#ifndef {n}\nnamespace listed {{ using ::{n}; }}\n#endif" for n in names]
    assert len(lines) > 50
    (tmp_path / "all.cpp").write_text("\n".join([*lines, "void kernel_main() {}"]))
    with km.Session() as session:
        launch = session.launch(km.Program("all", {role: tmp_path / "all.cpp"}), 1)
    assert {finding.rule for finding in launch.findings} <= {"removed-call"}
