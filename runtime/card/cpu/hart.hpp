// One RISC-V CPU and its interpreter. It knows nothing of the rest of the card.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "card/chip.hpp"
#include "card/cpu/decode.hpp"

namespace km {

// Why the interpreter came back. `pc` is the next instruction to run.
enum class Stop : uint8_t {
    kTimeUp,
    kAhead,  // it wants shared memory, and is too far ahead of the others
    kEcall,
    kRefused,  // by the bus
    kIllegal,
    kBreak,
    kWildJump,
    kStackOverflow,
};

struct BusRequest {
    uint64_t address;
    uint32_t bytes;
    bool writes;
    uint64_t value;
};

// Asked about every access that is not to local memory or through a window.
class Bus {
public:
    // Where the bytes are, or null to stop the CPU.
    virtual uint8_t* resolve(const BusRequest& request) = 0;

protected:
    ~Bus() = default;
};

// Shared memory that the bus has already cleared for use.
template <typename Word>
struct Windows {
    struct Window {
        Word begin = 0;
        Word size = 0;
    };
    std::array<Window, 3> open{};

    bool hold(Word address) const {
        for (const Window& window : open) {
            if (address - window.begin < window.size) return true;
        }
        return false;
    }
    // Trimmed to whole words, so that an aligned access which starts inside also ends inside.
    void add(Range range) {
        range = {round_up(range.begin, sizeof(Word)), range.end / sizeof(Word) * sizeof(Word)};
        if (range.empty()) return;
        open = {Window{Word(range.begin), Word(range.size())}, open[0], open[1]};
    }
};

template <typename Word>
struct Hart {
    std::array<Word, kDiscard + 1> x{};
    Word pc = 0;
    Word last_jump = 0;  // with kTimeUp, the branch or call that has just run
    Cycle time = 0;
    const Code* code = nullptr;
    std::vector<Word> callers;  // the address of each call that has not returned

    std::vector<uint8_t> local;  // globals, then the stack, which grows down to them
    Word local_base = 0;
    Word stack_floor = 0;

    uint8_t* shared = nullptr;
    Cycle shared_until = 0;
    Windows<Word> readable, writable;

    // Time is checked only where a loop or a recursion must pass.
    Stop run(Bus& bus, Cycle until);
};

}  // namespace km
