"""Keeping the host's files out of an answer.

The compiler reads files on behalf of `#include`, `#embed`, `#line`, some pragmas and the
assembler's `.incbin`. Directives cannot be made by macros, so a scan of the text finds them all.
`asm` can be, so the compiler itself forbids it: the answer's headers move into a prelude, out of
reach of the answer's macros, and the prelude ends by poisoning the dangerous words.

What only looks like a directive, in a comment or under `#if 0`, is rubbed out before the scan. The
scan sees the very text that is compiled, so a comment that we misread can hide nothing.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from komorebi._base.cpp_text import comments_blanked

FORBIDDEN_WORDS = ("asm", "__asm", "__asm__", "_Pragma", "__has_include", "__has_include_next",
                   "__has_embed")  # fmt: skip

# No leading slash and no "..", so it is a given header or one on the include path.
_HEADER = r"(?:\./)?(?:[\w-]+/)*[\w-]+(?:\.h|\.hpp)?"
_INCLUDE = re.compile(rf'[ \t]*#[ \t]*include[ \t]*("{_HEADER}"|<{_HEADER}>)', re.ASCII)
# The build cache opens whatever looks like an included file, even in a comment.
_MENTIONED_PATH = re.compile(r'(include[ \t(]*["<])[^">*\n]*')
_CONTINUED = re.compile(r"\\[ \t\f\v]*$")
# Errs on the side of seeing a directive: the compiler takes many characters for white space.
_DIRECTIVE = re.compile(r"(?:^|\*/)(?:[^!-~]|\\[uUN](?:\{[^{}#%]*\}|[0-9a-fA-F]{4,8}+))*+(?:#|%:)")
_HARMLESS = re.compile(
    r"[ \t]*(?:define|undef|if|ifdef|ifndef|elif|else|endif|error|warning"
    r"|pragma[ \t]+(?:once|unroll|nounroll"
    r"|(?:GCC|clang)[ \t]+(?:unroll|loop|optimize|diagnostic)))\b|[ \t]*$"
)
_CONDITIONAL = re.compile(r"\s*#\s*(?:(?P<never>if\s+(?:0|false)\s*$)|(?P<word>if|el|endif))")


class Refused(Exception):
    pass


@dataclass(frozen=True)
class Confined:
    """`includes` are lines for the prelude, and `own` names the answer's headers that it uses."""

    source: str
    includes: list[str]
    own: list[str]


def with_preludes(files: Mapping[str, Confined]) -> dict[str, str]:
    """All that is compiled, by name. A prelude also has the includes of the answer's headers."""
    texts: dict[str, str] = {}
    for name, file in files.items():
        reached = [name]
        for one in reached:
            reached += [header for header in dict.fromkeys(files[one].own) if header not in reached]
        prelude = [line for one in reached for line in files[one].includes]
        # Poisoning a built-in macro draws a warning, except in a system header.
        prelude += ["#pragma GCC system_header", f"#pragma GCC poison {' '.join(FORBIDDEN_WORDS)}"]
        texts |= {name: file.source, _prelude_of(name): "\n".join(prelude) + "\n"}
    return texts


def _prelude_of(file_name: str) -> str:
    """No answer can include a name with two dots, or have a file of that name."""
    return f"{file_name}.prelude.h"


def confine(answer: str, file_name: str, first_line: int, headers: Collection[str]) -> Confined:
    """A file as it is compiled, with the line numbers of its cell.

    `headers` are the answer's own. They are confined too, so they are included where they stand.
    """
    lines = re.split(r"\r\n?|\n", answer)
    prelude = []
    own: dict[int, str] = {}
    skipped = 0  # how many conditionals are open, counted from an `#if 0`
    for index, code in enumerate(comments_blanked("\n".join(lines)).split("\n")):
        unwanted = 0  # the columns whose code goes
        if conditional := _CONDITIONAL.match(code):
            skipped = _skipped_after(conditional, skipped)
        elif skipped and _DIRECTIVE.match(code):
            unwanted = len(code)
        elif include := _INCLUDE.match(code):
            if (header := include[1][1:-1].removeprefix("./")) in headers:
                own[index] = header
            else:
                prelude += [f'#line {first_line + index} "{file_name}"', f"#include {include[1]}"]
            unwanted = include.end()
        lines[index] = _rubbed_out(lines[index], code, unwanted)
    for index, line in _logical_lines(lines):
        if not all(_HARMLESS.match(line, found.end()) for found in _DIRECTIVE.finditer(line)):
            raise Refused(
                f"{file_name}:{first_line + index}: an answer cannot use this directive:\n"
                f"    {line.strip()[:200]}\n"
                "It may #include the exercise's headers and the card's by their plain names, and "
                "use #define and #if. It may not read other files."
            )
    top = f'#include "{_prelude_of(file_name)}"' + "\n" * (first_line - 1)
    lines = _MENTIONED_PATH.sub(r"\1", "\n".join(lines)).split("\n")
    for index, header in own.items():
        # A comment from an earlier line may end on this one, so only blanks are replaced.
        directive = f'#include "{header}"'
        lines[index] = re.sub(rf" {{{len(directive) - 1},}}", directive, lines[index], count=1)
    return Confined(top + "\n".join(lines) + "\n", prelude, list(own.values()))


def _skipped_after(conditional: re.Match[str], skipped: int) -> int:
    if conditional["never"] or (skipped and conditional["word"] == "if"):
        return skipped + 1
    return skipped - 1 if skipped == 1 or (skipped and conditional["word"] == "endif") else skipped


def _rubbed_out(line: str, code: str, columns: int) -> str:
    """Without the code in its first columns, and without any directive's mark in a comment."""
    marks = {found.end() - 1 for found in _DIRECTIVE.finditer(line)}
    return "".join(
        " " if (at in marks if kept == " " else at < columns) else character
        for at, (character, kept) in enumerate(zip(line, code, strict=True))
    )


def _logical_lines(lines: list[str]) -> list[tuple[int, str]]:
    """Lines joined where one ends in a backslash, each with the index at which it starts."""
    joined, start, parts = [], 0, []
    for index, line in enumerate([*lines, ""]):
        text, continued = _CONTINUED.subn("", line)
        parts.append(text)
        if not continued:
            joined.append((start, "".join(parts)))
            start, parts = index + 1, []
    return joined
