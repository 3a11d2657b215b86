#include "card/stepper.hpp"

#include "card/machine.hpp"

namespace km {
namespace {

constexpr Instruction kBreak{Op::kBreak, kDiscard};
constexpr uint64_t kStepEffort = 20;  // host time, in instructions

// The interpreter has found its code by the time that it uses the bus, and the rules that the bus
// tells must see the real one.
class SteppingBus final : public Bus {
public:
    SteppingBus(Bus& bus, Cpu& cpu) : bus_(bus), cpu_(cpu), code_(cpu.code) {}

    uint8_t* resolve(const BusRequest& request) override { return restored().resolve(request); }
    bool show(const BusRequest& request) override { return restored().show(request); }

private:
    Bus& restored() {
        cpu_.code = code_;
        return bus_;
    }

    Bus& bus_;
    Cpu& cpu_;
    const Code* const code_;
};

}  // namespace

// No stop if the CPU may go on.
std::optional<Stop> Stepper::step(Cpu& cpu, Bus& bus, Cycle until) {
    const Code* const code = cpu.code;
    Code& breaks = breaks_[cpu.role];
    if (breaks.instructions.empty()) {
        breaks.base = code->base;
        breaks.instructions.assign(code->instructions.size(), kBreak);
    }
    const size_t index = (cpu.pc - code->base) / 4;
    const Instruction instruction = code->instructions[index];
    const Step step{instruction, cpu.pc, cpu.x[instruction.rs1], cpu.x[instruction.rs2]};

    breaks.instructions[index] = instruction;
    SteppingBus stepping(bus, cpu);
    cpu.code = &breaks;
    const Stop stop = cpu.run(stepping, until);
    cpu.code = code;
    breaks.instructions[index] = kBreak;
    machine_.spend(kStepEffort);

    const bool goes_on = stop == Stop::kBreak && instruction.op != Op::kBreak;
    if (goes_on || stop == Stop::kTimeUp || stop == Stop::kEcall) {
        StepObserver*& follower = follower_of(cpu);
        if (!follower->on_step(cpu, step)) follower = nullptr;
    }
    return goes_on ? std::nullopt : std::optional(stop);
}

}  // namespace km
