// All that a run depends on: the memory and the program that it began with, and the host's calls.
// The card decides the rest, so a `Replay` of these is the same run.
#pragma once

#include <deque>
#include <functional>

#include "card/machine.hpp"

namespace km {

class Replay;

class Journal {
public:
    static constexpr uint64_t kMostCallBytes = 256 << 20;

    // A call is placed by the machine's turns, so the host's speed plays no part.
    struct Call {
        uint64_t turn;
        std::function<void(Replay&)> repeat;
    };
    struct Contents {
        Memory memory;
        Program program;
        RunOptions options;
        std::deque<Call> calls;
    };

    Journal(Memory& memory, const Program& program, const RunOptions& options);

    // Whether a call that holds so many bytes is to be added. Past the bound nothing is kept.
    bool has_room(uint64_t bytes);
    void add(std::function<void(Replay&)> repeat) {
        contents_->calls.push_back({turns_, std::move(repeat)});
    }
    bool advance(Machine& machine, uint64_t effort, bool waiting, Cycle until);
    // The run is over, so what the host does next is no part of it.
    void close() { closed_ = true; }
    void forget() { contents_.reset(); }

    // Null once it has been forgotten.
    std::shared_ptr<const Contents> contents() const { return contents_; }
    uint64_t turns() const { return turns_; }
    uint64_t call_bytes() const { return call_bytes_; }
    uint64_t start_bytes() const { return contents_ ? contents_->memory.held_bytes() : 0; }

private:
    std::shared_ptr<Contents> contents_;
    uint64_t turns_ = 0;
    uint64_t call_bytes_ = 0;
    std::optional<std::pair<bool, Cycle>> manner_;  // of the last `advance`
    bool closed_ = false;
};

// The host changes a machine and its memory only through these, which keep the journal.
namespace host {

void note(Machine& machine, std::function<void(Machine&)> call);

template <typename Call>
auto call(Machine& machine, Call act) {
    note(machine, act);
    return act(machine);
}

bool advance(Machine& machine, uint64_t effort, bool waiting, Cycle until);
const Tensor* allocate(Memory& memory, const TensorSpec& spec, uint32_t l1_floor);
void free(Memory& memory, uint32_t address);
void write(Memory& memory, const Tensor& tensor, const uint8_t* pages);

}  // namespace host
}  // namespace km
