"""Faulty kernels, each with its correct twin.

`{{wrong|right}}` in a body gives both. The finding must be at the line marked `// here`, and must
also name each line marked `// also`.
"""

import re
from dataclasses import dataclass, field

import pytest

import komorebi as km

_CHOICE = re.compile(r"\{\{((?:[^|]|\|\|)*?)\|(?!\|)(.*?)\}\}(?!\})", re.DOTALL)
_SEEDS = (None, 1, 2, 3)


def chosen(text, faulty):
    return _CHOICE.sub(r"\1" if faulty else r"\2", text)


@dataclass
class Mistake:
    name: str
    rule: str
    error: type | None  # None for a warning
    says: tuple = ()
    given: dict = field(default_factory=dict)

    def run(self, bench, faulty, seed):
        given = {
            key: chosen(value, faulty) if isinstance(value, str) else value
            for key, value in self.given.items()
        }
        twin = given.pop("twin", {})
        given.update({} if faulty else twin)
        given["options"] = {"seed": seed, **given.get("options", {})}
        if given.pop("resident", False):
            return bench.command(**given)[0].findings
        return bench.launch(**given).findings


def mistake(name, rule, *says, error=km.KernelFault, **given):
    """`twin` holds settings that only the correct twin has; the rest goes to the bench."""
    return Mistake(name, rule, error, says, given)


def each(mistakes):
    return pytest.mark.parametrize("case", mistakes, ids=lambda case: f"{case.rule}: {case.name}")


def marked(bench, marker):
    return {
        f"{path.name}:{number}"
        for path in bench.folder.iterdir()
        for number, line in enumerate(path.read_text().splitlines(), 1)
        if line.endswith(marker)
    }


def check_named(bench, case):
    for seed in _SEEDS:
        if case.error is None:
            findings = case.run(bench, True, seed)
            report = "\n".join(map(str, findings))
        else:
            with pytest.raises(case.error) as caught:
                case.run(bench, True, seed)
            findings, report = caught.value.findings, str(caught.value)
        assert [finding.rule for finding in findings] == [case.rule], report
        assert {str(findings[0].where)} == marked(bench, "// here"), report
        named = {
            str(line) for line in (*(r.where for r in findings[0].related), *findings[0].callers)
        }
        assert marked(bench, "// also") <= named, report
        for phrase in case.says:
            assert phrase in " ".join(report.split()), report
        assert ".hpp" not in report


def check_twin_is_silent(bench, case):
    for seed in _SEEDS:
        assert case.run(bench, False, seed) == []
    assert bench.log == []
