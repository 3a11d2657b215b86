// An optimised kernel has lost many of its variables, and the order of its lines. Its twin is the
// same source built without optimisation. It runs alone, on the answers and the loads that the real
// one got, and counts only as far as it makes the same calls and stores.
#pragma once

#include <map>

#include "card/debug/line_stops.hpp"
#include "card/debug/path.hpp"

namespace km::debug {

struct TwinImage {
    // A global that the threads' cores share. The twin uses the real one.
    struct Alias {
        Range bytes;
        uint64_t real;
    };

    std::vector<uint8_t> code;
    uint32_t code_base = 0;
    uint32_t entry = 0;
    std::vector<InSource> source;  // for each instruction
    // Its globals, which its stack follows. No address of the real one's is among them.
    std::vector<uint8_t> memory;
    uint64_t memory_base = 0;
    std::vector<Alias> aliases;
    std::map<uint64_t, uint64_t> functions;  // by their real address
};

class TwinPath final : public Path {
public:
    using Path::Path;

    const std::vector<Pace>& steps() const override { return own_steps; }
    const CallLists& callers() const override { return own_callers; }
    uint64_t register_at(size_t step, uint32_t index) const override {
        return registers.word_at(index * Past::kWordBytes, step);
    }
    void read(size_t step, Moment moment, uint64_t address,
              std::span<uint8_t> target) const override;
    void find_unset(size_t since, size_t step, uint64_t address,
                    std::span<uint8_t> flags) const override;
    // None for the twin's own memory.
    std::optional<uint64_t> real_address(uint64_t address) const;

    // So many of its steps stand for so many of the real one's.
    size_t checked_steps = 0, real_steps = 0;
    // Its later steps lead to where the run left the real one, if they end on the same line.
    bool arrives = false;

    // The moments of these are its steps, and the marks say which bytes were stored.
    Past registers, memory;
    Past stores;  // to shared memory. They hold until its next call
    std::vector<Pace> own_steps;
    std::vector<uint32_t> calls;  // among its steps
    CallLists own_callers;
    Range own;
    std::vector<TwinImage::Alias> aliases;
};

// The history must be of a run's first chapter.
std::unique_ptr<TwinPath> follow_twin(std::shared_ptr<const History> history, size_t track,
                                      const TwinImage& image);

}  // namespace km::debug
