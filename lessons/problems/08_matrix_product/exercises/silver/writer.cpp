#include "moves.h"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t a = command.a0;
        const uint32_t c = command.a2;
        const uint32_t me = writer.me();

        km::Broadcast along(writer, command, /* the first word of its plan */ 0);
        if (!along.ok()) return false;
        for (uint32_t block = 0; block < kBlocks; ++block) {
            for (uint32_t stretch = 0; stretch < kStretches; ++stretch) {
                const uint32_t number = block * kStretches + stretch;
                if (along.sender()) {
                    const uint32_t to = along.reserve(number);
                    if (to == 0) return false;
                    read_a(a, top_of(me, block), stretch, to);
                    if (!along.cast(number)) return false;
                } else {
                    if (!along.arrive(number)) return false;
                }
            }
            if (!writer.wait_front(kC, kSide * kSide)) return false;
            write_c(c, top_of(me, block), left_of(me, block));
        }
        if (!along.finish()) return false;
        return true;
    });
}
