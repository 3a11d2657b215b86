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

            if (!reader.reserve(kIn, 1)) return;
            const uint32_t page = get_write_ptr(kIn);
            for (uint32_t row = 0; row < kSide; ++row) {
                const uint64_t piece = x.get_noc_addr(top + row, left * kValueBytes);
                noc_async_read(piece, page + row * kPieceBytes, kPieceBytes);
            }
            noc_async_read_barrier();
            cb_push_back(kIn, 1);
        }
    });
}
