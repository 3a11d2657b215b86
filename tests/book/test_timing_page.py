"""The page's table is the benchmark's. Run this file as a script to write it afresh."""

import importlib.util
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "book/reference/timing.md"
TABLE = re.compile(r"(?<=<!-- table -->\n).*(?=<!-- end of table -->)", re.DOTALL)


def current_table():
    spec = importlib.util.spec_from_file_location("timing", ROOT / "tests/benchmarks/timing.py")
    timing = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(timing)
    return f"\n{timing.table(list(timing.measured()))}\n\n"


def test_the_table_is_what_the_model_gives():
    assert TABLE.search(PAGE.read_text())[0] == current_table()


if __name__ == "__main__":
    PAGE.write_text(TABLE.sub(lambda _: current_table(), PAGE.read_text()))
