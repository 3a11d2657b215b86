"""A page of feedback for each learner. It needs no other file, and holds only their own work."""

import unicodedata
from collections.abc import Iterator, Sequence
from html import escape

from komorebi.course._checking.catalogue import course_version
from komorebi.course._checking.check import MAX_ANSWER_CHARACTERS, Status
from komorebi.course._checking.problem import Problem
from komorebi.course._grading.grade import Grade, GradedSubmission
from komorebi.course._grading.terminal import outcome, tally
from komorebi.course._in_notebook import html
from komorebi.course._in_notebook.feedback import LOOKS
from komorebi.course._in_notebook.marks import ladder
from komorebi.course._text import one_line, printable

# A view's module is imported from a Blob.
_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' blob:; style-src 'unsafe-inline'; "
    "img-src data: blob:"
)
_STYLE = """
body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem; color: #1b262e; background: #fff;
  font: 16px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { margin-bottom: 0 }
section, table, footer { margin: 1.5rem 0 }
section > * { margin-bottom: 0.6rem }
table { border-collapse: collapse }
th, td { padding: 0.2rem 1.5rem 0.2rem 0; border-bottom: 1px solid #d8dee2; text-align: left;
  overflow-wrap: normal }
pre { font-size: 13px }
a { color: #0072b2 }
footer, .line::before { color: #5b6872 }
.answer { margin: 0; padding: 0.6em; background: #fff; overflow-x: auto }
.line::before { content: attr(data-number); display: inline-block; width: 4ch; margin-right: 2ch;
  text-align: right }
"""
_LONGEST_NAME_BYTES = 150


def feedback_pages(graded: Sequence[GradedSubmission]) -> Iterator[tuple[str, str]]:
    """Each page's file name and text."""
    taken: set[str] = set()
    for one in graded:
        name = first_choice = _file_stem(one)
        copies = 1
        while name.casefold() in taken:  # some disks ignore capitals
            copies += 1
            name = f"{first_choice}-{copies}"
        taken.add(name.casefold())
        yield f"{name}.html", _page(one)


def _file_stem(one: GradedSubmission) -> str:
    id = one.submission.id
    name = one.name if not id or one.name == id or f"({id})" in one.name else f"{one.name} {id}"
    words = "".join(c if unicodedata.category(c)[0] in "LMN" or c in "-_." else " " for c in name)
    stem = unicodedata.normalize("NFC", "_".join(words.split())).lstrip(".-")
    return stem.encode()[:_LONGEST_NAME_BYTES].decode(errors="ignore") or "learner"


def _text(text: str) -> str:
    return escape(one_line(text))


def _page(one: GradedSubmission) -> str:
    rows = "".join(
        f'<tr><td><a href="#{grade.exercise.id}">{grade.exercise.id}</a>'
        f"<td>{_text(grade.exercise.title)}"
        f"<td>{grade.verdict.status.mark} {outcome(grade)}"
        f"<td>{grade.points:g}/{grade.exercise.points:g}"
        for grade in one.grades
    )
    notes = "".join(f"<li>{_text(note)}" for note in one.own_notes)
    return f"""<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Feedback for {_text(one.name)}</title>
<style>{_STYLE}</style>
<h1>Feedback for {_text(one.name)}</h1>
<p>{tally(one)}, for {one.points:g} of {one.max_points:g} points.</p>
{notes and f"<ul>{notes}</ul>"}
<table><tr><th>Exercise<th>Title<th>Verdict<th>Points{rows}</table>
{"".join(map(_section, one.grades))}
<footer>Komorebi course {course_version()}</footer>
</html>
"""


def _section(grade: Grade) -> str:
    exercise, verdict = grade.exercise, grade.verdict
    message = printable(verdict.message) or "The cell is empty, or still holds the starter."
    reports = verdict.status is Status.FAILED or verdict.findings
    body = html.report(message, verdict.findings) if reports else html.prose(message)
    if isinstance(exercise, Problem) and verdict.cycles is not None:
        body += ladder(exercise, verdict.cycles)
        if grade.place:
            body += html.prose(f"That is place {grade.place} in your class.")
    if grade.answer and verdict.status is not Status.NOT_ATTEMPTED:
        where = one_line(f"Your answer: cell {grade.answer.cell} of {grade.answer.file}")
        body += html.folded(where, _listing(grade.answer.source, grade.answer.first_line))
    heading = f"{verdict.status.mark} {exercise.id} {exercise.title}: {verdict.status.in_words}"
    colour, line = LOOKS[verdict.status]
    panel = html.panel(f"exercise km-{verdict.status}", colour, one_line(heading), body, line)
    scriptless = "<noscript><p>To see this view, open the page in a browser.</p></noscript>"
    view = verdict.view and verdict.view + scriptless
    return f'<section id="{exercise.id}">{panel}{view}</section>\n'


def _listing(source: str, first_line: int) -> str:
    """Numbered as in the cell, and so as in the report."""
    lines = printable(source[:MAX_ANSWER_CHARACTERS].rstrip()).split("\n")
    numbered = (
        f'<span class="line" data-number="{number}">{escape(line)}</span>'
        for number, line in enumerate(lines, first_line)
    )
    return '<pre class="answer">' + "\n".join(numbered) + "</pre>"
