// The state of one Tensix core and its five CPUs.
#pragma once

#include <array>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "card/cpu/hart.hpp"
#include "card/paged_bytes.hpp"
#include "card/program.hpp"
#include "card/spin_probe.hpp"
#include "card/trace.hpp"
#include "include/komorebi/virtual/abi.h"

namespace km {

struct Core;

// What a CPU is waiting for.
struct Wait {
    WaitKind kind = WaitKind::kNone;
    uint32_t index = 0;  // the buffer, or an abi::WordTest
    uint32_t count = 0;  // the pages, or the value awaited
    Range watched;       // the L1 bytes whose change wakes it
    bool on_any_buffer = false;
    uint32_t patience = 0;       // in wait limits; with 0 it never gives up
    const char* note = nullptr;  // for kCompute: completes "unpack waits ..."
    std::string_view where;      // a library's name for it, which a give-up records
    // Set by the machine.
    Site site = kNoSite;
    Cycle limit = kNever;
};

struct GiveUp {
    std::string code;  // "stop", "deadline", "timeout" or "bad_item"
    std::string where;
    std::array<uint32_t, 3> numbers{};
};

enum class CpuState : uint8_t {
    kAbsent,
    kRunning,
    kBlocked,
    kOverdue,  // in a long loop, in a command that is already known to miss its deadline
    kReturned,
    kHalted,  // its core made a mistake
};

struct Cpu : Hart<uint32_t> {
    Core* core = nullptr;
    Role role = kReader;
    uint16_t image = 0;
    CpuState state = CpuState::kAbsent;
    Wait wait;
    bool scheduled = false;
    bool repeats_call = false;
    SpinProbe probe;
    bool has_sfpi_batch = false;  // instructions that it has issued, and that have yet to run
    Site earlier_site = kNoSite;  // while they run, it stands for where the CPU is

    uint64_t command = 0;  // the handle whose body it is in
    uint64_t commands_taken = 0;
    std::optional<GiveUp> gave_up;

    // Each CPU has its own pointers, as offsets into the buffer; only the counts are shared.
    std::array<uint32_t, kBuffers> write_offset{}, read_offset{};
    uint32_t last_pointed_at = kBuffers;  // the buffer, which tells apart those that share memory

    const Part& part() const;
    uint32_t argument(int index) const { return x[10 + index]; }
    void answer(uint64_t value) {
        x[10] = value;
        x[11] = value >> 32;
    }
    bool halted() const { return state == CpuState::kHalted; }
    // Null unless all those bytes are in its local memory.
    uint8_t* local_at(uint32_t address, uint64_t bytes) {
        const bool inside = Range::at(local_base, local.size()).contains(Range::at(address, bytes));
        return inside ? &local[address - local_base] : nullptr;
    }
};

struct Core {
    uint32_t index = 0;
    const Part* part = nullptr;
    PagedBytes* l1 = nullptr;
    std::array<Cpu, kRoles> cpus;

    std::array<uint32_t, kBuffers> pushed{}, popped{};
    uint32_t buffer_moves = 0;
    uint64_t changes = 0;  // to anything that one of its CPUs could be polling
    bool gave_up = false;
    bool halted = false;

    int32_t full_pages(uint32_t buffer) const { return pushed[buffer] - popped[buffer]; }
    uint32_t word(uint32_t address) const { return l1->word(address); }
    // What its CPUs may touch has changed, so they must ask again.
    void close_windows() {
        for (Cpu& cpu : cpus) cpu.readable = cpu.writable = {};
    }
};

inline const Part& Cpu::part() const { return *core->part; }

}  // namespace km
