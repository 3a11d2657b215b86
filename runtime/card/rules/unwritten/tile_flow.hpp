// Follows garbage through the unpackers, the source registers, dest and the packer, value by value.
#pragma once

#include "card/rules/unwritten/garbage.hpp"
#include "card/rules/unwritten/tile_marks.hpp"

namespace km::unwritten {

class TileFlow {
public:
    TileFlow(Machine& machine, Garbage& garbage) : machine_(machine), garbage_(garbage) {}

    // A call may have to wait, so these two only note what the next two will do.
    void will_unpack(const Cpu& cpu, const Unpacking& step);
    void will_operate(const Cpu& cpu, abi::Operation operation, uint32_t dest);
    void unpacked(Cpu& cpu);
    void operate(Cpu& cpu);

    void operate(Cpu& cpu, const VectorStep& step);
    void pack(Cpu& cpu, const PackStep& step);

private:
    struct Sources {
        TileMarks a, b;
    };
    struct Register {
        TileMarks marks;
        // It was added to while it was unwritten. A second tile would show that a sum is meant.
        std::optional<Finding> doubt;
    };
    struct State {
        Unpacking unpacking;
        std::array<Operand, 2> operands;
        std::array<Sources, 2> banks;
        abi::Operation operation;
        uint32_t dest = 0;
        std::map<const DestRegister*, Register> registers;
        math::HeldWords held{};  // the marks in the vector unit's own registers
    };
    class MarkFollower;

    State& state_of(const Cpu& cpu);
    TileMarks unpack(Cpu& cpu, Engine& engine, const Operand& operand);
    TileMarks result_of(Cpu& cpu, abi::Operation operation, Source a, Source b);
    TileMarks marks_chosen(Cpu& cpu, const VectorStep& step);
    void follow_routine(Cpu& cpu, const VectorStep& step);
    Register take(const Cpu& cpu, const DestRegister& target);
    void keep(const Cpu& cpu, const DestRegister& target, Register kept);
    TileMarks read(Cpu& cpu, uint32_t index, const char* deed, Site site = kNoSite);
    Finding unwritten(Cpu& cpu, uint32_t index, const char* deed);
    void name(const Finding& found) { garbage_.name(*found.rule, found.place, found.message); }
    void mark_computed(Cpu& cpu, TileMarks& marks);

    Machine& machine_;
    Garbage& garbage_;
    std::array<std::unique_ptr<State>, kCores> states_;
};

}  // namespace km::unwritten
