// The log of what a run did. komorebi/_tracing/trace.py says what each kind puts in each column.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "card/sites.hpp"

namespace km {

// clang-format off
enum class EventKind : uint8_t {
    kIssue, kComplete, kTake, kFinish, kReport, kBlock, kWake, kReserve, kPush, kWait, kPop,
    kRead, kWrite, kAtomic, kSent, kLanded, kBarrier,
    kUnpack, kPack, kMath, kAcquire, kCommit, kDestWait, kRelease, kReturn, kFault,
    kZone, kZoneEnd, kAsk, kTell, kAnswer, kReceive, kDeal,
    kX280Start, kX280End, kX280Block, kX280Wake,
};
inline constexpr std::array kEventNames{
    "issue", "complete", "take", "finish", "report", "block", "wake", "reserve", "push", "wait", "pop",
    "read", "write", "atomic", "sent", "landed", "barrier",
    "unpack", "pack", "math", "acquire", "commit", "dest_wait", "release", "return", "fault",
    "zone", "zone_end", "ask", "tell", "answer", "receive", "deal",
    "x280_start", "x280_end", "x280_block", "x280_wake",
};

enum class WaitKind : uint8_t {
    kNone, kCommand, kRoom, kData, kReads, kWrites, kFlush, kAtomics, kSemaphore, kSpin, kCompute,
    kX280Tell, kX280Answer, kEvent, kServers, kJoin, kLead, kPoll,
};
inline constexpr std::array kWaitNames{
    "none", "command", "room", "data", "reads", "writes", "flush", "atomics", "semaphore", "spin", "compute",
    "x280_tell", "x280_answer", "event", "servers", "join", "lead", "poll",
};
// clang-format on

constexpr uint8_t kDispatcher = 255;
constexpr uint8_t kFirstBankPeer = 128;
// As a core or a peer: X280 core 0 of cluster 0. Each cluster has four numbers.
constexpr uint8_t kFirstX280 = 144;

struct TraceEvent {
    Cycle time = 0;
    EventKind kind{};
    uint8_t core = kDispatcher;
    uint8_t cpu = kDispatcher;
    uint8_t peer = 0;
    Site site = kNoSite;
    uint32_t index = 0;
    uint32_t count = 0;
    uint32_t address = 0;
    uint32_t peer_address = 0;
    uint64_t link = 0;
};
static_assert(sizeof(TraceEvent) == 40);

class Trace {
public:
    void add(const TraceEvent& event, std::span<const uint8_t> pages = {}) {
        if (closed_) return;
        if (events.size() >= kMostEvents) {
            truncated = true;
            return;
        }
        if (kept_bytes_ + pages.size() > kMostBytes) {
            truncated = true;
        } else if (!pages.empty()) {
            kept_bytes_ += pages.size();
            contents.emplace_back(events.size(), std::vector(pages.begin(), pages.end()));
        }
        events.push_back(event);
    }

    // Nothing follows a fault, not even from a CPU that had run ahead of it.
    void close_with(TraceEvent fault) {
        if (std::exchange(closed_, true)) return;
        for (const TraceEvent& event : events) fault.time = std::max(fault.time, event.time);
        events.push_back(fault);
    }

    std::vector<TraceEvent> events;  // nearly in order of time; the host sorts them
    std::vector<std::pair<size_t, std::vector<uint8_t>>> contents;
    bool truncated = false;

private:
    static constexpr size_t kMostEvents = 1'000'000;
    static constexpr size_t kMostBytes = 64 << 20;
    size_t kept_bytes_ = 0;
    bool closed_ = false;
};

}  // namespace km
