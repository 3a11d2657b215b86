// The two networks on chip. A transfer's times are settled when it is issued, and its bytes
// move when those times come.
#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <deque>
#include <vector>

#include "card/fabric.hpp"
#include "card/transfer.hpp"

namespace km {

class Machine;

class Noc {
public:
    explicit Noc(Machine& machine) : machine_(machine) {}

    // The kernels' calls.
    void issue(Cpu& cpu, abi::Call call);
    void set_state(Cpu& cpu);
    void barrier(Cpu& cpu);
    void set_id(Cpu& cpu, abi::Call call);
    void id_barrier(Cpu& cpu);
    void poll_id(Cpu& cpu);
    void page_address(Cpu& cpu);

    // When everything that this core has issued so far will have landed.
    Cycle all_landed(const Core& core) const;
    Fabric& fabric() { return fabric_; }

private:
    struct Request {
        uint32_t address_high = 0, bytes = 0, flags = 0;
    };
    // The registers that a `_set_state` call fills, and that every plain transfer fills too.
    struct State {
        Request request;
        bool set = false, length_set = false;
        Site place_changed_at = kNoSite, length_changed_at = kNoSite;
        uint32_t id = 0;  // only a call of its own changes this
    };
    // When the transfers that carry one transaction id will have left, and been answered.
    struct IdTimes {
        Cycle sent = 0, answered = 0;
    };
    // One mover's use of one NoC.
    struct Lane {
        void expect_answer(abi::Barrier barrier, uint32_t id, Cycle time) {
            done[barrier] = std::max(done[barrier], time);
            ids[id].answered = std::max(ids[id].answered, time);
            unawaited[barrier].set(id);
        }

        std::array<Cycle, 5> done{};  // by abi::Barrier
        // Likewise, the ids of the transfers that no barrier has waited for.
        std::array<std::bitset<abi::kTransactionIds>, 5> unawaited;
        std::array<IdTimes, abi::kTransactionIds> ids;
        Cycle last_landing = 0;
        bool holds_path = false;  // its last write was a linked multicast
        State read_state, write_state;
    };
    struct Mover {
        std::array<Lane, kNocs> lanes;
        std::array<PageRequest, 8> recent_pages;
        uint32_t pages_requested = 0;
    };

    Mover& mover_of(const Cpu& cpu) { return movers_[cpu.core->index][cpu.role]; }
    Request through_state(Transfer& transfer, Cpu& cpu, abi::Call call);
    void describe(Transfer& transfer, Cpu& cpu, abi::Call call);
    bool has_passed(Cpu& cpu, WaitKind kind, Cycle time);
    void pass_id_barrier(Cpu& cpu, abi::IdBarrier barrier, uint32_t noc, uint32_t id);
    void time_read(uint64_t slot);
    void time_write(uint64_t slot);
    void send(uint64_t slot);
    void land(uint64_t slot);
    void record(EventKind kind, Cycle time, const Transfer& transfer, Node node);

    Machine& machine_;
    std::vector<std::array<Mover, 2>> movers_{kCores};
    Fabric fabric_;
    std::deque<Transfer> transfers_;
    std::vector<uint64_t> free_slots_;
    uint64_t issued_ = 0;
};

}  // namespace km
