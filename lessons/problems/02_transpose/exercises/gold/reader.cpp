#include "api/dataflow/dataflow_api.h"
#include "komorebi/device/km_worker.hpp"
#include "squares.h"

void kernel_main() {
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto x = TensorAccessor(TensorAccessorArgs<0>(), command.a0);

        for (uint32_t i = 0; i < kSquaresEach; ++i) {
            const uint32_t square = reader.me() * kSquaresEach + i;
            const uint32_t top = square / kAcross * kSide, left = square % kAcross * kSide;

            for (uint32_t first = top; first < top + kSide; first += kStripRows) {
                if (!reader.reserve(kIn, kStripPages)) return;
                const uint32_t strip = get_write_ptr(kIn);
                for (uint32_t row = 0; row < kStripRows; ++row) {
                    const uint64_t piece = x.get_noc_addr(first + row, left * kValueBytes);
                    noc_async_read(piece, strip + row * kPieceBytes, kPieceBytes);
                }
                noc_async_read_barrier();
                cb_push_back(kIn, kStripPages);
            }
        }
    });
}
