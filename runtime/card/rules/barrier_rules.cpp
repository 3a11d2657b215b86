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
            ++lane.reads;
            lane.last_read = transfer.site;
        } else if (transfer.kind == Transfer::kAtomic && !transfer.posted) {
            if (lane.atomics.size() == kMostAtomics) lane.atomics.pop_front();
            lane.atomics.push_back(
                {causality_.flight_of(transfer).number, transfer.site, transfer.number});
        }
    }

    void on_barrier_passed(Cpu& cpu, abi::Barrier barrier, uint32_t noc) override {
        Unawaited& lane = lanes_[cpu.core->index][cpu.role][noc];
        if (barrier == abi::kReads) lane.reads = 0;
        if (barrier == abi::kAtomics) lane.atomics.clear();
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
            if (lane.reads == 0 && lane.atomics.empty()) continue;
            const Place last{cpu.core->index, cpu.role,
                             lane.reads ? lane.last_read : lane.atomics.back().site};
            std::string message =
                text(subject(cpu.role), " returns with ", counted(lane.reads, "read"), " and ",
                     lane.atomics.size() == kMostAtomics ? "at least " : "",
                     counted(lane.atomics.size(), "atomic increment"),
                     " that no barrier has waited for. The last began here.");
            // An answer may have come that this CPU did not wait for.
            if (lane.reads == 0 && last_landing_[cpu.core->index] > lane.atomics.back().transfer) {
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
    struct Unawaited {
        uint64_t reads = 0;
        Site last_read = kNoSite;
        std::deque<Atomic> atomics;
    };

    races::Causality& causality_;
    std::vector<std::array<std::array<Unawaited, kNocs>, 2>> lanes_{kCores};
    std::array<uint64_t, kCores> last_landing_{};  // the newest write to have reached each core
};

const Watch<BarrierRules> kBarrierRules{Watcher::kBarriers};

}  // namespace
}  // namespace km
