"""Every problem: each reference takes its stated cycles, and earns its own medal."""

import pytest

from komorebi import KomorebiError
from komorebi.course import problem_data
from komorebi.course._checking.answer_files import as_cell
from komorebi.course._checking.catalogue import problem_pages, problems
from komorebi.course._checking.check import check_answer, run_check
from komorebi.course._checking.exercise import solution_of, starter_of
from komorebi.course._checking.problem import MEDALS
from komorebi.course._notebook import read_code_cells

each_problem = pytest.mark.parametrize("problem", problems().values(), ids=list(problems()))
WRONG = {f"{p.id} {w.name}": (p, w) for p in problems().values() for w in p.wrong_answers}


@each_problem
@pytest.mark.parametrize("medal", MEDALS)
def test_a_reference_earns_its_medal(problem, medal):
    reference = problem.references[MEDALS.index(medal)]
    verdict = check_answer(problem, as_cell(reference.files, problem.file_name), seed=48213)
    assert verdict.status == "passed", verdict.message
    assert (verdict.cycles, verdict.medal) == (reference.cycles, medal)
    assert not verdict.findings


@each_problem
def test_the_blank_page_is_no_attempt_and_fails_when_it_is_run(problem):
    starter = starter_of(problem)
    notebook = problem_pages()[problem.number].notebook
    cells = [cell.source for cell in read_code_cells(notebook) if cell.answer]
    assert cells == [f"%%exercise {problem.id} {problem.file_name}\n{starter}".strip()]
    assert check_answer(problem, starter).status == "not_attempted"
    assert run_check(problem, starter, 2, None).status == "failed"


@pytest.mark.parametrize(("problem", "wrong"), WRONG.values(), ids=list(WRONG))
@pytest.mark.thorough
def test_a_wrong_answer_fails_for_its_own_reason(problem, wrong):
    verdict = check_answer(problem, wrong.source(solution_of(problem)))
    assert (verdict.status, verdict.cycles) == ("failed", None), verdict.message
    assert wrong.says in verdict.message


@each_problem
def test_it_has_a_hint_for_each_medal_and_a_wrong_answer(problem):
    assert len(problem.hints) >= len(MEDALS)
    assert problem.wrong_answers


def test_the_page_of_the_trained_network_can_reach_its_data():
    data = problem_data("P12")
    values = data["images"]
    for layer in "123":
        scores = values @ data[f"w{layer}"] + data[f"b{layer}"]
        values = scores.clip(0)
    assert (scores.argmax(axis=1) == data["digits"]).mean() > 0.99
    with pytest.raises(KomorebiError, match="'P3' is not a problem with data: try P12"):
        problem_data("P3")
