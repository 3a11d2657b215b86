"""What was written against a release still works. `record/__main__.py` records a new release."""

import json
from pathlib import Path

import pytest
from IPython.core.interactiveshell import InteractiveShell
from released.record import course, headers, python

import komorebi as km
from komorebi.course._checking.catalogue import exercises
from komorebi.course._checking.check import check_answer
from komorebi.course._checking.exercise import solution_of

RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("*/answers.json"))


def recorded(part):
    return [json.loads((release / f"{part}.json").read_text("utf-8")) for release in RELEASES]


def each(part):
    """An entry that several releases share is tested once."""
    entries = {(key, *lines): None for one in recorded(part) for key, lines in one.items()}
    cases = [pytest.param(key, lines, id=key.strip()) for key, *lines in entries]
    return pytest.mark.parametrize(("key", "lines"), cases)


def test_the_first_release_is_recorded():
    assert len(recorded("answers")[[one.name for one in RELEASES].index("3c64239")]) == 87


def test_python_names_and_signatures():
    for release in recorded("python"):
        assert python.broken(release, python.names(release)) == []


@pytest.mark.parametrize(
    ("was", "now", "is_compatible"),
    [
        ("(a, b=1)", "(a, b=1, c=2, *, d=3)", True),
        ("(a, *, b)", "(a=0, b=1)", True),
        ("(a, /)", "(renamed)", True),
        ("(*a, **b)", "(*c, d=1, **e)", True),
        ("attribute", "attribute", True),
        ("(a, b=1)", "(a, c=2, b=1)", False),
        ("(a, b=1)", "(a, *, b=1)", False),
        ("(a, b=1)", "(a, b=2)", False),
        ("(a, b=1)", "(a, b)", False),
        ("(a, b=1)", "(a)", False),
        ("(a)", "(renamed)", False),
        ("(a)", "(a, /)", False),
        ("(a)", "(a, *, b)", False),
        ("(*a)", "(b=1, *a)", False),
        ("(**a)", "()", False),
        ("attribute", "()", False),
        ("class", None, False),
    ],
)
def test_which_changes_are_compatible(was, now, is_compatible):
    today = {"added": "()"} | ({"name": now} if now else {})
    assert (python.broken({"name": was}, today) == []) == is_compatible


@each("headers")
def test_a_kernel_that_uses_all_of_a_header_compiles(tmp_path, key, lines):
    role, header = key.split(" ")
    headers.build(tmp_path, role, headers.source(role, header, lines))


@pytest.mark.parametrize(
    "lost", ["::cb_push_back(ANY(uint32_t))", "using ::no_such_call;", "NO_SUCH_MACRO?"]
)
def test_a_lost_call_would_be_noticed(tmp_path, lost):
    with pytest.raises(km.ProgramError, match="does not compile"):
        headers.build(tmp_path, "reader", headers.source("reader", "", [lost]))


def test_magics_take_the_same_first_lines():
    bodies = {"cta": "@autotune(BLOCK in [1])\nkernel k(x: tensor<f32>[N]) { x[0] = 1.0 }"}
    shell = InteractiveShell.instance()
    try:
        shell.run_line_magic("load_ext", "komorebi.course")
        for magics in recorded("magics"):
            assert magics.keys() <= course.magics().keys()
            for line in (line for lines in magics.values() for line in lines):
                body = bodies.get(line.split()[0].lstrip("%"), "// nothing yet")
                assert shell.run_cell(f"{line}\n{body}").success, line
    finally:
        InteractiveShell.clear_instance()


def test_kmr_takes_the_same_command_lines():
    parser = course.kmr_parser()
    lines = [line for release in recorded("commands") for line in release]
    assert [line for line in lines if not course.accepts(parser, line)] == []
    assert not course.accepts(parser, "grade 1 --no-such-flag")


def test_rules_keep_their_ids_and_no_warning_becomes_an_error():
    today = course.rules()
    for rules in recorded("rules"):
        assert rules.keys() - today.keys() == set()
        assert [id for id, was in rules.items() if was == "warning" != today[id]] == []


@each("answers")
def test_a_released_answer_passes(key, lines):
    exercise, answer = exercises()[key], "\n".join(lines[1:])
    # tests/lessons/test_exercises.py runs today's solution.
    if answer.strip() != solution_of(exercise).strip():
        verdict = check_answer(exercise, answer)
        assert verdict.status == "passed", verdict.message
