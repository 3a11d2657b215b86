"""Keeping the host's files out of an answer.

The compiler reads files on behalf of `#include`, `#embed`, `#line`, some pragmas and the
assembler's `.incbin`. Directives cannot be made by macros, so a scan of the text finds them all.
`asm` can be, so the compiler itself forbids it: the answer's headers move into a prelude, out of
reach of the answer's macros, and the prelude ends by poisoning the dangerous words.
"""

import re
from dataclasses import dataclass

PRELUDE_NAME = "exercise.prelude.h"
FORBIDDEN_WORDS = ("asm", "__asm", "__asm__", "_Pragma", "__has_include", "__has_include_next",
                   "__has_embed")  # fmt: skip

# No leading slash and no "..", so it is a given header or one on the include path.
_HEADER = r"(?:\./)?(?:[\w-]+/)*[\w-]+(?:\.h|\.hpp)?"
_INCLUDE = re.compile(rf'[ \t]*#[ \t]*include[ \t]*("{_HEADER}"|<{_HEADER}>)', re.ASCII)
# The build cache opens whatever looks like an included file, even in a comment.
_MENTIONED_PATH = re.compile(r'(include[ \t(]*["<])[^">\n]*')
_CONTINUED = re.compile(r"\\[ \t\f\v]*$")
# Errs on the side of seeing a directive: the compiler takes many characters for white space.
_DIRECTIVE = re.compile(r"(?:^|\*/)(?:[^!-~]|\\[uUN](?:\{[^{}#%]*\}|[0-9a-fA-F]{4,8}+))*+(?:#|%:)")
_HARMLESS = re.compile(
    r"[ \t]*(?:define|undef|if|ifdef|ifndef|elif|else|endif|error|warning"
    r"|pragma[ \t]+(?:once|unroll|nounroll|GCC[ \t]+unroll|clang[ \t]+loop))\b"
)


class Refused(Exception):
    pass


@dataclass(frozen=True)
class Confined:
    source: str
    prelude: str


def confine(answer: str, file_name: str, first_line: int) -> Confined:
    """The answer as it is compiled, with the line numbers of its cell."""
    lines = re.split(r"\r\n?|\n", answer)
    prelude = []
    for index, line in enumerate(lines):
        if include := _INCLUDE.match(line):
            prelude += [f'#line {first_line + index} "{file_name}"', f"#include {include[1]}"]
            lines[index] = line[include.end() :]
    for index, line in _logical_lines(lines):
        if not all(_HARMLESS.match(line, found.end()) for found in _DIRECTIVE.finditer(line)):
            raise Refused(
                f"{file_name}:{first_line + index}: an answer cannot use this directive:\n"
                f"    {line.strip()[:200]}\n"
                "It may #include the exercise's headers and the card's by their plain names, and "
                "use #define and #if. It may not read other files."
            )
    # Poisoning a built-in macro draws a warning, except in a system header.
    prelude += ["#pragma GCC system_header", f"#pragma GCC poison {' '.join(FORBIDDEN_WORDS)}"]
    top = f'#include "{PRELUDE_NAME}"' + "\n" * (first_line - 1)
    body = _MENTIONED_PATH.sub(r"\1", "\n".join(lines))
    return Confined(f"{top}{body}\n", "\n".join(prelude) + "\n")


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
