"""The compiler's and linker's complaints, in terms of the learner's own lines."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from komorebi._base import chip, rules
from komorebi._findings import Finding, SourceLine, line_in
from komorebi._programs.spec import ProgramSpec
from komorebi._toolchain import hints, tools
from komorebi._toolchain.binary import main_line
from komorebi._toolchain.names import hints as name_hints

_MESSAGE = re.compile(r"(?:(.+?):(\d+):(\d+): |[\w.-]+: )?(?:fatal )?(error|warning|note): (.*)")
_INCLUDED_FROM = re.compile(r"In file included from (.+):(\d+):")
_STATIC_ASSERTION = re.compile(r"static assertion failed(?: due to requirement '.*?')?: ")
# A number in a C++ symbol. A template's argument, or a substitution, is passed over.
_NUMBER_IN_SYMBOL = re.compile(r"L[a-z]n?\d+E|[ST]\d+_|[_.]\d+|(?P<length>\d+)")
_COMPILE_ARGUMENT = re.compile(r"(?:get_ct_arg|get_compile_time_vararg)[<(](\d+)")
_MOST_ERRORS = 5
_MOST_NOTES = 2


@dataclass
class _Message:
    file: str
    line: int
    column: int
    text: str
    notes: list["_Message"] = field(default_factory=list)
    included_from: list["_Message"] = field(default_factory=list)


@dataclass
class Problems:
    """Why one source did not build for one CPU."""

    source: Path
    cpu: str
    kernel: str
    sources: Mapping[str, str]
    program: ProgramSpec | None
    texts: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    def add_compiler_output(self, output: str) -> None:
        lines_named: set[tuple[str, int] | None] = set()
        for error in messages_in(output, "error"):
            # An error inside our headers belongs to the line that used them.
            trail = [error, *error.notes, *([] if lines_named else reversed(error.included_from))]
            place = next((message for message in trail if message.file in self.sources), None)
            named = (place.file, place.line) if place else None
            if named in lines_named or (lines_named and not place):
                continue
            lines_named.add(named)
            if not self._add_argument_finding(error, place):
                self.texts.append(self._rendered(error, place))
            # Nothing after a wrong header, or a wrong argument list, is worth reading.
            is_ours = place is not error
            if len(lines_named) == _MOST_ERRORS or (is_ours and "assertion" not in error.text):
                break
            if self.findings:
                break
        if not lines_named:
            self.texts.append(_without_our_paths(output.strip()))

    def add_linker_output(self, output: str) -> None:
        for complaint in output.split("ld.lld: error: ")[1:]:
            headline = complaint.splitlines()[0]
            symbol = headline.removeprefix("undefined symbol: ")
            used = re.search(r"referenced by .*\((.+):(\d+)\)|referenced by (.+):(\d+)", complaint)
            file, line = filter(None, used.groups()) if used else ("", "0")
            place = _Message(os.path.normpath(file), int(line), 0, "")
            if symbol == "kernel_main()":
                headline = (
                    "a kernel starts at `void kernel_main()`, and this one does not define it"
                )
            elif symbol == "kmx_main":
                headline = "a thread starts at `int kmx_main(int core)`, and this one has none"
            elif symbol != headline and self.kernel == "thread":
                headline = f"`{symbol}` is used but never defined (a thread has no C library)"
            elif symbol != headline:
                headline = f"`{symbol}` is used but never defined{hints.for_symbol(symbol)}"
            known = place if place.file in self.sources else None
            self.texts.append(self._rendered(_Message("", 0, 0, headline), known))
        self.texts = self.texts or [_without_our_paths(output.strip())]

    def add_too_many_globals(self, total: int, variables: Mapping[str, int]) -> None:
        largest, mention = largest_variable(variables, self.sources)
        message = (
            f"This kernel's globals and constants take {total:,} bytes, but they "
            f"share {chip.LOCAL_BYTES[self.cpu]:,} bytes of local memory with the stack. "
            f"{largest}"
        )
        where = mention or main_line(self.sources, self.source.name)
        self.findings.append(rules.finding("stack-overflow", message, where=where, cpu=self.cpu))

    def _add_argument_finding(self, error: _Message, place: _Message | None) -> bool:
        notes = " ".join(note.text for note in error.notes)
        given = list(self.program.compile_args.get(self.kernel, ()) if self.program else ())
        if self.program and "vararg" in notes:
            del given[self.program.names[self.kernel].compile_varargs :]
        has = f'compile_args["{self.kernel}"] has {len(given)}: {given[:16]}'
        if not given:
            has = f'the program gives no compile_args to "{self.kernel}"'
        used = _COMPILE_ARGUMENT.search(notes)
        if used and ("km:compile-argument" in error.text or "no_vararg_has_this_index" in notes):
            rule = "compile-argument"
            message = f"This reads compile-time argument {used[1]}, counting from 0, but {has}."
        elif "km:accessor-arguments" in error.text and (used := re.search(r"Args<(\d+)", notes)):
            rule = "accessor-arguments"
            message = (
                f"This expects a tensor's accessor_args() to start at compile-time argument "
                f"{used[1]}, but {has}.{hints.for_accessor_offset(given)}"
            )
        else:
            return False
        self.findings.append(rules.finding(rule, message, where=self._line(place), cpu=self.cpu))
        return True

    def _line(self, place: _Message | None) -> SourceLine | None:
        return line_in(self.sources, place.file, place.line) if place else None

    def _rendered(self, error: _Message, place: _Message | None) -> str:
        text = _STATIC_ASSERTION.sub("", error.text) if place is not error else error.text
        said = " ".join([text, *(note.text for note in error.notes)])
        of_name = self.program and name_hints.for_error(said, self.program, self.kernel)
        if of_name:
            return "\n".join(self._quoted(place, f"error: {of_name}"))
        text = hints.for_error(text, self.source, self.kernel)
        rows = self._quoted(place, f"error: {text}")
        notes = [
            note
            for note in error.notes
            if note is not place
            and not note.text.startswith(("in instantiation", "expanded from", "while "))
            and (note.file in self.sources or note.text.startswith("candidate"))
        ]
        for note in notes[:_MOST_NOTES]:
            own = note.file in self.sources
            rows += self._quoted(note, f"note: {note.text}") if own else [f"  note: {note.text}"]
        return _without_our_paths("\n".join(rows))

    def _quoted(self, place: _Message | None, text: str) -> list[str]:
        line = self._line(place)
        if place is None or line is None:
            return [f"{self.source.name}: {text}"]
        shown = "".join(c if c.isprintable() else " " for c in line.text)[:200]
        rows = [f"{line}{f':{place.column}' if place.column else ''}: {text}"]
        rows.append(f"  {line.line:>5} | {shown.rstrip()}")
        # The compiler counts a column in bytes, and one that was not UTF-8 is now U+FFFD.
        encoded = line.text.replace("\ufffd", "?").encode()
        before = len(encoded[: place.column - 1].decode(errors="ignore"))
        if place.column and before <= len(shown):
            rows.append(f"        | {' ' * before}^")
        return rows


def messages_in(output: str, wanted: str) -> list[_Message]:
    """The compiler's errors, or its warnings, each with its notes."""
    messages: list[tuple[str, _Message]] = []
    stack: list[_Message] = []
    for row in output.splitlines():
        if included := _INCLUDED_FROM.fullmatch(row):
            stack.append(_Message(os.path.normpath(included[1]), int(included[2]), 0, ""))
        elif found := _MESSAGE.fullmatch(row):
            file, line, column, kind, text = found.groups(default="0")
            message = _Message(os.path.normpath(file), int(line), int(column), text[:600])
            if kind != "note" and not text.startswith("too many errors"):
                message.included_from = stack
                messages.append((kind, message))
            elif kind == "note" and messages:
                messages[-1][1].notes.append(message)
            stack = []
    return [message for kind, message in messages if kind == wanted]


def largest_variable(
    variables: Mapping[str, int], sources: Mapping[str, str]
) -> tuple[str, SourceLine | None]:
    """A sentence about it, and where it is first mentioned."""
    symbol = max(variables, key=variables.__getitem__, default="")
    name = plain_name(symbol)
    sentence = f"The largest is `{name}`, with {variables.get(symbol, 0):,}."
    return sentence, first_match(rf"\b{re.escape(name)}\b", sources)


def plain_name(symbol: str) -> str:
    if not symbol.startswith("_Z"):
        return symbol.split(".")[-1]
    # A C++ symbol spells each part of its name after that part's length.
    name, end = symbol, 0
    while found := _NUMBER_IN_SYMBOL.search(symbol, end):
        end = found.end() + int(found["length"] or 0)
        name = symbol[found.end() : end] or name
    return name


def first_match(pattern: str, sources: Mapping[str, str]) -> SourceLine | None:
    for file, text in sources.items():
        if found := re.search(pattern, text):
            return line_in(sources, file, text.count("\n", 0, found.end()) + 1)
    return None


def _without_our_paths(text: str) -> str:
    return text.replace(f"{tools.INCLUDE}/", "").replace(f"{tools.compiler().library}/", "")
