"""Advice for an answer, in place of any that names a setting which only the check can change."""

from collections.abc import Iterable
from dataclasses import replace

from komorebi import Finding

_LESS_WORK = "A right answer needs far less time than the check allows."
ADVICE = {
    "endless-loop": "check what ends the loop: that its condition can turn false, and that each "
    f"turn brings that nearer. {_LESS_WORK}",
    "endless-messages": f"check that every chain of forwards ends in a consume. {_LESS_WORK}",
    "thread-stuck": f"check what ends the loop. {_LESS_WORK}",
    "queued-too-long": f"do less work for each command. {_LESS_WORK}",
    "quota-spent": "use send, and try again once consume has given quota back.",
    "not-serving-messages": "on every rank, loop on m.next() until the packet is empty. A reader "
    "or writer of your own must call km::carry_messages.",
    "undeclared-buffer": "use only the buffers that the exercise names.",
    "buffer-format": "use the buffer that the exercise names for this tensor.",
    "page-size": "use the buffer that the exercise names for this tensor.",
    "page-too-small": "use the buffer that the exercise names for this data.",
    "semaphore-reset": "reset it after the wait and before you tell the sender to go on.",
    "port-unserved": "test port.served() first.",
}
_ON_BUFFERS = ("undeclared-buffer", "buffer-format", "page-size", "page-too-small")


def for_an_answer(
    message: str, findings: Iterable[Finding], is_host: bool
) -> tuple[str, list[Finding]]:
    """`message` quotes these findings. A host answer declares its own buffers."""
    reworded = []
    for finding in findings:
        keeps = finding.rule not in ADVICE or (is_host and finding.rule in _ON_BUFFERS)
        reworded.append(finding if keeps else replace(finding, advice=ADVICE[finding.rule]))
        message = message.replace(str(finding), str(reworded[-1]))
    return message, reworded
