#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t n = command.a0;

        // The square of 65,536 would wrap round to 0.
        uint32_t root = 0;
        while (root < 65535 && (root + 1) * (root + 1) <= n) ++root;
        writer.result(root);
        return true;
    });
}
