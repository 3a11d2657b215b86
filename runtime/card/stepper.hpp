// Runs a Tensix CPU an instruction at a time, for as long as a rule wants to follow its registers.
#pragma once

#include "card/core.hpp"
#include "card/cpu/stepping.hpp"
#include "card/math/sfpi/batch.hpp"

namespace km {

class Machine;
namespace x280 {
struct Core;
}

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

// In a replay, it runs every CPU in place of `Hart::run`, and must do just what that would. While
// a rule follows a CPU, that CPU's code has breaks for all but its next instruction.
class Attendant {
public:
    virtual Stop run(Cpu& cpu, Bus& bus, Cycle until) = 0;
    virtual Stop run(x280::Core& core, Bus& bus, Cycle until) = 0;

    // An SFPI call has ended, which counts as having begun at that time.
    virtual void on_sfpi_issued(const Cpu&, Cycle /*begin*/, const math::sfpi::Batch&) {}
    virtual void on_sfpi_run(const Cpu&, const math::sfpi::Batch&,
                             std::span<const math::sfpi::Vector> /*made*/) {}

protected:
    ~Attendant() = default;
};

class Stepper {
public:
    explicit Stepper(Machine& machine);

    // Null while the CPU runs freely. If it is set during a load, the bus refuses that load, and
    // it becomes the first step.
    StepObserver*& follower_of(const Cpu& cpu) { return followers_[cpu.core->index][cpu.role]; }

    // As `Hart::run`.
    Stop run(Cpu& cpu, Bus& bus, Cycle until) {
        StepObserver*& follower = follower_of(cpu);
        for (;;) {
            if (!follower) {
                const Stop stop = run_hart(cpu, bus, until);
                if (!follower || cpu.halted()) return stop;
            }
            if (const std::optional<Stop> stop = step(cpu, bus, until)) return *stop;
        }
    }

    template <typename AnyCpu>
    Stop run_hart(AnyCpu& cpu, Bus& bus, Cycle until) {
        return attendant ? attendant->run(cpu, bus, until) : cpu.run(bus, until);
    }

    Attendant* attendant = nullptr;

private:
    std::optional<Stop> step(Cpu& cpu, Bus& bus, Cycle until);

    Machine& machine_;
    std::array<std::array<StepObserver*, kRoles>, kCores> followers_{};
    std::vector<SingleStep> steps_;  // by image
};

}  // namespace km
