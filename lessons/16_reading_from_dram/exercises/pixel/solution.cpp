#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t row = command.a2;     // 0 to 31
        const uint32_t column = command.a3;  // 0 to 31

        const uint32_t face = (row / 16) * 2 + column / 16;
        const uint32_t place = face * 256 + (row % 16) * 16 + column % 16;

        if (!writer.wait_front(kTiles, 1)) return false;
        auto* tile = reinterpret_cast<volatile tt_l1_ptr uint32_t*>(get_read_ptr(kTiles));
        writer.result(tile[place]);
        cb_pop_front(kTiles, 1);
        return true;
    });
}
