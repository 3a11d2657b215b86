// Running a CPU on code with breaks in it, so that the interpreter needs no test for stepping.
#pragma once

#include <utility>

#include "card/cpu/hart.hpp"

namespace km {

constexpr Instruction kBreakInstruction{Op::kBreak, kDiscard};

template <typename Word>
size_t next_index(const Hart<Word>& hart) {
    return (hart.pc - hart.code->base) / 4;
}

template <typename Word>
const Instruction& next_instruction(const Hart<Word>& hart) {
    return hart.code->instructions[next_index(hart)];
}

// Calls `run(bus)` with `other` as the CPU's code. The interpreter has found its code by the time
// that it uses the bus, and the rules that the bus tells must see the real one.
template <typename Word, typename Run>
Stop with_code(Hart<Word>& hart, const Code& other, Bus& bus, Run run) {
    struct Restoring final : Bus {
        Restoring(Bus& real, const Code*& slot) : bus(real), place(slot), code(slot) {}
        Bus& restored() {
            place = code;
            return bus;
        }
        uint8_t* resolve(const BusRequest& request) override { return restored().resolve(request); }
        bool show(const BusRequest& request) override { return restored().show(request); }

        Bus& bus;
        const Code*& place;
        const Code* const code;
    } restoring(bus, hart.code);
    hart.code = &other;
    const Stop stop = run(restoring);
    restoring.restored();
    return stop;
}

// Have one for each kernel or thread: a change of code takes time.
class SingleStep {
public:
    // As `Hart::run`, for one instruction. No stop if the CPU may go on.
    template <typename Word>
    std::optional<Stop> operator()(Hart<Word>& hart, Bus& bus, Cycle until) {
        return by(hart, bus, [&](Bus& through) { return hart.run(through, until); });
    }

    template <typename Word, typename Run>
    std::optional<Stop> by(Hart<Word>& hart, Bus& bus, Run run) {
        const Code& code = *hart.code;
        breaks_.base = code.base;
        breaks_.reads_float_flags = code.reads_float_flags;
        breaks_.instructions.resize(code.instructions.size(), kBreakInstruction);
        Instruction& slot = breaks_.instructions[next_index(hart)];
        slot = next_instruction(hart);
        const Stop stop = with_code(hart, breaks_, bus, run);
        const bool was_a_break = std::exchange(slot, kBreakInstruction).op == Op::kBreak;
        return stop == Stop::kBreak && !was_a_break ? std::nullopt : std::optional(stop);
    }

private:
    Code breaks_;
};

}  // namespace km
