#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t layers = command.a0;

        uint32_t oranges = 0;
        for (uint32_t side = 1; side <= layers; ++side) oranges += side * side;
        writer.result(oranges);
        return true;
    });
}
