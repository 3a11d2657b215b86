#include "komorebi/device/km_worker.hpp"

uint32_t smallest_factor(uint32_t n) {
    for (uint32_t d = 3; d * d <= n; d += 2) {
        if (n % d == 0) return d;
    }
    return n;
}

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t first = command.a0, count = command.a1;
        writer.result(smallest_factor(first) == first);  // TODO: all `count` of them
        return true;
    });
}
