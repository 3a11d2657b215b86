#include "api/dataflow/dataflow_api.h"
#include "komorebi/device/km_worker.hpp"
#include "squares.h"

// The values are only moved, so they can be taken for 16-bit whole numbers.
void turn(uint32_t source, uint32_t target) {
    auto* from = reinterpret_cast<volatile tt_l1_ptr uint16_t*>(source);
    auto* to = reinterpret_cast<volatile tt_l1_ptr uint16_t*>(target);
    uint16_t turned[kSide * kSide];
    for (uint32_t row = 0; row < kSide; ++row) {
        for (uint32_t column = 0; column < kSide; ++column) {
            turned[column * kSide + row] = from[row * kSide + column];
        }
    }
    for (uint32_t i = 0; i < kSide * kSide; ++i) to[i] = turned[i];
}

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto out = TensorAccessor(TensorAccessorArgs<0>(), command.a1);
        const uint32_t page = get_write_ptr(kOut);  // only this CPU uses it, so it is plain memory

        for (uint32_t i = 0; i < kSquaresEach; ++i) {
            const uint32_t square = writer.me() * kSquaresEach + i;
            const uint32_t top = square / kAcross * kSide, left = square % kAcross * kSide;

            if (!writer.wait_front(kIn, 1)) return false;
            turn(get_read_ptr(kIn), page);
            cb_pop_front(kIn, 1);

            for (uint32_t row = 0; row < kSide; ++row) {
                const uint64_t piece = out.get_noc_addr(left + row, top * kValueBytes);
                noc_async_write(page + row * kPieceBytes, piece, kPieceBytes);
            }
            noc_async_write_barrier();
        }
        return true;
    });
}
