"""Opening the card, and saying why that failed."""

import os
import re
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any

from komorebi._attached import installation
from komorebi._attached.installation import INSTALL_DRIVER, INSTALL_SFPI, INSTALL_TTNN
from komorebi._attached.process import Child, Refusal, gist
from komorebi._base import chip
from komorebi._errors import CardBusy, CardLost, StartError

# The first opening compiles tt-metal's firmware.
OPEN_SECONDS = 45.0
# Where the virtual card, which places the tensors of both cards, starts.
_HELD = re.compile(r"Waiting for lock 'CHIP_IN_USE.*PID: (\d+)")
# By what tt-metal's driver library says.
_REMEDIES = {
    "IOMMU is required": f"To fix it, {installation.INSTALL_HOST_MEMORY}.",
    "requires KMD version": "To fix it, update the driver, tt-kmd.",
    "older than the minimum compatible": "To fix it, update the card's firmware with tt-flash.",
}
_OTHERWISE = "`kmr doctor` shows what is there. KM_CARD=virtual runs everything without a card."

_children: "weakref.WeakValueDictionary[int, Child]" = weakref.WeakValueDictionary()


def open_card(
    number: int, data_base: int, log: Callable[[str], object]
) -> tuple[Child, dict[str, Any]]:
    simulator = os.environ.get("TT_METAL_SIMULATOR")
    if simulator and not Path(simulator).exists():
        raise StartError(f"TT_METAL_SIMULATOR is {simulator!r}, which does not exist.")
    variables, device = ({}, number) if simulator else _view_of(number)
    child = Child(number, variables)

    def check_whether_busy() -> None:
        """tt-metal would wait for the holder for ever, having said so once."""
        if not (held := _HELD.findall(child.output())) or held[-1] in displaced:
            return
        pid = int(held[-1])
        older = _children.get(pid)
        if older is None or older.card != number:
            raise CardBusy(_busy(number, pid, has_others=bool(variables)), pid=pid)
        # In a notebook, the cell that opens the session is often run again.
        displaced.add(held[-1])
        older.close("A newer km.Session() has taken over this session's card.")
        log(f"Closed an earlier session, which still held card {number}.")

    displaced: set[str] = set()
    memory = data_base, chip.L1_BYTES - data_base, chip.DRAM_BASE
    try:
        facts = child.ask(
            "open", device, *memory, seconds=OPEN_SECONDS, meanwhile=check_whether_busy
        )
    except BaseException as error:
        child.kill()
        if isinstance(error, Refusal | CardLost):
            raise StartError(f"{_explained(error, number, child)}\n{_OTHERWISE}") from None
        raise
    _children[child.pid] = child
    return child, facts


def lacks_compiler(text: str) -> bool:
    return "sfpi not found" in text


def _view_of(number: int) -> tuple[dict[str, str], int]:
    """The child's variables, and the card's number there.

    tt-metal locks every card that it can see, so of several it is shown one. That one is named by
    its address, since tt-metal can apply a number a second time, to the cards that are left.
    """
    addresses = installation.pci_addresses()
    if len(addresses) < 2 or "TT_VISIBLE_DEVICES" in os.environ:
        return {}, number
    if number >= len(addresses):
        raise StartError(f"There is no card {number}. The cards are 0 to {len(addresses) - 1}.")
    return {"TT_VISIBLE_DEVICES": addresses[number]}, 0


def _busy(number: int, pid: int, has_others: bool) -> str:
    release = "Close its session or shut down its notebook"
    if "TT_VISIBLE_DEVICES" in os.environ:
        return (
            f"A card that TT_VISIBLE_DEVICES lists is in use by process {pid}, and tt-metal needs "
            f"them all. {release}, or list only a card that is free."
        )
    other = ", or choose another card with km.Session(card=N)" if has_others else ""
    return f"Card {number} is in use by process {pid}. {release}{other}."


def _explained(error: Refusal | CardLost, number: int, child: Child) -> str:
    text = str(error)
    if "No module named 'ttnn'" in text:
        return f"{child.python} has no ttnn, which an attached card needs: {INSTALL_TTNN}."
    if lacks_compiler(text):
        return f"Tenstorrent's kernel compiler was not found: {INSTALL_SFPI}.{gist(text, 1)}"
    if re.search("No chips detected|no chips were detected", text):
        return f"No Tenstorrent card was found: {INSTALL_DRIVER}."
    if "not found in control plane" in text:
        return f"There is no card {number}. Cards are numbered from 0."
    if isinstance(error, CardLost):
        return f"Card {number} could not be opened. The ttnn process {error.what}.{error.last}"
    if error.kind == "Unsuitable":
        return f"Card {number} cannot be used: {text}."
    remedy = next((f"\n{what}" for said, what in _REMEDIES.items() if said in text), "")
    return f"Card {number} could not be opened. ttnn said ({error.kind}):{gist(text)}{remedy}"
