"""The names in tt-metal's kernel API. Run with KM_TTNN_DIR set to write the toolchain's list."""

import os
import re
import textwrap
from pathlib import Path

from komorebi._base.cpp_text import without_comments

LIST = Path(__file__).parents[2] / "runtime/komorebi/_toolchain/tt_metal_names.txt"
_HEADING = "# Names in the kernel API of ttnn 0.81.1, listed by tests/support/tt_metal_names.py.\n"
_DEFINITIONS = (
    r"\b(?:ALWI|FORCE_INLINE|inline|void|bool|u?int\d+_t|auto)\s+(\w+)\s*\(",
    r"\b(?:class|struct)\s+([A-Z]\w+)\s*[:{]",
    r"#\s*define\s+([A-Z]\w+)\(",
)


def names_in(wheel):
    headers = Path(wheel) / "ttnn/tt_metal/hw/inc"
    names = set()
    for header in [*(headers / "api").rglob("*.h*"), *(headers / "internal/dataflow").glob("*.h")]:
        code = without_comments(header.read_text("utf-8"))
        names.update(name for pattern in _DEFINITIONS for name in re.findall(pattern, code))
    # A plain word such as `size` is more likely the learner's own.
    return sorted(name for name in names if not name.islower() or "_" in name.strip("_"))


if __name__ == "__main__":
    listed = textwrap.fill(" ".join(names_in(os.environ["KM_TTNN_DIR"])), 100)
    LIST.write_text(f"{_HEADING}{listed}\n")
