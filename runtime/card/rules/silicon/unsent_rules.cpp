// A plain kernel's writes must have left its core when it returns.
#include "card/rules/watch.hpp"
#include "card/rules/wording.hpp"

namespace km {
namespace {

const Rule kUnsent{
    "NoC",
    {"unsent-at-return", Severity::kWarning, 42, "the kernel returns with writes unsent",
     "A plain kernel returns before the flush or barrier for its writes, multicasts, posted "
     "writes or posted increments, and no reply has shown that they arrived.",
     "the next program may overwrite their source, or count their replies as its own and hang. "
     "tt-metal's watcher stops here.",
     "end with noc_async_write_barrier() for writes and multicasts, "
     "noc_async_posted_writes_flushed() for posted writes, and noc_async_atomic_barrier() for "
     "increments. noc_async_full_barrier() does all three."}};

// An increment that is not posted is `in-flight-at-return`'s to name.
enum Count { kWrites, kPostedWrites, kPostedIncrements, kIncrements, kCounts };

struct UnsentWords {
    const char *noun, *wait;
};
constexpr std::array<UnsentWords, kIncrements> kWords{{
    {"write", "Neither noc_async_write_barrier() nor noc_async_writes_flushed() has followed."},
    {"posted write", "Only noc_async_posted_writes_flushed() waits for those."},
    {"posted increment",
     "Blackhole acknowledges those like any other, so they need noc_async_atomic_barrier()."},
}};

class UnsentRules final : public Observer {
public:
    using Observer::Observer;

    void on_issued(const Transfer& transfer) override {
        issued_ = transfer.number;
        if (!machine.options.plain || transfer.kind == Transfer::kRead) return;
        Lane& lane = lane_of(*transfer.cpu, transfer.noc);
        // An inline write first waits for all others to leave.
        if (transfer.kind == Transfer::kWrite && !transfer.local)
            lane[kWrites] = lane[kPostedWrites] = {};
        Unsent& unsent = lane[count_of(transfer)];
        unsent = {unsent.count + 1, transfer.number, transfer.site, transfer.channel, transfer.id};
    }

    void on_landed(const Transfer& transfer) override {
        if (!machine.options.plain || transfer.kind == Transfer::kRead) return;
        Unsent& own = lane_of(*transfer.cpu, transfer.noc)[count_of(transfer)];
        if (own.last == transfer.number) own.landed_after = issued_;
        // What another core sends once the writes have landed may be its reply to them.
        for (const Node node : transfer.nodes) {
            if (node.kind != Node::kCore || node.index == transfer.cpu->core->index) continue;
            for (Lane& lane : lanes_[node.index]) {
                for (Unsent& unsent : lane) {
                    if (unsent.landed_after && transfer.number > unsent.landed_after) unsent = {};
                }
            }
        }
    }

    void on_barrier_passed(Cpu& cpu, abi::Barrier barrier, uint32_t noc) override {
        Lane& lane = lane_of(cpu, noc);
        switch (barrier) {
            case abi::kWrites: return acknowledge(lane, kWrites);
            case abi::kAtomics:
                acknowledge(lane, kIncrements);
                return acknowledge(lane, kPostedIncrements);
            case abi::kFlush: lane[kWrites].count = 0; return;
            case abi::kPostedFlush: lane[kPostedWrites] = {}; return;
            case abi::kReads: return;
        }
    }

    // Writes leave in order, so a barrier on the last one's id will do.
    void on_id_barrier_passed(Cpu& cpu, abi::IdBarrier barrier, uint32_t noc,
                              uint32_t id) override {
        const Lane& lane = lane_of(cpu, noc);
        const bool flushes = barrier == abi::kUntilSent;
        if (flushes && lane[kPostedWrites].id == id) on_barrier_passed(cpu, abi::kPostedFlush, noc);
        if (lane[kWrites].id == id)
            on_barrier_passed(cpu, flushes ? abi::kFlush : abi::kWrites, noc);
    }

    void on_return(Cpu& cpu) override {
        if (!is_mover(cpu.role)) return;
        for (uint32_t noc = 0; noc < kNocs; ++noc) {
            for (size_t which = 0; which < kWords.size(); ++which) {
                const Unsent& unsent = lane_of(cpu, noc)[which];
                if (unsent.count == 0) continue;
                machine.report(kUnsent, Place{cpu.core->index, cpu.role, unsent.site},
                               text(subject(cpu.role), " returns with ",
                                    counted(unsent.count, kWords[which].noun),
                                    " that nothing has waited for. The last began here. ",
                                    kWords[which].wait));
            }
        }
    }

private:
    struct Unsent {
        uint64_t count = 0;
        uint64_t last = 0;  // its number
        Site site = kNoSite;
        uint32_t channel = 0, id = 0;
        uint64_t landed_after = 0;  // the last transfer that anybody had issued by then
    };
    using Lane = std::array<Unsent, kCounts>;

    static Count count_of(const Transfer& transfer) {
        if (transfer.kind == Transfer::kAtomic)
            return transfer.posted ? kPostedIncrements : kIncrements;
        return transfer.posted ? kPostedWrites : kWrites;
    }

    Lane& lane_of(const Cpu& cpu, uint32_t noc) {
        return lanes_[cpu.core->index][cpu.role * kNocs + noc];
    }

    // One channel's transfers leave in order, so an answered one vouches for the writes before it.
    static void acknowledge(Lane& lane, Count which) {
        const Unsent answered = std::exchange(lane[which], {});
        for (const Count earlier : {kWrites, kPostedWrites}) {
            Unsent& unsent = lane[earlier];
            if (unsent.last < answered.last && unsent.channel == answered.channel) unsent = {};
        }
    }

    std::vector<std::array<Lane, 2 * kNocs>> lanes_{kCores};
    uint64_t issued_ = 0;
};

const Watch<UnsentRules> kUnsentRules{Watcher::kUnsent};

}  // namespace
}  // namespace km
