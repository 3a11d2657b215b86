#include "api/dataflow/dataflow_api.h"
#include "komorebi/device/km_broadcast.hpp"
#include "search.h"

void kernel_main() {
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto library = TensorAccessor(TensorAccessorArgs<0>(), command.a0);
        const auto questions = TensorAccessor(TensorAccessorArgs<0>(), command.a1);
        const uint32_t blocks = command.a3;
        const uint32_t first_page = command.a4;

        if (!reader.reserve(kQuestions, 1)) return;
        noc_async_read_page(reader.me(), questions, get_write_ptr(kQuestions));
        noc_async_read_barrier();
        cb_push_back(kQuestions, 1);

        km::Broadcast broadcast(reader, command, /* first word */ 0);
        if (!broadcast.ok()) return;
        for (uint32_t block = 0; block < blocks; ++block) {
            const uint32_t page = first_page + block * kPages;
            if (broadcast.sender()) {
                const uint32_t slot = broadcast.reserve(block);
                if (slot == 0) return;
                for (uint32_t i = 0; i < kPages; ++i) {
                    noc_async_read_page(page + i, library, slot + i * kPageBytes);
                }
                if (!broadcast.cast(block)) return;
            } else {
                if (!broadcast.arrive(block)) return;
            }
        }
        broadcast.finish();
    });
}
