"""A lesson's check cannot pass on what an earlier run left behind."""

import nbformat
from nbclient import NotebookClient

from komorebi.course._checking.catalogue import lessons
from support.fresh_outputs.plugin import WATCH
from support.predictions import printed


def test_lesson_20_notices_a_writer_that_no_longer_writes(monkeypatch):
    monkeypatch.setenv("PYTHONSTARTUP", str(WATCH))
    cells = nbformat.read(lessons()[20].notebook, 4).cells
    program = [
        c.source for c in cells if c.cell_type == "code" and "program" in c.metadata.get("tags", ())
    ]
    [writer] = (source for source in program if source.startswith("%%kernel writer.cpp"))
    [load] = (source for source in program if "session.load" in source)
    lazy = "".join(line for line in writer.splitlines(True) if "noc_async_write_page" not in line)
    careless = load.replace(", fill={exposure: 0}", "")
    sources = [*program, lazy, load, writer, careless, "morning += 1"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(notebook, allow_errors=True).execute()

    *first_time, _, without_writes, _, without_fill, in_place = notebook.cells
    assert "4096 of 4096 pixels agree" in printed(first_time[-1])
    assert "4096 of 4096" not in printed(without_writes)
    assert without_writes.outputs[-1].ename == "AssertionError"
    # The watch that runs with every lesson.
    assert "STALE" not in str(first_time)
    assert "STALE: the card changes <32 x 128 bfloat16 tensor" in str(without_fill.outputs)
    assert "STALE: the card changes `morning`" in str(in_place.outputs)
