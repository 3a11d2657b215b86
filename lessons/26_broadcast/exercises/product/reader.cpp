#include "api/dataflow/dataflow_api.h"
#include "product.h"

void kernel_main() {
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto a = TensorAccessor(TensorAccessorArgs<0>(), command.a0);
        const uint32_t inner = command.a3;
        const uint32_t columns = command.a4;
        const uint32_t x = reader.me() % kCoresInARow;
        const uint32_t y = reader.me() / kCoresInARow;
        if (x >= columns) return;

        km::Broadcast broadcast(reader, command, /* first word */ 0);
        if (!broadcast.ok()) return;
        for (uint32_t k = 0; k < inner; ++k) {
            if (broadcast.sender()) {
                const uint32_t slot = broadcast.reserve(k);
                if (slot == 0) return;
                noc_async_read_page(y * inner + k, a, slot);
                if (!broadcast.cast(k)) return;
            } else {
                if (!broadcast.arrive(k)) return;
            }
        }
        broadcast.finish();
    });
}
