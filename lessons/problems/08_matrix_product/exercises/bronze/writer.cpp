#include "moves.h"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t c = command.a2;
        const uint32_t me = writer.me();

        for (uint32_t block = 0; block < kBlocks; ++block) {
            if (!writer.wait_front(kC, kSide * kSide)) return false;
            write_c(c, top_of(me, block), left_of(me, block));
        }
        return true;
    });
}
