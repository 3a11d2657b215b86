#include "dealing.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

// This file is compiled three times, and the macro is 0 for unpack, 1 for math and 2 for pack.
constexpr uint32_t kThisPainter = COMPILE_FOR_TRISC;

void kernel_main() {
    km::Compute compute;
    compute.run([&](const km_command_t& command) {
        const uint32_t view = command.a0, painted = command.a1;
        if (km::handler(command) != kHandlerPaint) return;
        paint(compute.me(), view, painted, kThisPainter, kPainters);
    });
}
