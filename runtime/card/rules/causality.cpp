#include "card/rules/causality.hpp"
#include "card/rules/watch.hpp"

namespace km {
namespace {

const Watch<Causality> kWatch{Watcher::kCausality};

uint64_t key_of(uint64_t core, uint64_t lane, uint64_t channel) {
    return core << 40 | lane << 8 | channel;
}

}  // namespace

Lane Causality::lane_of(const Cpu& cpu, uint32_t noc) {
    std::optional<Lane>& lane = lanes_[cpu.core->index][cpu.role * kNocs + noc];
    if (!lane) lane = lanes_used_++;
    return *lane;
}

uint64_t Causality::mark_moment(const Core& core) {
    VectorClock& moments = cores_[core.index].moments;
    moments.raise(core.index, moments[core.index] + 1);
    return moments[core.index];
}

uint64_t Causality::last_signal_at(uint32_t core, Lane lane, uint32_t channel) const {
    const auto found = signals_.find(key_of(core, lane, channel));
    return found == signals_.end() ? 0 : found->second;
}

void Causality::on_issued(const Transfer& transfer) {
    if (transfer.kind == Transfer::kRead || transfer.nodes.empty()) return;
    const uint32_t sender = transfer.cpu->core->index;
    Knowledge& known = cores_[sender];
    known.issued.raise(lane_of(*transfer.cpu, transfer.noc), transfer.number);
    if (transfer.nodes.front().kind == Node::kCore) {
        carried_.emplace(transfer.number, std::make_unique<Knowledge>(known));
        if (is_signal(transfer)) last_signal_from_[sender] = transfer.number;
    } else if (is_signal(transfer)) {
        dram_.learn_outcomes(known);
    }
}

// Only a signal passes on what was issued, which can count against its receiver. What has
// finished can only excuse it, so anything that might be polled passes that on.
void Causality::on_landing(const Transfer& transfer, Node node) {
    if (transfer.kind == Transfer::kRead) {
        if (!is_signal(transfer)) return;
        const Knowledge& source = node.kind == Node::kCore ? cores_[node.index] : dram_;
        return cores_[transfer.cpu->core->index].learn_outcomes(source);
    }
    if (node.kind != Node::kCore) return;
    Knowledge& receiver = cores_[node.index];
    if (!is_signal(transfer)) return receiver.learn_outcomes(carried_by(transfer));
    receiver.learn_all(carried_by(transfer));
    const Lane lane = lane_of(*transfer.cpu, transfer.noc);
    receiver.seen.raise(lane, transfer.number);
    signals_[key_of(node.index, lane, transfer.channel)] = transfer.number;
}

void Causality::on_barrier_passed(Cpu& cpu, abi::Barrier barrier, uint32_t noc) {
    if (barrier != abi::kWrites) return;
    Knowledge& known = cores_[cpu.core->index];
    const Lane lane = lane_of(cpu, noc);
    known.landed.raise(lane, known.issued[lane]);
}

void Causality::on_command_issued(const Command& command) {
    // A load returns only when every kernel has reached its command loop.
    if (command.sequence == 1) {
        for (const Knowledge& core : cores_) dispatcher_.learn_outcomes(core);
    }
    commands_[command.handle].given = dispatcher_;
}

void Causality::on_command_taken(Cpu& cpu, const Command& command) {
    if (std::exchange(last_command_[cpu.core->index], command.handle) == command.handle) return;
    cores_[cpu.core->index].learn_outcomes(commands_.at(command.handle).given);
}

void Causality::on_core_reported(Core& core, const Command& command) {
    const Knowledge& known = cores_[core.index];
    Knowledge& gathered = commands_.at(command.handle).gathered;
    gathered.learn_outcomes(known);
    // A core's report waits for its writes to land.
    for (const std::optional<Lane> lane : lanes_[core.index]) {
        if (lane) gathered.landed.raise(*lane, known.issued[*lane]);
    }
}

void Causality::on_command_complete(const Command& command) {
    dispatcher_.learn_outcomes(commands_.extract(command.handle).mapped().gathered);
}

}  // namespace km
