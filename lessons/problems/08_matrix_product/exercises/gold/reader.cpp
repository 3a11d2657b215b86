#include "moves.h"

void kernel_main() {
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const uint32_t b = command.a1;
        const uint32_t me = reader.me();

        km::Broadcast down(reader, command, /* the first word of its plan */ 0);
        if (!down.ok()) return;
        for (uint32_t half = 0; half < 2; ++half) {
            for (uint32_t stretch = 0; stretch < kStretches; ++stretch) {
                const uint32_t number = half * kStretches + stretch;
                if (down.sender()) {
                    const uint32_t to = down.reserve(number);
                    if (to == 0) return;
                    read_b(b, left_of(me, 0) + half * kSide, stretch, to);
                    if (!down.cast(number)) return;
                } else {
                    if (!down.arrive(number)) return;
                }
            }
        }
        down.finish();
    });
}
