"""Every exercise: the solution passes, and the starter and each wrong answer do not."""

import os

import pytest

from komorebi.course._checking.catalogue import exercises, lessons
from komorebi.course._checking.check import check_answer, is_attempted, run_check
from komorebi.course._checking.exercise import solution_of, starter_of
from komorebi.course._notebook import read_code_cells
from support.course import case, sampled_exercises

each_exercise = pytest.mark.parametrize("exercise", exercises().values(), ids=list(exercises()))
WRONG = [
    case(f"{e.id} {w.name}", e.lesson, e, w) for e in exercises().values() for w in e.wrong_answers
]


@each_exercise
def test_the_solution_passes(exercise):
    verdict = check_answer(exercise, solution_of(exercise))
    assert verdict.status == "passed", verdict.message


@sampled_exercises
def test_the_solution_passes_under_a_markers_seeds(exercise):
    for seed in range(int(os.environ.get("KM_SEEDS", 1))):
        verdict = check_answer(exercise, solution_of(exercise), seed=seed)
        assert verdict.status == "passed", f"seed {seed}: {verdict.message}"


@sampled_exercises
def test_the_starter_is_no_attempt_and_fails_when_it_is_run(exercise):
    starter = starter_of(exercise)
    comment = "#" if exercise.file_name.endswith(".py") else "//"
    thought_about = f"\n{comment} thinking\n{starter}\n"
    assert not is_attempted(exercise, thought_about)
    if exercise.bug_hunt:
        verdict = check_answer(exercise, thought_about)
    else:
        assert check_answer(exercise, thought_about).status == "not_attempted"
        verdict = run_check(exercise, starter, 2, None)
    assert verdict.status == "failed"
    assert "The check asked for" in verdict.message or "are wrong" in verdict.message


@pytest.mark.parametrize(("exercise", "wrong"), WRONG)
def test_a_wrong_answer_fails_for_its_own_reason(exercise, wrong):
    verdict = check_answer(exercise, wrong.source(solution_of(exercise)))
    assert verdict.status == "failed", verdict.message
    assert wrong.says in verdict.message


@each_exercise
def test_it_has_hints_and_a_wrong_answer(exercise):
    assert exercise.hints
    assert exercise.wrong_answers


@pytest.mark.parametrize("lesson", lessons().values(), ids=list(lessons()))
def test_the_notebook_holds_each_starter_once(lesson):
    cells = [cell.source for cell in read_code_cells(lesson.notebook) if cell.answer]
    own = [exercise for exercise in exercises().values() if exercise.lesson == lesson.number]
    assert len(own) >= 3
    assert cells == [f"%%exercise {e.id} {e.file_name}\n{starter_of(e)}".strip() for e in own]
