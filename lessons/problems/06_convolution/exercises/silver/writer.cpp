#include "api/dataflow/dataflow_api.h"
#include "band.h"
#include "blur.h"
#include "komorebi/device/km_worker.hpp"
#include "places.h"

// Gives the neighbours this band's first and last rows, and waits for theirs. Each neighbour has
// a semaphore of its own, or two signals from the quicker one would pass for one from each.
void swap_halos(uint32_t me, uint32_t band, uint32_t steps_done) {
    const uint32_t above = (me + kCores - 1) % kCores, below = (me + 1) % kCores;
    const uint32_t top_halo = band, first_row = band + kWidth;
    const uint32_t last_row = band + kOwnRows * kWidth, bottom_halo = last_row + kWidth;
    const uint32_t from_above = get_semaphore(0), from_below = get_semaphore(1);

    noc_async_write(first_row, address_on(above, bottom_halo), kWidth);
    noc_async_write(last_row, address_on(below, top_halo), kWidth);
    noc_async_write_barrier();
    noc_semaphore_inc(address_on(above, from_below), 1);
    noc_semaphore_inc(address_on(below, from_above), 1);

    noc_semaphore_wait_min(km::l1(from_above), steps_done);
    noc_semaphore_wait_min(km::l1(from_below), steps_done);
}

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto x = TensorAccessor(TensorAccessorArgs<0>(), command.a0);
        const auto out = TensorAccessor(TensorAccessorArgs<0>(), command.a1);
        const uint32_t bands = command.a2, steps = command.a3;
        const uint32_t top = writer.me() * kOwnRows;

        uint32_t band = bands;
        for (uint32_t row = 0; row < kBandRows; ++row) {
            noc_async_read_page((top + row + kHeight - 1) % kHeight, x, band + row * kWidth);
        }
        noc_async_read_barrier();

        // The two bands take turns. A neighbour is at most one step ahead, so it never writes
        // into the band that this core is reading.
        for (uint32_t step = 1; step <= steps; ++step) {
            const uint32_t next = bands + step % 2 * kBandBytes;
            for (uint32_t row = 0; row < kOwnRows; ++row) {
                blur_row(band + row * kWidth, next + (row + 1) * kWidth);
            }
            band = next;
            if (step < steps) swap_halos(writer.me(), band, step);
        }

        for (uint32_t row = 0; row < kOwnRows; ++row) {
            noc_async_write_page(top + row, out, band + (row + 1) * kWidth);
        }
        noc_async_write_barrier();
        noc_async_atomic_barrier();
        return true;
    });
}
