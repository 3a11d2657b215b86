#include "moves.h"

void kernel_main() {
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const uint32_t a = command.a0;
        const uint32_t b = command.a1;
        const uint32_t me = reader.me();

        for (uint32_t block = 0; block < kBlocks; ++block) {
            for (uint32_t stretch = 0; stretch < kStretches; ++stretch) {
                if (!reader.reserve(kA, kPages) || !reader.reserve(kB, kPages)) return;
                read_a(a, top_of(me, block), stretch, get_write_ptr(kA));
                read_b(b, left_of(me, block), stretch, get_write_ptr(kB));
                noc_async_read_barrier();
                cb_push_back(kA, kPages);
                cb_push_back(kB, kPages);
            }
        }
    });
}
