"""C and C++ source without its comments, for those who search or compare it.

Pygments' lexer will not do: in a directive it takes the `//` of a string for a comment, and it does
not join continued lines.
"""

import re

_SPLICE = r"\\[ \t]*+\n"
_GAP = rf"(?:{_SPLICE})*+"  # which may lie between any two characters
# Whatever is left open runs to the end of its line or of the text, so nothing is scanned twice.
_TOKEN = re.compile(
    rf"""
      (?P<comment> /{_GAP}/ (?:{_SPLICE}|[^\n])*+ | /{_GAP}\* .*? (?:\*{_GAP}/|\Z) )
    | (?P<raw> (?:u8|[uUL])?R{_GAP}" (?P<fence>[^\s()\\]{{0,16}}) \( .*? (?:\)(?P=fence)"|\Z) )
    | (?P<literal> (?P<quote>["']) (?:{_SPLICE}|\\{_GAP}.|(?!(?P=quote))[^\\\n])*+ (?P=quote)? )
    | \d (?:{_GAP}(?:'{_GAP})?\w|{_GAP}\.)*+   # a number, in which ' opens no literal
    | \w (?:{_GAP}\w)*+                        # a name, whose last R opens no raw string
    | {_SPLICE}
    """,
    re.VERBOSE | re.DOTALL,
)


def without_comments(source: str, *, keep_literals: bool = True) -> str:
    """Each comment becomes a space, and continued lines are joined, as the compiler does.

    Without `keep_literals`, each string and character literal becomes `""`.
    """

    def rewritten(token: re.Match[str]) -> str:
        if token["comment"]:
            return " "
        if not keep_literals and (token["raw"] or token["literal"]):
            return '""'
        return token[0] if token["raw"] or "\n" not in token[0] else re.sub(_SPLICE, "", token[0])

    return _TOKEN.sub(rewritten, source.replace("\r\n", "\n").replace("\r", "\n"))


def comments_blanked(source: str) -> str:
    """Comments turned into spaces, so that every line and column stays where it is."""
    return _TOKEN.sub(
        lambda token: re.sub(".", " ", token[0]) if token["comment"] else token[0], source
    )
