"""The frozen description of a program, which is all that the toolchain and the back ends see."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from komorebi._programs.buffers import Buffer
from komorebi._programs.messages import Dynamic
from komorebi._programs.names import Names
from komorebi._programs.threads import Ports
from komorebi._tracing.recording import TracedBuffer
from komorebi.thread import Thread

KernelArguments = Iterable[int | Mapping[str, int]] | Mapping[str, int]
CoreArguments = Sequence[KernelArguments] | Mapping[str, KernelArguments]
Arguments = Callable[[Any], CoreArguments] | Mapping[Any, CoreArguments]

FIDELITIES = {"LoFi": 0, "HiFi2": 2, "HiFi3": 3, "HiFi4": 4}


@dataclass(frozen=True, kw_only=True)
class ComputeSettings:
    math_fidelity: int = FIDELITIES["HiFi4"]
    fp32_dest_acc_en: bool = False
    dst_full_sync_en: bool = False
    math_approx_mode: bool = False
    bfp8_pack_precise: bool = False
    enable_trisc2_rvv: bool = False
    unpack_to_dest: int = 0  # a bit for each buffer


@dataclass(frozen=True, kw_only=True)
class ProgramSpec:
    """A `Program`'s checked arguments. Words and levels are by kernel: reader, writer, compute."""

    name: str
    kernels: Path | Mapping[str, Path]
    buffers: tuple[Buffer, ...]
    """With each pair as its two halves."""
    args: Arguments | None
    compile_args: Mapping[str, tuple[int, ...]]
    common_args: Mapping[str, tuple[int, ...]]
    compute: ComputeSettings
    defines: Mapping[str, str]
    opt: Mapping[str, str]
    semaphores: tuple[int, ...]
    include_paths: tuple[Path, ...]
    handlers: Path | Mapping[str, int]
    threads: Mapping[int, Thread]
    """By cluster."""
    ports: Ports | None = None
    dynamic: Dynamic | None = None
    names: Mapping[str, Names] = field(default_factory=dict)
    bound_tensors: tuple[object, ...] = ()


class Part(NamedTuple):
    """A program and the cores that run it. Only a launch can have more than one."""

    program: ProgramSpec
    cores: Sequence[int]


def name_of(parts: Iterable[Part]) -> str:
    return " + ".join(dict.fromkeys(part.program.name for part in parts))


def common_words(program: ProgramSpec, kernel: str, placed: Iterable[TracedBuffer]) -> list[int]:
    """With the scratchpads' addresses, which are known only once L1 has been divided."""
    words = list(program.common_args.get(kernel, ()))
    addresses = {buffer.index: buffer.address for buffer in placed}
    for buffer, place in program.names.get(kernel, Names()).scratch.values():
        words[place] = addresses[buffer.index]
    return words
