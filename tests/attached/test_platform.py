"""komorebi/device/ is built for both cards, and CI has only one of the compilers."""

import re
from pathlib import Path

HEADERS = Path(__file__).parents[2] / "runtime/include/komorebi"


def test_the_attached_platform_has_all_that_the_libraries_use():
    code = "".join(path.read_text() for path in (HEADERS / "device").rglob("*.*"))
    used = set(re.findall(r"\bplatform::(\w+)", code))
    offered = (HEADERS / "attached/platform.h").read_text().partition("namespace km::platform")[2]
    defined = set(re.findall(r"^(?:inline|constexpr) [^=(]*?(\w+)(?:\(| =)", offered, re.MULTILINE))
    assert "take_command" in used
    assert used - defined == set()
