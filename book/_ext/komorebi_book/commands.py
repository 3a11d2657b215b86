"""The `km-commands` directive, which describes `kmr` from its argument parser."""

import re
from argparse import SUPPRESS, Action, ArgumentParser, HelpFormatter, _SubParsersAction
from collections.abc import Iterator

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from komorebi.course._kmr.cli import _parser

from .markdown import plain

_CODE = re.compile(r"`([^`]+)`|((?<![\w-])--[a-z][a-z-]*|%%\w+|\b_backups|\b[A-Z]+_[A-Z_]+)")
_USAGE_WIDTH = 80


def _prose(text: str) -> str:
    """Help for a terminal, with its flags and the like set as code."""
    parts = _CODE.split(" ".join(text.split()))
    return "".join(
        f"`{part}`" if position % 3 else plain(part) for position, part in enumerate(parts) if part
    )


def _sentence(text: str) -> str:
    return _prose(text[:1].upper() + text[1:])


def _usage(parser: ArgumentParser) -> str:
    formatter = HelpFormatter(parser.prog, width=_USAGE_WIDTH)
    arguments = [action for action in parser._actions if action.dest != "help"]
    formatter.add_usage(parser.usage, arguments, parser._mutually_exclusive_groups, prefix="")
    return formatter.format_help().strip()


def _row(action: Action) -> str:
    words = [", ".join(action.option_strings)]
    if action.choices:
        words.append("\\|".join(action.choices))
    elif action.nargs != 0:
        words.append(str(action.metavar or action.dest.upper()))
    meaning = _sentence((action.help or "").replace("%%", "%"))
    return f"| `{' '.join(words).strip()}` | {meaning} |"


def _sections(parent: ArgumentParser, level: int) -> Iterator[str]:
    for commands in parent._actions:
        if not isinstance(commands, _SubParsersAction):
            continue
        summaries = {action.dest: action.help for action in commands._get_subactions()}
        for name, parser in commands.choices.items():
            title = " ".join(word for word in parser.prog.split() if word.islower())
            yield f"{'#' * level} {title}"
            yield _sentence(parser.description or f"{summaries[name]}.")
            if any(isinstance(action, _SubParsersAction) for action in parser._actions):
                yield from _sections(parser, level + 1)
                continue
            yield f"```text\n{_usage(parser)}\n```"
            shown = [one for one in parser._actions if one.dest != "help" and one.help != SUPPRESS]
            if shown:
                yield "\n".join(["| Argument | Meaning |", "|---|---|", *map(_row, shown)])
            yield _prose(parser.epilog or "")


class Commands(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        text = "\n\n".join(_sections(_parser(), level=2))
        return self.parse_text_to_nodes(text, allow_section_headings=True)


def setup(app: Sphinx) -> None:
    app.add_directive("km-commands", Commands)
