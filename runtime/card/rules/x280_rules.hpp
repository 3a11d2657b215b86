// What the X280 clusters ask the rules.
#pragma once

#include "card/machine.hpp"
#include "card/text.hpp"
#include "card/x280/cluster.hpp"

namespace km::x280 {

inline constexpr const char* kTopic = "X280 threads";

// "Core 2 of cluster 1": to begin a sentence.
inline std::string subject(uint32_t cluster, uint32_t core) {
    return text("Core ", core, " of cluster ", cluster);
}
inline std::string subject(const Core& core) { return subject(core.cluster->number, core.index); }

// x280_faults.cpp. The first two stop the core.
void name_bad_access(Threads& threads, Core& core, const BusRequest& request);
void name_trap(Threads& threads, Core& core, Stop stop);
void name_bad_command(Threads& threads, Core& core, const Command& command);
void name_second_sender(Machine& machine, Cpu& cpu, Place first);
void check_pull(Threads& threads, Core& core);

// x280_cache.cpp. `bytes` has a bit for each byte of the line.
using LineView = ClusterMemory::View;
void check_stale_load(Threads& threads, Core& core, const LineView& view, uint64_t bytes);
void check_kernel_read(Threads& threads, Cluster& cluster, const LineView& view, uint64_t bytes,
                       Place reader);
void check_write_back(Threads& threads, Cluster& cluster, const LineView& view);
// The thread is ending, and so will flush nothing more by itself.
void settle_doubts(Threads& threads, Cluster& cluster);

// x280_stalls.cpp.
void name_deadlock(Threads& threads);
void name_stuck(Threads& threads, Cluster& cluster);

}  // namespace km::x280
