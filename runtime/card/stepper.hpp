// Runs a Tensix CPU an instruction at a time, for as long as a rule wants to follow its registers.
#pragma once

#include "card/core.hpp"

namespace km {

class Machine;

// An instruction, and what its two source registers held.
struct Step {
    Instruction instruction;
    uint32_t pc, a, b;
};

class StepObserver {
public:
    // Afterwards, but before each try of an `ecall`. False ends the following.
    virtual bool on_step(Cpu& cpu, const Step& step) = 0;

protected:
    ~StepObserver() = default;
};

class Stepper {
public:
    explicit Stepper(Machine& machine) : machine_(machine) {}

    // Null while the CPU runs freely. If it is set during a load, the bus refuses that load, and
    // it becomes the first step.
    StepObserver*& follower_of(const Cpu& cpu) { return followers_[cpu.core->index][cpu.role]; }

    // As `Hart::run`.
    Stop run(Cpu& cpu, Bus& bus, Cycle until) {
        StepObserver*& follower = follower_of(cpu);
        for (;;) {
            if (!follower) {
                const Stop stop = cpu.run(bus, until);
                if (!follower || cpu.halted()) return stop;
            }
            if (const std::optional<Stop> stop = step(cpu, bus, until)) return *stop;
        }
    }

private:
    std::optional<Stop> step(Cpu& cpu, Bus& bus, Cycle until);

    Machine& machine_;
    std::array<std::array<StepObserver*, kRoles>, kCores> followers_{};
    // Each kernel's code with a break for every instruction, so that the interpreter's own loop
    // needs no test for stepping.
    std::array<Code, kRoles> breaks_;
};

}  // namespace km
