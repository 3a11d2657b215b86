"""A lesson's notebook as a copy has it: with an instructor's exercises, and not their answers."""

import json
import re
from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

from komorebi.course._checking.catalogue import Lesson, lessons, lessons_folder
from komorebi.course._checking.check import bare_code
from komorebi.course._checking.exercise import Exercise, solution_of, starter_of
from komorebi.course._errors import WrongCall
from komorebi.course._notebook import PRIVATE, code_cells, joined_text

# By id, the text of two cells: the task, and the starter.
PrivateCells = Mapping[str, list[str]]

_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def cells_of(exercise: Exercise, all_private: Iterable[Exercise]) -> list[str]:
    """All that learners get. The check stays behind too, as it may give the answer away."""
    shown = {path: path.read_text("utf-8") for path in exercise.given}
    for other in all_private:
        solution = bare_code(other, solution_of(other))
        for path, text in [(exercise.starter, starter_of(exercise)), *shown.items()]:
            if solution and solution in bare_code(other, text):
                cure = "" if path == exercise.starter else ": list it in `hidden`, not in `given`"
                raise WrongCall(f"{path} would hand out the solution of {other.id}{cure}")
    parts = [f"### Exercise {exercise.id}: {_as_text(exercise.title)}", exercise.task]
    parts += [
        _folded(f"Hint {number} of {len(exercise.hints)}", _as_text(hint))
        for number, hint in enumerate(exercise.hints, 1)
    ]
    for path in exercise.given:
        fence = max(re.findall("`{2,}", shown[path]), key=len, default="``") + "`"
        parts.append(
            _folded(f"Supplied: {path.name}", f"{fence}cpp\n{shown[path].rstrip()}\n{fence}")
        )
    magic = f"%%exercise {exercise.id} {exercise.file_name} {PRIVATE}"
    return ["\n\n".join(filter(None, parts)), f"{magic}\n{starter_of(exercise).rstrip()}"]


def _as_text(text: str) -> str:
    """Markdown that reads as `text`, in which backticks mark code."""
    pieces = re.split(r"(`[^`]+`)", " ".join(text.split()))
    pieces[::2] = (
        re.sub(r"[\\`*_\[\]<>&#$~|]", lambda c: f"&#{ord(c[0])};", p) for p in pieces[::2]
    )
    return "".join(pieces)


def _folded(summary: str, markdown: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>\n\n{markdown}\n\n</details>"


def lesson_number(id: str) -> int:
    return int(id.partition(".")[0])


def lessons_with(private: Iterable[str]) -> dict[int, Lesson]:
    """The course's, and one for each other number that these ids start with."""
    made = {
        n: Lesson(n, lessons_folder() / f"{n:02}_exercises") for n in map(lesson_number, private)
    }
    return dict(sorted((made | lessons()).items()))


def notebook_for(lesson: Lesson, private: PrivateCells) -> dict[str, Any]:
    notebook: dict[str, Any]
    if lesson.notebook.is_file():
        notebook = json.loads(lesson.notebook.read_bytes())
    else:
        opening = [
            _text_cell("title", f"# {lesson.number}. Exercises"),
            code_cell("set-up", "%load_ext komorebi.course"),
        ]
        metadata = {"kernelspec": _KERNEL}
        notebook = {"cells": opening, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    cells = notebook["cells"]
    for id, (task, starter) in private.items():
        if id.partition(".")[0] == lesson.id:
            places = {cell.answer[0]: cell.number for cell in code_cells(cells) if cell.answer}
            # In place of the course's own, or else after the last exercise.
            end = places.get(id) or max(places.values(), default=len(cells))
            start, kept = (
                (end - 2, _without_task(cells[end - 2], id)) if id in places else (end, [])
            )
            cells[start:end] = [*kept, _text_cell(f"{id}-task", task), code_cell(id, starter)]
    return notebook


def _without_task(cell: dict[str, Any], id: str) -> list[dict[str, Any]]:
    """What is left of the cell above a replaced exercise. Our task would contradict the new one."""
    text = joined_text(cell["source"]).partition(f"### {id} ")[0].rstrip()
    return [cell | {"source": text}] if text else []


def _text_cell(name: str, source: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "id": name.replace(".", "-"), "metadata": {}, "source": source}


def code_cell(name: str, source: str) -> dict[str, Any]:
    return _text_cell(name, source) | {"cell_type": "code", "execution_count": None, "outputs": []}
