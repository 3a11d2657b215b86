#include "api/dataflow/dataflow_api.h"
#include "komorebi/device/km_worker.hpp"
#include "squares.h"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto out = TensorAccessor(TensorAccessorArgs<0>(), command.a1);

        for (uint32_t i = 0; i < kSquaresEach; ++i) {
            const uint32_t square = writer.me() * kSquaresEach + i;
            const uint32_t top = square / kAcross * kSide, left = square % kAcross * kSide;

            if (!writer.wait_front(kOut, 1)) return false;
            const uint32_t page = get_read_ptr(kOut);
            for (uint32_t row = 0; row < kSide; ++row) {
                const uint64_t piece = out.get_noc_addr(left + row, top * kValueBytes);
                noc_async_write(page + row * kPieceBytes, piece, kPieceBytes);
            }
            noc_async_write_barrier();
            cb_pop_front(kOut, 1);
        }
        return true;
    });
}
