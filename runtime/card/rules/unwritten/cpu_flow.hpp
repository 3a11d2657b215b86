// Follows garbage that a CPU has loaded through its registers and its local memory, bit by bit,
// until it is stored, used or overwritten.
#pragma once

#include "card/rules/unwritten/garbage.hpp"
#include "card/stepper.hpp"

namespace km::unwritten {

class CpuFlow final : public StepObserver {
public:
    CpuFlow(Machine& machine, Garbage& garbage) : machine_(machine), garbage_(garbage) {}

    // The CPU is about to load garbage from L1.
    void follow(Cpu& cpu);
    bool on_step(Cpu& cpu, const Step& step) override;
    // The hardware has written those bytes of its local memory.
    void overwritten(const Cpu& cpu, Range bytes);

private:
    struct Value {
        uint32_t bits = 0;  // those that are garbage
        OriginId origin = kClean;
        Site loaded = kNoSite;
        bool changed = false;  // it is more than a copy of whole bytes
    };
    struct State {
        std::array<Value, kDiscard + 1> registers{};
        Shadow local;  // counted from the start of local memory
        uint32_t steps_left = 0;
    };

    Place place_of(const Cpu& cpu, const Step& step);
    Value result_of(Cpu& cpu, const Step& step);
    Value computed(Cpu& cpu, const Step& step);
    Value load(Cpu& cpu, const Step& step, uint32_t bytes, bool is_signed);
    void store(Cpu& cpu, const Step& step, uint32_t bytes);
    void call(Cpu& cpu, const Step& step);
    void use(Cpu& cpu, const Step& step, Value& value, const char* deed);

    Machine& machine_;
    Garbage& garbage_;
    std::map<const Cpu*, State> states_;
    State* state_ = nullptr;  // during a step
};

}  // namespace km::unwritten
