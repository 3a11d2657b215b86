#include "api/dataflow/dataflow_api.h"
#include "buffers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto x = TensorAccessor(TensorAccessorArgs<0>(), command.a0);

        if (!reader.reserve(kIn, 1)) return;
        noc_async_read_page(reader.me(), x, get_write_ptr(kIn));
        noc_async_read_barrier();
        cb_push_back(kIn, 1);
    });
}
