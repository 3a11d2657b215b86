"""What the notebook may ask of the child: each public method of `Server` is a request."""

import contextlib
import faulthandler
import os
import socket
import time
import traceback
from collections.abc import Mapping, Sequence
from typing import Any

from .cores import Cores
from .device import Device
from .dispatcher import Command, Dispatcher
from .wire import Wire

# How long kernels have to notice a stop, on the card's clock and on the host's.
_WIND_DOWN_CYCLES = 20_000
_WIND_DOWN_SECONDS = 0.05, 5.0
# A child that is stuck inside ttnn ends itself after this, even if the notebook has gone.
_WATCHDOG_SECONDS = 300


class Server:
    _device: Device

    def __init__(self) -> None:
        self._run: Dispatcher | None = None
        self._received = 0
        self._spoilt = False

    def open(self, *arguments: int) -> dict[str, Any]:
        self._device = device = Device(*arguments)
        return {
            "noc_xy": device.places,
            "noc0": device.physical_places(),
            "simulated": device.simulated,
        }

    def read(self, in_dram: bool, holder: int, address: int, count: int) -> bytes:
        return (self._device.read_bank if in_dram else self._device.read)(holder, address, count)

    def write(self, in_dram: bool, holder: int, address: int, data: bytes) -> None:
        (self._device.write_bank if in_dram else self._device.write)(holder, address, data)

    def load(self, program: Mapping[str, Any]) -> None:
        cores = Cores(self._device, program)
        cores.launch()
        try:
            cores.start()
        except Exception:
            self._halt(cores)
            raise
        self._run, self._received = Dispatcher(cores, program), 0

    def list_tensors(self, tensors: Sequence[tuple[int, int]]) -> None:
        if self._run:
            self._run.cores.list_tensors(tensors)

    def submit(self, commands: Sequence[Sequence[Any]]) -> None:
        for command in commands:
            self._loaded().submit(Command(*command))

    def stop(self) -> None:
        self._loaded().stop_wanted = True

    def poll(self, seconds: float, received: int) -> dict[str, Any]:
        """Work until a command ends, for that long at most.

        An ended command is sent until it has been `received`: Ctrl-C may lose an answer.
        """
        run, end = self._loaded(), time.monotonic() + seconds
        del run.ended[: received - self._received]
        self._received = received
        while run.busy and not run.ended and time.monotonic() < end:
            run.step()
        if not run.busy:
            self._device.nudge()
        notes, run.notes = run.notes, []
        return {
            "notes": [tuple(note) for note in notes],
            "truncated": run.truncated,
            "ended": [vars(command) for command in run.ended],
            "failure": run.failure,
            "returned": run.returned,
            "cycles": run.cores.last_return if run.returned else run.cores.now(),
        }

    def in_flight(self, handle: int) -> dict[str, Any] | None:
        run = self._loaded()
        issued = (*run.in_flight.values(), *run.ended)
        return next((vars(command) for command in issued if command.handle == handle), None)

    def look(self, core: int) -> dict[str, Any]:
        return self._loaded().cores.look(core)

    def end(self, cores: Sequence[int], at_once: bool) -> list[dict[str, Any]] | None:
        """End the run, by force if need be. Returns a last look at those cores."""
        run, self._run = self._run, None
        if run is None:
            return None
        # Firmware clears the buffers' counters once the kernels have returned.
        before = [run.cores.look(core) for core in cores]
        if not (run.returned or at_once):
            run.cores.tell_to_stop("deadline" if run.failure else "stop")
            self._wind_down(run.cores)
        after = [run.cores.look(core)["cpus"] for core in cores]
        # Work that was left half done may have left the coprocessor in any state.
        if run.cores.have_returned() and not run.in_flight and not run.failure:
            self._device.retire()
        else:
            self._halt(run.cores)
        return [{**look, "cpus": cpus} for look, cpus in zip(before, after, strict=True)]

    def is_spoilt(self) -> bool:
        """Whether the card must be opened afresh before it can run anything."""
        return self._spoilt

    def _loaded(self) -> Dispatcher:
        if self._run is None:
            raise RuntimeError("no program is loaded")
        return self._run

    def _wind_down(self, cores: Cores) -> None:
        start, cycles = time.monotonic(), cores.now() + _WIND_DOWN_CYCLES
        least, most = _WIND_DOWN_SECONDS
        while not cores.have_returned():
            waited = time.monotonic() - start
            if waited > most or (waited > least and cores.now() > cycles):
                return
            self._device.nudge()

    def _halt(self, cores: Cores) -> None:
        self._spoilt = True
        for core in cores.numbers:
            self._device.halt(core)

    def _serve(self, wire: Wire) -> None:
        while True:
            faulthandler.dump_traceback_later(_WATCHDOG_SECONDS, exit=True)
            if self._run and self._run.busy:
                self._run.step()
                request = wire.receive(0)
            else:
                request = wire.receive(_WATCHDOG_SECONDS / 10)
            while request is not None:
                self._answer(wire, *request)
                request = wire.receive(0)

    def _answer(self, wire: Wire, number: int | None, name: str, arguments: Sequence[Any]) -> None:
        reply: tuple[int | None, str | None, Any]
        try:
            reply = number, None, getattr(self, name)(*arguments)
        except Exception as error:
            if number is None:  # nobody waits to be told
                raise
            reply = number, type(error).__name__, str(error)
        if number is not None:
            wire.send(reply)

    def _close(self) -> None:
        faulthandler.dump_traceback_later(30, exit=True)
        self.end((), at_once=False)
        if hasattr(self, "_device") and not self._spoilt:  # else close_device would hang
            self._device.close()


def main(descriptor: int) -> None:
    """Serves until the notebook closes its end."""
    os.set_inheritable(descriptor, False)
    server = Server()
    status = 1
    try:
        with contextlib.suppress(EOFError):
            server._serve(Wire(socket.socket(fileno=descriptor)))  # noqa: SLF001
        server._close()  # noqa: SLF001
        status = 0
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(status)  # ttnn's own clean-up would wait for kernels that still run
