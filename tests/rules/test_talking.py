"""Misuse of ports, broadcast and routed messages."""

import pytest

import komorebi as km
from support.bench import Bench, buffer
from support.mistakes import check_named, check_twin_is_silent, each, mistake


class TalkingBench(Bench):
    """`dynamic` holds that call's options, `window` plans a row of three, `commands` repeats."""

    def program(self, *, dynamic=None, window=None, **given):
        if window:
            words = km.layout.broadcast_plan(
                self.session, group=(0, 3), along="row", cb=0, window=window, pages=1
            )
            given["args"] = lambda core: (words[core], words[core], [])
        program = super().program(**given)
        return program if dynamic is None else program.dynamic(1, **dynamic)

    def command(self, cores=3, options=(), commands=1, exclusive=True, handler=1, **given):
        run = self.load(options, **given)
        run.wait([run.submit(handler, (0, cores), exclusive=exclusive) for _ in range(commands)])
        run.stop()
        return run, None


@pytest.fixture
def bench(tmp_path):
    made = TalkingBench(tmp_path)
    with made.session:
        yield made


def case(name, rule, *says, error=km.CommandTimeout, **given):
    return mistake(name, rule, *says, error=error, resident=True, **given)


FILL = "cb_reserve_back(0, 1); cb_push_back(0, 1);"
GATHER = "if (reader.me() == 0) km::arrive(reader, command, {1, 2}, 0, 2);"
TAKE = "if (compute.me() == 0 && km::take(compute, {1, 2})) km::untake({1, 2});"


def emit(port=0, slot="writer.me() - 1"):
    call = f"km::emit(writer, command, {{1, 2}}, 0, 1, 0, {port}, {slot});"
    return f"if (writer.me() == 0) return true;\n{FILL}\n{call}"


PORTS = [
    case(
        "emits to another port",
        "silent-port",
        "waits at port 0 for 2 emits, and none came",
        "port 1 of core 0",
        reader=GATHER + "  // here",
        writer=emit(port="{{1|0}}") + "  // also",
        compute=TAKE,
    ),
    case(
        "a leaf of the tree that does not emit",
        "silent-port",
        "core 6 waits at port 0",
        cores=8,
        buffers=[buffer(0), buffer(1, 3)],
        reader="""
            const km::Group group = km::group_of(command, reader.me());
            km::reduce_arrive(reader, command, {1, 3}, group, km::kReduceTree);  // here""",
        writer="""
            const km::Group group = km::group_of(command, writer.me());
            for (uint32_t left = group.rank ? __builtin_ctz(group.rank) : 3; left; --left) {
                if (!km::take(writer, {1, 3})) return false;
                km::untake({1, 3});
            }
            cb_reserve_back(0, 1); cb_push_back(0, 1);
            if (group.rank == {{7|8}}) return true;
            return km::reduce_emit(writer, command, {1, 3}, group, km::kReduceTree, 0, 1);""",
    ),
    case(
        "a sender that is held up is blamed, not the port",
        "missing-push",
        reader=GATHER + "\nif (reader.me() > 0) cb_reserve_back(0, 1);  // here\n"
        "{{|if (reader.me() > 0) cb_push_back(0, 1);}}",
        writer="if (writer.me() > 0)\n"
        "km::emit(writer, command, {1, 2}, 0, 1, 0, 0, writer.me() - 1);",
        compute=TAKE,
    ),
    case(
        "two senders share a slot",
        "slot-overwritten",
        "slot 0 and port 0 of core 0",
        error=km.KernelFault,
        reader=GATHER,
        writer=emit(slot="{{0|writer.me() - 1}}") + "  // here",
        compute=TAKE,
    ),
    case(
        "a second emit that only happens to be late enough",
        "slot-overwritten",
        "nothing makes it so",
        error=km.KernelFault,
        cores=2,
        reader="for (uint32_t port = 0; port < 2 && !reader.me(); ++port)\n"
        "km::arrive(reader, command, {1, 2}, port, 1);",
        writer=emit(slot=0) + f"  // also\nkm::spin(20000); {FILL}\n"
        "km::emit(writer, command, {1, 2}, 0, 1, 0, 1, {{0|1}});  // here",
        compute=TAKE + TAKE,
    ),
    case(
        "no arrive",
        "emit-never-arrived",
        error=None,
        reader="{{|" + GATHER + " }}",
        writer=emit() + "  // here",
        compute="{{|" + TAKE + " }}",
    ),
    case(
        "overlapping commands",
        "needs-exclusive",
        "exclusive=True",
        "while command 1 was still in flight on cores 0-2",
        error=km.KernelFault,
        commands=2,
        exclusive=False,
        twin={"exclusive": True},
        reader=GATHER,
        writer=emit() + "  // here",
        compute=TAKE,
    ),
    case(
        "a group that does not hold the rank",
        "bad-request",
        "Rank 3 is out of range",
        reader="km::reduce_arrive(reader, command, {1, 2}, {0, 1, 1, {{3|0}} }, 0);  // here",
    ),
    case(
        "too few slots for the owner",
        "bad-request",
        "needs 3 slots in arrival buffer 1, which has 2",
        reader="km::reduce_arrive(reader, command, {1, 2}, {0, 1, {{4|1}}, 0}, 0);  // here",
    ),
]

BROADCAST = '#include "komorebi/device/movement/km_broadcast.hpp"\n---\n'


def broadcast(name, rule, *says, mover="reader", window=2, error=km.CommandTimeout, **lines):
    given = {key: lines.pop(key) for key in ("commands", "cores", "twin") if key in lines}
    reader = {
        "begin": f"km::Broadcast b({mover}, command, 0);",
        "loop": "for (uint32_t block = 0; block < 3; ++block)",
        "cast": "if (b.sender()) b.reserve(block), b.cast(block);",
        "arrive": "else b.arrive(block);",
        "finish": "b.finish();",
    }
    compute = {
        "blocks": "for (uint32_t block = 0; block < 3; ++block) {",
        "receive": "if (!km::broadcast_receive(compute, 0, 1)) return;",
        "done": "km::broadcast_done(0, 1);",
        "close": "}",
        "end": "km::broadcast_end(compute, 0, 1, 2, 3);",
    }

    def text(usual):
        return BROADCAST + "\n".join(lines.get(key, "@").replace("@", usual[key]) for key in usual)

    given |= {mover: text(reader), "compute": text(compute), "window": window}
    return case(name, rule, *says, error=error, **given)


MESSAGES_HEADER = '#include "komorebi/device/km_messages.hpp"\n---\n'
HERE = "@  // here"
BROADCASTS = [
    broadcast(
        "on every core",
        "missing-broadcast-done",
        "received 3 blocks of buffer 0, and called broadcast_done for none",
        receive=HERE,
        done="{{|@}}",
    ),
    broadcast(
        "for one receiver's last block",
        "missing-broadcast-done",
        "for only 2",
        receive=HERE,
        done="if (block < 2 || compute.me() != {{2|3}}) @",
        end="if (compute.me() != {{2|3}}) @",
    ),
    broadcast(
        "a receiver awaits one too many",
        "broadcast-blocks",
        "waits for block 3, and the sender has cast 3 blocks",
        finish="{{if (!b.sender()) b.arrive(3);|}}  // here\n@",
        end="{{if (!compute.me())|}} @",
    ),
    broadcast(
        "no finish",
        "broadcast-unfinished",
        "without calling finish()",
        error=km.KernelFault,
        begin=HERE,
        finish="{{|@}}",
    ),
    broadcast(
        "no broadcast_end",
        "broadcast-unfinished",
        "left 1 page of padding",
        error=km.KernelFault,
        commands=2,
        receive=HERE,
        end="{{|@}}",
    ),
    broadcast(
        "another group",
        "bad-broadcast",
        "planned for (0, 3)",
        begin=HERE,
        cores=2,
        twin={"cores": 3},
    ),
    broadcast(
        "a window that is not the buffer's",
        "bad-broadcast",
        "needs exactly 3 pages, and buffer 0 has 2",
        begin=HERE,
        window=3,
        twin={"window": 2},
    ),
    broadcast(
        "blocks from 1",
        "bad-broadcast",
        "names block 1, and block 0 is due",
        arrive="else b.arrive(block + {{1|0}});  // here",
    ),
]


def messages(name, rule, *says, error=km.CommandTimeout, given=(), **lines):
    usual = {
        "begin": "km::Messages m(compute, command);",
        "send": "if (m.seeding()) m.send(0, message);",
        "next": "while (km::Packet packet = m.next()) {",
        "each": "for (uint32_t i = 0; i < packet.count; ++i) {",
        "end": "m.consume();",
        "close": "}",
        "done": "m.done(packet);",
    }
    body = "\n".join(lines.get(key, "@").replace("@", usual[key]) for key in usual)
    compute = f"{MESSAGES_HEADER}uint32_t message[16] = {{}};\n{body}\n}}"
    given = {"cores": 6, "dynamic": {}, "compute": compute, **dict(given)}
    return case(name, rule, *says, error=error, **given)


SMALL = {"dynamic": {"max_live": 118, "queue_messages": 128}}
MESSAGES = [
    messages(
        "dropped",
        "message-not-ended",
        "received 4 messages, and forwarded or consumed none",
        next="@  // also",
        end="{{|@}}",
        done=HERE,
    ),
    messages("consumed twice", "message-ended-twice", error=None, end="@ {{@|}}", done=HERE),
    messages(
        "sent to a counter core",
        "rank-out-of-range",
        "sends to rank 4, but count() is 4",
        "26, bad dest",
        send="m.send(m.count() - {{0|1}}, message);  // here",
    ),
    messages(
        "forwarded off the group",
        "rank-out-of-range",
        end="if (m.rank() == 0) m.forward({{-1|1}}, message); else m.consume();  // here",
    ),
    messages(
        "more than the quota",
        "quota-spent",
        "It began with 1",
        given=SMALL,
        send="for (int i = 0; m.seeding() && i < {{2|1}}; ++i)\n"
        "m.send_or_give_up(0, message);  // here",
    ),
    messages(
        "no done",
        "packet-not-released",
        "24, in page",
        next=HERE,
        done="{{|@}}",
    ),
    messages(
        "a rank leaves early",
        "not-serving-messages",
        "before next() had come back empty",
        begin=HERE,
        send="@ if (m.rank() == {{2|4}}) return;",
    ),
    messages(
        "a handler that is not dynamic",
        "not-serving-messages",
        "handler 2",
        begin=HERE,
        given={"handler": 2, "twin": {"handler": 1}},
    ),
    messages(
        "forwarded for ever",
        "endless-messages",
        given={"options": {"deadline": 0.001}},
        next=HERE,
        end="{{m.forward(1, message);|@}}",
    ),
]
MISTAKES = [*PORTS, *BROADCASTS, *MESSAGES]


@each(MISTAKES)
def test_is_named(bench, case):
    check_named(bench, case)


@each(MISTAKES)
def test_twin_is_silent(bench, case):
    check_twin_is_silent(bench, case)


def test_messages_that_multiply_overflow_an_inbox(bench):
    faulty = messages("", "", given=SMALL, end="m.forward(0, message); m.forward(0, message);")
    with pytest.raises(km.CommandTimeout, match="20, overflow") as caught:
        faulty.run(bench, True, None)
    assert caught.value.given_up[0]["reader"] == {"code": "bad_item", "where": "overflow"}
    assert caught.value.given_up[1]["reader"] == {"code": "bad_item", "where": "stopped"}


@pytest.mark.parametrize("mover", ["reader", "writer"])
def test_a_mover_of_ones_own_must_carry_the_messages(bench, mover):
    with pytest.raises(km.CommandTimeout, match="without calling km::carry_messages") as caught:
        messages("", "", given={mover: ""}).run(bench, True, None)
    assert caught.value.findings[0].where.file == f"{mover}.cpp"


@pytest.mark.parametrize(
    ("lines", "core", "where"),
    [
        ({"mover": "writer"}, 0, "broadcast_begin"),
        ({"cast": "if (b.sender()) return;"}, 1, "broadcast_valid"),
        ({"arrive": "else return;"}, 0, "broadcast_done"),
        ({"done": ""}, 1, "broadcast_free"),
    ],
)
def test_where_a_broadcast_gives_up(bench, lines, core, where):
    faulty = broadcast("", "", **lines)
    faulty.given["options"] = {"checks": "warn"}
    with pytest.raises(km.CommandTimeout) as caught:
        faulty.run(bench, True, None)
    assert caught.value.given_up[core][lines.get("mover", "reader")]["where"] == where
