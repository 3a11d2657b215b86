// Comes before every kernel that Tenstorrent's compiler builds.
#pragma once

#include <initializer_list>

#if defined(COMPILE_FOR_TRISC)
#include "api/compute/common.h"
#else
#include "api/dataflow/dataflow_api.h"
#endif
#include "komorebi/attached/platform.h"

// tt-metal builds with -Wall -Werror. Code that the virtual card accepts must build here too.
#pragma GCC diagnostic ignored "-Waddress"
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wbool-compare"
#pragma GCC diagnostic ignored "-Wbool-operation"
#pragma GCC diagnostic ignored "-Wc++20-extensions"
#pragma GCC diagnostic ignored "-Wchar-subscripts"
#pragma GCC diagnostic ignored "-Wcomment"
#pragma GCC diagnostic ignored "-Wint-in-bool-context"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wmisleading-indentation"
#pragma GCC diagnostic ignored "-Woverflow"
#pragma GCC diagnostic ignored "-Wreorder"
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wstrict-aliasing"
#pragma GCC diagnostic ignored "-Wswitch"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#pragma GCC diagnostic ignored "-Wunknown-pragmas"
#pragma GCC diagnostic ignored "-Wunused-but-set-parameter"
#pragma GCC diagnostic ignored "-Wunused-label"
#pragma GCC diagnostic ignored "-Wunused-local-typedefs"
#pragma GCC diagnostic ignored "-Wunused-value"

// tt-metal's own calls, renamed to versions that `run.inspect()` and a trace can see.
#define KM_SHOW_WAIT(name, wait, buffer, parameters, arguments)          \
    inline __attribute__((always_inline)) void km_##name parameters {    \
        const km::attached::Waiting waiting(km::attached::wait, buffer); \
        name arguments;                                                  \
    }

#if defined(COMPILE_FOR_TRISC)
namespace ckernel {
#endif
inline __attribute__((always_inline)) void km_cb_wait_front(uint32_t cb, uint32_t pages) {
    namespace km_ = km::attached;
    const bool blocks = km_::kDrains && km_::is_traced() && km_::full_pages(cb) < pages;
    if (blocks) km_::note(km_::kBlock, km_::kData, cb, pages);
    {
        const km_::Waiting waiting(km_::kData, cb);
        cb_wait_front(cb, pages);
    }
    if (blocks) km_::note(km_::kWake, km_::kData, cb, pages);
    km_::note_pages(km_::kGranted, cb, pages);
}
inline __attribute__((always_inline)) void km_cb_reserve_back(uint32_t cb, uint32_t pages) {
    namespace km_ = km::attached;
    const bool blocks =
        km_::kFills && km_::is_traced() && km_::full_pages(cb) + pages > km_::planned(cb).pages;
    if (blocks) km_::note(km_::kBlock, km_::kRoom, cb, pages);
    {
        const km_::Waiting waiting(km_::kRoom, cb);
        cb_reserve_back(cb, pages);
    }
    if (blocks) km_::note(km_::kWake, km_::kRoom, cb, pages);
    km_::note_pages(km_::kReserve, cb, pages);
}
inline __attribute__((always_inline)) void km_cb_push_back(uint32_t cb, uint32_t pages) {
    km::attached::note_pages(km::attached::kPush, cb, pages);
    cb_push_back(cb, pages);
}
inline __attribute__((always_inline)) void km_cb_pop_front(uint32_t cb, uint32_t pages) {
    km::attached::note_pages(km::attached::kPop, cb, pages);
    cb_pop_front(cb, pages);
}
#define cb_push_back km_cb_push_back
#define cb_pop_front km_cb_pop_front
#define cb_wait_front km_cb_wait_front
#define cb_reserve_back km_cb_reserve_back
#if defined(COMPILE_FOR_TRISC)
}  // namespace ckernel
#else
KM_SHOW_WAIT(noc_async_read_barrier, kReads, 0, (uint8_t noc = noc_index), (noc))
KM_SHOW_WAIT(noc_async_write_barrier, kWrites, 0, (uint8_t noc = noc_index), (noc))
KM_SHOW_WAIT(noc_semaphore_wait, kSemaphore, 0, (volatile tt_l1_ptr uint32_t* word, uint32_t value),
             (word, value))
KM_SHOW_WAIT(noc_semaphore_wait_min, kSemaphore, 0,
             (volatile tt_l1_ptr uint32_t* word, uint32_t value), (word, value))
#define noc_async_read_barrier km_noc_async_read_barrier
#define noc_async_write_barrier km_noc_async_write_barrier
#define noc_semaphore_wait km_noc_semaphore_wait
#define noc_semaphore_wait_min km_noc_semaphore_wait_min
#endif
#undef KM_SHOW_WAIT

void km_kernel_main();

void kernel_main() {
    using namespace km::attached;
    // The host first checks that the code has left the mailbox whole.
    while (mailbox().control.go != kGo) fence();
    status().clock = km::attached::clock();
    status().state = kRunning;
    km_kernel_main();
    // Firmware would wait for these next, where the host could not tell that it was stuck.
#if defined(COMPILE_FOR_TRISC)
    ckernel::tensix_sync();
#else
    noc_async_read_barrier();
    settle();
#endif
    status().clock = km::attached::clock();
    mailbox().finished[kCpu] = mailbox().finished[kCpu] | kClosed;
    fence();
    status().state = kReturned;
}

#define kernel_main km_kernel_main
