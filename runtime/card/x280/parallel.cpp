// Running a function on a cluster's four cores, or on all the clusters of a team.
#include <algorithm>
#include <bit>

#include "card/costs.hpp"
#include "card/x280/activity.hpp"
#include "card/x280/threads.hpp"

namespace km::x280 {
namespace {

using enum LibraryCall::Order;
constexpr Cycle kCoreSignal = to_card(cost::x280::kCoreSignal);
constexpr Cycle kClusterSignal = to_card(cost::x280::kClusterSignal);
// After a stop the other cores get this long to leave `f`, whose argument may be on core 0's stack.
constexpr Cycle kLastChance = to_card(1'000'000);

bool may_start_call(const Core& core) { return core.index == 0 && !core.cluster->parallel.inside; }

bool is_follower(const Cluster& cluster, const Cluster& lead) {
    return cluster.lead == &lead && &cluster != &lead;
}

void start_workers(Threads& threads, Core& main, ParallelCall::Job job, bool names_cluster) {
    Cluster& cluster = *main.cluster;
    cluster.parallel.inside = true;
    cluster.parallel.workers_busy = kClusterCores - 1;
    // The frames that it already has may hold the job's argument.
    main.unshared = {main.stack_floor, main.x[kStackPointer]};
    threads.machine.tell<&Observer::on_parallel>(main, ParallelStep::kFork);
    for (uint64_t index = 1; index < kClusterCores; ++index) {
        const auto arguments = names_cluster
                                   ? std::array<uint64_t, 3>{cluster.number, index, job.argument}
                                   : std::array<uint64_t, 3>{index, job.argument};
        threads.start_job(cluster.cores[index], job.function, arguments, main.now() + kCoreSignal);
    }
    main.made_progress();
}

void fork(Threads& threads, Core& core) {
    Cluster& cluster = *core.cluster;
    if (!may_start_call(core)) return core.answer(cluster.misused());
    // Only an interrupted call leaves workers behind.
    if (cluster.parallel.workers_busy) return core.answer(cluster.interruption());
    start_workers(threads, core, {core.argument(0), core.argument(1)}, false);
    core.answer(KMX_OK);
}

void fork_all(Threads& threads, Core& core) {
    Cluster& lead = *core.cluster;
    const bool is_port_run = core.argument(2);
    if (is_port_run && !threads.ports.declared()) return core.answer(KMX_BAD);
    if (!may_start_call(core) || lead.lead != &lead) return core.answer(lead.misused());
    if (const int status = lead.interruption()) return core.answer(lead.cut_short(status));
    const auto is_missing = [&](const Cluster& other) {
        return is_follower(other, lead) && !other.parallel.serves;
    };
    if (std::ranges::any_of(threads.clusters, is_missing)) {
        return threads.block(core, Waiting::kServers);
    }
    if (is_port_run) {
        const std::optional<uint32_t> handle = threads.commands.submit(core, core.argument(3));
        if (!handle) return core.answer(KMX_FULL);
        lead.port_run.handle = *handle;
        lead.port_run.event.reset();
        lead.port_run.noticed = false;
        lead.port_run.opens = 0;
    }
    const ParallelCall::Job job{core.argument(0), core.argument(1)};
    threads.machine.tell<&Observer::on_parallel>(core, ParallelStep::kForkAll);
    lead.parallel.job = job;
    lead.parallel.is_port_run = is_port_run;
    for (Cluster& other : threads.clusters) {
        if (!is_follower(other, lead)) continue;
        ++lead.parallel.clusters_busy;
        threads.at(core.now() + kClusterSignal, other, [](Threads& all, Cluster& follower) {
            follower.parallel.job = follower.lead->parallel.job;
            all.notify(follower.cores[0], all.machine.now());
        });
    }
    start_workers(threads, core, job, true);
    core.answer(KMX_OK);
}

void next_job(Threads& threads, Core& core) {
    Cluster& cluster = *core.cluster;
    ParallelCall& call = cluster.parallel;
    if (!may_start_call(core)) return core.answer(cluster.misused());
    if (cluster.lead == &cluster) return core.answer(KMX_NONE);
    if (call.lead_has_returned) return core.answer(KMX_OK);
    if (const int status = cluster.interruption()) {
        call.serves = false;
        return core.answer(cluster.cut_short(status));
    }
    if (!std::exchange(call.serves, true)) {
        threads.notify(cluster.lead->cores[0], core.now() + kClusterSignal);
    }
    if (!call.job) return threads.block(core, Waiting::kLead);
    const ParallelCall::Job job = *std::exchange(call.job, std::nullopt);
    if (!cluster.memory.store(core, core.argument(0), &job, sizeof job)) return;
    call.is_port_run = cluster.lead->parallel.is_port_run;
    threads.machine.tell<&Observer::on_parallel>(core, ParallelStep::kTakeJob);
    start_workers(threads, core, job, true);
    core.answer(KMX_FULL);
}

void join(Threads& threads, Core& core) {
    Cluster& cluster = *core.cluster;
    ParallelCall& call = cluster.parallel;
    PortRun& run = cluster.port_run;
    if (core.index != 0 || !call.inside) return core.answer(cluster.misused());
    if (run.handle && run.event) threads.ports.notice_event(core);
    const bool all_back = call.workers_busy == 0 && call.clusters_busy == 0;
    const int status = cluster.interruption();
    if (status == KMX_OK && !(all_back && (!run.handle || run.event))) {
        return threads.block(core, Waiting::kJoin);
    }
    if (!all_back && core.now() < core.limit) {
        return threads.block(core, Waiting::kJoin, std::min(core.limit, core.now() + kLastChance));
    }
    call.inside = call.is_port_run = false;
    if (all_back) core.unshared = cluster.memory.outside_regions();
    threads.machine.tell<&Observer::on_parallel>(core, ParallelStep::kJoin);
    core.made_progress();
    const bool had_command = std::exchange(run.handle, 0);
    if (status != KMX_OK) {
        call.serves = false;
        return core.answer(cluster.cut_short(status));
    }
    if (had_command) {
        threads.commands.hand_over(core, *run.event, core.argument(0));
    } else if (call.serves) {
        threads.at(core.now() + kClusterSignal, *cluster.lead, [](Threads& all, Cluster& lead) {
            --lead.parallel.clusters_busy;
            all.notify(lead.cores[0], all.machine.now());
        });
    }
    core.answer(KMX_OK);
}

void thread_returned(Threads& threads, Core& core) {
    Cluster& cluster = *core.cluster;
    cluster.outcome.returned = true;
    cluster.outcome.code = cluster.outcome.code.value_or(core.argument(0));
    cluster.outcome.ended_after = core.now() - cluster.started;
    for (Cluster& other : threads.clusters) {
        if (!is_follower(other, cluster)) continue;
        other.parallel.lead_has_returned = true;
        threads.notify(other.cores[0], core.now() + kClusterSignal);
    }
    threads.end(cluster);
}

void returned(Threads& threads, Core& core) {
    threads.machine.unit<Activity>().ended(core, core.now());
    if (core.index == 0) return thread_returned(threads, core);
    core.state = Core::kResting;
    threads.at(core.now() + kCoreSignal, *core.cluster, [](Threads& all, Cluster& cluster) {
        if (--cluster.parallel.workers_busy == 0) all.notify(cluster.cores[0], all.machine.now());
    });
}

// The pull's server is in the C library. These hold what its clusters share.

void begin_pull(Threads&, Core& core) {
    Cluster& cluster = *core.cluster;
    PortRun& run = cluster.port_run;
    if (!may_start_call(core) || cluster.lead != &cluster) return core.answer(cluster.misused());
    if (!cluster.memory.load(core, core.argument(0), run.pull.data(), sizeof run.pull)) return;
    run.ranges_dealt = {};
    run.spoilt = false;
    core.answer(KMX_OK);
}

void give_pull_settings(Threads&, Core& core) {
    const auto& pull = core.cluster->lead->port_run.pull;
    core.cluster->memory.store(core, core.argument(0), pull.data(), sizeof pull);
}

void count_range(Threads&, Core& core) {
    const Cluster& cluster = *core.cluster;
    const uint64_t rank = std::popcount(cluster.team & ((1u << cluster.number) - 1));
    const uint64_t turn = cluster.lead->port_run.ranges_dealt[cluster.number]++;
    core.made_progress();
    core.answer(std::min<uint64_t>(rank + turn * std::popcount(cluster.team), KMX_PULL_NONE));
}

void spoil_pull(Threads& threads, Core& core) {
    PortRun& run = core.cluster->lead->port_run;
    if (core.argument(0) == 0) threads.machine.tell<&Observer::on_pull_ended>(core);
    core.answer(run.spoilt |= core.argument(0) != 0);
}

const LibraryCall kParallelCalls[]{
    {kKmxFork, kInOrder, 0, fork},
    {kKmxForkAll, kInOrder, 0, fork_all},
    {kKmxNextJob, kInOrder, 0, next_job},
    {kKmxJoin, kInOrder, 0, join},
    {kKmxReturn, kInOrder, 0, returned},
    {kKmxPullBegin, kInOrder, 0, begin_pull},
    {kKmxPullSettings, kInOrder, 0, give_pull_settings},
    {kKmxPullCount, kInOrder, 0, count_range},
    {kKmxPullSpoilt, kInOrder, 0, spoil_pull},
};

}  // namespace
}  // namespace km::x280
