"""A learner's copy of the course: making it, refreshing it and restoring a lesson."""

import hashlib
import json
import os
import posixpath
import time
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from packaging.version import Version

from komorebi.course._checking.catalogue import (
    Lesson,
    course_version,
    exercises,
    lessons,
    lessons_folder,
    problem_pages,
    problems,
)
from komorebi.course._checking.check import bare_code, is_attempted
from komorebi.course._checking.exercise import Exercise, solution_of
from komorebi.course._copies.handout import code_cell, lesson_number, lessons_with, notebook_for
from komorebi.course._copies.reading import Reading
from komorebi.course._copies.record import BACKUPS, RECORD, Record, read_record
from komorebi.course._copies.workflow import WORKFLOW, workflow
from komorebi.course._errors import WrongCall
from komorebi.course._files import write_whole
from komorebi.course._notebook import (
    NO_SOLUTION,
    PRIVATE,
    Magic,
    UnreadableNotebook,
    code_cells,
    joined_text,
    read_cells,
    with_word,
)


class Copy:
    """Only `update` and `reset` replace a file, and they back it up first if it was edited."""

    def __init__(self, folder: Path) -> None:
        if os.path.lexists(folder) and not folder.is_dir():
            raise WrongCall(f"{folder} is a file: name a folder for the lessons")
        if Path(os.path.realpath(folder)).is_relative_to(lessons_folder()):
            raise WrongCall(f"{folder} is the course's own: name a folder for your copy")
        self.folder = folder
        stored = read_record(folder)
        self.exists = stored is not None
        self.record = stored or Record(course_version())

    @property
    def lessons(self) -> list[Lesson]:
        chosen = self.record.lessons
        known = lessons_with(self.record.private).values()
        return [one for one in known if chosen is None or one.number in chosen]

    @property
    def pages(self) -> list[Lesson]:
        """Its lessons, and then the problems that follow any of them."""
        chosen = self.record.lessons
        return self.lessons + [
            page
            for page in problem_pages().values()
            if chosen is None or problems()[page.id].after in chosen
        ]

    @cached_property
    def _reading(self) -> Reading:
        return Reading(self.pages)

    def _notebook_for(self, lesson: Lesson) -> dict[str, Any]:
        notebook = notebook_for(lesson, self.record.private)
        self._reading.relink(lesson, notebook["cells"])
        return notebook

    def _shipped(self, lesson: Lesson) -> list[Any]:
        return list(self._notebook_for(lesson)["cells"])

    def add_missing(self, solved: bool = False) -> list[Path]:
        """Write what the copy lacks, and return the notebooks that are new."""
        self._save_record()  # first, so that a copy which is cut short knows what it should hold
        added = []
        for lesson in self.pages:
            if notebook := self.notebook_of(lesson):
                self._adopt(lesson, notebook)
            else:
                added.append(self.folder / lesson.path)
                self._hand_out(lesson, added[-1], self._solutions(lesson) if solved else {})
        for name, data in self._other_files():
            was_deleted = name == WORKFLOW and name in self.record.files
            if not os.path.lexists(self.folder / name) and not was_deleted:
                self._write_file(name, data)
        self._save_record()
        return added

    def _adopt(self, lesson: Lesson, notebook: Path) -> None:
        """Record a notebook that the record has missed, if it is as this course hands it out."""
        if lesson.path not in self.record.files:
            shipped = self._shipped(lesson)
            if _cells_digest(_cells_or_none(notebook) or []) == _cells_digest(shipped):
                self._record_cells(lesson, shipped)

    def _record_cells(self, lesson: Lesson, shipped: list[Any]) -> None:
        self.record.files[lesson.path] = _cells_digest(shipped)
        for cell in code_cells(shipped):
            if cell.answer:
                self.record.starters[cell.answer[0]] = _answer_digest(*cell.answer)

    def outdated_lessons(self) -> list[Lesson]:
        handed_out = self.record.files
        return [
            lesson
            for lesson in self.pages
            if handed_out.get(lesson.path) != _cells_digest(self._shipped(lesson))
        ]

    def require_no_newer(self) -> None:
        if _is_newer(self.record.course_version):
            raise WrongCall(
                f"the copy is from version {self.record.course_version} of the course, and the "
                f"installed one is older ({course_version()}): install the newer one"
            )

    def update(self) -> Iterator[str]:
        """Bring the copy up to the installed course, and say what changes."""
        self.require_no_newer()
        for lesson in self.outdated_lessons():
            if notebook := self.notebook_of(lesson):
                yield self._replace(lesson, notebook, keep_answers=True)
        for name, data in self._other_files():
            path, handed_out = self.folder / name, self.record.files.get(name)
            if path.is_file() and handed_out != _digest(data):
                edited = _digest(path.read_bytes()) not in (handed_out, _digest(data))
                backup = self._back_up(path) if edited else ""
                self._write_file(name, data)
                yield f"{name}: updated{backup}"
        self.record.course_version = course_version()
        for notebook in self.add_missing():
            yield f"{notebook.relative_to(self.folder)}: new"

    def reset(self, lesson: Lesson) -> str:
        notebook = self.notebook_of(lesson) or self.folder / lesson.path
        return self._replace(lesson, notebook, keep_answers=False)

    def notebook_of(self, lesson: Lesson) -> Path | None:
        """The notebook under the lesson's name, or else a renamed one with its exercises."""
        usual = self.folder / lesson.path
        if os.path.lexists(usual):
            return usual
        for path in sorted(usual.parent.glob("*.ipynb"), reverse=True):
            ids = [cell.answer[0] for cell in code_cells(_cells_or_none(path) or []) if cell.answer]
            if any(id.partition(".")[0] == lesson.id for id in ids):
                return path
        return None

    def _replace(self, lesson: Lesson, notebook: Path, keep_answers: bool) -> str:
        cells = _cells_or_none(notebook)
        answers = self._answers_in(cells or []) if keep_answers else {}
        report = f"{notebook.relative_to(self.folder)}: {'updated' if keep_answers else 'restored'}"
        if answers:
            report += f", with your answers to {', '.join(answers)}"
        if cells is None and notebook.exists():
            report += ", as it could not be read"
        edited = _cells_digest(cells or []) != self.record.files.get(lesson.path)
        if notebook.exists() and (edited or not keep_answers):
            report += self._back_up(notebook)
        # The notebook may have come by itself, from a copy that offers no solutions.
        hides = any(
            one.answer and one.answer[1].has(NO_SOLUTION) for one in code_cells(cells or [])
        )
        self._hand_out(lesson, notebook, answers, hides)
        self._save_record()
        return report

    def _answers_in(self, cells: list[Any]) -> dict[str, str]:
        """The last attempted cell for each id. The starter of an older course is no attempt."""
        answers = {}
        for cell in code_cells(cells):
            if cell.answer is None:
                continue
            id, magic = cell.answer
            exercise = _exercise_of(id, magic)
            is_edited = _answer_digest(id, magic) != self.record.starters.get(id)
            if is_edited and (exercise is None or is_attempted(exercise, magic.body)):
                answers[id] = cell.source
        return answers

    def _hand_out(
        self, lesson: Lesson, path: Path, answers: dict[str, str], hides_solutions: bool = False
    ) -> None:
        """Write the lesson's notebook with no outputs, and with these cells as its answers."""
        notebook = self._notebook_for(lesson)
        self._record_cells(lesson, notebook["cells"])
        unplaced = dict(answers)
        for cell in code_cells(notebook["cells"]):
            cell.stored.update(outputs=[], execution_count=None)
            if cell.answer:
                source = unplaced.pop(cell.answer[0], cell.source)
                if cell.answer[1].has(PRIVATE):
                    source = with_word(source, PRIVATE)
                elif hides_solutions or not self.record.solutions:
                    source = with_word(source, NO_SOLUTION)
                cell.stored["source"] = source.splitlines(keepends=True)
        for id, source in unplaced.items():  # an instructor's exercises, for one
            notebook["cells"].append(code_cell(id, source))
        text = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
        write_whole(path, text.encode("utf-8", "replace"))

    def _other_files(self) -> Iterator[tuple[str, bytes]]:
        for lesson in self.pages:
            for picture in sorted(lesson.folder.glob("*.svg")):
                yield f"{posixpath.dirname(lesson.path)}/{picture.name}", picture.read_bytes()
        yield from self._reading.files()
        if selection := self._graded_at_a_push():
            yield WORKFLOW, workflow(selection).encode()

    def _graded_at_a_push(self) -> list[str]:
        """As `--lessons` takes it. An instructor's checks are not there."""
        private, selection = self.record.private, []
        for number in sorted(lessons().keys() & {lesson.number for lesson in self.lessons}):
            if number in map(lesson_number, private):
                ids = (id for id in exercises() if lesson_number(id) == number)
                selection += [id for id in ids if id not in private]
            else:
                selection.append(str(number))
        return selection

    def _solutions(self, lesson: Lesson) -> dict[str, str]:
        return {
            id: f"%%exercise {id} {one.file_name}\n{solution_of(one).rstrip()}"
            for id, one in (problems() if lesson.is_problem else exercises()).items()
            if id.partition(".")[0] == lesson.id and id not in self.record.private
        }

    def _write_file(self, name: str, data: bytes) -> None:
        write_whole(self.folder / name, data)
        self.record.files[name] = _digest(data)

    def _save_record(self) -> None:
        if read_record(self.folder) != self.record:
            write_whole(self.folder / RECORD, self.record.as_json())

    @cached_property
    def _backups(self) -> Path:
        first = folder = self.folder / BACKUPS / time.strftime("%Y-%m-%d_%H-%M-%S")
        number = 1
        while folder.exists():
            number += 1
            folder = first.with_name(f"{first.name}_{number}")
        return folder

    def _back_up(self, path: Path) -> str:
        backup = self._backups / path.relative_to(self.folder)
        if not path.is_file():
            raise WrongCall(f"{path} is not an ordinary file: move it away")
        write_whole(backup, path.read_bytes())
        return f"\n  the old one is {backup}"


def _exercise_of(id: str, magic: Magic) -> Exercise | None:
    if magic.has(PRIVATE):
        return None
    return (problems() if id.startswith("P") else exercises()).get(id)


def _answer_digest(id: str, magic: Magic) -> str:
    exercise = _exercise_of(id, magic)
    return _digest(bare_code(exercise, magic.body) if exercise else magic.body.strip())


def _cells_or_none(path: Path) -> list[Any] | None:
    try:
        return read_cells(path)
    except UnreadableNotebook:
        return None


def _digest(data: str | bytes) -> str:
    encoded = data.encode("utf-8", "replace") if isinstance(data, str) else data
    return hashlib.sha256(encoded).hexdigest()[:16]


def _cells_digest(cells: list[Any]) -> str:
    """Of the cells' text alone: running a notebook is not editing it."""
    texts = (joined_text(cell.get("source")) for cell in cells if isinstance(cell, dict))
    return _digest("\0".join(filter(None, texts)).replace(f" {NO_SOLUTION}\n", "\n"))


def _is_newer(version: str) -> bool:
    try:
        return Version(version) > Version(course_version())
    except ValueError:
        return False
