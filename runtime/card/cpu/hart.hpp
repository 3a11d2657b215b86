// One RISC-V CPU and its interpreter. It knows nothing of the rest of the card.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "card/chip.hpp"
#include "card/cpu/decode.hpp"
#include "card/cpu/float_unit.hpp"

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
    bool atomic = false;
};

class Bus {
public:
    // For an access that is not to local memory or through a window: where the bytes are, or null
    // to stop the CPU.
    virtual uint8_t* resolve(const BusRequest& request) = 0;
    // Told of every access to memory that others may use, just before it. False stops the CPU.
    virtual bool show(const BusRequest& request) = 0;

protected:
    ~Bus() = default;
};

// Shared memory that the bus has already cleared for use.
template <typename Word>
struct Windows {
    struct Window {
        Word begin = 0;
        Word size = 0;
        uint8_t* bytes = nullptr;
    };
    std::array<Window, 4> open{};

    // Null unless a window holds it.
    uint8_t* find(Word address) const {
        for (const Window& window : open) {
            const Word offset = address - window.begin;
            if (offset < window.size) return window.bytes + offset;
        }
        return nullptr;
    }
    // Trimmed to whole words, so that an aligned access which starts inside also ends inside. The
    // host has the range in one piece, with `address` at `place`.
    void add(Range range, Word address, uint8_t* place) {
        range = {round_up(range.begin, sizeof(Word)), range.end / sizeof(Word) * sizeof(Word)};
        if (!range.contains(address)) return;
        std::shift_right(open.begin(), open.end(), 1);
        open[0] = {Word(range.begin), Word(range.size()), place - (address - range.begin)};
    }
};

// Where a CPU finds its memory without asking the bus, and what else its kind alone has.
template <typename Word>
struct HartParts;

// A Tensix CPU.
template <>
struct HartParts<uint32_t> {
    std::vector<uint8_t> local;  // globals, then the stack, which grows down to them
    uint32_t local_base = 0;
    Windows<uint32_t> readable, writable;
};

// An X280 core. All its memory is shared, and cleared for use a cache line at a time.
template <>
struct HartParts<uint64_t> {
    static constexpr uint64_t kLineBytes = 64;
    enum Right : uint8_t { kMayLoad = 1, kMayStore = 2 };

    uint8_t* shared = nullptr;
    uint64_t shared_base = 0;
    uint64_t shared_bytes = 0;  // with none, every access goes to the bus
    const uint8_t* rights = nullptr;
    uint64_t stack_top = 0;
    Range unshared;  // what nobody else can be using now, and the bus is not shown

    FloatUnit floats;
    // The address and the value of a load-reserved.
    std::optional<std::array<uint64_t, 2>> reserved;
};

// `time` is in cycles of its own clock.
template <typename Word>
struct Hart : HartParts<Word> {
    std::array<Word, kDiscard + 1> x{};
    Word pc = 0;
    Word last_jump = 0;  // with kTimeUp, the branch or call that has just run
    Cycle time = 0;
    const Code* code = nullptr;
    std::vector<Word> callers;  // the address of each call that has not returned

    Word stack_floor = 0;
    Cycle shared_until = 0;

    // Time is checked only where a loop or a recursion must pass.
    Stop run(Bus& bus, Cycle until);
};

}  // namespace km
