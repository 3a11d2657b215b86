#include "card/replay/replay.hpp"

#include <stdexcept>

namespace km {

Replay::Replay(const Journal& journal)
    : machine(std::make_shared<Memory>(journal.contents()->memory), journal.contents()->program,
              journal.contents()->options),
      contents_(journal.contents()),
      last_turn_(journal.turns()),
      calls_(contents_->calls.size()) {}

void Replay::repeat_calls() {
    while (calls_made_ < calls_ && contents_->calls[calls_made_].turn == machine.turns()) {
        contents_->calls[calls_made_++].repeat(*this);
    }
}

bool Replay::take_turn() {
    repeat_calls();
    const uint64_t turn = machine.turns();
    if (turn == last_turn_) return false;
    machine.dispatcher.ended.clear();
    machine.printed.clear();
    machine.advance(1, waiting_, until_);
    if (machine.turns() == turn) throw std::logic_error("a replay has ended before its run did");
    return true;
}

bool Replay::advance(uint64_t effort) {
    const uint64_t enough = machine.effort_spent() + effort;
    while (take_turn()) {
        if (machine.effort_spent() >= enough) return true;
    }
    return false;
}

void Replay::go_on(bool waiting, Cycle until) {
    waiting_ = waiting;
    until_ = until;
}

void Replay::write(uint32_t address, const uint8_t* pages) {
    const Tensor& tensor = *machine.memory->tensor_at(address);
    machine.memory->write(tensor, pages);
    if (on_host_write) on_host_write(tensor);
}

}  // namespace km
