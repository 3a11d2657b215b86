"""Gives a lesson's or a problem's page its place, the command that runs it, and a download."""

import tempfile
import zipfile
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from komorebi.course._checking.catalogue import Lesson, lessons, pages, problem_pages, problems
from komorebi.course._copies.copy import Copy
from komorebi.course._copies.workflow import WORKFLOW

DOWNLOADS = "downloads"
ELECTIVES = range(27, 39)
SET_UP_PAGE = "book/setup"
READ_ME = """# Lesson {number} of the Komorebi course

[Install the course](_book/setup.md). Then, from the folder that holds this one, run:

    kmr lab {folder} --lesson {number}

In a clone, `kmr` is `.venv/bin/kmr`.
"""


def page_of(lesson: Lesson) -> str:
    return f"lessons/{lesson.path.removesuffix('.ipynb')}"


def _lesson_at(page: str) -> Lesson | None:
    return next((lesson for lesson in pages() if page_of(lesson) == page), None)


def _copy_name(lesson: Lesson) -> str:
    """A problem is in the download of the lesson that it follows."""
    number = problems()[lesson.id].after if lesson.is_problem else lesson.number
    return f"komorebi-lesson-{number:02}"


def root_from(page: str) -> str:
    return "../" * page.count("/") or "./"


def _html(text: str) -> nodes.raw:
    return nodes.raw("", text, format="html")


def _place(app: Sphinx, lesson: Lesson) -> str:
    kind, course = ("Problem", problem_pages()) if lesson.is_problem else ("Lesson", lessons())

    def link(number: int, relation: str, text: str) -> str:
        if number not in course:
            return ""
        page = page_of(course[number])
        address = app.builder.get_relative_uri(page_of(lesson), page)
        title = escape(app.env.titles[page].astext())
        return f'<a rel="{relation}" href="{address}" title="{title}">{text}</a>'

    elective = " · elective" if not lesson.is_problem and lesson.number in ELECTIVES else ""
    return (
        f'<nav class="lesson-place" aria-label="{kind}s">'
        f"<span>{kind} {lesson.number} of {len(course)}{elective}</span>"
        f"{link(lesson.number - 1, 'prev', '← Previous')}"
        f"{link(lesson.number + 1, 'next', 'Next →')}</nav>"
    )


def _ways_to_run(app: Sphinx, lesson: Lesson) -> nodes.container:
    set_up = app.builder.get_relative_uri(page_of(lesson), SET_UP_PAGE)
    command = f"make lab LESSON={lesson.id}"
    name = _copy_name(lesson)
    address = f"{root_from(page_of(lesson))}{DOWNLOADS}/{name}.zip"
    opening = f"kmr lab {name}" + f" --lesson {lesson.id}" * lesson.is_problem
    download = (
        f'<span>or <a download href="{address}">download it</a>, unpack it and '
        f'run <code class="literal">{opening}</code></span>'
    )
    return nodes.container(
        "",
        _html(f'<span>Run it in <a href="{set_up}">your clone</a></span>'),
        nodes.literal_block(command, command, language="text"),
        _html(download),
        classes=["lesson-run"],
    )


def add_heading(app: Sphinx, doctree: nodes.document, page: str) -> None:
    if lesson := _lesson_at(page):
        title = next(doctree.findall(nodes.title))
        title.parent.insert(title.parent.index(title) + 1, _ways_to_run(app, lesson))
        doctree.insert(0, _html(_place(app, lesson)))


def write_download(app: Sphinx, page: str, *_: Any) -> None:
    """What `kmr export --lessons N` writes, less the workflow, which names where we were built."""
    if not (lesson := _lesson_at(page)) or lesson.is_problem:
        return
    path = Path(app.outdir, DOWNLOADS, f"{_copy_name(lesson)}.zip")
    path.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(path, "w") as archive:
        copy = Copy(Path(scratch, _copy_name(lesson)))
        copy.record.lessons = [lesson.number]
        copy.add_missing()
        (copy.folder / WORKFLOW).unlink()
        read_me = READ_ME.format(number=lesson.number, folder=_copy_name(lesson))
        (copy.folder / "README.md").write_text(read_me, "utf-8")
        for file in sorted(filter(Path.is_file, copy.folder.rglob("*"))):
            archive.write(file, file.relative_to(scratch), zipfile.ZIP_DEFLATED)


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", add_heading)
    app.connect("html-page-context", write_download)
