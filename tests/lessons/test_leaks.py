"""Nothing that a learner is shown gives a solution away, apart from that exercise's own fold."""

import html
import re

import pytest

from komorebi.course._checking.catalogue import exercises, lessons
from komorebi.course._checking.check import Status, Verdict, bare_code, check_answer
from komorebi.course._checking.exercise import solution_of, starter_of
from komorebi.course._in_notebook.feedback import Feedback
from komorebi.course._notebook import joined_text, parse_magic, read_cells
from support.course import sampled_exercises

each_exercise = pytest.mark.parametrize("exercise", exercises().values(), ids=list(exercises()))
_KIND = re.compile(r"km::(?:Reader|Writer|Compute|Movement) |kmx_main|^kernel |^def \w+", re.M)


def shown_in(lesson):
    """Its cells, its example programs, and what its verdicts show when solutions are off."""
    cells = [joined_text(cell["source"]) for cell in read_cells(lesson.notebook)]
    texts = [magic.body if (magic := parse_magic(cell)) else cell for cell in cells]
    for file in lesson.folder.rglob("*"):
        folders = file.relative_to(lesson.folder).parts
        if file.suffix in (".py", ".cpp", ".c", ".h") and "exercises" not in folders:
            texts.append(file.read_text())
    for exercise in (one for one in exercises().values() if one.lesson == lesson.number):
        page = Feedback(exercise.id, Verdict(Status.FAILED), exercise, False)._repr_html_()
        texts += [
            html.unescape(re.sub("<[^>]*>", "", fold))
            for fold in re.split("<summary.*?</summary>", page)
        ]
    return texts


SHOWN = {number: shown_in(lesson) for number, lesson in lessons().items()}


def test_the_supplied_files_are_among_what_is_searched():
    exercise = exercises()["16.2"]
    reader = bare_code(exercise, exercise.given[-1].read_text())
    assert reader in [bare_code(exercise, text) for text in SHOWN[16]]


@each_exercise
def test_no_lesson_shows_the_solution(exercise):
    solution = solution_of(exercise)
    bare, kind = bare_code(exercise, solution), _KIND.search(solution)[0].strip()
    for number, texts in SHOWN.items():
        assert not any(bare in bare_code(exercise, text) for text in texts if kind in text), number


@sampled_exercises
def test_nothing_that_its_lesson_shows_passes_as_the_answer(exercise):
    kinds = _KIND.findall(solution_of(exercise))
    for text in dict.fromkeys(SHOWN[exercise.lesson]):
        if set(kinds) <= set(_KIND.findall(text)):
            assert check_answer(exercise, text).status in ("failed", "not_attempted"), text


def test_a_report_does_not_quote_a_hidden_file():
    exercise = exercises()["23.2"]
    verdict = check_answer(exercise, starter_of(exercise) + "int attempt;")
    assert "movement.cpp:" in verdict.message
    assert "movement.move" not in verdict.message
