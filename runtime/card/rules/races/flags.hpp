// Which words are flags, and the signals that pass through them.
#pragma once

#include <map>

#include "card/rules/races/doubts.hpp"
#include "card/rules/races/shadow.hpp"

namespace km::races {

// Semaphores, and the words of the libraries, are flags from the start. Any other word becomes one
// when it is first waited for, polled or changed atomically. Flags have no races of their own.
class Flags {
public:
    // Semaphores, ports, and the libraries' words.
    static constexpr Range kOfRuntime{abi::kSemaphoreBase, abi::kLibraryBase + abi::kLibraryBytes};

    Flags(Machine& machine, Causality& causality, Histories& histories, Shadow& shadow,
          Doubts& doubts)
        : machine_(machine),
          causality_(causality),
          histories_(histories),
          shadow_(shadow),
          doubts_(doubts) {}

    bool is_declared(Space space, uint64_t address) const {
        return space.is_l1() &&
               (kOfRuntime.contains(address) || machine_.program.signal_words.contains(address));
    }
    // A word that others have written singly, and that may yet turn out to be a flag.
    struct Candidate {
        Flag flag;
        Moment last;  // when the last of those writes was issued
    };

    bool has(Space space, uint64_t address) const {
        return is_declared(space, address) || shadow_.flag_at(space, address);
    }
    // It is one from now on.
    Flag& at(Space space, uint64_t address) {
        Flag* flag = shadow_.flag_at(space, address);
        return flag ? *flag : add(space, address / 4 * 4);
    }
    void make(Space space, Range bytes) {
        for (uint64_t word = bytes.begin / 4 * 4; word < bytes.end; word += 4) at(space, word);
    }

    // Calls `visit(word, flag)` for each flag in those bytes, in order.
    template <typename Visit>
    void for_each(Space space, Range bytes, Visit visit) {
        if (bytes.size() == 4 && bytes.begin % 4 == 0) {
            if (has(space, bytes.begin)) visit(bytes.begin, at(space, bytes.begin));
            return;
        }
        for (const Range declared : {kOfRuntime, machine_.program.signal_words}) {
            if (space.is_l1() && bytes.overlaps(declared)) make(space, bytes.common(declared));
        }
        auto& flags = flags_[space.index];
        for (auto next = flags.lower_bound(bytes.begin / 4 * 4);
             next != flags.end() && next->first < bytes.end; ++next) {
            visit(next->first, next->second);
        }
    }

    void land(const Transfer& transfer, Node node);

private:
    Flag& add(Space space, uint64_t word);
    Signal signal_of(const Transfer& write, Node node, uint64_t word);
    void note_candidate(const Transfer& write, Node node);
    void recall(Flag& flag, const Deed& write, uint64_t word);
    Signal over_the_noc(Clock known, const Lane& lane, Stream* stream, Count vouched);

    Machine& machine_;
    Causality& causality_;
    Histories& histories_;
    Shadow& shadow_;
    Doubts& doubts_;
    std::array<std::map<uint64_t, Flag>, Space::kAll> flags_;
    std::array<std::map<uint64_t, Candidate>, kCores> candidates_;
};

}  // namespace km::races
