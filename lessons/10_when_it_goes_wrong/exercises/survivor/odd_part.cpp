#include "api/debug/assert.h"
#include "komorebi/device/km_worker.hpp"

// Halves one of this core's numbers until it is odd. It cannot cope with every number.
void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        auto* numbers = km::l1(command.a0);
        const uint32_t place = command.a1;

        uint32_t n = numbers[place];
        ASSERT(n < 1000000);
        while (n % 2 == 0) n /= 2;
        writer.result(n);
        return true;
    });
}
