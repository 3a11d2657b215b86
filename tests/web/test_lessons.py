"""In a browser the lessons give their stored text, and answers get `kmr grade`'s verdicts."""

import itertools
import os
import re
from operator import itemgetter

import nbformat
import pytest

from komorebi.course._checking.answer_files import as_cell
from komorebi.course._checking.catalogue import exercises, pages, problems
from komorebi.course._checking.check import check_answer
from komorebi.course._checking.exercise import solution_of, starter_of
from support.worker import Kernel

# Python and host answers, tiles and a plot, and an X280 thread. Compiles are slow, so they are few.
SAMPLE = ("14", "20", "30", *(["35", "P3"] if os.environ.get("KM_THOROUGH") else []))
EVERY = os.environ.get("KM_EVERY_LESSON")
CHOSEN = {page.id: page for page in pages() if EVERY or page.id in SAMPLE}
MOST_MEMORY_BYTES = 400e6  # of Python and the card. The compiler and the page have the rest.


# A lesson's tests share a kernel, so they go to one process.
GROUPED = [
    pytest.param(one, marks=pytest.mark.xdist_group(f"lesson {n}")) for n, one in CHOSEN.items()
]


@pytest.fixture(scope="module", params=GROUPED, ids=list(CHOSEN))
def lesson(request):
    return request.param


@pytest.fixture(scope="module")
def kernel(browser, site_url, lesson):
    context = browser.new_context()
    yield Kernel(context.new_page(), site_url)
    context.close()


def text_of(outputs):
    """Of pairs of a stream's name, or a result's kind, and a text."""
    # The stored outputs do not keep the order of one kind against another.
    in_order = sorted((one for one in outputs if one[1]), key=itemgetter(0))
    groups = itertools.groupby(in_order, key=itemgetter(0))
    return [(kind, "".join(text for _, text in group)) for kind, group in groups]


def shown(messages):
    """As a notebook keeps them. What a widget's own output area captures is not the cell's."""
    outputs, captured = [], False
    for message in messages:
        bundle = message.get("bundle", {})
        if message["type"] == "comm_msg":
            captured = bool(message["content"]["data"].get("state", {}).get("msg_id", captured))
        elif message["type"] == "execute_error":
            outputs.append(("error", "\n".join(bundle["traceback"])))
        elif captured:
            continue
        elif message["type"] == "stream":
            outputs.append((bundle["name"], bundle["text"]))
        elif message["type"] in ("display_data", "execute_result"):
            outputs.append((message["type"], bundle["data"].get("text/plain")))
    return text_of(outputs)


def stored(cell):
    return text_of(
        (one.name, one.text) if "text" in one else (one.output_type, one.data["text/plain"])
        for one in cell.outputs
    )


def test_it_gives_its_stored_text_in_little_memory(lesson, kernel):
    cells = [one for one in nbformat.read(lesson.notebook, 4).cells if one.cell_type == "code"]
    outputs = [(shown(kernel.run(cell.source)), stored(cell)) for cell in cells]
    assert [(ours, theirs) for ours, theirs in outputs if ours != theirs] == []
    memory = kernel.printed("print(__import__('pyodide_js')._module.HEAPU8.length)")
    assert int(memory) < MOST_MEMORY_BYTES


def answers_to(exercise):
    solution, starter = solution_of(exercise), starter_of(exercise)
    yield "passed", solution
    yield "failed" if exercise.bug_hunt else "not_attempted", starter
    if EVERY and exercise.id in problems():
        for reference in exercise.references[1:]:
            yield "passed", as_cell(reference.files, exercise.file_name)
    for one in exercise.wrong_answers[: None if EVERY else 1]:
        yield "failed", one.source(solution)


def without_underlines(message):
    """Each version of Python underlines a traceback in its own way."""
    return re.sub(r"^ +[~^]+\n", "", message, flags=re.MULTILINE)


def test_its_answers_get_the_same_verdicts(lesson, kernel):
    known = exercises() | problems()
    for exercise in (one for id, one in known.items() if id.partition(".")[0] == lesson.id):
        for status, answer in answers_to(exercise):
            native = check_answer(exercise, answer)
            given, message = kernel.verdict(exercise.id, answer)
            assert given == status, (exercise.id, message)
            assert without_underlines(message) == without_underlines(native.message), exercise.id
