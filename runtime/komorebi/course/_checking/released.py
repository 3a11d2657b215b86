"""What the first edition handed out, as digests. `tests/released/record/digests.py` makes them."""

import functools
import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from komorebi.course._checking.catalogue import lessons_folder
from komorebi.course._checking.exercise import Exercise
from komorebi.course._notebook import joined_text

DIGESTS = Path(__file__).with_suffix(".json")
_LINK_TARGET = re.compile(r"\]\([^()\s]*\)")  # which each copy spells in its own way
_SHORTEST_TEXT = 200  # a learner might type a shorter one by chance


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:12]


def text_digests(cells: Iterable[Any]) -> Iterator[str]:
    """Of a notebook's Markdown cells, whatever copy it is from and whatever program saved it."""
    for cell in cells:
        if isinstance(cell, dict) and cell.get("cell_type") == "markdown":
            text = "".join(_LINK_TARGET.sub("]", joined_text(cell.get("source"))).split())
            if len(text) >= _SHORTEST_TEXT:
                yield digest(text)


@functools.cache
def _recorded(part: str) -> dict[str, list[str]]:
    return {key: line.split() for key, line in json.loads(DIGESTS.read_bytes())[part].items()}


def first_edition_texts() -> dict[str, int]:
    """The lesson of each."""
    return {text: int(lesson) for lesson, texts in _recorded("texts").items() for text in texts}


def _is_ours(exercise: Exercise) -> bool:
    starter = exercise.starter if isinstance(exercise.starter, Path) else exercise.starter[0]
    return starter.is_relative_to(lessons_folder())


def was_a_starter(exercise: Exercise, bare_code: str) -> bool:
    return digest(bare_code) in _recorded("starters").get(exercise.id, ()) and _is_ours(exercise)


def came_later(exercise: Exercise) -> bool:
    """Whether it is one of the course's that the first edition did not have."""
    return exercise.id not in _recorded("starters") and _is_ours(exercise)
