// What the CPUs of one Tensix core, or of one X280 cluster, did in one chapter of a run.
#pragma once

#include <unordered_map>

#include "card/chip.hpp"
#include "card/debug/past.hpp"

namespace km::debug {

// Numbers the lists of calls that have not returned. The empty one is 0.
class CallLists {
public:
    uint32_t with(uint32_t list, uint32_t call) {
        const auto [found, is_new] = known_.try_emplace(uint64_t{list} << 32 | call, all_.size());
        if (is_new) all_.push_back({list, call});
        return found->second;
    }
    template <typename Word>
    uint32_t of(const std::vector<Word>& calls) {
        uint32_t list = 0;
        for (const Word call : calls) list = with(list, call);
        return list;
    }
    uint32_t without_last(uint32_t list) const { return all_[list].first; }
    uint32_t last(uint32_t list) const { return all_[list].second; }

private:
    std::vector<std::pair<uint32_t, uint32_t>> all_{1};
    std::unordered_map<uint64_t, uint32_t> known_;
};

// An instruction. Its `moment` is just before it, and counts the steps of all the CPUs.
struct Pace {
    uint32_t pc;
    uint32_t callers;
    uint32_t depth;  // how many those are
    Moment moment;
    Cycle time;
};

// What passes between a CPU and the rest of the card, besides a call's registers.
struct Exchange {
    enum Kind : uint8_t {
        kLoad,
        kStore,
        kGiven,  // its call wrote those bytes of its own memory
        kUpset,  // something that its code alone does not account for
    };
    uint32_t step;
    Kind kind;
    Range bytes;
    uint64_t value = 0;
};

struct Track {
    // Each register is a word, in DWARF's order: the integers, then the floats.
    uint64_t register_at(uint32_t index, Moment moment) const {
        return registers.word_at(index * Past::kWordBytes, moment);
    }

    std::vector<Pace> steps;
    std::vector<uint32_t> calls;  // those of its steps that are an `ecall`
    std::vector<Exchange> exchanges;
    Past registers;
    Past local;
    Range own;  // its local memory, or an X280 core's stack
};

// Where `History::units` has what.
namespace units {
constexpr uint64_t kPushed = 0, kPopped = 4 * kBuffers;
constexpr uint64_t kDestState = 8 * kBuffers;
struct DestState {
    uint32_t of_math, of_pack;  // the first register
    uint32_t count;             // that each has
    uint32_t formats[2];        // of math's and of pack's
    uint32_t is_wide;
};
constexpr uint64_t kDest = 4096;
}  // namespace units

struct History {
    History() = default;
    History(const History&) = delete;

    // The mark of a version of `shared` that no CPU of these stored. Theirs are 1 << the track.
    static constexpr uint8_t kFromOutside = 0x80;

    const Past& memory_of(const Track& track, uint64_t address) const {
        return !of_threads && track.own.contains(address) ? track.local : shared;
    }

    bool of_threads = false;
    std::vector<Track> tracks;
    Past shared;  // L1, or the cluster's memory as its cores see it
    uint64_t shared_bytes = 0;
    Past units;
    // SFPI's vectors, by handle. `unset` has a bit for each lane that has no value.
    struct Vector {
        std::array<uint32_t, 32> words;
        uint32_t unset;
    };
    std::unordered_map<uint32_t, Vector> vectors;
    CallLists callers;
    bool ends_run = false;  // then each CPU's last step is where it was left, and was not done
    Moment end = 0;
};

}  // namespace km::debug
