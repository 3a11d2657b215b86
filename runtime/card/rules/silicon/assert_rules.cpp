// An ASSERT's condition must do nothing, since a card does not evaluate it.
#include "card/rules/watch.hpp"
#include "card/rules/wording.hpp"

namespace km {
namespace {

// The toolchain reports it too, for an assignment in the condition's own text.
const Rule kSideEffect{
    "Arguments, memory and control",
    {"assert-side-effect", Severity::kWarning, 10, "an ASSERT's condition does some of the work",
     "The condition assigns to something, or calls a function that changes a global or L1, or "
     "that waits, pushes, pops or uses the NoC. A function that changes only its caller's "
     "variables is not seen.",
     "the condition is left out unless tt-metal's watcher is on, and its work with it.",
     "do the work on a line of its own, keep its result in a variable, and ASSERT that."}};

class AssertRules final : public Observer {
public:
    using Observer::Observer;

    void on_asserting(Cpu& cpu, bool begins) override {
        const std::span globals(cpu.local.data(), cpu.part().images[cpu.role]->globals.size());
        Condition& condition = conditions_[cpu.core->index][cpu.role];
        if (begins) {
            if (condition.depth++ > 0) return;
            condition.globals.assign(globals.begin(), globals.end());
            condition.deed = nullptr;
            cpu.writable = {};
        } else if (condition.depth > 0 && --condition.depth == 0) {
            if (!std::ranges::equal(globals, condition.globals))
                condition.deed = "changes a global or static variable";
            if (!condition.deed) return;
            machine.report(kSideEffect, cpu, text("This condition ", condition.deed, "."));
        }
    }

    void on_access(Cpu& cpu, Access& access) override {
        if (access.means == Access::kStore) note(cpu, "stores into L1");
        if (access.means == Access::kAwait) note(cpu, "waits on a word");
    }
    void on_buffer_call(Cpu& cpu, BufferCall call, uint32_t, uint32_t) override {
        const bool only_looks = call == BufferCall::kPointer || cpu.argument(7) == abi::kHasRoom ||
                                cpu.argument(7) == abi::kHasData;
        if (!only_looks) note(cpu, "claims or hands on a buffer's pages");
    }
    void on_pointer_set(Cpu& cpu, uint32_t, uint32_t) override {
        note(cpu, "moves a buffer's pointer");
    }
    void on_id_named(Cpu& cpu, IdUse, uint32_t, uint32_t) override {
        if (cpu.argument(7) != abi::kIdIsDone) note(cpu, "sets or waits for a transaction id");
    }
    void on_issued(const Transfer& transfer) override { note(*transfer.cpu, "starts a transfer"); }
    void on_barrier_passed(Cpu& cpu, abi::Barrier, uint32_t) override {
        if (cpu.argument(7) != abi::kIdIsDone) note(cpu, "waits at a barrier");
    }

private:
    struct Condition {
        uint32_t depth = 0;
        const char* deed = nullptr;
        std::vector<uint8_t> globals;  // as it found them
    };

    void note(const Cpu& cpu, const char* deed) {
        conditions_[cpu.core->index][cpu.role].deed = deed;
    }

    std::vector<std::array<Condition, kRoles>> conditions_{kCores};
};

const Watch<AssertRules> kAssertRules{Watcher::kAsserts};

}  // namespace
}  // namespace km
