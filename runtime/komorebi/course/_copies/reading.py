"""What the lessons link to, as plain Markdown inside a copy: JupyterLab opens nothing outside it.

That is the book's pages, and the lessons and problems that the copy does not hold. A *place* is a
file's path in the repository, such as `book/reference/rules.md`.
"""

import posixpath
import re
import textwrap
from collections.abc import Collection, Iterator
from typing import Any

from komorebi.course._checking.catalogue import Lesson, book_folder, lessons_folder, pages
from komorebi.course._copies.problem_list import problems_as_markdown
from komorebi.course._copies.record import BOOK
from komorebi.course._copies.rule_list import rules_as_markdown
from komorebi.course._notebook import joined_text, read_cells

_LINK = re.compile(r"\]\(([\w./-]+\.(?:md|ipynb))?(?:#([\w-]+))?\)")
_FRONT_MATTER = re.compile(r"\A---\n.*?^---\n", re.M | re.S)
_DIRECTIVE = re.compile(r"^```\{([\w-]+)\}\n(.*?)^```$", re.M | re.S)
_ROLE = re.compile(r"\{[\w:]+\}`~?([^`<]+?)(?: <[^`]+>)?`")
_NOT_HELD = "> This {} is not in your copy, so it is here to read. `kmr lab` copies them all."


class Reading:
    """For a copy that holds these lessons."""

    def __init__(self, held: Collection[Lesson]) -> None:
        self._absent = {_place_of(one): one for one in pages() if one not in held}

    def files(self) -> Iterator[tuple[str, bytes]]:
        """By their paths in the copy."""
        for page in sorted(book_folder().rglob("*.md")):
            place = f"book/{page.relative_to(book_folder()).as_posix()}"
            text = _without_myst(page.read_text("utf-8"))
            yield self._path_of(place), self._relinked(text, place).encode()
        for place, lesson in self._absent.items():
            path = self._path_of(place)
            yield path, self._relinked(_as_markdown(lesson), place).encode()
            for picture in sorted(lesson.folder.glob("*.svg")):
                yield f"{posixpath.dirname(path)}/{picture.name}", picture.read_bytes()

    def relink(self, lesson: Lesson, cells: list[Any]) -> None:
        for cell in cells:
            text = joined_text(cell["source"])
            if cell["cell_type"] == "markdown":
                cell["source"] = self._relinked(text, _place_of(lesson)).splitlines(keepends=True)

    def _path_of(self, place: str) -> str:
        if place in self._absent:
            return f"{BOOK}/{place.removesuffix('.ipynb')}.md"
        folder, _, rest = place.partition("/")
        return f"{BOOK}/{rest}" if folder == "book" else rest

    def _relinked(self, text: str, place: str) -> str:
        def relinked(link: re.Match[str]) -> str:
            target = posixpath.normpath(f"{place}/../{link[1]}") if link[1] else place
            if not link[0].strip("]()") or not target.startswith(("book/", "lessons/")):
                return link[0]
            here = posixpath.dirname(self._path_of(place))
            path = posixpath.relpath(f"/{self._path_of(target)}", f"/{here}") if link[1] else ""
            return f"]({path}{f'#{_anchor(target, link[2])}' if link[2] else ''})"

        return _LINK.sub(relinked, text)


def _place_of(lesson: Lesson) -> str:
    return f"lessons/{lesson.path}"


def _anchor(place: str, slug: str) -> str:
    """The book names a heading by a slug, and JupyterLab by its very words."""
    for heading in re.findall(r"^#+ (.*)", _markdown_at(place), re.M):
        words = heading.replace("`", "").replace(" ", "-")
        if re.sub(r"[^\w-]", "", words).lower() == slug:
            return str(words)
    return slug


def _markdown_at(place: str) -> str:
    folder, _, rest = place.partition("/")
    page = (book_folder() if folder == "book" else lessons_folder()) / rest
    if not page.is_file():
        return ""
    if page.suffix == ".md":
        return page.read_text("utf-8")
    cells = (cell for cell in read_cells(page) if cell["cell_type"] == "markdown")
    return "\n".join(joined_text(cell["source"]) for cell in cells)


def _without_myst(page: str) -> str:
    page = _DIRECTIVE.sub(lambda found: _expanded(*found.groups()), _FRONT_MATTER.sub("", page))
    page = re.sub(r"^\{\.\w+\}\n", "", _ROLE.sub(r"`\1`", page), flags=re.M)
    return re.sub(r"^: ", "- ", page, flags=re.M)  # a definition


def _expanded(directive: str, body: str) -> str:
    """What needs Sphinx, or a run, is left out."""
    if directive == "km-rules":
        return rules_as_markdown()
    if directive == "km-problems":
        return problems_as_markdown()
    if directive == "glossary":
        entries = (entry.partition("\n") for entry in body.strip().split("\n\n"))
        return "\n\n".join(f"**{term}**: {textwrap.dedent(text)}" for term, _, text in entries)
    documented = re.findall(r"^\.\. auto(\w+):: (\S+)", body, re.M)
    names = (repr(name) if kind == "module" else f"km.{name}" for kind, name in documented)
    return "\n".join(f"- In a notebook, `help({name})` shows this entry." for name in names)


def _as_markdown(lesson: Lesson) -> str:
    parts = []
    for cell in read_cells(lesson.notebook):
        source = joined_text(cell["source"])
        if cell["cell_type"] == "code":
            language = "cpp" if source.startswith("%%") else "python"
            source = f"````{'diff' if source.startswith('%%change') else language}\n{source}\n````"
        parts.append(source)
        for output in cell.get("outputs", ()):
            text = joined_text(output.get("text") or output.get("data", {}).get("text/plain"))
            parts.append(f"````text\n{text.rstrip()}\n````")
    return (
        "\n\n".join([_NOT_HELD.format("problem" if lesson.is_problem else "lesson"), *parts]) + "\n"
    )
