// A plain kernel must not return while its reads or increments are on their way.
#include <deque>

#include "card/rules/races/causality.hpp"
#include "card/rules/watch.hpp"
#include "card/rules/wording.hpp"

namespace km {
namespace {

constexpr size_t kMostAtomics = 4096;  // that are remembered; a loop may never stop sending them

const Rule kLeftInFlight{
    "NoC",
    {"in-flight-at-return", Severity::kError, 42, "the kernel returns with transfers in flight",
     "A plain kernel returns before the barrier for its reads, or for its increments.",
     "they land during the next program, or upset its count of replies and hang it.",
     "end with noc_async_read_barrier() for reads and noc_async_atomic_barrier() for increments. "
     "The write barrier covers neither."}};

class BarrierRules final : public Observer {
public:
    explicit BarrierRules(Machine& owner)
        : Observer(owner), causality_(owner.unit<races::Causality>()) {}

    void on_issued(const Transfer& transfer) override {
        if (!machine.options.plain) return;
        Unawaited& lane = lanes_[transfer.cpu->core->index][transfer.cpu->role][transfer.noc];
        if (transfer.kind == Transfer::kRead) {
            Reads& reads = lane.reads[transfer.id];
            reads = {reads.count + 1, transfer.number, transfer.site};
        } else if (transfer.kind == Transfer::kAtomic && !transfer.posted) {
            if (lane.atomics.size() == kMostAtomics) lane.atomics.pop_front();
            lane.atomics.push_back(
                {causality_.flight_of(transfer).number, transfer.site, transfer.number});
        }
    }

    void on_barrier_passed(Cpu& cpu, abi::Barrier barrier, uint32_t noc) override {
        Unawaited& lane = lanes_[cpu.core->index][cpu.role][noc];
        if (barrier == abi::kReads) lane.reads.clear();
        if (barrier == abi::kAtomics) lane.atomics.clear();
    }

    void on_id_barrier_passed(Cpu& cpu, abi::IdBarrier barrier, uint32_t noc,
                              uint32_t id) override {
        if (barrier != abi::kUntilSent) lanes_[cpu.core->index][cpu.role][noc].reads.erase(id);
    }

    void on_return(Cpu& cpu) override {
        if (!machine.options.plain || !is_mover(cpu.role)) return;
        const races::Clock& known = causality_.actor_of(cpu).clock();
        for (uint32_t noc = 0; noc < kNocs; ++noc) {
            Unawaited& lane = lanes_[cpu.core->index][cpu.role][noc];
            // An increment that has been answered has arrived.
            const races::Count answered =
                known[causality_.lane_of(cpu.core->index, cpu.role, noc).heard];
            std::erase_if(lane.atomics,
                          [&](const Atomic& atomic) { return atomic.number <= answered; });
            if (lane.reads.empty() && lane.atomics.empty()) continue;
            Reads reads;
            for (const auto& [id, some] : lane.reads) {
                const uint64_t count = reads.count + some.count;
                if (some.last > reads.last) reads = some;
                reads.count = count;
            }
            const Place last{cpu.core->index, cpu.role,
                             reads.count ? reads.site : lane.atomics.back().site};
            std::string message =
                text(subject(cpu.role), " returns with ", counted(reads.count, "read"), " and ",
                     lane.atomics.size() == kMostAtomics ? "at least " : "",
                     counted(lane.atomics.size(), "atomic increment"),
                     " that no barrier has waited for. The last began here.");
            // An answer may have come that this CPU did not wait for.
            if (reads.count == 0 && last_landing_[cpu.core->index] > lane.atomics.back().transfer) {
                machine.warn(kLeftInFlight, last, std::move(message));
            } else {
                machine.report(kLeftInFlight, last, std::move(message));
            }
        }
    }

    void on_landing(const Transfer& transfer, Node node) override {
        if (transfer.kind == Transfer::kRead || node.kind != Node::kCore) return;
        last_landing_[node.index] = std::max(last_landing_[node.index], transfer.number);
    }

private:
    struct Atomic {
        races::Count number;  // in its lane
        Site site;
        uint64_t transfer;
    };
    struct Reads {
        uint64_t count = 0;
        uint64_t last = 0;  // its number
        Site site = kNoSite;
    };
    struct Unawaited {
        std::map<uint32_t, Reads> reads;  // by transaction id
        std::deque<Atomic> atomics;
    };

    races::Causality& causality_;
    std::vector<std::array<std::array<Unawaited, kNocs>, 2>> lanes_{kCores};
    std::array<uint64_t, kCores> last_landing_{};  // the newest write to have reached each core
};

const Watch<BarrierRules> kBarrierRules{Watcher::kBarriers};

}  // namespace
}  // namespace km
