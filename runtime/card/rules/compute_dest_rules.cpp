// Dest: how many registers it has, and whose turn it is.
//
// Math and pack run apart, so only the order on each of them matters. A tile_regs_wait that stands
// before the tile_regs_commit in the source is no mistake.
#include "card/compute/vector_facts.hpp"
#include "card/rules/compute_wording.hpp"
#include "card/rules/watch.hpp"

namespace km {
namespace {

const Rule kDestIndex{
    kComputeTopic,
    {"dest-index", Severity::kError, 20, "dest has no register with this number",
     "A dest index of 8 or more: 4 with `fp32_dest_acc_en`, and twice those with "
     "`dst_full_sync_en`.",
     "it lands in the half of dest that the other CPU is using, and spoils other tiles.",
     "work on fewer tiles between tile_regs_acquire and tile_regs_commit."}};
const Rule kFixedRegisters{
    kComputeTopic,
    {"dest-index-ignored", Severity::kWarning, 22,
     "this call ignores the registers that it is given",
     "A `mask_tile` whose mask is not in the register after its data, or a `mac_tile` on other "
     "registers than 0, 1 and 2, into 0.",
     "tt-metal's routine has those registers built in, so it computes with whatever they hold.",
     "put the operands in the registers that the routine uses."}};

constexpr const char* kOrder =
    "keep this order: tile_regs_acquire, the operations, tile_regs_commit, tile_regs_wait, "
    "pack_tile, tile_regs_release.";
const Rule kDestOrder{
    kComputeTopic,
    {"dest-order", Severity::kError, 20, "dest is used out of turn",
     "An operation or a commit with no acquire, a pack or a release with no wait, or dest taken "
     "again before it was handed on.",
     "math and pack use the same registers at once, so tiles come out stale, zero or mixed, or the "
     "kernel hangs.",
     kOrder}};
const Rule kDestNeverHanded{
    kComputeTopic,
    {"dest-never-handed-on", Severity::kTimeout, 20, "dest is never handed on",
     "Pack waits for a commit, or math for a release, that the other will not make.",
     "the kernel hangs for ever.", kOrder}};

// Math's turn at dest, or pack's.
struct Turn {
    bool holds = false;
    Site taken = kNoSite, handed_on = kNoSite;
    bool used = false;  // since it was taken
};

struct Words {
    const char *take, *hand_on, *handed_on;
};
constexpr Words kMathWords{"tile_regs_acquire", "tile_regs_commit", "committed"};
constexpr Words kPackWords{"tile_regs_wait", "tile_regs_release", "released"};

class DestRules final : public Observer {
public:
    using Observer::Observer;

    void on_dest_call(Cpu& cpu, DestCall call) override {
        Turn& turn = turn_of(cpu);
        const Words& words = words_of(cpu);
        if (call == DestCall::kCommit || call == DestCall::kRelease) {
            if (!turn.holds) report_not_held(cpu, text(words.hand_on, " hands dest on"));
            turn = {.taken = turn.taken, .handed_on = machine.site_of(cpu)};
            return;
        }
        // Taking it twice with nothing in between is only asking twice.
        if (turn.holds && turn.used) {
            machine.report(
                kDestOrder, cpu,
                text(words.take, " is called again, but the last turn never ended: ", words.hand_on,
                     " is missing. ", subject_of(cpu),
                     " gets the same registers, with what they held."),
                noted(turn.taken, text("Dest was taken here, and never ", words.handed_on, ".")));
        }
        turn = {.holds = true, .taken = machine.site_of(cpu), .handed_on = turn.handed_on};
    }

    void on_matrix_op(Cpu& cpu, abi::Operation, uint32_t dest) override { use(cpu, dest); }
    void on_vector_op(Cpu& cpu, const VectorStep& step) override {
        for (const auto& registers : {step.inputs, step.outputs}) {
            if (!registers.empty()) use(cpu, std::ranges::max(registers));
        }
        if (step.work.flags & abi::kMisplaced) report_misplaced(cpu, step);
    }
    void on_sfpi(Cpu& cpu, const SfpiStep& step) override {
        if (step.reaches_dest) use(cpu, step.instruction.dest());
    }
    void on_pack(Cpu& cpu, const PackStep& step) override { use(cpu, step.dest); }

    // Math may gather a sum in dest over several commands. Pack has no reason to hold on.
    void on_body_finished(Cpu& cpu, bool) override { check_released(cpu, "the command's end"); }
    void on_return(Cpu& cpu) override { check_released(cpu, "the kernel's end"); }

    void on_stall(Stall) override {
        for (const Core* core : machine.unfinished_cores()) {
            const Cpu &math = core->cpus[kMath], &pack = core->cpus[kPack];
            if (waits_on(pack, kOnDest) && is_idle(math)) report_stuck(pack, math);
            if (waits_on(math, kOnDest) && is_idle(pack)) report_stuck(math, pack);
        }
    }

private:
    static const Words& words_of(const Cpu& cpu) {
        return cpu.role == kPack ? kPackWords : kMathWords;
    }
    static const char* subject_of(const Cpu& cpu) { return cpu.role == kPack ? "Pack" : "Math"; }
    static bool is_idle(const Cpu& cpu) {
        return cpu.state == CpuState::kReturned || cpu.wait.kind == WaitKind::kCommand;
    }
    Turn& turn_of(const Cpu& cpu) { return turns_[cpu.core->index][cpu.role == kPack]; }

    void use(Cpu& cpu, uint32_t index) {
        Turn& turn = turn_of(cpu);
        if (!turn.holds) {
            report_not_held(cpu, text(subject_of(cpu), cpu.role == kPack ? " reads" : " works on",
                                      " dest register ", index));
        }
        turn.used = true;
        const uint32_t registers = engine_of(machine, *cpu.core).dest.registers_per_part();
        if (index < registers) return;
        const ComputeConfig& config = cpu.part().compute;
        machine.report(
            kDestIndex, cpu,
            text("This uses dest register ", static_cast<int32_t>(index), ", but a kernel has ",
                 registers, ", numbered 0 to ", registers - 1, ". Dest holds ",
                 config.fp32_dest_acc_en ? "8 tiles with fp32_dest_acc_en on (16 without)"
                                         : "16 tiles with fp32_dest_acc_en off",
                 config.dst_full_sync_en
                     ? ", and dst_full_sync_en already gives a kernel all of them."
                     : ", and without dst_full_sync_en math and pack each have half at a time."));
    }

    void report_misplaced(Cpu& cpu, const VectorStep& step) {
        std::string registers;
        for (const uint32_t index : step.inputs) {
            registers += text(registers.empty() ? "" : " and ", index);
        }
        machine.report(kFixedRegisters, cpu,
                       text("This reads dest registers ", registers, " and writes ", step.work.out,
                            ", which are not the ones that it is given."));
    }

    void report_not_held(Cpu& cpu, const std::string& deed) {
        const Turn& turn = turn_of(cpu);
        const Words& words = words_of(cpu);
        const bool had_a_turn = turn.handed_on != kNoSite;
        machine.report(kDestOrder, cpu,
                       text(deed, ", but ", name_of(cpu.role), " does not hold dest: ", words.take,
                            " has not been called",
                            had_a_turn ? text(" since the last ", words.hand_on) : "", "."),
                       noted(turn.handed_on, text("Dest was ", words.handed_on, " here.")));
    }

    void check_released(Cpu& cpu, const char* when) {
        if (cpu.role != kPack) return;
        const Turn& turn = turn_of(cpu);
        if (!turn.holds || !turn.used) return;
        machine.report(kDestOrder, Place{cpu.core->index, kPack, turn.taken},
                       text("Pack took dest here, and still holds it at ", when,
                            ": tile_regs_release is missing. The next tile_regs_wait would find "
                            "these same tiles."));
    }

    void report_stuck(const Cpu& waiting, const Cpu& idle) {
        const Turn& turn = turn_of(idle);
        const Words& words = words_of(idle);
        const Dest& dest = engine_of(machine, *idle.core).dest;
        const char* other = name_of(idle.role);
        std::string message = text(
            subject_of(waiting), " waits for ", other, " to call ", words.hand_on, ", but ", other,
            idle.state == CpuState::kReturned ? " has returned" : " has finished its body",
            ". So far dest was committed ", counted(dest.commits, "time"), " and released ",
            counted(dest.releases, "time"), ".");
        machine.report(kDestNeverHanded,
                       Place{waiting.core->index, waiting.role, waiting.wait.site},
                       std::move(message),
                       noted(turn.holds ? turn.taken : kNoSite,
                             text("Dest was taken here, and never ", words.handed_on, ".")));
    }

    std::array<std::array<Turn, 2>, kCores> turns_;
};

const Watch<DestRules> kDestRules{Watcher::kDest};

}  // namespace
}  // namespace km
