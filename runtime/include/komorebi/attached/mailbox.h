// What the host and one core's kernels share, at the top of that core's room for code.
// The host's view of it is komorebi/_attached/ttnn_child/mailbox.py; each build compares the two.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "komorebi/device/km_command.hpp"

namespace km::attached {

constexpr uint32_t kCpus = 5;
constexpr uint32_t kSlots = 64;
constexpr uint32_t kListedTensors = 63;
constexpr uint32_t kGo = 0x6B6D676F;
// In a CPU's count of finished commands: it will finish no more.
constexpr uint32_t kClosed = 1u << 31;

enum State : uint32_t { kAbsent, kRunning, kReturned };
enum Wait : uint32_t { kNone, kCommand, kRoom, kData, kReads, kWrites, kSemaphore, kSpin };
enum Reason : uint32_t { kNoReason, kStop, kDeadline, kTimeout, kBadItem };

struct Control {
    uint32_t go;
    uint32_t stop;     // a Reason
    uint32_t gave_up;  // written by the kernels
    uint32_t core;
    uint32_t salt;  // differs from run to run, so that an old letter is not taken for a new one
    uint32_t unused[7];
    uint64_t wait_limit, idle_limit;  // cycles, or 0
};

struct Status {
    uint32_t state, wait, buffer, sequence, taken;
    uint32_t clock;  // when it started, and then when it returned
    uint32_t reason;
    char where[20];
};

// One event of a traced command. The CPU stands still until `read` is `number`.
struct Note {
    uint32_t number, read;
    uint32_t what;   // a byte each for the Event, the Wait and the buffer
    uint32_t pages;  // in the low 11 bits; above them, the first one's address
    uint32_t clock;
};

struct Receipt {
    uint32_t finished_at[kCpus];
    uint32_t result, taken_at, unused;
};

struct TensorList {
    uint32_t count;
    uint32_t is_partial;
    struct {
        uint32_t address, pages;
    } entries[kListedTensors];
};

struct Mailbox {
    uint32_t canary[16];  // code that grows into the mailbox overwrites this first
    Control control;
    uint32_t finished[8];
    Status status[kCpus];
    Note notes[kCpus];
    uint32_t unused[3];
    uint32_t ports[128];
    uint32_t library[128];
    TensorList tensors;
    Receipt receipts[kSlots];
    // A command's 13 words, a stamp and a checksum: the host's writes may land in any order.
    uint32_t letters[kSlots][16];
};

#if defined(COMPILE_FOR_TRISC)
constexpr uint32_t kCpu = 2 + COMPILE_FOR_TRISC;
#else
constexpr uint32_t kCpu = NOC_INDEX;
#endif

inline volatile Mailbox& mailbox() { return *reinterpret_cast<volatile Mailbox*>(KM_MAILBOX); }
inline volatile Status& status() { return mailbox().status[kCpu]; }

// Orders this CPU's stores, and drops what Blackhole has cached of L1.
inline void fence() { asm volatile("fence" ::: "memory"); }

inline uint32_t clock() {
    return *reinterpret_cast<volatile uint32_t*>(RISCV_DEBUG_REG_WALL_CLOCK_L);
}

// Shows the host what this CPU waits for, as long as it lives.
struct Waiting {
    explicit Waiting(Wait wait, uint32_t buffer = 0) {
        status().buffer = buffer;
        status().wait = wait;
    }
    ~Waiting() { status().wait = kNone; }
};

}  // namespace km::attached
