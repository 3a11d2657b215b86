"""The page's table is the benchmark's. Run this file as a script to write it afresh."""

import functools
import importlib.util
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "book/reference/timing.md"
TABLE = re.compile(r"(?<=<!-- table -->\n).*(?=<!-- end of table -->)", re.DOTALL)


@functools.cache
def measured():
    """The figures, and their table."""
    spec = importlib.util.spec_from_file_location("timing", ROOT / "tests/benchmarks/timing.py")
    timing = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(timing)
    figures = list(timing.measured())
    return figures, f"\n{timing.table(figures)}\n\n"


def test_the_table_is_what_the_model_gives():
    assert TABLE.search(PAGE.read_text())[0] == measured()[1]


def test_no_figure_is_more_than_a_quarter_off():
    assert [figure for figure in measured()[0] if abs(figure.ratio - 1) > 0.25] == []


def test_the_tree_beats_the_owner_where_it_does_on_silicon():
    owner, tree = (each for each in measured()[0] if each.what.startswith("Reducing a tile"))
    assert tree.silicon < owner.silicon
    assert tree.model < owner.model


if __name__ == "__main__":
    PAGE.write_text(TABLE.sub(lambda _: measured()[1], PAGE.read_text()))
