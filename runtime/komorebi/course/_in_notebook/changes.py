"""The body of a `%%change` cell: the lines in which one kernel differs from another."""

import re
from collections.abc import Iterator

_NAMES = re.compile(r"\s*(\S+)\s+as\s+(\S+)\s*")


def names_in(argument: str) -> tuple[str, str]:
    """The file that is changed, and the copy that has the change."""
    found = _NAMES.fullmatch(argument)
    if not found or found[1] == found[2]:
        raise ValueError(
            "%%change needs an old name and a new one, as in `%%change reader.cpp as early.cpp`."
        )
    return found[1], found[2]


def changed(source: str, changes: str) -> str:
    """Each group of lines must be in one place of `source`, whatever its spacing."""
    lines = source.splitlines()
    for group in _groups(changes):
        old = [line[1:].split() for line in group if line[0] != "+"]
        if not old:
            raise ValueError("it needs an unchanged line beside those that it adds")
        words = [line.split() for line in lines]
        places = [at for at in range(len(lines)) if words[at : at + len(old)] == old]
        if len(places) != 1:
            first = " ".join(next(filter(None, old), []))
            raise ValueError(
                f"the lines from `{first}` on are in {len(places) or 'no'} places, and not in one"
            )
        lines[places[0] : places[0] + len(old)] = [line[1:] for line in group if line[0] != "-"]
    return "\n".join(lines) + "\n"


def _groups(changes: str) -> Iterator[list[str]]:
    for text in re.split(r"^@@.*", changes, flags=re.MULTILINE):
        # An editor may strip the one space that marks an empty line as unchanged.
        group = [line or " " for line in text.strip("\n").splitlines()]
        for line in group:
            if line[0] not in " -+":
                raise ValueError(f"the line `{line}` must start with -, + or a space")
        if group:
            yield group
