#include "span.h"

// The writer has one span.
void kernel_main() {
    const uint32_t tiles = get_arg_val<uint32_t>(0);
    const uint32_t block = get_arg_val<uint32_t>(1);
    const auto target = TensorAccessor(TensorAccessorArgs<0>(), get_arg_val<uint32_t>(2));
    const uint32_t first = get_arg_val<uint32_t>(3);
    const uint32_t cb = get_arg_val<uint32_t>(4);

    for (uint32_t done = 0; done < tiles; done += block) {
        cb_wait_front(cb, block);
        for (uint32_t i = 0; i < block; ++i) {
            noc_async_write_page(first + done + i, target, get_read_ptr(cb) + i * kTileBytes);
        }
        noc_async_write_barrier();
        cb_pop_front(cb, block);
    }
}
