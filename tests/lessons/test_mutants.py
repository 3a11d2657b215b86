"""The tool behind `make mutants`, which is itself too slow for `make test`."""

import dataclasses

import pytest
from mutants import __main__ as tool
from mutants.judging import Judge
from mutants.mutations import mutants_of

from komorebi.course._checking.catalogue import exercises, problems
from komorebi.course._checking.exercise import solution_of


@pytest.mark.parametrize(
    ("suffix", "source", "mutants"),
    [
        (".cpp", "int a = b < c;  // 1 + 2\nf(a);", ["int a = b «<→<=» c; // 1 + 2", "«f(a);→;»"]),
        (".ph", "let a = 0\nb[a] = -c", ["let a = «0→1»", "«b[a] = -c→»", "b[a] = «-→»c"]),
        (".py", "a = b // c  # 1", ["«a = b // c→pass» # 1", "a = b «//→%» c # 1"]),
    ],
)
def test_statements_constants_and_operators_are_mutated(suffix, source, mutants):
    assert list(mutants_of(source, suffix)) == mutants


def test_each_fate_is_told_apart():
    exercise = exercises()["2.2"]
    judge, solution = Judge(exercise), solution_of(exercise)
    fates = {
        ("side = 1", "side = 2"): "killed",
        ("side = 1", "side = 0"): "survived",
        ("side = 1", "side = 2 - 1"): "same binary",
        ("side = 1", "side = "): "does not compile",
    }
    assert {change: judge.fate_of(solution.replace(*change)) for change in fates} == fates


def test_a_weak_check_has_new_survivors_until_it_is_mended(tmp_path, monkeypatch, capsys):
    mended = exercises()["5.1"]
    weak = dataclasses.replace(mended, check=lambda trial: None)
    for exercise, code in [(weak, 1), (mended, 0)]:
        monkeypatch.setattr(tool, "exercises", {"5.1": exercise}.copy)
        assert tool.main(["--kept", str(tmp_path / "kept.json")]) == code
        assert ("NEW SURVIVOR  5.1: «writer.result(most);→;»" in capsys.readouterr().out) == code


def test_every_harmless_survivor_is_still_a_mutant():
    declared = exercises() | problems()
    mutants = {name for exercise in declared.values() for name in tool.named_mutants(exercise)}
    assert tool.harmless() <= mutants
