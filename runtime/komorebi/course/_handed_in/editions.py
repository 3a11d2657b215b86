"""Which exercises a learner was given, told from what they handed in.

Only the first edition's own text excuses anybody in a class, and any sign of the second outweighs
it. So nothing is gained by deleting a cell, a notebook or the record.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from komorebi.course._checking.catalogue import pages
from komorebi.course._checking.exercise import Exercise
from komorebi.course._checking.problem import Problem
from komorebi.course._checking.released import came_later, first_edition_texts, text_digests
from komorebi.course._handed_in.submission import Submission
from komorebi.course._notebook import read_cells

EDITIONS = FIRST, SECOND = 1, 2


def later_exercises(known: Iterable[Exercise]) -> list[Exercise]:
    """Problems are graded only when they are asked for, so they belong to no edition."""
    return [one for one in known if came_later(one) and not isinstance(one, Problem)]


def never_given(submissions: Sequence[Submission], known: Collection[Exercise]) -> list[set[str]]:
    """For each submission, the ids of the exercises that its copy did not have."""
    later, texts = later_exercises(known), _telling_texts()
    shown = [_editions_shown(one, later, texts) for one in submissions]
    own = [max(by_lesson.values(), default=None) for by_lesson in shown]
    if any(own):
        usual = FIRST if own.count(FIRST) > own.count(SECOND) else SECOND
    else:  # bare answer cells, none of them for a later exercise
        usual = FIRST if any(id[0] != "P" for one in submissions for id in one.answers) else SECOND
    return [
        {one.id for one in later if by_lesson.get(one.lesson, edition or usual) == FIRST}
        for by_lesson, edition in zip(shown, own, strict=True)
    ]


def _editions_shown(
    submission: Submission, later: Iterable[Exercise], texts: dict[str, tuple[int, int]]
) -> dict[int, int]:
    """By lesson, since `kmr reset` brings one lesson up to date and leaves the others."""
    signs = [texts[text] for text in submission.texts & texts.keys()]
    for one in later:
        has_cell = any(not cell.is_private for cell in submission.answers.get(one.id, ()))
        if has_cell or one.id in submission.recorded:
            signs.append((one.lesson, SECOND))
    return dict(sorted(signs))


def _telling_texts() -> dict[str, tuple[int, int]]:
    """The lesson and the edition of each text that only one of each has."""
    found = [(text, (lesson, FIRST)) for text, lesson in first_edition_texts().items()]
    for page in pages():
        found += [
            (text, (0 if page.is_problem else page.number, SECOND))
            for text in set(text_digests(read_cells(page.notebook)))
        ]
    counts = Counter(text for text, _ in found)
    return {text: place for text, place in found if counts[text] == 1 and place[0]}
