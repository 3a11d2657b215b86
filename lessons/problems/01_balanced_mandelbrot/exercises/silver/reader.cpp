#include "dealing.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const uint32_t view = command.a0, painted = command.a1;
        if (km::handler(command) != kHandlerPaint) return;
        paint(reader.me(), view, painted, kReaderPainter, kPainters);
    });
}
