// Tells the host of each buffer call, in a run that is traced and has no rehearsal.
#pragma once

#include "komorebi/attached/mailbox.h"

namespace km::attached {

enum Event : uint32_t { kTake, kFinish, kBlock, kWake, kReserve, kPush, kGranted, kPop };

#if defined(COMPILE_FOR_TRISC)
constexpr bool kFills = kCpu == 4, kDrains = kCpu == 2;
#else
constexpr bool kFills = true, kDrains = true;
#endif

inline bool is_traced() {
    if (KM_TRACED_COMMANDS == 0) return false;
    return KM_PLAIN || (status().sequence && status().taken <= KM_TRACED_COMMANDS);
}

__attribute__((noinline)) inline void hand_to_host(uint32_t what, uint32_t pages) {
    volatile Note& note = mailbox().notes[kCpu];
    const uint32_t number = note.number + 1;
    note.what = what;
    note.pages = pages;
    note.clock = clock();
    fence();
    note.number = number;
    while (note.read != number && !mailbox().control.stop) fence();
}

inline void note(Event event, Wait wait = kNone, uint32_t buffer = 0, uint32_t pages = 0) {
    if (is_traced()) hand_to_host(event | wait << 8 | buffer << 16, pages & 0x7FF);
}

// With the address of this CPU's end of the buffer.
inline void note_pages([[maybe_unused]] Event event, [[maybe_unused]] uint32_t cb,
                       [[maybe_unused]] uint32_t pages) {
#if !defined(TRISC_MATH)
    const bool fills = event == kReserve || event == kPush;
    if (!(fills ? kFills : kDrains) || !is_traced()) return;
    const auto& buffer = get_local_cb_interface(cb);
    uint32_t address = fills ? buffer.fifo_wr_ptr : buffer.fifo_rd_ptr;
#if defined(COMPILE_FOR_TRISC)
    address *= 16;
    if (event == kPush) ckernel::tensix_sync();  // the host is about to copy the pages
#endif
    hand_to_host(event | cb << 16, address << 11 | (pages & 0x7FF));
#endif
}

}  // namespace km::attached
