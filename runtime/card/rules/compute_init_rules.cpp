// Each operation runs under its own init. The matrix unit and the vector unit have one each.
#include <string_view>

#include "card/rules/compute_wording.hpp"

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
const Rule kInitLeftOut{
    kComputeTopic,
    {"init-left-out", Severity::kWarning, 22, "a vector operation's init is left out",
     "A vector operation that needs no constants runs under another one's init.",
     "it works, since this init sets up nothing of its own; a later tt-metal may differ.",
     "call the operation's init before it."}};

struct VectorInit {
    std::string_view name;
    // Which constants it loads, over those of the init before. Empty if it needs none.
    std::string_view constants = "";
};

constexpr VectorInit init_of(VectorOp op) {
    switch (op) {
        case VectorOp::kExp: return {"exp_tile_init", "exp"};
        case VectorOp::kLog: return {"log_tile_init", "log"};
        case VectorOp::kRecip: return {"recip_tile_init", "recip"};
        case VectorOp::kSqrt: return {"sqrt_tile_init", "root"};
        case VectorOp::kRsqrt: return {"rsqrt_tile_init", "root"};
        case VectorOp::kGelu: return {"gelu_tile_init", "gelu"};
        case VectorOp::kSigmoid: return {"sigmoid_tile_init", "quotient"};
        case VectorOp::kSilu: return {"silu_tile_init", "quotient"};
        case VectorOp::kDiv: return {"div_binary_tile_init", "quotient"};
        case VectorOp::kTanh: return {"tanh_tile_init", "tanh"};
        case VectorOp::kMaxScalar: return {"unary_max_tile_init", "unary max"};
        case VectorOp::kMinScalar: return {"unary_min_tile_init", "unary min"};
        case VectorOp::kMax: return {"binary_max_tile_init", "max"};
        case VectorOp::kMin: return {"binary_min_tile_init", "min"};
        case VectorOp::kMulInt: return {"mul_int_tile_init", "integer product"};
        case VectorOp::kAbs: return {"abs_tile_init"};
        case VectorOp::kNegative: return {"negative_tile_init"};
        case VectorOp::kSquare: return {"square_tile_init"};
        case VectorOp::kCopy: return {"copy_dest_values_init"};
        case VectorOp::kRelu: return {"relu_tile_init"};
        case VectorOp::kReluMax: return {"relu_max_tile_init"};
        case VectorOp::kLeakyRelu: return {"leaky_relu_tile_init"};
        case VectorOp::kFill:
        case VectorOp::kFillInt: return {"fill_tile_init"};
        case VectorOp::kAddScalar:
        case VectorOp::kSubScalar:
        case VectorOp::kMulScalar:
        case VectorOp::kRsubScalar:
        case VectorOp::kAddScalarInt: return {"binop_with_scalar_tile_init"};
        case VectorOp::kAdd: return {"add_binary_tile_init"};
        case VectorOp::kSub: return {"sub_binary_tile_init"};
        case VectorOp::kRsub: return {"rsub_binary_tile_init"};
        case VectorOp::kMul: return {"mul_binary_tile_init"};
        case VectorOp::kAddInt: return {"add_int_tile_init"};
        case VectorOp::kSubInt: return {"sub_int_tile_init"};
        case VectorOp::kCount: break;
    }
    return {};
}

class InitRules final : public Observer {
public:
    using Observer::Observer;

    void on_matrix_init(Cpu& cpu, abi::Operation) override {
        cores_[cpu.core->index].matrix_site = machine.site_of(cpu);
    }

    void on_matrix_op(Cpu& cpu, abi::Operation operation, uint32_t) override {
        const abi::Operation in_force = engine_of(machine, *cpu.core).init;
        if (in_force.kind() == operation.kind()) return;
        const auto [call, init] = names_of(operation);
        const bool none = in_force.op == abi::MatrixOp::kNone;
        machine.report(
            kWrongInit, cpu,
            text(call, " needs ", init, ", but the matrix unit is set up for ",
                 none ? "no operation" : names_of(in_force).call, "."),
            noted(cores_[cpu.core->index].matrix_site,
                  none ? "The last init was undone here." : "This init is the one in force."));
    }

    void on_vector_init(Cpu& cpu, VectorOp op, bool approximate) override {
        State& state = cores_[cpu.core->index];
        state.last = {init_of(op), approximate, machine.site_of(cpu)};
        if (!state.last.init.constants.empty()) state.constants = state.last;
        state.called.insert(state.last.init.name);
    }

    void on_vector_op(Cpu& cpu, const VectorStep& step) override {
        const State& state = cores_[cpu.core->index];
        const VectorInit needed = init_of(step.op);
        const bool has_constants = !needed.constants.empty();
        const Made& loaded = state.constants;
        if (has_constants ? loaded.init.constants == needed.constants &&
                                loaded.approximate == step.approximate
                          : state.called.contains(needed.name)) {
            return;
        }
        const Made& stale = has_constants && loaded.site != kNoSite ? loaded : state.last;
        const bool none = stale.site == kNoSite;
        machine.report(has_constants || none ? kWrongInit : kInitLeftOut, cpu,
                       text("This needs ", spelled(needed, step.approximate), ", but ",
                            none ? "the vector unit has had no init"
                                 : text("the vector unit is set up by ",
                                        spelled(stale.init, stale.approximate)),
                            "."),
                       noted(stale.site, "This init is the one in force."));
    }

private:
    struct Made {
        VectorInit init;
        bool approximate = false;
        Site site = kNoSite;
    };
    struct State {
        Site matrix_site = kNoSite;
        Made last, constants;
        std::set<std::string_view> called;
    };

    static std::string spelled(const VectorInit& init, bool approximate) {
        return text(init.name, approximate ? " in its approximate form" : "");
    }

    std::array<State, kCores> cores_;
};

const Watch<InitRules> kWatch{53};

}  // namespace
}  // namespace km
