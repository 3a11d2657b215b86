// Each operation runs under its own init. The matrix unit and the vector unit have one each.
#include <string_view>

#include "card/compute/vector_facts.hpp"
#include "card/rules/compute_wording.hpp"
#include "card/rules/watch.hpp"

namespace km {
namespace {

using abi::VectorOp;

const Rule kWrongInit{
    kComputeTopic,
    {"wrong-init", Severity::kError, 20, "an operation runs without its own init",
     "An operation under another operation's init, or under none.",
     "the unit follows the last init, not the call: it computes something else, or hangs.",
     "call the operation's init before it, and again each time another operation's init has come "
     "between."}};
const Rule kBlockShape{
    kComputeTopic,
    {"matmul-block-shape", Severity::kWarning, 21, "this matmul's init is for another block",
     "A matmul's block has more rows than columns and its init's has not, or the reverse; or both "
     "have, and their `kt_dim` differs.",
     "the init decides which operand is kept and how the other's tiles are found, so the numbers "
     "are wrong or the core hangs.",
     "call matmul_block_init with the block's own ct_dim, rt_dim and kt_dim before matmul_block, "
     "and matmul_init before matmul_tiles.",
     kStopsSilicon}};
const Rule kBlockLarger{
    kComputeTopic,
    {"matmul-block-larger", Severity::kWarning, 21, "this block is larger than its init's",
     "A `matmul_block` has more rows or columns than its init was given, as after `matmul_init`.",
     "Blackhole sets both shapes up alike, so it works there; tt-metal does not promise that.",
     "call matmul_block_init with the block's own ct_dim, rt_dim and kt_dim."}};
const Rule kInitLeftOut{
    kComputeTopic,
    {"init-left-out", Severity::kWarning, 22, "a vector operation's init is left out",
     "A vector operation that needs no constants runs under another one's init.",
     "it works, since this init sets up nothing of its own; a later tt-metal may differ.",
     "call the operation's init before it."}};

class InitRules final : public Observer {
public:
    using Observer::Observer;

    void on_matrix_init(Cpu& cpu, abi::Operation) override {
        cores_[cpu.core->index].matrix_site = machine.site_of(cpu);
    }

    void on_matrix_op(Cpu& cpu, abi::Operation operation, uint32_t) override {
        const abi::Operation in_force = engine_of(machine, *cpu.core).init;
        if (in_force.kind() == operation.kind()) {
            if (in_force.block != operation.block) {
                check_block(cpu, abi::Block::of(in_force.block), abi::Block::of(operation.block));
            }
            return;
        }
        // A tile that goes straight to dest needs nothing of math, and transpose_init sets up the
        // 32-bit transposition of dest for such tiles.
        const bool is_copy = operation.kind() == abi::Operation{abi::MatrixOp::kCopy}.kind();
        if (is_copy && in_force.transposes_dest()) {
            cores_[cpu.core->index].copy_must_go_whole = true;
        } else if (operation.op != abi::MatrixOp::kTransposeDest || !operation.variant ||
                   in_force.op != abi::MatrixOp::kTranspose) {
            report_wrong_init(cpu, operation);
        }
    }

    void on_registers_taken(Cpu& cpu, Registers registers) override {
        if (registers != Registers::kFullSources) return;
        if (!std::exchange(cores_[cpu.core->index].copy_must_go_whole, false)) return;
        const Engine& engine = engine_of(machine, *cpu.core);
        if (!engine.banks[engine.banks_emptied % engine.banks.size()].whole) {
            report_wrong_init(cpu, {abi::MatrixOp::kCopy});
        }
    }

    void on_vector_init(Cpu& cpu, VectorOp op, bool approximate) override {
        Inits& state = inits_of(cpu);
        state.last = {facts_of(op), approximate, machine.site_of(cpu)};
        if (!state.last.facts.constants.empty()) state.constants = state.last;
        state.called.insert(state.last.facts.init);
    }

    void on_vector_op(Cpu& cpu, const VectorStep& step) override {
        const Inits& state = inits_of(cpu);
        const VectorFacts& needed = facts_of(step.work.op);
        if (needed.init.empty() || step.work.batch) return;  // the start-up suffices for SFPI
        const bool approximate = step.work.flags & abi::kApproximate;
        const bool has_constants = !needed.constants.empty();
        const Made& loaded = state.constants;
        if (has_constants
                ? loaded.facts.constants == needed.constants && loaded.approximate == approximate
                : state.called.contains(needed.init)) {
            return;
        }
        const Made& stale = has_constants && loaded.site != kNoSite ? loaded : state.last;
        const bool none = stale.site == kNoSite;
        machine.report(has_constants || none ? kWrongInit : kInitLeftOut, cpu,
                       text("This needs ", spelled(needed, approximate),
                            cpu.role == kPack ? ", in its form for pack" : "", ", but ",
                            none ? "the vector unit has had no init"
                                 : text("the vector unit is set up by ",
                                        spelled(stale.facts, stale.approximate)),
                            "."),
                       noted(stale.site, "This init is the one in force."));
    }

private:
    struct Made {
        VectorFacts facts;
        bool approximate = false;
        Site site = kNoSite;
    };
    struct Inits {
        Made last, constants;
        std::set<std::string_view> called;
    };
    struct State {
        Site matrix_site = kNoSite;
        bool copy_must_go_whole = false;
        Inits by_math, by_pack;
    };

    Inits& inits_of(const Cpu& cpu) {
        State& state = cores_[cpu.core->index];
        return cpu.role == kPack ? state.by_pack : state.by_math;
    }

    void report_wrong_init(Cpu& cpu, abi::Operation operation) {
        const abi::Operation in_force = engine_of(machine, *cpu.core).init;
        const auto [call, init] = names_of(operation);
        const bool none = in_force.op == abi::MatrixOp::kNone;
        machine.report(
            kWrongInit, cpu,
            text(call, " needs ", init, ", but the matrix unit is set up for ",
                 none ? "no operation" : names_of(in_force).call, "."),
            noted(cores_[cpu.core->index].matrix_site,
                  none ? "The last init was undone here." : "This init is the one in force."));
    }

    void check_block(Cpu& cpu, abi::Block init, abi::Block block) {
        const bool unlike = init.is_tall() != block.is_tall() || init.inner != block.inner;
        if (!unlike && block.columns <= init.columns && block.rows <= init.rows) return;
        const auto shape = [](abi::Block one) {
            return text("ct_dim ", one.columns, ", rt_dim ", one.rows,
                        one.is_tall() ? text(", kt_dim ", one.inner) : "");
        };
        machine.report(
            unlike ? kBlockShape : kBlockLarger, cpu,
            text("This multiplies a block with ", shape(block), ", but the init was for ",
                 shape(init), "."),
            noted(cores_[cpu.core->index].matrix_site, "This init is the one in force."));
    }

    static std::string spelled(const VectorFacts& facts, bool approximate) {
        return text(facts.init, approximate ? " in its approximate form" : "");
    }

    std::array<State, kCores> cores_;
};

const Watch<InitRules> kInitRules{Watcher::kComputeInits};

}  // namespace
}  // namespace km
