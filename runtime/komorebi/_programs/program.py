"""The description of a program: its kernels, its buffers and its settings."""

import numbers
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from komorebi._base import arguments, chip, sources
from komorebi._base.sources import PathLike
from komorebi._errors import ProgramError
from komorebi._programs import messages, names, threads
from komorebi._programs.buffers import Buffer, BufferPair, halves
from komorebi._programs.handlers import Handler, look_up, numbered
from komorebi._programs.spec import (
    FIDELITIES,
    Arguments,
    ComputeSettings,
    KernelArguments,
    ProgramSpec,
)
from komorebi.thread import Thread

_COMPUTE_FLAGS = (
    "fp32_dest_acc_en",
    "dst_full_sync_en",
    "math_approx_mode",
    "bfp8_pack_precise",
    "enable_trisc2_rvv",
)
_LEVELS = ("O0", "O1", "O2", "O3", "Os", "Ofast", "Oz")
_MACRO_NAME = re.compile(r"[A-Za-z_]\w*(\([\w\s,.]*\))?", re.ASCII)


class Program:
    """What to run. It touches no card, and can be loaded again and again.

    - `name` is for messages.
    - `kernels` is a folder with `reader.cpp`, `writer.cpp` and `compute.cpp`, or with
      `movement.cpp` for both movers. Or it is a dict from those roles to files, which may leave
      some out. The files are read at each load.
    - `buffers` holds each `Buffer` and `BufferPair`.
    - `args` is a function or dict from a core's number to its `(reader, writer, compute)` lists of
      words, for `get_arg_val`.
    - `compile_args` and `common_args` are lists of words by role, for `get_compile_time_arg_val`
      and `get_common_arg_val`. In all three, a dict in place of a list, or inside one, gives words
      by name, for `get_arg(args::name)`.
    - `bindings` says, by role, what a kernel's other names stand for, as in `{"reader": {"dfb::in":
      0, "tensor::source": tensor, "sem::ready": 0, "scratch::pad": 5}}`.
    - `compute` may set `math_fidelity` (`"LoFi"`, `"HiFi2"`, `"HiFi3"` or the default `"HiFi4"`),
      `fp32_dest_acc_en`, `dst_full_sync_en`, `math_approx_mode`, `unpack_to_dest_mode` and
      `bfp8_pack_precise`. `enable_trisc2_rvv` is accepted, but the virtual card has no vector
      instructions.
    - `defines` are macros, and `include_paths` more folders for headers.
    - `depth` is the most commands in flight, 1 to 64.
    - `handlers` is `{name: number}` with numbers 1 to 239, or a header, in which `constexpr
      uint32_t kHandlerSumTiles = 2;` names `"sum_tiles"`.
    - `opt` is `"O0"` to `"O3"`, `"Os"`, `"Oz"` or `"Ofast"`, by role.
    - `semaphores` has the first values of semaphores 0, 1 and so on.
    """

    def __init__(
        self,
        name: str,
        kernels: PathLike | Mapping[str, PathLike],
        buffers: Iterable[Buffer | BufferPair] = (),
        args: Arguments | None = None,
        compile_args: Mapping[str, KernelArguments] | None = None,
        compute: Mapping[str, Any] | None = None,
        defines: Mapping[str, str | int | float] | None = None,
        depth: int = 4,
        handlers: PathLike | Mapping[str, int] | None = None,
        opt: Mapping[str, str] | None = None,
        *,
        semaphores: Iterable[int] = (),
        common_args: Mapping[str, KernelArguments] | None = None,
        include_paths: Iterable[PathLike] = (),
        bindings: Mapping[str, Mapping[str, object]] | None = None,
    ) -> None:
        if not isinstance(name, str):
            raise arguments.WrongKind(f"a program's name must be a string, not {name!r}")
        self.name = name
        self.buffers = tuple(arguments.listed(buffers, "buffers", "km.Buffer"))
        self.depth = arguments.whole(depth, "depth", 1, chip.MOST_IN_FLIGHT)
        singles = _single_buffers(self.buffers)
        first_values = tuple(arguments.words(semaphores, "semaphores", chip.SEMAPHORES))
        fixed = _words_by_kernel(compile_args, "compile_args", names.MOST_COMPILE_ARGS)
        common = _words_by_kernel(common_args, "common_args", chip.RUNTIME_WORDS)
        bound = _by_kernel(bindings, "bindings", "names")
        packed = {
            one: names.packed(
                one, fixed[one], common[one], bound.get(one), singles, len(first_values)
            )
            for one in chip.KERNELS
        }
        self._spec = ProgramSpec(
            name=name,
            kernels=_kernels(kernels),
            buffers=singles,
            args=checked_arguments(args),
            compile_args={kernel: one.compile_args for kernel, one in packed.items()},
            common_args={kernel: one.common_args for kernel, one in packed.items()},
            names={kernel: one.names for kernel, one in packed.items()},
            bound_tensors=tuple(tensor for one in packed.values() for tensor in one.tensors),
            compute=_compute_settings(compute),
            defines=_defines(defines),
            opt=_levels(opt),
            semaphores=first_values,
            include_paths=tuple(
                sources.as_path(path, "an include path")
                for path in arguments.listed(include_paths, "include_paths", "folders")
            ),
            handlers=_handlers(handlers),
            threads={},
        )

    def dynamic(
        self,
        *handlers: str | int,
        message_bytes: int = 64,
        max_live: int = 65536,
        queue_messages: int = 65536,
        counters: int = 2,
        bins: int = 16,
        idle_cycles: int = 20000,
    ) -> Self:
        """Let up to four handlers send routed messages with `km::Messages`. Returns the program.

        At most `max_live` messages exist at once, and each core's inbox holds `queue_messages`.
        The last `counters` cores of a command's group take no messages. `bins` and `idle_cycles`
        change only the timing. The runtime supplies a reader and a writer that the program lacks.
        """
        dynamic = messages.checked(
            handlers,
            message_bytes=message_bytes,
            max_live=max_live,
            queue_messages=queue_messages,
            counters=counters,
            bins=bins,
            idle_cycles=idle_cycles,
        )
        dynamic.numbers(numbered(self._spec.handlers))
        self._spec = replace(self._spec, dynamic=dynamic)
        return self

    def handler(self, name: str) -> Handler:
        """The number of the handler with this name."""
        return look_up(numbered(self._spec.handlers), name)

    def thread(
        self,
        cluster: int = 1,
        clusters: Sequence[int] | None = None,
        *,
        sources: Iterable[PathLike] | None = None,
        regions: Mapping[str, object] | None = None,
        words: Iterable[int] = (),
        deadline: float = 10.0,
        includes: Iterable[PathLike] = (),
        defines: Mapping[str, str | int | float] | None = None,
        prefetch: str = "documented",
    ) -> Thread | list[Thread]:
        """Declare a C thread for an X280 cluster, or a list of them, one for each of `clusters`.

        A region is a number of zero bytes, or an array; each cluster gets a copy of its own.
        """
        chosen = threads.clusters_named(cluster, clusters, self._spec.threads)
        declared = threads.threads(
            chosen, sources, regions, words, deadline, includes, _defines(defines), prefetch
        )
        added = {thread.cluster: thread for thread in declared}
        self._spec = replace(self._spec, threads={**self._spec.threads, **added})
        return declared[0] if clusters is None else declared

    def ports(self, serve: Mapping[int, tuple[int, int]] | None = None, noc: int = 0) -> None:
        """Say which `(cluster, X280 core)` serves each Tensix core; by default, all do."""
        if self._spec.ports is not None:
            raise ValueError("this program's ports are declared already")
        self._spec = replace(self._spec, ports=threads.ports(serve, noc))

    def __repr__(self) -> str:
        return f"<Program {self.name!r} with {len(self._spec.buffers)} buffers>"


def spec_of(program: object) -> ProgramSpec:
    """The program as it is now. Later changes to it do not reach a run that has begun."""
    if not isinstance(program, Program):
        raise arguments.WrongKind(f"expected a km.Program, not {arguments.shown(program)}")
    return replace(program._spec, name=program.name)  # noqa: SLF001


def checked_arguments(args: Arguments | None) -> Arguments | None:
    if isinstance(args, Mapping):
        if len({arguments.core(core, "a core in args") for core in args}) < len(args):
            raise ValueError("args names a core twice, by its number and as (x, y)")
        return {
            arguments.core(core, "a core in args"): [
                [*words.plain, words.named] for words in _core_words(given, core).values()
            ]
            for core, given in args.items()
        }
    if args is not None and not callable(args):
        raise arguments.WrongKind(
            "args must be a function or a dict that gives, for a core's number, its "
            f"(reader, writer, compute) lists, not {arguments.shown(args)}"
        )
    return args


def with_arguments(
    program: ProgramSpec, args: Arguments | None, cores: Mapping[int, object]
) -> tuple[ProgramSpec, dict[int, list[list[int]]]]:
    """The program with the names of these arguments, and each core's words for its kernels.

    `cores` has, by number, what a function is to be told of each.
    """
    if args is None:
        return program, {}
    if isinstance(args, Mapping):
        given = {core: _core_words(args[core], core) for core in cores if core in args}
    else:
        given = {core: _core_words(args(named), named) for core, named in cores.items()}
    known = {
        kernel: names.with_args(
            program.names[kernel], kernel, {core: own[kernel] for core, own in given.items()}
        )
        for kernel in chip.KERNELS
    }
    return replace(program, names=known), {
        core: [words.in_order(known[kernel].args) for kernel, words in own.items()]
        for core, own in given.items()
    }


def _core_words(given: object, core: object) -> dict[str, names.Words]:
    name = f"args({core})"
    if not isinstance(given, Mapping):
        lists = arguments.listed(given, name, "three lists, (reader, writer, compute)")
        if len(lists) != len(chip.KERNELS):
            raise ValueError(
                f"{name} must be three lists, (reader, writer, compute), not {len(lists)}"
            )
        given = dict(zip(chip.KERNELS, lists, strict=True))
    return _words_by_kernel(given, name, chip.RUNTIME_WORDS)


def _kernels(kernels: object) -> Path | dict[str, Path]:
    if not isinstance(kernels, Mapping):
        return sources.as_path(kernels, "kernels, unless it is a dict,")
    if not kernels:
        raise ValueError("kernels is empty; give a file for a reader, a writer or compute")
    return {
        arguments.choice(role, "a key of kernels", sources.ROLES): sources.as_path(
            path, f"kernels[{role!r}]"
        )
        for role, path in kernels.items()
    }


def _handlers(given: object) -> Path | dict[str, int]:
    handlers = (
        dict(given or {})
        if given is None or isinstance(given, Mapping)
        else sources.as_path(given, "handlers, unless it is a dict,")
    )
    numbered(handlers)
    return handlers


def _single_buffers(declared: Iterable[object]) -> tuple[Buffer, ...]:
    buffers: dict[int, Buffer] = {}
    for entry in declared:
        if not isinstance(entry, Buffer | BufferPair):
            raise arguments.WrongKind(
                f"buffers must hold km.Buffer and km.BufferPair, not {arguments.shown(entry)}"
            )
        for buffer in halves(entry) if isinstance(entry, BufferPair) else [entry]:
            if buffer.index in buffers:
                raise ProgramError(
                    f"buffer {buffer.index} is declared twice; each needs its own index"
                )
            buffers[buffer.index] = buffer
    return tuple(buffers.values())


def _by_kernel(given: object, name: str, of: str) -> dict[str, Any]:
    """With "movement" spelt out as the reader and the writer."""
    values = arguments.mapping(given, name, f"{of} by kernel")
    for key in values:
        arguments.choice(key, f"a key of {name}", sources.ROLES)
    if "movement" in values:
        if values.keys() & {"reader", "writer"}:
            raise ProgramError(
                f"{name} has 'movement', which is both movers, so it cannot also have "
                "'reader' or 'writer'"
            )
        values["reader"] = values["writer"] = values.pop("movement")
    return values


def _words_by_kernel(given: object, name: str, most: int) -> dict[str, names.Words]:
    values = _by_kernel(given, name, "lists of numbers")
    shared = values.get("reader")
    if shared is values.get("writer") and isinstance(shared, Iterator):
        values["reader"] = values["writer"] = arguments.listed(shared, name, "numbers")
    return {
        kernel: names.words(values.get(kernel, ()), f"{name}[{kernel!r}]", most)
        for kernel in chip.KERNELS
    }


def _levels(opt: object) -> dict[str, str]:
    try:
        return {
            kernel: arguments.choice(level, f"opt[{kernel!r}]", _LEVELS)
            for kernel, level in _by_kernel(opt, "opt", "optimisation levels").items()
        }
    except ValueError as error:
        raise ProgramError(str(error)) from None


def _defines(defines: object) -> dict[str, str]:
    macros = {}
    for name, value in arguments.mapping(defines, "defines", "macros").items():
        if not isinstance(name, str) or not _MACRO_NAME.fullmatch(name):
            raise ValueError(f"{name!r} in defines cannot name a macro: use letters, digits and _")
        if not isinstance(value, str | numbers.Real):
            raise arguments.WrongKind(f"defines[{name!r}] must be text or a number, not {value!r}")
        if isinstance(value, int) and value.bit_length() > 1024:
            raise ValueError(f"defines[{name!r}] is too large for any of the compiler's types")
        text = str(int(value)) if isinstance(value, bool) else str(value)
        macros[name] = " ".join(arguments.system_text(text, f"defines[{name!r}]").splitlines())
    return macros


def _compute_settings(compute: object) -> ComputeSettings:
    settings: dict[str, Any] = {}
    for key, value in arguments.mapping(compute, "compute", "settings").items():
        if key == "math_fidelity":
            settings[key] = FIDELITIES[arguments.choice(value, key, FIDELITIES)]
        elif key == "unpack_to_dest_mode":
            settings["unpack_to_dest"] = _unpack_to_dest(value)
        elif key in _COMPUTE_FLAGS:
            settings[key] = arguments.flag(value, key)
        else:
            known = ", ".join(("math_fidelity", *_COMPUTE_FLAGS, "unpack_to_dest_mode"))
            raise ProgramError(f"compute has no setting {key!r}; it has {known}")
    return ComputeSettings(**settings)


def _unpack_to_dest(modes: object) -> int:
    if not isinstance(modes, Mapping):
        modes = dict.fromkeys(range(chip.PROGRAM_BUFFERS), modes)
    mask = 0
    for index, mode in modes.items():
        bit = arguments.whole(index, "a buffer in unpack_to_dest_mode", 0, chip.PROGRAM_BUFFERS - 1)
        chosen = arguments.choice(mode, "unpack_to_dest_mode", ("UnpackToDestFp32", "Default"))
        mask |= (chosen != "Default") << bit
    return mask
