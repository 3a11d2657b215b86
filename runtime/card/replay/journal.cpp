#include "card/replay/journal.hpp"

#include "card/replay/replay.hpp"

namespace km {
namespace {

constexpr uint64_t kBytesOfCall = 160;  // at most, with what the allocator adds

// The journal that is to have this call, if one is.
std::shared_ptr<Journal> with_room(std::shared_ptr<Journal> journal, uint64_t bytes = 0) {
    return journal && journal->has_room(bytes) ? journal : nullptr;
}

}  // namespace

Journal::Journal(Memory& memory, const Program& program, const RunOptions& options) {
    // A run starts by clearing these, so they need not be kept.
    const uint32_t floor = memory.lowest_l1_tensor();
    for (uint32_t core = 0; core < kCores; ++core) memory.l1(core).release_below(floor);
    contents_ = std::make_shared<Contents>(Contents{memory, program, options});
    contents_->memory.journal.reset();
}

bool Journal::has_room(uint64_t bytes) {
    if (closed_ || !contents_) return false;
    call_bytes_ += kBytesOfCall + bytes;
    if (call_bytes_ > kMostCallBytes) forget();
    return contents_ != nullptr;
}

bool Journal::advance(Machine& machine, uint64_t effort, bool waiting, Cycle until) {
    const std::pair manner{waiting, until};
    if (std::exchange(manner_, manner) != manner && has_room(0)) {
        add([=](Replay& replay) { replay.go_on(waiting, until); });
    }
    const bool busy = machine.advance(effort, waiting, until);
    turns_ = machine.turns();
    return busy;
}

namespace host {

void note(Machine& machine, std::function<void(Machine&)> call) {
    if (machine.journal && machine.journal->has_room(0)) {
        machine.journal->add([call = std::move(call)](Replay& replay) { call(replay.machine); });
    }
}

bool advance(Machine& machine, uint64_t effort, bool waiting, Cycle until) {
    return machine.journal->advance(machine, effort, waiting, until);
}

const Tensor* allocate(Memory& memory, const TensorSpec& spec, uint32_t l1_floor) {
    const Tensor* tensor = memory.allocate(spec, l1_floor);
    if (const auto journal = with_room(memory.journal.lock(), spec.name.size())) {
        journal->add([=](Replay& replay) { replay.machine.memory->allocate(spec, l1_floor); });
    }
    return tensor;
}

void free(Memory& memory, uint32_t address) {
    memory.free(address);
    if (const auto journal = with_room(memory.journal.lock())) {
        journal->add([=](Replay& replay) { replay.machine.memory->free(address); });
    }
}

void write(Memory& memory, const Tensor& tensor, const uint8_t* pages) {
    memory.write(tensor, pages);
    const uint64_t bytes = uint64_t{tensor.pages} * tensor.page_bytes;
    if (const auto journal = with_room(memory.journal.lock(), bytes)) {
        journal->add([address = tensor.address, copy = std::vector(pages, pages + bytes)](
                         Replay& replay) { replay.write(address, copy.data()); });
    }
}

}  // namespace host
}  // namespace km
