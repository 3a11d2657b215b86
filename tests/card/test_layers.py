"""The hardware tells the rules what it does, and knows none of them."""

import re
from pathlib import Path

RUNTIME = Path(__file__).parents[2] / "runtime"


def test_nothing_but_a_rule_includes_a_rule():
    sources = [path for name in ("card", "bindings") for path in (RUNTIME / name).rglob("*.?pp")]
    including = [path for path in sources if re.search('#include ".*rules/', path.read_text())]
    assert including
    assert [path for path in including if RUNTIME / "card/rules" not in path.parents] == []
