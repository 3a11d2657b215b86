#include "card/stepper.hpp"

#include "card/machine.hpp"

namespace km {

Stepper::Stepper(Machine& machine) : machine_(machine), steps_(machine.program.image_count()) {}
namespace {

constexpr uint64_t kStepEffort = 20;  // host time, in instructions

}  // namespace

// No stop if the CPU may go on.
std::optional<Stop> Stepper::step(Cpu& cpu, Bus& bus, Cycle until) {
    const Instruction instruction = next_instruction(cpu);
    const Step step{instruction, cpu.pc, cpu.x[instruction.rs1], cpu.x[instruction.rs2]};
    const std::optional<Stop> stop =
        steps_[cpu.image].by(cpu, bus, [&](Bus& through) { return run_hart(cpu, through, until); });
    machine_.spend(kStepEffort);

    if (!stop || stop == Stop::kTimeUp || stop == Stop::kEcall) {
        StepObserver*& follower = follower_of(cpu);
        if (!follower->on_step(cpu, step)) follower = nullptr;
    }
    return stop;
}

}  // namespace km
