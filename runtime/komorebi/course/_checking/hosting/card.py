"""What a host answer may do with the check's card, and the record of what it did."""

import inspect
import re
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

import komorebi as km
from komorebi._base import arguments, chip
from komorebi.course._checking.confine import FORBIDDEN_WORDS
from komorebi.course._errors import AnswerFailed, MachineGaveOut
from komorebi.course._notebook import FILE_NAME

MOST_RUNS = 32
MOST_COMMANDS = 20_000
MOST_TENSOR_BYTES = 2**26
MOST_CYCLES = 100_000_000
# What an answer's empty tensor holds. The virtual card's zeros would hide a real fault.
_LEFT_OVER = 77

# These hold no card and no file, so all their public members are open.
_VALUES = (km.Buffer, km.BufferPair, km.Pattern, km.Event, km.layout.Group, chip.Nocs)
_MODULES = {
    km: ("Buffer", "BufferPair", "Pattern", "Program", "Session", "layout"),
    km.layout: tuple(km.layout.__all__),
}
_MEMBERS = {
    km.Session: "grid dram_banks nocs l1 tensor empty read load launch close __enter__",
    km.Tensor: "shape dtype layout pages page_bytes aligned_page_bytes nbytes in_dram shard_cores "
    "shard_pages name address accessor_args tensor_args read read_bytes write free",
    km.Program: "name buffers depth dynamic handler",
    km.Run: "submit submit_many wait wait_any drain event group sequence step busy cycles stop",
    km.Launch: "microseconds",
}
# Through any of these a scored answer could learn its inputs, and do the work on the host.
_FROM_THE_CARD = {
    km.Session: "read",
    km.Tensor: "read read_bytes",
    km.Run: "wait_any event group step busy cycles",
    km.Event: "result microseconds us ticks auxiliary",
    km.Launch: "microseconds",
}
_MACRO_TEXT = re.compile(r"[\w\s.,:()<>+*/%&|!=~^?-]*", re.ASCII)


@dataclass
class HostRecord:
    """What `Trial.call_host` returns.

    `result` is what the function returned. `runs` has each run and launch that it started, all
    stopped, and `cycles` is their modelled time together. `calls` lists every call that it made, as
    a name such as `"submit"` or `"Buffer"` and a dict of the arguments that were given.
    """

    result: Any = None
    runs: list[km.Run | km.Launch] = field(default_factory=list)
    calls: list[tuple[str, dict[str, Any]]] = field(default_factory=list)

    @property
    def cycles(self) -> int:
        """The modelled time of all its runs."""
        return sum(
            run.cycles
            if isinstance(run, km.Run)
            else round(run.microseconds * chip.CYCLES_PER_MICROSECOND)
            for run in self.runs
        )

    @property
    def microseconds(self) -> float:
        """The same without loading and stopping: a run counts from first command to last."""
        total = 0.0
        for run in self.runs:
            if not isinstance(run, km.Run):
                total += run.microseconds
            elif len(times := run.trace().select("issue", "complete")["time"]):
                total += int(times.max() - times.min()) / chip.CYCLES_PER_MICROSECOND
        return total


@dataclass(frozen=True)
class Terms:
    """`patience` is the host's seconds for the whole answer, and `deadline` a command's."""

    folder: Path
    seed: int | None
    deadline: float
    patience: float
    sealed: Collection[km.Tensor]
    is_scored: bool


class Function:
    """A function in the answer's process, of which we have only the values that we asked for."""

    def __init__(self, number: int) -> None:
        self.number = number
        self.wanted: list[object] = []
        self.values: dict[object, object] | None = None

    def __call__(self, core: object) -> object:
        assert self.values is not None
        return self.values[core]


class ValuesNeeded(Exception):
    def __init__(self, function: Function) -> None:
        self.function = function


class HostedCard:
    def __init__(self, session: km.Session, terms: Terms) -> None:
        self.record = HostRecord()
        self.caught: list[km.Finding] = []  # of failed starts, which leave no run to ask
        self._session = session
        self._terms = terms
        self._ends = time.monotonic() + terms.patience
        self._functions: dict[km.Program, Function] = {}
        self._commands = self._tensor_bytes = 0

    def get(self, owner: object, name: str) -> Any:
        kind = type(owner)
        if self._terms.is_scored and name in _FROM_THE_CARD.get(kind, "").split():
            raise AnswerFailed(
                f"A scored answer cannot use `{name}`. Nothing comes back from the card to it, so "
                "that the card does all the work. The check reads the result for you."
            )
        if inspect.ismodule(owner):
            is_open = name in _MODULES[owner] or is_error_class(vars(owner).get(name))
        else:
            is_open = name in _MEMBERS.get(kind, "").split() or (
                kind in _VALUES and name[:1] != "_"
            )
        if is_open or not hasattr(owner, name):
            return getattr(owner, name)
        raise AttributeError(f"an answer cannot use `{name}`")

    def show(self, owner: object) -> str:
        is_hidden = inspect.ismodule(owner) or (
            self._terms.is_scored and type(owner) in (km.Event, km.Launch)
        )
        return f"<{type(owner).__name__}>" if is_hidden else repr(owner)

    def call(self, owner: object, name: str, args: tuple[Any, ...], named: dict[str, Any]) -> Any:
        if time.monotonic() > self._ends:  # such as a loop of loads that do not compile
            raise MachineGaveOut(
                f"The answer was still making calls after {self._terms.patience:g} s of the "
                "host's time. Look for an endless loop, or try again when the machine is idle."
            )
        member: Callable[..., Any] = self.get(owner, name)
        try:
            given = dict(inspect.signature(member).bind(*args, **named).arguments)
        except TypeError as error:
            raise TypeError(f"{name}(): {error}") from None
        self._protect_sealed(owner, name, given)
        noted = name, dict(given)
        if "timeout" in inspect.signature(member).parameters:
            given["timeout"] = self._seconds_left()  # or the verdict would follow the host's speed
        result: object = None
        if name == "Session":
            result = self._session
        elif name == "close":
            self.stop_all()
        elif name == "Program":
            result = self._program(given)
        elif name in ("load", "launch"):
            result = self._start(member, given)
        elif name in ("read", "dynamic"):  # which take any number of arguments
            result = member(*args, **named)
        else:
            result = member(**given)
        self.record.calls.append(noted)
        self._keep_within_limits(name, result)
        if name == "empty" and isinstance(result, km.Tensor):
            with suppress(km.KomorebiError):  # no tensor can be written while a run is loaded
                result.write(np.full(result.shape, _LEFT_OVER, np.uint8))
        return None if name == "stop" else result

    def stop_all(self) -> None:
        """Only the last run can still be loaded."""
        for run in self.record.runs[-1:]:
            if isinstance(run, km.Run):
                run.stop(self._seconds_left())

    def _seconds_left(self) -> float:
        return max(self._ends - time.monotonic(), 1e-3)

    def _protect_sealed(self, owner: object, name: str, given: Mapping[str, Any]) -> None:
        touched = [owner] if name in ("read", "read_bytes", "write", "free") else []
        touched += given.get("tensors", ())
        if isinstance(fill := given.get("fill"), Mapping):
            touched += [key for key, value in fill.items() if np.any(value)]
        for tensor in self._terms.sealed:
            if any(tensor is one for one in touched):
                called = f"`{tensor.name}`" if tensor.name else "this tensor"
                raise AnswerFailed(
                    f"Only kernels may read or change {called}: the work is for the card to do."
                )

    def _keep_within_limits(self, name: str, result: object) -> None:
        if isinstance(result, km.Tensor):
            self._tensor_bytes += result.nbytes
        self._commands += len(result) if isinstance(result, range) else name == "submit"
        for used, most, what in [
            (self._tensor_bytes, MOST_TENSOR_BYTES, "bytes of tensors"),
            (self._commands, MOST_COMMANDS, "commands"),
            (len(self.record.runs), MOST_RUNS, "loads and launches"),
            (self.record.cycles, MOST_CYCLES, "modelled cycles"),
        ]:
            if used > most:
                raise AnswerFailed(f"The answer is over the limit of {most:,} {what}.")

    def _program(self, given: dict[str, Any]) -> km.Program:
        if given.pop("include_paths", ()):
            raise ValueError("an answer has no include_paths: put each header in its cell")
        if isinstance(kernels := given["kernels"], Mapping):
            given["kernels"] = {role: self._file(path) for role, path in kernels.items()}
        else:
            given["kernels"] = self._terms.folder if kernels == "cells" else self._file(kernels)
        if not isinstance(given.get("handlers"), Mapping | None):
            given["handlers"] = self._file(given["handlers"])
        for name, value in arguments.mapping(given.get("defines"), "defines", "macros").items():
            text = f"{name} {value}"
            if not _MACRO_TEXT.fullmatch(text) or {*re.findall(r"\w+", text)} & {*FORBIDDEN_WORDS}:
                raise ValueError("an answer's defines may hold only numbers, names and operators")
            if "%:" in text:  # another spelling of #, which can paste a word together
                raise ValueError("an answer's defines cannot hold `%:`")
        program = km.Program(**given)
        if isinstance(given.get("args"), Function):
            self._functions[program] = given["args"]
        return program

    def _file(self, path: object) -> Path:
        folder, _, name = str(path).partition("/")
        if folder != "cells" or not FILE_NAME.fullmatch(name):
            raise ValueError(
                f'an answer names its files as `cells / "reader.cpp"`, not {arguments.shown(path)}'
            )
        if not (self._terms.folder / name).is_file():
            raise FileNotFoundError(f"the answer has no line `%%kernel {name}`")
        return self._terms.folder / name

    def _start(self, start: Callable[..., Any], given: dict[str, Any]) -> km.Run | km.Launch:
        is_launch = "timeout" in given
        functions = self._evaluated(given, is_launch)
        self.stop_all()  # a load would give the old run only a moment of the host's time
        asked = arguments.seconds(given.get("deadline", 0), "deadline")
        given["deadline"] = min(asked or self._terms.deadline, self._terms.deadline)
        given |= {"checks": "error", "seed": self._terms.seed, "trace": bool(given.get("trace"))}
        try:
            self.record.runs.append(start(**given))
        except (km.KernelFailed, km.GridTimeout) as error:
            self.caught += error.findings
            raise
        finally:
            for function in functions:
                function.values = None  # it may give other values at the next start
        return self.record.runs[-1]

    def _evaluated(self, given: Mapping[str, Any], is_launch: bool) -> list[Function]:
        """The functions that this start takes its arguments from, once they have their values."""
        cores = given.get("cores") if is_launch else range(chip.CORES)
        parts = given["program"] if isinstance(given["program"], Mapping) else None
        wanted: dict[Function, list[object]] = {}
        for program, its_cores in parts.items() if parts else [(given["program"], cores)]:
            source = given.get("args")
            if source is None and isinstance(program, km.Program):
                source = self._functions.get(program)
            if isinstance(source, Function):
                wanted.setdefault(source, []).extend(arguments.cores_as_named(its_cores).values())
        for function, named in wanted.items():
            if function.values is None or function.wanted != named:
                function.wanted = named
                raise ValuesNeeded(function)
        return list(wanted)


def is_error_class(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, km.KomorebiError)
