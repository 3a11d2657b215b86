#include "card/x280/activity.hpp"

#include "card/x280/threads.hpp"

namespace km::x280 {
namespace {

constexpr std::array kKindOfWait{WaitKind::kNone, WaitKind::kEvent, WaitKind::kServers,
                                 WaitKind::kJoin, WaitKind::kLead};  // by Waiting

TraceEvent message_event(EventKind kind, uint32_t peer, const Message& message) {
    return {.kind = kind,
            .peer = static_cast<uint8_t>(peer),
            .index = message.words[0],
            .count = message.words[1],
            .address = message.words[2],
            .link = message.sequence};
}

// A polling loop makes these calls between its looks, and so does a loop that works.
bool only_asks(uint64_t call) {
    return LibraryCall::table[call]->order == LibraryCall::kAnyTime || call == kKmxStopRequested;
}

}  // namespace

void Activity::started(const Core& core) {
    state_of(core).has_job = true;
    record(core, {.time = core.now(), .kind = EventKind::kX280Start});
}

void Activity::ended(const Core& core, Cycle time) {
    if (!std::exchange(state_of(core).has_job, false)) return;
    wake(core, time);
    record(core, {.time = time, .kind = EventKind::kX280End});
}

void Activity::called(const Core& core, uint64_t number, Cycle began) {
    const State& state = state_of(core);
    if (!state.has_job) return;
    const bool finds_none = core.argument(0) == uint64_t(KMX_NONE);
    const bool looks = number == kKmxPortTold || number == kKmxPortAsked;
    const bool serves_on = number == kKmxPortOpen ? core.argument(0) != 0 : looks && finds_none;
    if (core.state == Core::kBlocked) {
        block(core, kKindOfWait[static_cast<size_t>(core.waiting)], core.now());
    } else if ((serves_on && state.unread.none()) || (number == kKmxPoll && finds_none)) {
        polled(core, began);
    } else if (state.wait != WaitKind::kPoll) {
        wake(core, began);
    } else if (!only_asks(number)) {
        wake(core, state.polled_until);
    }
}

void Activity::polled(const Core& core, Cycle since) {
    block(core, WaitKind::kPoll, since);
    State& state = state_of(core);
    state.polled_until = core.now();
    state.busy_then = core.busy;
}

void Activity::block(const Core& core, WaitKind kind, Cycle time) {
    State& state = state_of(core);
    if (state.wait == kind) return;
    wake(core, state.wait == WaitKind::kPoll ? state.polled_until : time);
    state.wait = kind;
    state.wait_site = machine_.unit<Threads>().loop_site_of(core);
    record(core, {.time = time,
                  .kind = EventKind::kX280Block,
                  .peer = static_cast<uint8_t>(kind),
                  .site = state.wait_site});
}

void Activity::wake(const Core& core, Cycle time) {
    State& state = state_of(core);
    if (state.wait == WaitKind::kNone) return;
    record(core, {.time = time,
                  .kind = EventKind::kX280Wake,
                  .peer = static_cast<uint8_t>(std::exchange(state.wait, WaitKind::kNone)),
                  .site = state.wait_site});
}

void Activity::kernel_sent(Cpu& cpu, const Core& server, uint32_t cell, const Message& message) {
    state_of(server).unread.set(2 * cpu.core->index + cell);
    const EventKind kind = cell == kAskCell ? EventKind::kAsk : EventKind::kTell;
    machine_.record(cpu, message_event(kind, number_of(server), message));
}

void Activity::kernel_read_tell(Cpu& cpu, const Core& server, const Message& message) {
    machine_.record(cpu, message_event(EventKind::kReceive, number_of(server), message));
}

void Activity::thread_read_tell(const Core& core, uint32_t tensix, const Message& message) {
    state_of(core).unread.reset(2 * tensix + kTellCell);
    record(core, message_event(EventKind::kReceive, tensix, message));
}

void Activity::thread_told(const Core& core, uint32_t tensix, const Message& message) {
    record(core, message_event(EventKind::kTell, tensix, message));
}

void Activity::thread_answered(const Core& core, uint32_t tensix, const Message& ask,
                               const Message& answer) {
    state_of(core).unread.reset(2 * tensix + kAskCell);
    record(core, message_event(EventKind::kAnswer, tensix, answer));
    if (ask.sequence == answer.sequence && ask.words[0] == KM_PULL_ASK && answer.words[1] != 0) {
        record(core, message_event(EventKind::kDeal, tensix, answer));
    }
}

void Activity::record(const Core& core, TraceEvent event) {
    if (event.time == 0) event.time = core.now();
    if (event.site == kNoSite) event.site = machine_.unit<Threads>().site_of(core);
    event.core = number_of(core);
    machine_.trace.add(event);
}

}  // namespace km::x280
