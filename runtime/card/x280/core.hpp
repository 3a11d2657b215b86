// One X280 core.
#pragma once

#include "card/findings.hpp"
#include "card/x280/idle_probe.hpp"
#include "card/x280/setup.hpp"

namespace km::x280 {

struct Cluster;

// What a library call is waiting for.
enum class Waiting : uint8_t { kNothing, kEvent, kServers, kJoin, kLead };

struct Core : Hart<uint64_t> {
    enum State : uint8_t {
        kResting,  // it has no job, or its thread is over
        kRunning,
        kBlocked,  // in a library call, which runs again when it is woken
        kParked,   // in a loop that only polls
    };

    Cluster* cluster = nullptr;
    uint32_t index = 0;
    State state = kResting;
    uint64_t ticket = 0;  // only the event that was scheduled last resumes it
    Waiting waiting = Waiting::kNothing;
    Cycle limit = kNever;  // of that wait
    IdleProbe probe;
    Cycle busy = 0;  // its own cycles in instructions, without those that it was parked for

    // When it last sent a kernel something, and when what it last received was sent.
    Cycle last_sent = 0;
    Cycle last_heard = 0;

    Cycle now() const { return to_card(time); }
    uint64_t argument(int which) const { return x[10 + which]; }
    void answer(int64_t value) { x[10] = value; }
    void made_progress() { probe.saw_progress(time); }
};

}  // namespace km::x280
