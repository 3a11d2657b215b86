// What an init sets up besides the operation itself: the unpackers' steps and path, a row's length,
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
const Rule kOtherPath{
    kComputeTopic,
    {"init-for-other-buffer", Severity::kWarning, 22,
     "this copy's init was for another kind of buffer",
     "A copy or a transpose whose tile goes straight to dest, as int32 does, under an init for a "
     "buffer whose tiles go through a source register; or the reverse.",
     "the init chooses the path, so math waits for ever or takes a stale tile.",
     "call the init again with this buffer, after reconfig_data_format_srca."}};
const Rule kRowLength{
    kComputeTopic,
    {"row-length", Severity::kWarning, 42, "the init was for another count of tiles",
     "A tilize or an untilize whose count of tiles in a row, or in a block, is not its init's.",
     "the init decides the step from one row to the next and the tiles of a block, so the rows "
     "come out mixed.",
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
        if (!is_own || step.operands.empty()) return;
        const TilePlace& place = step.operands[0].place;
        if (step.operation.op == abi::MatrixOp::kTilize) {
            check_row(cpu, engine.unpacker_row_tiles, place);
        } else if (step.operation.reuse == abi::Reuse::kNone) {
            check_path(cpu, engine.copied_buffer, place.buffer);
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
        if (step.mode == PackerMode::kUntilize && cpu.argument(6) != engine.packer_block) {
            machine.report(kRowLength, cpu,
                           text("This takes a block of ", counted(cpu.argument(6), "tile"),
                                ", but the init was for blocks of ", engine.packer_block, "."));
        }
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

    void check_path(Cpu& cpu, uint32_t set_up, uint32_t used) {
        const BufferSpec *first = cpu.part().buffer(set_up), *second = cpu.part().buffer(used);
        if (!first || !second) return;
        const bool whole = goes_whole(cpu.part(), used, second->format);
        if (whole == goes_whole(cpu.part(), set_up, first->format)) return;
        machine.report(
            kOtherPath, cpu,
            text("The tiles of buffer ", whole ? used : set_up,
                 " go straight to dest and those of buffer ", whole ? set_up : used,
                 " do not. This takes buffer ", used, ", under an init for buffer ", set_up, "."));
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
