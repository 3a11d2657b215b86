"""Programs that run outside Jupyter: a lesson's cells tagged `program`, or its longer example."""

import base64
import io
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from komorebi.course._checking.catalogue import Lesson, lessons
from komorebi.course._in_notebook import html
from komorebi.course._in_notebook.changes import changed, names_in
from komorebi.course._notebook import joined_text, parse_magic, read_cells, read_code_cells

TAG = "program"
_NOTEBOOK_ONLY = re.compile(r"^(%|from (komorebi\.course|komorebi_widgets) import ).*\n*", re.M)
_CTA_CELL = re.compile(r"%%cta (\w+)\n")
_CTA_IMPORT = "from komorebi import cta"
_LISTING = re.compile(r"^```python\n# (\w+\.py)\n(.*?)^```", re.M | re.S)
_LAST_IMPORT = re.compile(r"\A.*^(?:import|from) [^\n]*\n", re.M | re.S)


@dataclass(frozen=True, repr=False)
class WholeProgram:
    """`files` maps each file's path inside the folder `name` to its text."""

    name: str
    files: dict[str, str]
    _panel: ClassVar[tuple[str, str]] = "program", "The whole program"

    def __repr__(self) -> str:
        return f"{self.name}.zip: {', '.join(self.files)}"

    def _repr_html_(self) -> str:
        script = next(iter(self.files))
        how = (
            f"To run it, unpack it and call `python {self.name}/{script}`, with the Python that "
            "has the course installed. In a clone, that is `.venv/bin/python`."
        )
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as packed:
            for path, text in {**self.files, "README.md": f"{how}\n"}.items():
                # A ZipInfo has a fixed date, so the same cells give the same page.
                packed.writestr(zipfile.ZipInfo(f"{self.name}/{path}"), text, zipfile.ZIP_DEFLATED)
        address = f"data:application/zip;base64,{base64.b64encode(archive.getvalue()).decode()}"
        link = f'<a download="{self.name}.zip" href="{address}">Download {self.name}.zip</a>'
        listings = "".join(
            html.folded(path, html.listing(path, text)) for path, text in self.files.items()
        )
        kind, heading = self._panel
        return html.panel(kind, "#0072b2", heading, listings + link + html.prose(how))


@dataclass(frozen=True, repr=False)
class Example(WholeProgram):
    """`script` is the path of its installed Python file."""

    script: Path
    _panel = "example", "The example"


def whole_program(lesson: int) -> WholeProgram:
    """The script, kernels and output of a lesson as the course ships it, folded and to download."""
    return _gather(_numbered(lesson))


def example(lesson: int) -> Example:
    """The longer program that comes with a lesson, folded and to download. Lesson 33 has one.

    Its `script` is the path of the installed Python file, for `runpy.run_path`.
    """
    folder = _numbered(lesson).folder
    script = _numbered(lesson).notebook.with_suffix(".py")
    if not script.is_file():
        raise ValueError(f"lesson {lesson} has no example: whole_program({lesson}) is its program")
    paths = [script, *folder.glob("*.h")]
    for part in ("kernels", "thread"):
        paths += sorted(folder.glob(f"{part}/*.[ch]*"))
    files = {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in paths}
    return Example(f"{script.stem}_example", files, script)


def _numbered(lesson: int) -> Lesson:
    if lesson not in lessons():
        known = ", ".join(map(str, lessons()))
        raise ValueError(f"there is no lesson {lesson!r}: the course has {known}")
    return lessons()[lesson]


def _gather(lesson: Lesson) -> WholeProgram:
    python: list[str] = []
    kernels, output = {}, ""
    for cell in read_code_cells(lesson.notebook):
        if TAG not in cell.stored["metadata"].get("tags", ()):
            continue
        if named := _CTA_CELL.match(cell.source):
            name = named[1]
            kernels[f"kernels/{name}.ph"] = cell.source[named.end() :].rstrip() + "\n"
            if _CTA_IMPORT not in python[0]:
                python[0] += f"\n{_CTA_IMPORT}"
            python.append(f'{name} = cta.compile(cells / "{name}.ph")')
        elif (magic := parse_magic(cell.source)) and magic.name == "change":
            old, new = names_in(magic.argument)
            kernels[f"kernels/{new}"] = changed(kernels[f"kernels/{old}"], magic.body)
        elif magic:
            kernels[f"kernels/{magic.argument}"] = magic.body.rstrip() + "\n"
        else:
            python.append(_NOTEBOOK_ONLY.sub("", cell.source + "\n").strip())
        printed = (out["text"] for out in cell.stored["outputs"] if out.get("name") == "stdout")
        output += "".join(map(joined_text, printed))
    if any(re.search(r"^session = ", source, re.MULTILINE) for source in python):
        python.append("session.close()")
    script = _LAST_IMPORT.sub(
        lambda imports: f'{imports[0]}\ncells = Path(__file__).resolve().parent / "kernels"\n',
        "from pathlib import Path\n\n" + "\n\n".join(python) + "\n",
    )
    files = {"main.py": script, **_listings(lesson), **kernels, "output.txt": output}
    return WholeProgram(lesson.notebook.stem, files)


def _listings(lesson: Lesson) -> dict[str, str]:
    """Scripts that the text shows but the notebook cannot run. A first comment names each."""
    return {
        name: script
        for cell in read_cells(lesson.notebook)
        if cell["cell_type"] == "markdown" and TAG in cell["metadata"].get("tags", ())
        for name, script in _LISTING.findall(joined_text(cell["source"]))
    }
