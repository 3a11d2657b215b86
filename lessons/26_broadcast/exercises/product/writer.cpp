#include "api/dataflow/dataflow_api.h"
#include "product.h"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto b = TensorAccessor(TensorAccessorArgs<0>(), command.a1);
        const auto c = TensorAccessor(TensorAccessorArgs<0>(), command.a2);
        const uint32_t inner = command.a3;
        const uint32_t columns = command.a4;
        const uint32_t x = writer.me() % kCoresInARow;
        const uint32_t y = writer.me() / kCoresInARow;
        if (x >= columns) return true;

        km::Broadcast broadcast(writer, command, /* first word */ 0);
        if (!broadcast.ok()) return false;
        for (uint32_t k = 0; k < inner; ++k) {
            if (broadcast.sender()) {
                const uint32_t slot = broadcast.reserve(k);
                if (slot == 0) return false;
                noc_async_read_page(k * columns + x, b, slot);
                if (!broadcast.cast(k)) return false;
            } else {
                if (!broadcast.arrive(k)) return false;
            }
        }
        if (!broadcast.finish()) return false;

        if (!writer.wait_front(kC, 1)) return false;
        noc_async_write_page(y * columns + x, c, get_read_ptr(kC));
        noc_async_write_barrier();
        cb_pop_front(kC, 1);
        return true;
    });
}
