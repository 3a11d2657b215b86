"""An attached card's memory, and loading programs into it."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from komorebi._attached import opening, rehearsal
from komorebi._attached.installation import INSTALL_SFPI
from komorebi._attached.kernels import Kernels
from komorebi._attached.logbook import Logbook
from komorebi._attached.memory import Stored
from komorebi._attached.process import Refusal
from komorebi._attached.rehearsal import Rehearsal
from komorebi._attached.run import MAY_NEED_A_RESET, AttachedRun, NoPast
from komorebi._attached.ttnn_child import mailbox
from komorebi._backend import Pages, Placed, Settings
from komorebi._base import chip
from komorebi._base.paging import Paging
from komorebi._base.sharding import Sharding
from komorebi._errors import KernelSizeError, KomorebiError, ProgramError
from komorebi._programs import l1
from komorebi._programs.spec import Part, name_of
from komorebi._virtual.card import VirtualCard

# Compiling five CPUs' kernels on a busy computer.
LOAD_SECONDS = 120.0


class AttachedCard:
    """A virtual card places every tensor, so that one address serves both cards."""

    reads_during_waits = False

    def __init__(self, number: int, kernel_bytes: int | None, log: Callable[[str], object]) -> None:
        self._number = number
        self._log = log
        self._kernel_bytes = kernel_bytes or chip.KERNEL_BYTES
        if self._kernel_bytes <= mailbox.BYTES:
            raise ValueError(
                f"on an attached card kernel_bytes must be over {mailbox.BYTES:,}, which the "
                "runtime takes for its mailbox"
            )
        self._mirror = VirtualCard(kernel_bytes)
        self._tensors: dict[int, Stored] = {}
        self._used: set[int] = set()  # tensors whose contents matter
        self._stale: set[int] = set()  # those of them that may differ between the cards
        self._rescued: dict[int, Pages] | None = None  # while the card is being opened afresh
        self._run: AttachedRun | None = None
        self._loading = False
        self._open()

    def nocs(self) -> chip.Nocs:
        return self._nocs

    def past(self) -> NoPast:
        return NoPast()

    def allocate(self, paging: Paging, sharding: Sharding | None, name: str = "") -> Placed:
        run = self._live_run()
        placed = self._mirror.allocate(paging, sharding, name, run.l1_end if run else 0)
        address = placed.address
        self._tensors[address] = Stored(address, paging, placed.aligned_page_bytes, sharding)
        if run:
            self._used.add(address)
            self._stale.add(address)
            run.tensors.append(self._mirror.tensors[address])
            self._child.tell("list_tensors", self._tensor_list())
        return placed

    def reserve(self, paging: Paging, sharding: Sharding | None) -> int:
        return self._mirror.reserve(paging, sharding)

    def free(self, address: int) -> None:
        self._mirror.free(address)
        self._used.discard(address)
        self._tensors.pop(address, None)
        self._stale.discard(address)
        if self._live_run() and not self._child.lost:
            self._child.tell("list_tensors", self._tensor_list())

    def write(self, address: int, pages: Pages) -> None:
        self._restore()
        self._used.add(address)
        self._stale.add(address)
        self._tensors[address].write(self._child, pages)
        self._mirror.write(address, pages)
        if not self._live_run():
            self._stale.discard(address)

    def read(self, address: int, paging: Paging) -> Pages:
        self._restore()
        return self._tensors[address].read(self._child)

    def load(self, parts: Sequence[Part], settings: Settings) -> AttachedRun:
        if (program := parts[0].program).threads:
            raise ProgramError(
                f"{program.name!r} has X280 threads, and tt-metal cannot start those on an "
                'attached card. Run it in km.Session(backend="virtual").'
            )
        kernels = Kernels(parts)
        buffers = [part.program.buffers for part in parts]
        plan = l1.plan(buffers, {}, self._kernel_bytes, self._mirror.lowest_l1_tensor())
        self._make_ready()
        rehearsed = complaint = None
        if settings.rehearse:
            try:
                rehearsed = self._rehearse(parts, settings)
            except ProgramError as error:
                # A finding is a mistake. Anything else may be fine by Tenstorrent's compiler.
                if error.findings or type(error) is not ProgramError:
                    raise
                complaint = error
        self._used.update(self._tensors)
        self._stale.update(self._tensors)
        if not (rehearsed and rehearsed.failed):
            # The card stops for each event that it traces, so a rehearsal's trace is preferred.
            on_card = replace(settings, trace=0) if rehearsed else settings
            described = kernels.described(on_card, plan, self._nocs)
            self._launch({**described, "tensors": self._tensor_list()}, kernels, complaint)
        if complaint:
            first = next((line for line in str(complaint).splitlines()[1:] if line), complaint)
            self._log(rehearsal.warning(f"the virtual card cannot build it ({first})"))
        if kernels.prints:
            shown = "come from the rehearsal, on the virtual card" if rehearsed else "are not shown"
            self._log(f"note: the attached card's kernels do not print; DPRINT lines {shown}.")
        logbook = Logbook(name_of(parts), kernels.sources, kernels.traced(plan))
        tensors = list(self._mirror.tensors.values())
        self._run = AttachedRun(
            self._child, plan.end, logbook, tensors, rehearsed, settings.plain, self._simulated
        )
        return self._run

    def close(self) -> None:
        self._child.close()

    def _open(self) -> None:
        base = chip.data_base(self._kernel_bytes)
        self._child, facts = opening.open_card(self._number, base, self._log)
        places = [(column, row) for row in range(chip.ROWS) for column in range(chip.COLUMNS)]
        self._nocs = chip.Nocs(
            (chip.COLUMNS, chip.ROWS),
            dict(zip(places, facts["noc0"], strict=True)),
            dict(zip(places, facts["noc_xy"], strict=True)),
        )
        self._simulated: bool = facts["simulated"]
        simulated = ", simulated" if self._simulated else ""
        self.description = f"Tenstorrent Blackhole card {self._number}{simulated}"

    def _live_run(self) -> AttachedRun | None:
        return self._run if self._run and not self._run.over else None

    def _tensor_list(self) -> list[tuple[int, int]]:
        return [(address, stored.paging.pages) for address, stored in self._tensors.items()]

    def _make_ready(self) -> None:
        """tt-metal cannot go on after kernels were ended by force; a new child can."""
        self._restore()
        # An interrupted load may still be compiling, and will leave its kernels running.
        self._child.ask("end", (), False, seconds=LOAD_SECONDS if self._loading else None)
        self._loading = False
        if self._child.ask("is_spoilt"):
            if not self._simulated:
                self._log(f"note: the last run's kernels were halted. {MAY_NEED_A_RESET}")
            self._rescued = {at: self._tensors[at].read(self._child) for at in self._used}
            self._restore()

    def _restore(self) -> None:
        if self._rescued is not None:
            self._child.close()
            self._open()
            for address in self._rescued.keys() & self._used:
                self._tensors[address].write(self._child, self._rescued[address])
            self._rescued = None

    def _rehearse(self, parts: Sequence[Part], settings: Settings) -> Rehearsal | None:
        if self._nocs.noc_xy != self._mirror.nocs().noc_xy:
            self._log(rehearsal.warning("this card numbers its cores unlike the virtual one"))
            return None
        end = time.monotonic() + rehearsal.LIMIT_SECONDS
        for address in sorted(self._stale):
            if time.monotonic() > end:
                reason = f"copying the tensors took over {rehearsal.LIMIT_SECONDS:g} s"
                self._log(rehearsal.warning(reason))
                return None
            self._mirror.write(address, self._tensors[address].read(self._child))
            self._stale.discard(address)
        rehearsed = Rehearsal(self._mirror.load(parts, settings), settings, self._log)
        self._stale.update(self._tensors)
        if settings.plain:
            while not rehearsed.finish():
                pass
        else:
            rehearsed.start_up()
        return rehearsed

    def _launch(
        self, described: dict[str, object], kernels: Kernels, complaint: ProgramError | None
    ) -> None:
        self._loading = True
        try:
            self._child.ask("load", described, seconds=LOAD_SECONDS)
        except Refusal as refusal:
            self._loading = False
            text = str(refusal)
            if opening.lacks_compiler(text):
                message = f"Tenstorrent's kernel compiler was not found: {INSTALL_SFPI}."
                raise KomorebiError(message) from None
            if refusal.kind == "CodeTooLarge" or "too large for kernel config buffer" in text:
                raise KernelSizeError(
                    "The kernels' code and arguments do not fit the attached card's "
                    f"{self._kernel_bytes:,} bytes for them, of which the runtime takes "
                    f"{mailbox.BYTES:,}. Open the session with a larger kernel_bytes.",
                    sizes={},
                ) from None
            error = kernels.error_for(text)
            if complaint:  # its hints may explain more
                error = ProgramError(f"{error}\n\nFor the virtual card, {complaint}")
            raise error from None
        self._loading = False
