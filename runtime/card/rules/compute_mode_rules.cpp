// Reduce, tilize and untilize put the unpacker or the packer in a mode, which lasts until their
// uninit.
#include "card/compute/vector_facts.hpp"
#include "card/rules/compute_wording.hpp"
#include "card/rules/watch.hpp"

namespace km {
namespace {

using abi::MatrixOp;
using abi::PackerMode;
using abi::UnpackerMode;
using abi::VectorOp;

const Rule kModeLeftOn{
    kComputeTopic,
    {"mode-left-on", Severity::kError, 42, "an earlier operation's mode is still on",
     "Other work follows a reduce, tilize or untilize with no uninit between.",
     "the tile is scrambled, or most of it is packed as zeros.",
     "call the uninit that goes with the earlier init, once its tiles are packed."}};
const Rule kModeOff{kComputeTopic,
                    {"mode-not-on", Severity::kError, 42, "this needs a mode that is not on",
                     "A tilize or an untilize before its init, or after its uninit.",
                     "the values come out in the wrong order.",
                     "call the init first, and the uninit only afterwards."}};

const char* family_of(PackerMode mode) {
    constexpr std::array kFamilies{"pack", "tilize", "pack_untilize", "fast_tilize",
                                   "fast_untilize"};
    return kFamilies[size_t(mode) % kFamilies.size()];
}

class ModeRules final : public Observer {
public:
    using Observer::Observer;

    void on_mode_set(Cpu& cpu, Mode mode) override { site_of(cpu, mode) = machine.site_of(cpu); }

    void on_unpack(Cpu& cpu, const Unpacking& step) override {
        const MatrixOp op = step.operation.op;
        if (step.operands.empty()) return;
        const UnpackerMode tilizing =
            step.operation.variant ? UnpackerMode::kFastTilize : UnpackerMode::kTilize;
        const UnpackerMode wanted = op == MatrixOp::kTilize     ? tilizing
                                    : op == MatrixOp::kUntilize ? UnpackerMode::kUntilize
                                                                : UnpackerMode::kTiles;
        const UnpackerMode mode = engine_of(machine, *cpu.core).unpacker_mode;
        if (mode == wanted) return;
        const auto family = [](UnpackerMode of) {
            return of == UnpackerMode::kTilize       ? "tilize"
                   : of == UnpackerMode::kFastTilize ? "fast_tilize"
                                                     : "untilize";
        };
        if (mode != UnpackerMode::kTiles) {
            return report_left_on(cpu, Mode::kUnpacker, "unpacker", family(mode));
        }
        // If it was never on, the init is missing altogether, and math says so.
        if (site_of(cpu, Mode::kUnpacker) != kNoSite) {
            report_off(cpu, Mode::kUnpacker, "unpacker", family(wanted));
        }
    }

    void on_matrix_op(Cpu& cpu, abi::Operation operation, uint32_t index) override {
        const DestRegister& target = engine_of(machine, *cpu.core).dest.of_math(index);
        const bool reduces =
            operation.op == MatrixOp::kReduceSum || operation.op == MatrixOp::kReduceMax;
        const bool reuses = operation.reuse != abi::Reuse::kNone || operation.transposes_dest();
        mark(target, reduces || (reuses && is_reduced(target)));
    }

    void on_vector_op(Cpu& cpu, const VectorStep& step) override {
        Dest& dest = engine_of(machine, *cpu.core).dest;
        const auto holds_reduction = [&](uint32_t index) {
            return is_reduced(dest.of(cpu, index));
        };
        const VectorOp op = step.work.op;
        const bool reduced = op == VectorOp::kReduceRows || op == VectorOp::kReduceColumns ||
                             holds_reduction(step.work.a) ||
                             std::ranges::any_of(step.inputs, holds_reduction);
        for (const uint32_t index : step.outputs) mark(dest.of(cpu, index), reduced);
    }

    void on_pack(Cpu& cpu, const PackStep& step) override {
        Engine& engine = engine_of(machine, *cpu.core);
        const PackerMode mode = engine.packer_mode;
        if (mode != step.mode && mode != PackerMode::kTiles) {
            report_left_on(cpu, Mode::kPacker, "packer", family_of(mode));
        } else if (mode != step.mode && step.place.tiles_per_row &&
                   step.mode != PackerMode::kTiles) {
            report_off(cpu, Mode::kPacker, "packer", family_of(step.mode));
        } else if (step.mask_erases && !is_reduced(engine.dest.of_pack(step.dest))) {
            machine.report(kModeLeftOn, cpu,
                           text("Dest register ", step.dest,
                                " is not the result of a reduction, but the packer still keeps "
                                "only the places of a reduction's results and zeroes the rest: "
                                "reduce_uninit is missing."),
                           noted(site_of(cpu, Mode::kPackerMask), kTurnedOn));
        }
    }

private:
    static constexpr const char* kTurnedOn = "This init turned the mode on.";

    Site& site_of(const Cpu& cpu, Mode mode) {
        return sites_[cpu.core->index][static_cast<size_t>(mode)];
    }

    bool is_reduced(const DestRegister& one) const {
        return one.written() && reduced_.contains(&one);
    }
    void mark(const DestRegister& one, bool reduced) {
        if (reduced) {
            reduced_.insert(&one);
        } else {
            reduced_.erase(&one);
        }
    }

    void report_left_on(Cpu& cpu, Mode mode, const char* unit, const char* family) {
        machine.report(kModeLeftOn, cpu,
                       text("The ", unit, " is still in ", family,
                            " mode, and reorders this tile: ", family, "_uninit is missing."),
                       noted(site_of(cpu, mode), kTurnedOn));
    }

    void report_off(Cpu& cpu, Mode mode, const char* unit, const char* family) {
        machine.report(
            kModeOff, cpu,
            text("The ", unit, " is not in ", family, " mode: call ", family, "_init first."),
            noted(site_of(cpu, mode), "It was set to plain tiles here."));
    }

    std::array<std::array<Site, 3>, kCores> sites_{};
    // The registers whose contents come from a reduction.
    std::set<const DestRegister*> reduced_;
};

const Watch<ModeRules> kModeRules{Watcher::kComputeModes};

}  // namespace
}  // namespace km
