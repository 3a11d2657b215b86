// A kernel's own vector code. The rules of dest and of unwritten memory see it too.
#include "card/compute/vector_facts.hpp"
#include "card/math/sfpi/batch.hpp"
#include "card/rules/compute_wording.hpp"
#include "card/rules/watch.hpp"

namespace km {
namespace {

constexpr uint32_t kVectorRegisters = 8;

const Rule kUnplacedSfpi{
    kComputeTopic,
    {"sfpi-unplaced", Severity::kWarning, 22, "nothing has said where dst_reg starts",
     "`dst_reg` is used outside a function that `_llk_math_eltwise_unary_sfpu_params_` or one of "
     "its kin calls.",
     "dst_reg[0] is wherever the last operation left it, and the matrix unit may still be writing "
     "there. The virtual card counts from register 0.",
     "call your function through _llk_math_eltwise_unary_sfpu_params_(function, register)."}};
const Rule kSfpiWidth{
    kComputeTopic,
    {"sfpi-dest-width", Severity::kWarning, 22, "this vector's type does not suit dest's width",
     "`dst_reg` is read or written as a `vInt` or a `vUInt` without `fp32_dest_acc_en`, or as a "
     "`vFloat16b` or a `vUInt16` with it.",
     "dest's rows are numbered differently in the two widths, so this reaches other values than "
     "those that it names.",
     "use a vFloat, which suits both widths, or change fp32_dest_acc_en."}};
const Rule kUnsetLanes{
    kComputeTopic,
    {"sfpi-unset", Severity::kWarning, 22, "this stores lanes that have no value",
     "What goes to `dst_reg` comes from a vector that was never set, or was set only inside a "
     "`v_if`.",
     "those lanes hold whatever the unit's register held before.",
     "give the vector a value where it is declared, or set it in a v_else too."}};
const Rule kSfpiConstant{
    kComputeTopic,
    {"sfpi-constant", Severity::kWarning, 22, "the vector unit's constants have been overwritten",
     "`vConstFloatPrgm0` or one of its kin is read, though it was never set or an init such as "
     "`exp_tile_init` has run since; or it is set between such an init and its operation.",
     "tt-metal's own operations keep their constants in the same three registers.",
     "set your constants after each such init, and call that init again before its operation."}};
const Rule kSfpiRegisters{
    kComputeTopic,
    {"sfpi-registers", Severity::kWarning, 22, "this needs more than eight vector registers",
     "More than eight vectors, not counting constants, are all still needed at one place.",
     "the vector unit has eight registers, and Tenstorrent's compiler refuses code that needs "
     "more.",
     "load each value just before it is used, or park some in a spare dest register."}};

class SfpiRules final : public Observer {
public:
    using Observer::Observer;

    void on_sfpi(Cpu& cpu, const SfpiStep& step) override {
        const math::sfpi::Instruction& one = step.instruction;
        if (step.reaches_dest) return check_reach(cpu, step);
        State& state = state_of(cpu);
        const uint32_t number = one.given % abi::kSfpiConstants;
        if (one.op == abi::Sfpi::kSetConstant) {
            state.is_set[number] = true;
            if (one.given != abi::kTwoOfReciprocal) state.set_site = machine.site_of(cpu);
        } else if (!state.is_set[number]) {
            machine.report(
                kSfpiConstant, cpu,
                text("This reads constant ", number, ", but ", name_of(cpu.role), " has not set it",
                     state.init.empty() ? "" : text(" since ", state.init), "."),
                noted(state.init_site, "This init may have overwritten it."));
        }
    }

    void on_vector_init(Cpu& cpu, abi::VectorOp op, bool) override {
        const VectorFacts& facts = facts_of(op);
        if (facts.constants.empty()) return;
        state_of(cpu) = {{facts.sets_first_constant()}, facts.init, machine.site_of(cpu)};
    }

    void on_vector_op(Cpu& cpu, const VectorStep& step) override {
        if (step.work.batch) return check_batch(cpu, *step.work.batch, step.made);
        const VectorFacts& facts = facts_of(step.work.op);
        const Site set_site = state_of(cpu).set_site;
        if (facts.constants.empty() || set_site == kNoSite) return;
        machine.report(
            kSfpiConstant, cpu,
            text("This needs the constants of ", facts.init, ", but one has been set since."),
            noted(set_site, "It was set here."));
    }

private:
    // Since the last init that has constants.
    struct State {
        std::array<bool, abi::kSfpiConstants> is_set{};
        std::string_view init;
        Site init_site = kNoSite, set_site = kNoSite;
    };

    State& state_of(const Cpu& cpu) { return states_[cpu.core->index][cpu.role == kPack]; }

    void check_reach(Cpu& cpu, const SfpiStep& step) {
        using enum abi::Layout;
        if (!step.is_placed && !std::exchange(named_unplaced_[cpu.core->index], true)) {
            machine.report(kUnplacedSfpi, cpu,
                           "This uses dst_reg, but no call has given it a dest register.");
        }
        const abi::Layout layout = step.instruction.layout;
        const bool is_wide = layout != kBfloat16 && layout != kUint16;
        if (layout == kFloat || is_wide == cpu.part().compute.fp32_dest_acc_en) return;
        machine.report(kSfpiWidth, cpu,
                       text("This ", step.instruction.op == abi::Sfpi::kLoad ? "loads" : "stores",
                            is_wide ? " 32" : " 16", "-bit values, but with fp32_dest_acc_en ",
                            is_wide ? "off dest's are 16" : "on dest's are 32", " bits wide."));
    }

    void check_batch(Cpu& cpu, const math::sfpi::Batch& batch,
                     std::span<const math::sfpi::Vector> made) {
        const auto place_of = [&](const math::sfpi::Instruction& one) {
            return Place{cpu.core->index, cpu.role, one.site};
        };
        for (size_t at = 0; at < made.size(); ++at) {
            const math::sfpi::Instruction& one = batch.instructions[at];
            if (one.op != abi::Sfpi::kStore || !made[at].unset) continue;
            machine.report(kUnsetLanes, place_of(one),
                           text("Of the 32 lanes of this store, ", std::popcount(made[at].unset),
                                " come from a vector that nothing has set in those lanes."));
            break;
        }
        if (const auto* one = batch.first_to_hold_more_than(kVectorRegisters)) {
            machine.report(kSfpiRegisters, place_of(*one),
                           "This makes a ninth vector while eight others are still needed.");
        }
    }

    std::array<std::array<State, 2>, kCores> states_;
    std::array<bool, kCores> named_unplaced_{};
};

const Watch<SfpiRules> kSfpiRules{Watcher::kSfpi};

}  // namespace
}  // namespace km
