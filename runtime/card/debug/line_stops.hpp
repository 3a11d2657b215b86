// Which of a CPU's instructions the debugger stops at: the first of each line, each time round.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace km::debug {

// Where an instruction is in the learner's own source. The host makes one for each.
struct InSource {
    uint32_t line;     // a number for its line, with the inlined calls that led there
    uint8_t level;     // how many of the learner's functions those are; 0 in a library's
    uint8_t is_own;    // it is not inlined from a library
    uint8_t is_entry;  // of one of the learner's functions
    uint8_t may_stop;
    bool operator==(const InSource&) const = default;
};

class LineStops {
public:
    // `depth` counts its callers. It may be told only of where lines change, and of jumps.
    bool stops_at(const InSource& place, uint32_t pc, size_t depth) {
        if (depth + 1 < calls_.size()) frames_.resize(calls_[depth + 1].first_frame);
        calls_.resize(depth + 1, {frames_.size()});
        Call& call = calls_[depth];
        if (place.is_entry) {
            call = {call.first_frame};
            frames_.resize(call.first_frame);
        }
        if (place.level == 0) return false;
        frames_.resize(call.first_frame + place.level);
        const bool in_library = !place.is_own && !call.last.is_own && place.line == call.last.line;
        if (pc <= call.last_pc && !in_library) {
            const size_t of_loop = call.first_frame + std::min(place.level, call.last.level) - 1;
            for (size_t frame = of_loop; frame < frames_.size(); ++frame) frames_[frame].clear();
        }
        call.last = place;
        call.last_pc = pc;
        std::vector<uint32_t>& seen = frames_.back();
        if (!place.may_stop || std::ranges::find(seen, place.line) != seen.end()) return false;
        seen.push_back(place.line);
        return true;
    }

private:
    struct Call {
        size_t first_frame = 0;
        InSource last{};
        uint32_t last_pc = 0;
    };

    std::vector<Call> calls_;
    // For each function, inlined or not: the lines that it has been at in this turn of its loop.
    std::vector<std::vector<uint32_t>> frames_;
};

}  // namespace km::debug
