// A thread's calls that concern only its own cluster.
#include "card/costs.hpp"
#include "card/x280/threads.hpp"

namespace km::x280 {
namespace {

using enum LibraryCall::Order;
using cost::x280::kWord;

Cycle since_start(const Core& core) { return core.now() - core.cluster->started; }

void set_result(Threads&, Core& core) {
    Cluster& cluster = *core.cluster;
    const uint32_t count = core.argument(2);
    if (core.index != 0) return cluster.record(LibraryError::kParallel);
    if (count > KMX_RESULT_WORDS_MAX) cluster.record(LibraryError::kResult);
    std::vector<uint32_t> words(std::min(count, KMX_RESULT_WORDS_MAX));
    if (!cluster.memory.load(core, core.argument(1), words.data(), words.size() * 4)) return;
    cluster.outcome.code = core.argument(0);
    cluster.outcome.words = std::move(words);
}

void mark_progress(Threads&, Core& core) {
    core.cluster->outcome.where = core.argument(0);
    core.cluster->outcome.where_after = since_start(core);
}

void tell_time(Threads&, Core& core) {
    core.probe.saw_clock(core.time / kCyclesPerTick);
    core.answer(core.time / kCyclesPerTick);
}

void stop_requested(Threads&, Core& core) {
    core.probe.saw_poll(IdleProbe::kStop);
    core.answer(core.cluster->interruption() != KMX_OK);
}

void find_region(Threads&, Core& core) {
    ClusterMemory& memory = core.cluster->memory;
    const Area* region = memory.region(core.argument(0));
    const uint64_t bytes = region ? region->bytes.size() : 0;
    if (core.argument(1) && !memory.store(core, core.argument(1), &bytes, sizeof bytes)) return;
    core.answer(region ? region->bytes.begin : 0);
}

void sweep(Threads& threads, Core& core) {
    ClusterMemory& memory = core.cluster->memory;
    const Area* region = memory.region(core.argument(0));
    if (!region) return;
    const auto clipped = [&](int which) {
        return std::min(core.argument(which), region->bytes.size());
    };
    const bool drops = core.argument(3);
    const Range offsets = Range::at(clipped(1), clipped(2)).common({0, region->bytes.size()});
    if (offsets.empty()) return;
    const uint64_t first = region->dram_address + offsets.begin / kLineBytes * kLineBytes;
    const uint64_t end = region->dram_address + round_up(offsets.end, kLineBytes);
    threads.machine.tell<&Observer::on_flush>(core, Range{first, end});
    const uint64_t lines = memory.sweep(*region, offsets, drops);
    core.time += lines * (drops ? cost::x280::kLineInvalidate : cost::x280::kLineFlush);
    threads.machine.spend(lines * 4);
}

const LibraryCall kLibraryCalls[]{
    {kKmxArgs, kAnyTime, 0,
     [](Threads&, Core& core) { core.answer(core.cluster->memory.arguments()); }},
    {kKmxCluster, kAnyTime, 0, [](Threads&, Core& core) { core.answer(core.cluster->number); }},
    {kKmxClusters, kAnyTime, 0, [](Threads&, Core& core) { core.answer(core.cluster->team); }},
    {kKmxRegion, kAnyTime, 0, find_region},
    {kKmxResult, kInOrder, kWord, set_result},
    {kKmxProgress, kInOrder, kWord, mark_progress},
    {kKmxTime, kAnyTime, kWord, tell_time},
    {kKmxStopRequested, kInOrder, kWord, stop_requested},
    {kKmxSweep, kInOrder, 0, sweep},
};

}  // namespace
}  // namespace km::x280
