"""Helpers for testing what a lesson's text says will happen."""

import re

import nbformat
from nbclient import NotebookClient

from komorebi.course._checking.catalogue import lessons
from komorebi.course._notebook import read_code_cells
from support.course import sources


def printed(cell):
    return "".join(output.text for output in cell.outputs if output.get("name") == "stdout")


def run_on(lesson, until, *further):
    """Run a lesson up to the cell that starts with `until`, then these cells, and return those."""
    cells = [cell.source for cell in read_code_cells(lessons()[lesson].notebook)]
    last = next(index for index, source in enumerate(cells) if source.startswith(until))
    cells = list(map(nbformat.v4.new_code_cell, [*cells[: last + 1], *further]))
    NotebookClient(nbformat.v4.new_notebook(cells=cells)).execute()
    return cells[last + 1 :]


def stored_output(lesson, start):
    """What the cell that starts so printed. The lesson's regression test keeps that true."""
    cells = nbformat.read(lessons()[lesson].notebook, 4).cells
    [cell] = (cell for cell in cells if cell.cell_type == "code" and cell.source.startswith(start))
    return printed(cell)


def numbers(text):
    """The numbers of each line that has some, but not the digits of a name such as X280."""
    lines = (re.findall(r"(?<![\w.])\d[\d,]*(?:\.\d+)?", line) for line in text.splitlines())
    return [[float(word.replace(",", "")) for word in line] for line in lines if line]


def modelled_times(lesson, until, *further):
    """The first modelled time that each of the further cells prints."""
    pattern = r"([\d.]+) (?:modelled|per command)"
    return [float(re.search(pattern, printed(c))[1]) for c in run_on(lesson, until, *further)]


def edited(lesson, start, old, new):
    """The lesson's cell that starts with `start`, with a piece of it replaced."""
    [source] = (cell for cell in sources(lessons()[lesson].notebook) if cell.startswith(start))
    assert old in source
    return source.replace(old, new)


def outputs(lesson, until, *further):
    """What each of the further cells prints."""
    return [printed(cell).strip() for cell in run_on(lesson, until, *further)]


def stored(lesson, start):
    return numbers(stored_output(lesson, start))


def changed(lesson, until, *further):
    return [numbers(printed(cell)) for cell in run_on(lesson, until, *further)]
