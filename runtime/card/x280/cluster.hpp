// One cluster and the thread on it.
#pragma once

#include <deque>
#include <optional>

#include "card/command.hpp"
#include "card/x280/cluster_memory.hpp"
#include "include/kmx.h"

namespace km::x280 {

// The first of these that happens is kept for the host.
enum class LibraryError : uint8_t { kNone, kArgs, kBank, kLate, kStopped, kParallel, kResult };

struct Outcome {
    bool returned = false;
    LibraryError error = LibraryError::kNone;
    std::optional<uint32_t> code;
    std::vector<uint32_t> words;
    uint32_t where = 0;
    Cycle where_after = 0;  // both from the thread's start
    Cycle ended_after = 0;
};

// The thread's side of the dispatcher.
struct CommandRing {
    struct Entry {
        Command command;
        Cycle noticed;
    };
    uint32_t handles = 0;
    std::deque<Entry> waiting;
    std::deque<kmx_event> events, set_aside;
    std::optional<Command> wants_room;  // the last that was rejected for lack of it
    Cycle last_submit = 0;
    Cycle last_arrival = 0;
    Cycle last_event = 0;  // how recent the news is that the thread has been handed
};

// Core 0's part in kmx_parallel and its kin.
struct ParallelCall {
    struct Job {
        uint64_t function, argument;
    };
    bool inside = false;
    uint32_t workers_busy = 0;
    uint32_t clusters_busy = 0;  // on the lead
    bool serves = false;         // on the others, as the lead knows it
    bool lead_has_returned = false;
    std::optional<Job> job;  // from the lead
    bool is_port_run = false;
};

// A kmx_port_run, on its lead.
struct PortRun {
    uint32_t handle = 0;  // none outside a run
    std::optional<kmx_event> event;
    bool noticed = false;
    uint32_t opens = 0;  // by core 0

    std::array<uint32_t, 8> pull{};  // a kmx_pull, as the thread lays it out
    std::array<uint64_t, kClusters> ranges_dealt{};
    bool spoilt = false;
};

struct Cluster {
    Cluster(Threads& threads, const ThreadSpec& spec)
        : number(spec.cluster),
          team(spec.team),
          code(std::span(spec.image).first(spec.code_bytes), kImageBase, Isa::kX280),
          entry(spec.entry),
          memory(threads, *this, spec) {}

    // KMX_OK until a stop or the deadline.
    int interruption() const { return stopped ? KMX_STOPPED : late ? KMX_LATE : KMX_OK; }
    void record(LibraryError error) {
        if (outcome.error == LibraryError::kNone) outcome.error = error;
    }
    // Each records the error, and gives the status that goes with it.
    int cut_short(int status) {
        record(status == KMX_LATE ? LibraryError::kLate : LibraryError::kStopped);
        return status;
    }
    int misused() {
        record(LibraryError::kParallel);
        return KMX_STOPPED;
    }

    const uint32_t number;
    const uint32_t team;
    const Code code;
    const uint64_t entry;
    ClusterMemory memory;
    std::array<Core, kClusterCores> cores;
    Cluster* lead = this;

    Cycle started = 0;
    Cycle deadline = kNever;
    bool live = true;
    bool stopped = false;
    bool late = false;
    Outcome outcome;
    CommandRing ring;
    ParallelCall parallel;
    PortRun port_run;
};

}  // namespace km::x280
