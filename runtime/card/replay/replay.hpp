// A run again, from its journal, on a machine and a memory of its own.
#pragma once

#include "card/replay/journal.hpp"

namespace km {

// Observers may watch it and count their work with `spend`. They must change nothing else.
class Replay {
public:
    // As far as the run has got by now. The journal must still have its contents.
    explicit Replay(const Journal& journal);

    // These are false, and do nothing, at the end.
    bool take_turn();
    bool advance(uint64_t effort);

    // For the journal's calls.
    void go_on(bool waiting, Cycle until);
    void write(uint32_t address, const uint8_t* pages);

    Machine machine;
    std::function<void(const Tensor&)> on_host_write;  // afterwards

private:
    void repeat_calls();

    const std::shared_ptr<const Journal::Contents> contents_;
    const uint64_t last_turn_;
    const size_t calls_;
    size_t calls_made_ = 0;
    bool waiting_ = false;
    Cycle until_ = kNever;
};

}  // namespace km
