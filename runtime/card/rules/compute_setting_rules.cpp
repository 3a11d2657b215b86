// What an init sets up besides the operation itself: the unpackers' steps, the length of a row,
// and the order of dest's rows.
#include <deque>

#include "card/rules/compute_wording.hpp"
#include "card/rules/watch.hpp"

namespace km {
namespace {

using abi::PackerMode;

const Rule kUnpackersInit{
    kComputeTopic,
    {"half-an-init", Severity::kWarning, 20, "only math has had this operation's init",
     "Math is set up for an operation and the unpackers for another, as after an `llk_math_` init "
     "with no `llk_unpack_` one.",
     "the unpackers deliver the tiles in the other operation's way, so the numbers are wrong or "
     "the core hangs.",
     "call the operation's whole init, or its llk_unpack_ half too."}};
const Rule kRowLength{
    kComputeTopic,
    {"row-length", Severity::kWarning, 42, "the init was for rows of another length",
     "A tilize or an untilize whose count of tiles in a row is not its init's.",
     "the init's length is the step from one row to the next, so the rows come out mixed.",
     "give the init and the call the same count of tiles."}};
const Rule kNotRemapped{
    kComputeTopic,
    {"dest-not-remapped", Severity::kWarning, 42,
     "dest's rows are not in the order that this needs",
     "An untilize or a fast tilize after a `_skip_remap` init, when nothing has turned the "
     "remapping on.",
     "the rows come out in the wrong order, unless an earlier program left it on.",
     "call the plain init once, or MATH((llk_math_reconfig_remap(true))) after the start-up."}};

class SettingRules final : public Observer {
public:
    using Observer::Observer;

    void on_unpack(Cpu& cpu, const Unpacking& step) override {
        const Engine& engine = engine_of(machine, *cpu.core);
        const bool is_own = step.operands.empty() || engine.unpacking == step.operation.unpacking();
        state_of(cpu).unpacked.push_back(is_own ? kNoSite : machine.site_of(cpu));
        if (is_own && step.operation.op == abi::MatrixOp::kTilize && !step.operands.empty()) {
            check_row(cpu, engine.unpacker_row_tiles, step.operands[0].place);
        }
    }

    // Unpack runs ahead, but a wholly wrong init is for math to name. So math speaks for both.
    void on_matrix_op(Cpu& cpu, abi::Operation operation, uint32_t) override {
        state_of(cpu).operation = operation;
    }
    void on_registers_taken(Cpu& cpu, Registers registers) override {
        State& state = state_of(cpu);
        if (registers != Registers::kFullSources || state.unpacked.empty()) return;
        const Site site = state.unpacked.front();
        state.unpacked.pop_front();
        if (site == kNoSite || engine_of(machine, *cpu.core).init.kind() != state.operation.kind())
            return;
        const auto [call, init] = names_of(state.operation);
        machine.report(kUnpackersInit, Place{cpu.core->index, kUnpack, site},
                       text("Math is set up for ", call, ", but the unpackers are not: ", init,
                            " would set up both."));
    }

    void on_pack(Cpu& cpu, const PackStep& step) override {
        const Engine& engine = engine_of(machine, *cpu.core);
        if (step.mode != engine.packer_mode || step.mode == PackerMode::kTiles ||
            step.mode == PackerMode::kTilize)
            return;
        if (step.mode != PackerMode::kFastTilize) check_row(cpu, engine.packer_tiles, step.place);
        if (engine.dest_remapped) return;
        machine.report(kNotRemapped, cpu,
                       "This takes dest's rows in their remapped order, but the remapping is off.");
    }

private:
    struct State {
        std::deque<Site> unpacked;  // for each bank on its way: its call, if under another's init
        abi::Operation operation;
    };

    State& state_of(const Cpu& cpu) {
        std::unique_ptr<State>& state = cores_[cpu.core->index];
        if (!state) state = std::make_unique<State>();
        return *state;
    }

    void check_row(Cpu& cpu, uint32_t set_up, const TilePlace& place) {
        if (place.tiles_per_row == set_up) return;
        machine.report(kRowLength, cpu,
                       text("This takes rows of ", counted(place.tiles_per_row, "tile"),
                            ", but the init was for rows of ", set_up, "."));
    }

    std::array<std::unique_ptr<State>, kCores> cores_;
};

const Watch<SettingRules> kSettingRules{Watcher::kComputeSettings};

}  // namespace
}  // namespace km
