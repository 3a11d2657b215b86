// The one list of everything that watches a run.
#pragma once

#include <cstdlib>

#include "card/machine.hpp"

namespace km {

// Observers are told in this order. Only the first finding at a place is kept, so of two rules
// that apply, the earlier one speaks.
enum class Watcher {
    // Rules ask it what is known once a thing has happened.
    kCausality,

    // A library's mistake is better named in the library's terms than in the hardware's.
    kExclusive,
    kPorts,
    kBroadcast,
    kMessages,

    // Where an access goes, before whether its time has come.
    kAddresses,
    kBufferPages,
    kMemory,
    kRaces,
    kBarriers,

    // A compute kernel's mistakes, in the order in which one leads to the next.
    kComputeStartup,
    kDest,
    kComputeBuffers,
    kComputeInits,
    kComputeModes,
    kComputeFormats,
    kSfpi,
    kComputeSettings,
    kComputeSignals,

    kSemaphores,
    kRequests,
    kThreadFaults,
    kThreadCache,

    // What is allowed here, and goes otherwise on silicon.
    kAsserts,
    kProvisions,
    kNocCalls,
    kUnsent,
    kUnwritten,

    // The rules above see the buffers as they were before the call.
    kLedger,

    // What explains a stall when no rule above has.
    kStalls,
    kThreadStalls,
};

// Defining `const Watch<T> kT{Watcher::kName}` at namespace scope makes every run create the
// observer T.
template <typename T>
struct Watch {
    explicit Watch(Watcher watcher) {
        const auto make = [](Machine& machine) -> Observer& { return machine.unit<T>(); };
        const bool is_free = observer_makers().emplace(static_cast<int>(watcher), make).second;
        if (!is_free) std::abort();  // two would be told in whatever order the linker chose
    }
};

}  // namespace km
