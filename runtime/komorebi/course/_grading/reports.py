"""Grades as files for other programs. Whatever a learner wrote stays text in each of them."""

import csv
import io
import json
import re
from collections.abc import Sequence
from xml.etree import ElementTree

from komorebi.course._checking.catalogue import course_version
from komorebi.course._checking.check import Status
from komorebi.course._grading.grade import Grade, GradedSubmission
from komorebi.course._grading.ranking import ranking
from komorebi.course._grading.terminal import class_rows, learner_rows, tally
from komorebi.course._text import not_a_formula, one_line, printable

JSON_FORMAT = 1
_JUNIT_TAGS = {Status.FAILED: "failure", Status.ERROR: "error", Status.NOT_ATTEMPTED: "skipped"}
_JUNIT_COUNTS = {Status.FAILED: "failures", Status.ERROR: "errors", Status.NOT_ATTEMPTED: "skipped"}


def json_report(
    graded: Sequence[GradedSubmission], unread: Sequence[str] = (), is_class: bool = False
) -> str:
    submissions = [
        {
            "name": one.name,
            "points": one.points,
            "max_points": one.max_points,
            "exercises": list(map(_as_json, one.grades)),
            "notes": one.notes,
            "id": one.submission.id,
            "late": one.submission.late,
            "unread": one.submission.unread,
        }
        for one in graded
    ]
    report = {
        "format": JSON_FORMAT,
        "course_version": course_version(),
        "seed": graded[0].seed,
        "submissions": submissions,
        "unread": unread,
    }
    if is_class and (ranked := ranking(graded)):
        report["ranking"] = {id: [row._asdict() for row in rows] for id, rows in ranked.items()}
    return json.dumps(report, indent=2) + "\n"


def _as_json(grade: Grade) -> dict[str, object]:
    return {
        "id": grade.exercise.id,
        "title": grade.exercise.title,
        "status": grade.verdict.status,
        "points": grade.points,
        "max_points": grade.exercise.points,
        "message": grade.verdict.message,
        "file": grade.answer.file if grade.answer else None,
        "cell": grade.answer.cell if grade.answer else None,
    } | _score(grade)


def _score(grade: Grade) -> dict[str, object]:
    score = {"cycles": grade.verdict.cycles, "medal": grade.verdict.medal, "place": grade.place}
    return dict(score) if grade.is_problem else {}


def csv_report(graded: Sequence[GradedSubmission]) -> str:
    text = io.StringIO()
    table = csv.writer(text)
    # A bare 16.10 would be read as the number 16.1.
    every = sorted((grade for one in graded for grade in one.grades), key=_column_order)
    names = list(dict.fromkeys(grade.name for grade in every))
    ids = [name[0].lower() + name[1:] for name in names]
    scores = [f"{one.exercise.id} {name}" for one in graded[0].problems for name in _score(one)]
    seed = _seed_field(graded[0])
    platform = ["id", "late"] if any(one.submission.id for one in graded) else []
    last = ["notes", "course_version", *platform, *seed, *scores]
    table.writerow(["name", "points", "max_points", *ids, *last])
    for one in graded:
        by_name = {grade.name: grade.verdict.status for grade in one.grades}
        statuses = [by_name.get(name, "") for name in names]
        row = [one.name, f"{one.points:g}", f"{one.max_points:g}", *statuses, " ".join(one.notes)]
        row.append(course_version())
        if platform:
            row += [one.submission.id or "", "yes" if one.submission.late else "no"]
        row += map(str, seed.values())
        row += (str(value or "") for grade in one.problems for value in _score(grade).values())
        table.writerow(not_a_formula(one_line(cell)) for cell in row)
    # Without the mark, Excel takes UTF-8 for the local code page.
    return ("" if text.getvalue().isascii() else "\ufeff") + text.getvalue()


def _column_order(grade: Grade) -> tuple[bool, list[int]]:
    return grade.is_problem, list(map(int, grade.exercise.id.lstrip("P").split(".")))


def _seed_field(graded: GradedSubmission) -> dict[str, int]:
    return {} if graded.seed is None else {"seed": graded.seed}


def junit_report(graded: Sequence[GradedSubmission]) -> str:
    root = ElementTree.Element("testsuites", name=f"Komorebi course {course_version()}")
    for one in graded:
        name = one_line(one.name)
        suite = ElementTree.SubElement(root, "testsuite", name=name, tests=str(len(one.grades)))
        if one.seed is not None:
            properties = ElementTree.SubElement(suite, "properties")
            ElementTree.SubElement(properties, "property", name="seed", value=str(one.seed))
        for status, count in _JUNIT_COUNTS.items():
            suite.set(count, str(sum(grade.verdict.status is status for grade in one.grades)))
        for grade in one.grades:
            case = ElementTree.SubElement(suite, "testcase", classname=name, name=_name(grade))
            if tag := _JUNIT_TAGS.get(grade.verdict.status):
                outcome = ElementTree.SubElement(case, tag, message=grade.verdict.status.in_words)
                outcome.text = printable(grade.verdict.message)
        if one.notes:
            ElementTree.SubElement(suite, "system-out").text = "\n".join(map(one_line, one.notes))
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def gradescope_report(graded: Sequence[GradedSubmission]) -> str:
    [one] = graded
    tests = [
        {
            "name": _name(grade),
            "name_format": "text",
            "score": grade.points,
            "max_score": grade.exercise.points,
            "status": "passed" if grade.verdict.status is Status.PASSED else "failed",
            "output": printable(f"{grade.verdict.status.in_words}\n{grade.verdict.message}"),
            "output_format": "text",
        }
        for grade in one.grades
    ]
    report = {
        "score": one.points,
        "output": "\n".join([tally(one), *map(one_line, one.notes)]),
        "output_format": "text",
        "extra_data": {"course_version": course_version(), **_seed_field(one)},
        "tests": tests,
    }
    if one.problems:
        report["leaderboard"] = [
            {"name": f"{grade.exercise.id} cycles", "value": grade.verdict.cycles, "order": "asc"}
            for grade in one.problems
            if grade.verdict.cycles is not None
        ]
    return json.dumps(report, indent=2) + "\n"


def _name(grade: Grade) -> str:
    return one_line(f"{grade.exercise.id} {grade.exercise.title}")


def step_summary(graded: Sequence[GradedSubmission]) -> str:
    """Markdown for a GitHub job's page: one learner's verdicts, or a class's table."""
    head, *rows = learner_rows(graded[0]) if len(graded) == 1 else class_rows(graded)
    lines = [f"## Komorebi course {course_version()}", "", _row(head), "|---" * len(head) + "|"]
    lines += [*map(_row, rows), ""]
    lines += [f"- {_as_text(f'{one.name}: {note}')}" for one in graded for note in one.notes]
    for grade in graded[0].grades if len(graded) == 1 else []:
        if grade.verdict.status in (Status.FAILED, Status.ERROR):
            report = printable(grade.verdict.message).split("\n")
            lines += ["", f"### {_as_text(_name(grade))}", "", *(f"    {row}" for row in report)]
    return "\n".join(lines) + "\n"


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(_as_text, cells))} |"


def _as_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~#!$@:]", lambda mark: f"&#{ord(mark[0])};", one_line(text))
