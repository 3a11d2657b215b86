// A reader for spans that a rectangle of cores all need. Its first core reads each of those and
// multicasts it. After its five words, each span has a sixth that says whether it is shared.
#include "span.h"

constexpr uint32_t kFirstSpan = 6;

void kernel_main() {
    const bool is_sender = get_arg_val<uint32_t>(0);
    const uint32_t receivers = get_arg_val<uint32_t>(1);
    const uint32_t x0 = get_arg_val<uint32_t>(2);
    const uint32_t y0 = get_arg_val<uint32_t>(3);
    const uint32_t x1 = get_arg_val<uint32_t>(4);
    const uint32_t y1 = get_arg_val<uint32_t>(5);

    const uint32_t ready = get_semaphore(0);   // on the sender: counts the receivers' reserves
    const uint32_t landed = get_semaphore(1);  // on a receiver: counts the shared spans
    auto* const my_ready = reinterpret_cast<volatile uint32_t*>(ready);
    auto* const my_landed = reinterpret_cast<volatile uint32_t*>(landed);
    uint32_t shared = 0;
    for (uint32_t word = kFirstSpan; get_arg_val<uint32_t>(word) != 0; word += kSpanWords + 1) {
        const uint32_t tiles = get_arg_val<uint32_t>(word);
        const uint32_t address = get_arg_val<uint32_t>(word + 2);
        const uint32_t first = get_arg_val<uint32_t>(word + 3);
        const uint32_t cb = get_arg_val<uint32_t>(word + 4);
        const bool is_shared = get_arg_val<uint32_t>(word + 5);
        if (!is_shared) {
            read_span(word);
            continue;
        }

        ++shared;
        cb_reserve_back(cb, tiles);
        const uint32_t room = get_write_ptr(cb);  // the same address on every core
        if (is_sender) {
            read_tiles(address, first, tiles, room);
            noc_semaphore_wait(my_ready, shared * receivers);
            const uint64_t rooms = get_noc_multicast_addr(x0, y0, x1, y1, room);
            noc_async_write_multicast(room, rooms, tiles * kTileBytes, receivers);
            noc_semaphore_set(my_landed, shared);
            const uint64_t counts = get_noc_multicast_addr(x0, y0, x1, y1, landed);
            noc_semaphore_set_multicast(landed, counts, receivers);
            noc_async_write_barrier();
        } else {
            noc_semaphore_inc(get_noc_addr(x0, y0, ready), 1);
            noc_semaphore_wait(my_landed, shared);
        }
        cb_push_back(cb, tiles);
    }
    noc_async_atomic_barrier();
}
