"""What the compiler's message means when a kernel asks for a name that its host did not give."""

import re
from collections.abc import Iterable

from komorebi._programs.names import is_name
from komorebi._programs.spec import ProgramSpec

_NO_MEMBER = re.compile(r"no member named '(\w+)' in namespace '(args|dfb|tensor|sem|scratch)'")
_NO_WORD = re.compile(r"no_argument_has_this_name.*?get_named_\w+\(.*?\"(.*?)\"")
_NOT_CONSTANT = re.compile(r"non-constexpr function 'get_arg<")
_VALUES = {
    "dfb": "a buffer's index",
    "tensor": "a tensor",
    "sem": "a semaphore's number",
    "scratch": "a buffer's index",
}
_MOST_LISTED = 24


def for_error(said: str, program: ProgramSpec, kernel: str) -> str | None:
    """`said` is an error and its notes."""
    names = program.names[kernel]
    if found := _NO_WORD.search(said):
        return (
            f'compile_args["{kernel}"] has no word named "{found[1]}". {_those(names.compile_args)}'
        )
    if _NOT_CONSTANT.search(said):
        return (
            "a constant is needed here, so this argument belongs in "
            f'compile_args["{kernel}"], and not in args or common_args'
        )
    if not (found := _NO_MEMBER.match(said)):
        return None
    name, space = found.groups()
    lacking = f"the program gives the {kernel} kernel no `{space}::{name}`"
    if space == "args":
        given = _those([*names.compile_args, *names.common_args, *names.args])
        return f'{lacking}: add {{"{name}": ...}} to its compile_args, common_args or args. {given}'
    bound = {
        "dfb": [*names.buffers, *(one.name for one in program.buffers if is_name(one.name))],
        "tensor": [one for one in [*names.tensors, *names.tensor_lists] if one[:3] != "km_"],
        "sem": [*names.semaphores],
        "scratch": [*names.scratch],
    }
    by_name = f', or give a buffer name="{name}"' if space == "dfb" else ""
    return (
        f'{lacking}: in bindings["{kernel}"], set "{space}::{name}" to {_VALUES[space]}{by_name}. '
        f"{_those(bound[space])}"
    )


def _those(names: Iterable[str]) -> str:
    listed = [*dict.fromkeys(names)]
    more = f" and {len(listed) - _MOST_LISTED} more" if listed[_MOST_LISTED:] else ""
    return f"It has {', '.join(listed[:_MOST_LISTED]) or 'none'}{more}."
