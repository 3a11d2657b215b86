"""Noting all that is asked of a virtual card, and asking the same of the attached one."""

import copy
import shutil
import tempfile
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import numpy as np

from komorebi._attached.card import AttachedCard
from komorebi._base import sources
from komorebi._programs.buffers import tensor_under
from komorebi._virtual.card import VirtualCard
from komorebi._virtual.run import VirtualRun

_NOTED = {
    VirtualCard: ("__init__", "allocate", "reserve", "free", "write", "read", "load"),
    VirtualRun: ("submit", "advance", "stop"),
}


class Call(NamedTuple):
    name: str
    arguments: tuple
    result: Any


class _Place(NamedTuple):
    """What a load needs of a tensor, which itself will not say once its card is closed."""

    address: int


def _lasting(buffer):
    if tensor := tensor_under(buffer):
        buffer = copy.copy(buffer)
        object.__setattr__(buffer, "on", _Place(tensor.address))
    return buffer


def _kept(program, folder):
    """With copies of its kernels, since those of a CTA launch are deleted when it ends."""
    kept = Path(tempfile.mkdtemp(dir=folder))
    kernels = {
        role: shutil.copytree(path.parent, kept / role) / path.name
        for role, path in sources.kernel_files(program.kernels).items()
    }
    return replace(program, kernels=kernels, buffers=tuple(map(_lasting, program.buffers)))


@contextmanager
def noting(folder):
    """Yields a list, which gathers the calls of every virtual card and run."""
    calls, entered = [], []

    def noted(name, method):
        def call(self, *arguments):
            entered.append(name)
            try:
                result = method(self, *arguments)
            finally:
                entered.pop()
            if entered:  # one of them has called another
                return result
            if name == "advance":
                ended = {command.handle: command.result for command in result or ()}
                calls.append(Call(name, (), (ended, self.over)))
            elif name == "load":
                parts, settings = arguments
                kept = [part._replace(program=_kept(part.program, folder)) for part in parts]
                calls.append(Call(name, (kept, settings), None))
            else:
                calls.append(Call(name, *copy.deepcopy((arguments, result))))
            return result

        return call

    with ExitStack() as patches:
        for owner, names in _NOTED.items():
            for name in names:
                patches.enter_context(
                    mock.patch.object(owner, name, noted(name, getattr(owner, name)))
                )
        yield calls


class Replay:
    """It requires the same result of each command, and the same bytes of each read.

    The results of a program that reads the clock are left out, as each card has its own.
    """

    def __init__(self):
        self.compared = 0  # results and reads
        self._card = self._run = None

    def play(self, calls):
        try:
            for call in calls:
                getattr(self, f"_{call.name.strip('_')}", self._forward)(call)
        finally:
            self._close()

    def _close(self):
        if self._run:
            self._run.abort()
        if self._card:
            self._card.close()
        self._card = self._run = None

    def _init(self, call):
        self._close()
        self._card = AttachedCard(0, *call.arguments, print)

    def _forward(self, call):
        assert getattr(self._card, call.name)(*call.arguments) == call.result

    def _read(self, call):
        pages = self._card.read(*call.arguments)
        np.testing.assert_array_equal(pages, call.result, f"by page and byte, {call.arguments}")
        self.compared += 1

    def _load(self, call):
        parts, settings = call.arguments
        if self._run:
            self._run.abort()
        # A limit that suits modelled times need not suit another clock.
        self._run = self._card.load(parts, replace(settings, rehearse=False, trace=0, deadline=1))
        self._results, self._asked = {}, set()
        files = (path for part in parts for path in part.program.kernels.values())
        self._timed = any("km::wall()" in path.read_text() for path in files)

    def _submit(self, call):
        assert self._run.submit(*call.arguments) == call.result
        *_, asks_for_result, _ = call.arguments
        if asks_for_result and not self._timed:
            self._asked.add(call.result)

    def _stop(self, call):
        self._run.stop()

    def _advance(self, call):
        run, (ended, over) = self._run, call.result
        while not run.over and (over or not ended.keys() <= self._results.keys()):
            self._results |= {command.handle: command.result for command in run.advance(True) or ()}
        assert run.failure is None, run.remark
        for handle in ended.keys() & self._asked:
            assert self._results[handle] == ended[handle], f"the result of command {handle}"
            self.compared += 1
