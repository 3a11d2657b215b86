#include "api/dataflow/dataflow_api.h"
#include "band.h"
#include "blur.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto source = TensorAccessor(TensorAccessorArgs<0>(), command.a0);
        const auto target = TensorAccessor(TensorAccessorArgs<0>(), command.a1);
        const uint32_t band = command.a2;
        const uint32_t blurred = band + kBandBytes;
        const uint32_t top = writer.me() * kOwnRows;

        for (uint32_t row = 0; row < kBandRows; ++row) {
            noc_async_read_page((top + row + kHeight - 1) % kHeight, source, band + row * kWidth);
        }
        noc_async_read_barrier();

        for (uint32_t row = 0; row < kOwnRows; ++row) {
            blur_row(band + row * kWidth, blurred + row * kWidth);
            noc_async_write_page(top + row, target, blurred + row * kWidth);
        }
        noc_async_write_barrier();
        return true;
    });
}
