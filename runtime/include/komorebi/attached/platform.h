// All that komorebi/device/ needs beyond tt-metal's calls, on a real core: every wait polls.
#pragma once

#include "komorebi/attached/mailbox.h"
#include "komorebi/attached/notes.h"
#include "komorebi/device/km_marks.hpp"

namespace km::attached {

inline bool give_up(Reason reason, const char* where) {
    if (status().reason == kNoReason) {
        for (uint32_t at = 0; at + 1 < sizeof(Status::where) && where[at]; ++at) {
            status().where[at] = where[at];
        }
        status().reason = reason;
    }
    mailbox().control.gave_up = true;
    return false;
}

// Why a wait that is not over must end all the same. Not inlined: kernels wait in many places.
class Patience {
public:
    explicit Patience(uint64_t cycles) : limit_(cycles) {}

    __attribute__((noinline)) Reason ended() {
        const uint32_t now = clock();
        waited_ += now - last_;
        last_ = now;
        if (mailbox().control.gave_up) return kStop;
        if (const uint32_t stop = mailbox().control.stop) return static_cast<Reason>(stop);
        return limit_ && waited_ >= limit_ ? kTimeout : kNoReason;
    }

private:
    uint64_t limit_, waited_ = 0;
    uint32_t last_ = clock();
};

// Gives up after `limits` times the run's wait limit.
template <typename Ready>
bool wait_until(Ready ready, Wait wait, const char* where, uint32_t buffer, uint32_t limits,
                uint32_t pages = 0) {
    fence();
    if (ready()) return true;
    note(kBlock, wait, buffer, pages);
    const Waiting waiting(wait, buffer);
    Patience patience(mailbox().control.wait_limit * (limits ? limits : 1));
    do {
        if (const Reason reason = patience.ended()) return give_up(reason, where);
        fence();
    } while (!ready());
    note(kWake, wait, buffer, pages);
    return true;
}

inline bool open_letter(uint32_t position, km_command_t& command) {
    constexpr uint32_t kWords = 13;
    fence();
    const volatile uint32_t* letter = mailbox().letters[position % kSlots];
    uint32_t sum = mailbox().control.salt + position;
    if (letter[kWords] != sum) return false;
    uint32_t words[kWords];
    for (uint32_t at = 0; at < kWords; ++at) {
        words[at] = letter[at];
        sum = sum * 0x9E3779B1 + words[at];
    }
    if (letter[kWords + 2] != sum) return false;
    command = {};
    uint32_t* const fields[kWords] = {&command.sequence, &command.hdr, &command.group, &command.a0,
                                      &command.a1,       &command.a2,  &command.a3,    &command.a4,
                                      &command.a5,       &command.a6,  &command.a7,    &command.a8,
                                      &command.a9};
#pragma GCC unroll 13
    for (uint32_t at = 0; at < kWords; ++at) *fields[at] = words[at];
    return true;
}

// What this CPU has started is over once this returns.
inline void settle() {
#if !defined(COMPILE_FOR_TRISC)
    noc_async_write_barrier();
    noc_async_atomic_barrier();
#elif COMPILE_FOR_TRISC == 2
    ckernel::tensix_sync();
#endif
}

// A compute CPU's own count is ahead of the register, which its coprocessor writes later.
inline uint16_t pushed(uint32_t cb) {
#if defined(TRISC_PACK)
    return get_local_cb_interface(cb).tiles_received;
#elif defined(TRISC_MATH)
    return 0;
#else
    return *get_cb_tiles_received_ptr(cb);
#endif
}
inline uint16_t popped(uint32_t cb) {
#if defined(TRISC_UNPACK)
    return get_local_cb_interface(cb).tiles_acked;
#elif defined(TRISC_MATH)
    return 0;
#else
    return *get_cb_tiles_acked_ptr(cb);
#endif
}
inline uint32_t full_pages(uint32_t cb) { return static_cast<uint16_t>(pushed(cb) - popped(cb)); }

struct BufferPlan {
    uint32_t address, page_bytes, pages;
};

// From the host, because the math CPU has no table of buffers. All 0 if it is not declared.
constexpr BufferPlan planned(uint32_t cb) {
#define KM_BUFFER(index, ...) \
    case index: return {__VA_ARGS__};
    switch (cb) {
        KM_BUFFERS
        default: return {};
    }
#undef KM_BUFFER
}

// Whether that many pages lie between this CPU's pointer and the buffer's end.
inline bool fit(uint32_t cb, uint32_t pages, bool for_room) {
    if (cb >= 64 || !(KM_BUFFER_MASK >> cb & 1)) return false;
#if defined(TRISC_MATH)
    return true;
#else
    const auto& buffer = get_local_cb_interface(cb);
    const uint32_t left = buffer.fifo_limit - (for_room ? buffer.fifo_wr_ptr : buffer.fifo_rd_ptr);
    return uint64_t{pages} * buffer.fifo_page_size <= left;
#endif
}

}  // namespace km::attached

namespace km::platform {

inline uint32_t core() { return attached::mailbox().control.core; }

inline void spin(uint32_t cycles) {
    // In two halves, so that the difference of two clock readings cannot wrap past its target.
    for (const uint32_t part : {cycles / 2, cycles - cycles / 2}) {
        const uint32_t start = attached::clock();
        while (attached::clock() - start < part) {
        }
    }
}

inline uint32_t wall() { return attached::clock(); }

// False once the run ends.
inline bool take_command(km_command_t& command) {
    using namespace attached;
    const uint32_t position = status().taken;
    const Waiting waiting(kCommand);
    Patience patience(mailbox().control.idle_limit);
    do {
        const Reason reason = patience.ended();
        if (reason == kTimeout) return attached::give_up(reason, "command");
        if (reason != kNoReason) return false;
    } while (!open_letter(position, command));
    if (kCpu == KM_FIRST_CPU) mailbox().receipts[position % kSlots].taken_at = attached::clock();
    status().sequence = command.sequence;
    status().taken = position + 1;
    note(kTake);
    return true;
}

inline void finish_command(bool report, uint32_t result) {
    using namespace attached;
    const uint32_t taken = status().taken;
    const uint32_t before = mailbox().finished[kCpu];
    if (report) settle();
    note(kFinish);
    fence();
    status().sequence = 0;
    if (!report || mailbox().control.gave_up || (before & kClosed)) {
        mailbox().finished[kCpu] = before | kClosed;
        return;
    }
    volatile Receipt& receipt = mailbox().receipts[(taken - 1) % kSlots];
    if (kCpu == 1) receipt.result = result;
    receipt.finished_at[kCpu] = attached::clock();
    fence();
    mailbox().finished[kCpu] = taken & ~kClosed;
}

// Refuses a bad request and ends this core's kernels. Only the virtual card reports the numbers.
inline bool give_up(const char* where, uint32_t = 0, uint32_t = 0, uint32_t = 0) {
    return attached::give_up(attached::kBadItem, where);
}
inline void mark(detail::Mark, uint32_t = 0, uint32_t = 0, uint32_t = 0) {}
inline void time_turn() {}
inline void time_binning(uint32_t) {}
inline void time_fetching() {}

constexpr uint32_t buffer_address(uint32_t cb) { return attached::planned(cb).address; }
constexpr uint32_t buffer_page_bytes(uint32_t cb) { return attached::planned(cb).page_bytes; }
constexpr uint32_t buffer_pages(uint32_t cb) { return attached::planned(cb).pages; }

// These give up, and return false, after `limits` times the run's wait limit.
inline bool wait_room(uint32_t cb, uint32_t pages, uint32_t limits) {
    if (!attached::fit(cb, pages, true)) return give_up("room");
    const uint32_t most = buffer_pages(cb) - pages;
    const auto ready = [=] { return attached::full_pages(cb) <= most; };
    if (!attached::wait_until(ready, attached::kRoom, "room", cb, limits, pages)) return false;
    attached::note_pages(attached::kReserve, cb, pages);
    return true;
}
inline bool wait_data(uint32_t cb, uint32_t pages, uint32_t limits) {
    if (!attached::fit(cb, pages, false)) return give_up("data");
    const auto ready = [=] { return attached::full_pages(cb) >= pages; };
    const bool arrived = attached::wait_until(ready, attached::kData, "data", cb, limits, pages);
    if (arrived) attached::note_pages(attached::kGranted, cb, pages);
    attached::fence();  // the caller may read the pages
    return arrived;
}
inline bool wait_at_least(uint32_t address, uint32_t value, uint32_t limits,
                          const char* where = nullptr) {
    const auto ready = [=] { return *reinterpret_cast<volatile uint32_t*>(address) >= value; };
    return attached::wait_until(ready, attached::kSemaphore, where ? where : "semaphore", 0,
                                limits);
}
// Until one of `count` words is not as in `seen`; with `cycles`, for no longer than that.
inline bool wait_change(uint32_t address, const uint32_t* seen, uint32_t count, const char* where,
                        uint32_t cycles = 0) {
    const uint32_t start = attached::clock();
    const auto ready = [=] {
        for (uint32_t at = 0; at < count; ++at) {
            if (reinterpret_cast<volatile uint32_t*>(address)[at] != seen[at]) return true;
        }
        return cycles && attached::clock() - start >= cycles;
    };
    return attached::wait_until(ready, attached::kSpin, where ? where : "spin", 0, 1);
}

// For a kernel that polls several buffers: note the moves, poll, and if none was ready, wait.
inline uint32_t buffer_moves() {
    uint32_t moves = 0;
    for (auto left = KM_BUFFER_MASK; left; left &= left - 1) {
        moves += attached::pushed(__builtin_ctzll(left)) + attached::popped(__builtin_ctzll(left));
    }
    return moves;
}
inline bool wait_buffer_move(uint32_t seen, uint32_t cb, uint32_t, bool for_room,
                             const char* where = nullptr) {
    const auto ready = [=] { return buffer_moves() != seen; };
    if (!where) where = for_room ? "room" : "data";
    return attached::wait_until(ready, for_room ? attached::kRoom : attached::kData, where, cb, 1);
}
// Pushed and not yet popped.
inline uint32_t buffer_full_pages(uint32_t cb) { return attached::full_pages(cb); }

// None if no tensor starts there. One that the list had no room for is not checked.
inline uint32_t tensor_pages(uint32_t address) {
    const volatile attached::TensorList& list = attached::mailbox().tensors;
    for (uint32_t at = 0, count = list.count; at < count; ++at) {
        if (list.entries[at].address == address) return list.entries[at].pages;
    }
    return list.is_partial ? UINT32_MAX : 0;
}

constexpr uint32_t port_address(uint32_t port) {
    return KM_MAILBOX + offsetof(attached::Mailbox, ports) + port * 16;
}

// L1 words for broadcast and routed messages. They are zero at load.
constexpr uint32_t kLibraryBytes = sizeof(attached::Mailbox::library);
constexpr uint32_t library_address() { return KM_MAILBOX + offsetof(attached::Mailbox, library); }

#if !defined(COMPILE_FOR_TRISC)
constexpr uint32_t kCores = 120;
inline uint64_t noc_address(uint32_t core, uint32_t address) {
    static constexpr uint8_t kXs[] = {KM_NOC_XS};
    static constexpr uint8_t kYs[] = {KM_NOC_YS};
    return get_noc_addr(kXs[core % 12], kYs[core / 12], address);
}
#endif

}  // namespace km::platform
