#include "komorebi/device/km_worker.hpp"
#include "strips.h"

constexpr uint16_t kVeryNegative = 0xC700;  // -32,768 as a bfloat16

void kernel_main() {
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto scores = TensorAccessor(TensorAccessorArgs<0>(), command.a0);
        const uint32_t ones = command.a1;
        const uint32_t width = command.a3, length = command.a4;
        const uint32_t strip = km::group_of(command, reader.me()).rank;
        read_tiles(ones, 0, 1, kOnes);

        if (!reader.reserve(kIn, width)) return;
        const uint32_t room = get_write_ptr(kIn);
        for (uint32_t i = 0; i < width; ++i) {
            noc_async_read_page(strip * width + i, scores, room + i * kTileBytes);
        }
        noc_async_read_barrier();

        auto* values = reinterpret_cast<volatile uint16_t*>(room);  // 1,024 for each tile
        for (uint32_t column = length; column < 32 * width; ++column) {
            for (uint32_t row = 0; row < 32; ++row) {
                const uint32_t face = row / 16 * 2 + column % 32 / 16;
                values[column / 32 * 1024 + face * 256 + row % 16 * 16 + column % 16] =
                    kVeryNegative;
            }
        }
        cb_push_back(kIn, width);
    });
}
