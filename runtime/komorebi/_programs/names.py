"""Arguments and bindings by name, and where their words go among a kernel's plain ones.

The order is tt-metal's. Compile-time arguments are the plain numbers and then each tensor's
description; the named ones take no place there. Common arguments are the named ones, the addresses
of tensors and scratchpads, and then the plain numbers. A core's are the named ones and the rest.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from komorebi._base import arguments, chip
from komorebi._errors import ProgramError
from komorebi._programs.buffers import Buffer

MOST_COMPILE_ARGS = 4096
_MOST_NAMES = 512
_NAME = re.compile(r"[A-Za-z_]\w{0,63}", re.ASCII)
_SPACES = ("dfb", "tensor", "sem", "scratch")
_SPACES_WITH_TYPES = ("tensor", "sem")


class Words(NamedTuple):
    """One kernel's arguments of one kind."""

    plain: Sequence[int] = ()
    named: Mapping[str, int] = {}

    def in_order(self, names: Iterable[str]) -> list[int]:
        return [*(self.named[name] for name in names if self.named), *self.plain]


class BoundTensor(NamedTuple):
    description: int  # its first compile-time argument
    address: int  # its common argument
    format: str


class BoundScratch(NamedTuple):
    buffer: Buffer
    address: int  # its common argument


@dataclass(frozen=True, kw_only=True)
class Names:
    """All that one kernel can ask for by name."""

    compile_args: Mapping[str, int] = field(default_factory=dict)
    compile_varargs: int = 0
    common_args: tuple[str, ...] = ()
    first_common_vararg: int = 0
    args: tuple[str, ...] = ()
    buffers: Mapping[str, Buffer] = field(default_factory=dict)
    tensors: Mapping[str, BoundTensor] = field(default_factory=dict)
    tensor_lists: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    semaphores: Mapping[str, int] = field(default_factory=dict)
    scratch: Mapping[str, BoundScratch] = field(default_factory=dict)


class Packed(NamedTuple):
    names: Names
    compile_args: tuple[int, ...]
    common_args: tuple[int, ...]
    tensors: list[Any]


def is_name(text: object) -> bool:
    return isinstance(text, str) and bool(_NAME.fullmatch(text))


def words(given: object, what: str, most: int) -> Words:
    """From a list of numbers, a dict of them by name, or a list that holds both."""
    entries = [given] if isinstance(given, Mapping) else arguments.listed(given, what, "numbers")
    dicts = [one for one in entries if type(one) is not int and isinstance(one, Mapping)]
    if not dicts:
        return Words(arguments.words(entries, what, most))
    named: dict[str, int] = {}
    for name, value in (item for one in dicts for item in one.items()):
        if not is_name(name):
            raise arguments.WrongKind(
                f"{what} must be a list of numbers, or a dict of them by name, and "
                f"{arguments.shown(name)} is no name: use up to 64 letters, digits and _"
            )
        if name in named:
            raise ValueError(f"{what} has {name!r} twice")
        named[name] = _named_word(value, f"{what}[{name!r}]")
    if len(named) > _MOST_NAMES:
        raise ValueError(f"{what} holds {len(named)} names, but at most {_MOST_NAMES} fit")
    plain = [one for one in entries if not isinstance(one, Mapping)]
    return Words(arguments.words(plain, what, most - len(named)), named)


def _named_word(value: object, what: str) -> int:
    if _is_tensor(value):
        raise arguments.WrongKind(
            f"{what} is a tensor: pass its .address, or name it in the program's bindings"
        )
    if isinstance(value, float | np.floating):
        raise arguments.WrongKind(
            f"{what} is the float {value}, and an argument is a whole number. "
            f"For a float's bits, pass np.float32({value}).view(np.uint32)"
        )
    number = int(value) if isinstance(value, bool | np.bool_) else value
    return arguments.whole(number, what, 0, arguments.LARGEST_WORD)


def _is_tensor(value: object) -> bool:
    return hasattr(type(value), "accessor_args")


def packed(
    kernel: str,
    compile_args: Words,
    common_args: Words,
    bindings: object,
    buffers: Sequence[Buffer],
    semaphores: int,
) -> Packed:
    _require_distinct(kernel, compile_args=compile_args.named, common_args=common_args.named)
    where = f"bindings[{kernel!r}]"
    given = _by_space(bindings, where)
    fixed, common = [*compile_args.plain], [*common_args.named.values()]

    singles, lists = _tensors(given["tensor"], where)
    tensors = {}
    for name, tensor in singles.items():
        tensors[name] = BoundTensor(len(fixed), len(common), tensor.dtype)
        fixed += tensor.accessor_args()
        common.append(tensor.address)
    scratch = {}
    for name, value in given["scratch"].items():
        buffer = _buffer(value, f"{where}['scratch::{name}']", buffers)
        scratch[name] = BoundScratch(buffer, len(common))
        common.append(0)  # see `common_words`

    names = Names(
        compile_args=compile_args.named,
        compile_varargs=len(compile_args.plain),
        common_args=tuple(common_args.named),
        first_common_vararg=len(common),
        buffers={
            name: _buffer(value, f"{where}['dfb::{name}']", buffers)
            for name, value in given["dfb"].items()
        },
        tensors=tensors,
        tensor_lists=lists,
        semaphores={
            name: _semaphore(value, f"{where}['sem::{name}']", semaphores)
            for name, value in given["sem"].items()
        },
        scratch=scratch,
    )
    also = f"[{kernel!r}], with what its bindings add,"
    common += common_args.plain
    return Packed(
        names,
        tuple(arguments.words(fixed, f"compile_args{also}", MOST_COMPILE_ARGS)),
        tuple(arguments.words(common, f"common_args{also}", chip.RUNTIME_WORDS)),
        [*singles.values()],
    )


def with_args(names: Names, kernel: str, by_core: Mapping[int, Words]) -> Names:
    """A kernel is built once for all its cores, so each that gets any words gets the same names."""
    first = next((core for core, words in by_core.items() if words.named), None)
    if first is None:
        return names
    named = by_core[first].named
    for core, words in by_core.items():
        if (words.named or words.plain) and (odd := words.named.keys() ^ named.keys()):
            has, lacks = (first, core) if min(odd) in named else (core, first)
            raise ValueError(
                f"args gives {kernel!r} a word named {min(odd)!r} on core {has}, but not on core "
                f"{lacks}. All cores need the same names"
            )
    _require_distinct(
        kernel, compile_args=names.compile_args, common_args=names.common_args, args=named
    )
    return replace(names, args=tuple(named))


def _require_distinct(kernel: str, **kinds: Iterable[str]) -> None:
    homes: dict[str, str] = {}
    for kind, names in kinds.items():
        for name in names:
            if homes.setdefault(name, kind) != kind:
                raise ProgramError(
                    f"{kernel!r} is given {name!r} in both {homes[name]} and {kind}, "
                    f"but `args::{name}` can be only one of them"
                )


def _by_space(bindings: object, where: str) -> dict[str, dict[str, Any]]:
    given = arguments.mapping(bindings, where, "what each name stands for")
    if len(given) > _MOST_NAMES:
        raise ValueError(f"{where} holds {len(given)} names, but at most {_MOST_NAMES} fit")
    spaces: dict[str, dict[str, Any]] = {space: {} for space in _SPACES}
    for key, value in given.items():
        space, _, name = key.partition("::") if isinstance(key, str) else ("", "", "")
        if space == "args":
            raise ValueError(
                f"{where} has {key!r}, which is an argument: give {{{name!r}: ...}} in "
                "compile_args, common_args or args"
            )
        if space not in spaces or not is_name(name):
            raise ValueError(
                f"{where} has {arguments.shown(key)}, but a key is a name as the kernel writes "
                "it: 'dfb::in', 'tensor::source', 'sem::ready' or 'scratch::pad'"
            )
        if space in _SPACES_WITH_TYPES and f"{key}_t" in given:
            raise ValueError(
                f"{where} has both {key!r} and '{key}_t', but in a kernel the second is the type "
                "of the first: rename one of them"
            )
        spaces[space][name] = value
    return spaces


def _tensors(
    given: Mapping[str, Any], where: str
) -> tuple[dict[str, Any], dict[str, tuple[str, ...]]]:
    """Each tensor by name, and the lists. A list's members get names that no kernel would use."""
    singles: dict[str, Any] = {}
    lists = {}
    for name, value in given.items():
        members = {name: value}
        if isinstance(value, list | tuple):
            members = {f"km_{name}_{place}": one for place, one in enumerate(value)}
            lists[name] = tuple(members)
        if not all(map(_is_tensor, members.values())):
            raise arguments.WrongKind(
                f"{where}['tensor::{name}'] must be a km.Tensor or a list of them, "
                f"not {arguments.shown(value)}"
            )
        singles |= members
    return singles, lists


def _buffer(value: object, what: str, buffers: Sequence[Buffer]) -> Buffer:
    index = value.index if isinstance(value, Buffer) else value
    index = arguments.whole(index, f"{what}, unless it is a km.Buffer,", 0)
    for buffer in buffers:
        if buffer.index == index and (buffer == value or not isinstance(value, Buffer)):
            return buffer
    declared = ", ".join(str(buffer.index) for buffer in buffers) or "none"
    raise ProgramError(f"{what} is {value}, which is not among the program's buffers: {declared}")


def _semaphore(value: object, what: str, count: int) -> int:
    number = arguments.whole(value, f"{what}, a semaphore's number,", 0)
    if number >= count:
        raise ProgramError(
            f"{what} is semaphore {number}, counting from 0, but the program has {count}. "
            "Give their first values in `semaphores`"
        )
    return number
