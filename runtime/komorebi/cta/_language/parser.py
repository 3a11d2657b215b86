"""From text to lark's trees."""

import functools
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Protocol

from lark import Lark, Token, Tree
from lark.exceptions import UnexpectedCharacters, UnexpectedToken
from lark.lark import PostLex

from komorebi.cta._source import Place, Source

_MOST_BRACKETS = 64
_MOST_DEPTH = 200
_MOST_TOKENS = 20_000
_LONGEST_WORD = 100
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_JUMPS = {"BREAK", "CONTINUE", "RETURN"}
_WORDS = {"NAME", "INT", "FLOAT", "TRUE", "FALSE", "CTX"}
_ENDS_STATEMENT = {*_WORDS, *_JUMPS, "RPAR", "RSQB", "RBRACE"}
_STATEMENT_STARTS = {*_JUMPS, "LET", "VAR", "FOR", "WHILE", "IF", "NAME"}
_IN_WORDS = {"NAME": "a name", "INT": "a whole number", "_END": "the statement's end"}


class Node(Protocol):
    """A tree. The grammar's rule, which `data` names, says what its children are."""

    data: str
    children: list[Any]

    @property
    def meta(self) -> Any: ...


class _Refused(Exception):
    def __init__(self, token: Token, message: str) -> None:
        self.token, self.message = token, message


class _Newlines(PostLex):
    """Keeps the newlines that end statements, and refuses what is too deep or too long."""

    always_accept = ("NEWLINE",)

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        brackets: list[str] = []
        last = ""
        count = 0
        for token in stream:
            if token.type == "NEWLINE":
                if brackets[-1:] == ["{"] and last in _ENDS_STATEMENT:
                    last = "_END"
                    yield token.update("_END")
                continue
            if token in ("(", "[", "{"):
                brackets.append(token)
            elif token in (")", "]", "}") and brackets:
                brackets.pop()
            if len(brackets) > _MOST_BRACKETS:
                raise _Refused(token, f"brackets are nested more than {_MOST_BRACKETS} deep")
            if (count := count + 1) > _MOST_TOKENS:
                raise _Refused(token, f"the source has more than {_MOST_TOKENS:,} words and signs")
            if len(token) > _LONGEST_WORD:
                raise _Refused(token, f"this is longer than {_LONGEST_WORD} characters")
            if token == "fn":
                raise _Refused(token, "`fn` is reserved: functions are not supported")
            last = token.type
            yield token


@functools.cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text("utf-8")
    return Lark(
        grammar, parser="lalr", lexer="basic", postlex=_Newlines(), propagate_positions=True
    )


def place_of(node: Node | Token) -> Place:
    if isinstance(node, Token):
        return Place(node.line or 1, node.column or 1)
    return Place(node.meta.line, node.meta.column)


def parse(source: Source) -> list[Node]:
    """A tree for each kernel."""
    try:
        tree: Node = _parser().parse(source.text)
    except _Refused as refusal:
        raise source.error(place_of(refusal.token), refusal.message) from None
    except UnexpectedCharacters as error:
        hint = ": a comment starts with //" if error.char == "#" else ""
        message = f"the character {error.char!a} is not part of the language{hint}"
        raise source.error(Place(error.line, error.column), message) from None
    except UnexpectedToken as error:
        token = error.token
        place = place_of(token)
        if token.type == "$END":
            place = Place(token.end_line or 1, token.end_column or 1)
        complaint = _complaint(token, set(error.accepts or error.expected))
        raise source.error(place, complaint, *_unclosed_bracket(source.text, place)) from None
    _refuse_depth(source, tree)
    return list(tree.children)


def _unclosed_bracket(text: str, stopped_at: Place) -> list[tuple[Place, str]]:
    """A note on the innermost bracket that is open where the parser stopped, if none closes it."""
    opened: list[tuple[Place, str]] = []
    for number, line in enumerate(text.split("\n"), 1):
        for column, sign in enumerate(line.partition("//")[0], 1):
            if sign in _CLOSERS:
                opened.append((Place(number, column), sign))
            elif sign in _CLOSERS.values() and opened:
                if sign != _CLOSERS[opened[-1][1]]:
                    return _note_on(opened[-1], stopped_at)
                opened.pop()
    return _note_on(opened[-1], stopped_at) if opened else []


def _note_on(bracket: tuple[Place, str], stopped_at: Place) -> list[tuple[Place, str]]:
    place, sign = bracket
    # Any `}` closes the nearest block, so the `{` that is left over is seldom the one at fault.
    if sign == "{" or place >= stopped_at:
        return []
    return [(place, f"this `{sign}` has no `{_CLOSERS[sign]}`")]


def _complaint(token: Token, accepted: set[str]) -> str:
    if token == "else" and "LET" in accepted:
        return "`else` must be on the same line as the `}` of its `if`"
    if token.isidentifier() and accepted == {"NAME"}:
        return f"`{token}` is reserved, and cannot be used as a name"
    wanted = []
    if accepted >= _STATEMENT_STARTS:
        wanted.append("a statement")
        accepted -= {*_STATEMENT_STARTS, "_END"}
    if "CTX" in accepted:
        wanted.append("a value")
        accepted -= {*_WORDS, "LPAR", "MINUS", "BANG"}
    if "PLUS" in accepted:
        wanted.append("an operator")
        accepted &= {"RPAR", "RSQB", "LBRACE", "COMMA", "_END"}
    wanted += sorted(
        _IN_WORDS.get(name) or f"`{_parser().get_terminal(name).pattern.value}`"
        for name in accepted - {"$END", "FLOAT"}
    )
    found = {"": "the end of the source", "\n": "the end of the line"}.get(token, f"`{token}`")
    return f"expected {' or '.join(wanted)}, but found {found}"


def _refuse_depth(source: Source, tree: Node) -> None:
    unseen = [(tree, 0)]
    while unseen:
        node, depth = unseen.pop()
        if depth > _MOST_DEPTH and not node.meta.empty:
            message = f"this is nested more than {_MOST_DEPTH} deep: split it into statements"
            raise source.error(place_of(node), message)
        unseen += [(child, depth + 1) for child in node.children if isinstance(child, Tree)]
