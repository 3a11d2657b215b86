#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t&) {
        const uint32_t row = writer.me() / 12;
        const uint32_t column_in_panel = writer.me() % 6;
        uint32_t neighbours = 4;
        if (row == 0 || row == 9) --neighbours;
        if (column_in_panel == 0 || column_in_panel == 5) --neighbours;
        writer.result(neighbours);
        return true;
    });
}
