"""What Python reads and writes in a core's memory lies where a compiler puts the C++ members."""

import struct

import pytest

import komorebi as km
from komorebi._attached.ttnn_child import mailbox
from komorebi._host import message_memory

MAILBOX = """\
#define KM_MAILBOX 0
#define KM_TRACED_COMMANDS 0
#define KM_PLAIN 0
#define RISCV_DEBUG_REG_WALL_CLOCK_L 0
#include "komorebi/attached/notes.h"
using namespace km::attached;
"""
POST = '#include "komorebi/device/messages/post.hpp"\nusing namespace km::detail::post;\n'


def require(bench, header, facts):
    """`facts` gives Python's value for each C++ expression."""
    claims = "".join(f"static_assert({cpp} == {value});\n" for cpp, value in facts.items())
    bench.launch(writer=f"{header}{claims}void kernel_main() {{}}")


def offsets(kind, members):
    return {f"offsetof({kind}, {member})": offset for member, offset in members.items()}


def in_order(kind, layout, *members):
    """Words that Python unpacks by position."""
    places = {member: 4 * position for position, member in enumerate(members)}
    return {f"sizeof({kind})": layout.size, **offsets(kind, places)}


def mailbox_facts():
    control = {"core": 0xC0, "salt": 0xC1, "wait_limit": 0xC2, "idle_limit": 0xC3}
    heading = mailbox.heading(**control)
    [status] = mailbox.statuses(struct.pack("<7I20s", 0, 0, 8, 12, 16, 20, 1, b"here"))
    tensors = mailbox.tensor_list([(0xA0, 0xA1)])
    return {
        "sizeof(Mailbox)": mailbox.BYTES,
        **offsets("Mailbox", mailbox.OFFSETS),
        **offsets("Mailbox", {f"control.{name}": heading.index(v) for name, v in control.items()}),
        **offsets("Status", {name: status[name] for name in ("buffer", "sequence", "taken")}),
        **offsets("Status", {"state": 0, "wait": 4, "clock": status["clock"], "reason": 24}),
        "sizeof(Status) - sizeof(Status::where)": 28,
        "sizeof(Status)": mailbox.STATUS.size,
        **offsets("TensorList", {"count": tensors.index(1), "is_partial": 4}),
        **offsets("TensorList", {"entries[0].address": tensors.index(0xA0)}),
        **offsets("TensorList", {"entries[0].pages": tensors.index(0xA1)}),
        **in_order("Note", mailbox.NOTE, "number", "read", "what", "pages", "clock"),
        **in_order(
            "Receipt",
            mailbox.RECEIPT,
            *(f"finished_at[{cpu}]" for cpu in range(mailbox.CPUS)),
            *("result", "taken_at"),
        ),
        "sizeof(Mailbox::canary)": len(mailbox.CANARY),
        "sizeof(Mailbox::letters[0])": mailbox.LETTER.size,
        "kCpus": mailbox.CPUS,
        "kSlots": mailbox.SLOTS,
        "kListedTensors": mailbox.LISTED_TENSORS,
        "kClosed": mailbox.CLOSED,
        "kGo": mailbox.WORD.unpack(mailbox.GO)[0],
        **{f"k{name.title()}": mailbox.STATES.index(name) for name in mailbox.STATES},
        **{f"k{name.title()}": mailbox.WAITS.index(name) for name in mailbox.WAITS[1:]},
        **{
            f"k{name.title().replace('_', '')}": mailbox.REASONS.index(name)
            for name in mailbox.REASONS[1:]
        },
        **{
            "kGranted" if name == "wait" else f"k{name.title()}": mailbox.EVENTS.index(name)
            for name in mailbox.EVENTS
        },
    }


def test_the_mailbox(bench):
    require(bench, MAILBOX, mailbox_facts())


def test_a_moved_member_is_noticed(bench, monkeypatch):
    monkeypatch.setitem(mailbox.OFFSETS, "notes", mailbox.OFFSETS["notes"] + 4)
    with pytest.raises(km.ProgramError, match=r"offsetof\(Mailbox, notes\)"):
        require(bench, MAILBOX, mailbox_facts())


def test_the_memory_of_routed_messages(bench):
    facts = {
        "kQueue": message_memory._QUEUE_MESSAGES,
        "kSlotBytes": message_memory._SLOT_BYTES,
        "kSignalBytes": message_memory._SIGNAL_BYTES,
        "kSettings": message_memory._SETTINGS,
        "kGridCores": bench.session.grid[0] * bench.session.grid[1],
    }
    require(bench, POST, facts)
