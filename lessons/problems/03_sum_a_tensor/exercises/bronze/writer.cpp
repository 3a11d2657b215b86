#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto target = TensorAccessor(layout, command.a2);

        if (!writer.wait_front(kOut, 1)) return false;
        noc_async_write_page(0, target, get_read_ptr(kOut));
        noc_async_write_barrier();
        cb_pop_front(kOut, 1);
        return true;
    });
}
