// What each core can know, whatever the timing: vector clocks that travel with transfers and
// commands. A race is two things of which neither is known to the other.
#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

#include "card/machine.hpp"

namespace km {

class VectorClock {
public:
    uint64_t operator[](uint32_t index) const {
        return index < values_.size() ? values_[index] : 0;
    }
    void raise(uint32_t index, uint64_t value) {
        if (index >= values_.size()) values_.resize(index + 1);
        values_[index] = std::max(values_[index], value);
    }
    void merge(const VectorClock& other) {
        if (other.values_.size() > values_.size()) values_.resize(other.values_.size());
        for (size_t index = 0; index < other.values_.size(); ++index) {
            values_[index] = std::max(values_[index], other.values_[index]);
        }
    }

private:
    std::vector<uint64_t> values_;
};

// A lane is one mover's writes and increments on one NoC.
using Lane = uint32_t;

struct Knowledge {
    // By lane, the number of the last transfer known to have been issued, to have arrived
    // somewhere, and to have landed with all before it.
    VectorClock issued, seen, landed;
    // By core, the last of its marked moments that is known.
    VectorClock moments;

    void learn_outcomes(const Knowledge& other) {
        seen.merge(other.seen);
        landed.merge(other.landed);
        moments.merge(other.moments);
    }
    void learn_all(const Knowledge& other) {
        issued.merge(other.issued);
        learn_outcomes(other);
    }
};

// It is told first, so rules see what is known once a thing has happened.
class Causality final : public Observer {
public:
    using Observer::Observer;

    // A transfer small enough to be a flag, which says "go on" to whoever sees it.
    static bool is_signal(const Transfer& transfer) { return transfer.bytes <= 64; }

    Lane lane_of(const Cpu& cpu, uint32_t noc);
    const Knowledge& known_to(const Core& core) const { return cores_[core.index]; }
    // What the sender knew. Only for a write to L1 that has yet to finish landing.
    const Knowledge& carried_by(const Transfer& transfer) const {
        return *carried_.at(transfer.number);
    }
    // Numbers this moment on a core, so that others can be asked whether they know of it.
    uint64_t mark_moment(const Core& core);
    // The last signal of that lane and channel to land on that core.
    uint64_t last_signal_at(uint32_t core, Lane lane, uint32_t channel) const;
    uint64_t last_signal_from(const Core& core) const { return last_signal_from_[core.index]; }

    // Messages to and from the X280 cores, which are taken to know what the dispatcher does.
    void on_port_send(Cpu& cpu, const PortLetter&) override {
        dispatcher_.learn_outcomes(known_to(*cpu.core));
    }
    void on_port_received(Cpu& cpu, const PortLetter&) override {
        cores_[cpu.core->index].learn_outcomes(dispatcher_);
    }

    void on_issued(const Transfer& transfer) override;
    void on_landing(const Transfer& transfer, Node node) override;
    void on_landed(const Transfer& transfer) override { carried_.erase(transfer.number); }
    void on_barrier_passed(Cpu& cpu, abi::Barrier barrier, uint32_t noc) override;
    void on_command_issued(const Command& command) override;
    void on_command_taken(Cpu& cpu, const Command& command) override;
    void on_core_reported(Core& core, const Command& command) override;
    void on_command_complete(const Command& command) override;

private:
    struct CommandKnowledge {
        Knowledge given, gathered;
    };
    static constexpr uint32_t kLanesOfCore = 2 * kNocs;

    std::array<Knowledge, kCores> cores_;
    Knowledge dispatcher_, dram_;
    std::map<uint64_t, CommandKnowledge> commands_;
    std::array<uint64_t, kCores> last_command_{}, last_signal_from_{};
    std::unordered_map<uint64_t, std::unique_ptr<Knowledge>> carried_;
    std::unordered_map<uint64_t, uint64_t> signals_;
    // Numbered as they are first used, which keeps the clocks short.
    std::array<std::array<std::optional<Lane>, kLanesOfCore>, kCores> lanes_;
    Lane lanes_used_ = 0;
};

}  // namespace km
