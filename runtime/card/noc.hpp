// The two networks on chip. A transfer's times are settled when it is issued, and its bytes
// move when those times come.
#pragma once

#include <array>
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
    void barrier(Cpu& cpu);
    void page_address(Cpu& cpu);

    // When everything that this core has issued so far will have landed.
    Cycle all_landed(const Core& core) const;

private:
    // One mover's use of one NoC.
    struct Lane {
        std::array<Cycle, 4> done{};  // by abi::Barrier
        Cycle last_landing = 0;
    };
    struct Mover {
        std::array<Lane, kNocs> lanes;
        std::array<PageRequest, 8> recent_pages;
        uint32_t pages_requested = 0;
    };

    Mover& mover_of(const Cpu& cpu) { return movers_[cpu.core->index][cpu.role]; }
    void describe(Transfer& transfer, Cpu& cpu, abi::Call call);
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
