#include "api/dataflow/dataflow_api.h"
#include "buffers.h"
#include "komorebi/device/km_worker.hpp"
#include "places.h"

void kernel_main() {
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto x = TensorAccessor(TensorAccessorArgs<0>(), command.a0);
        const uint64_t matrices = address_on(reader.me(), command.a3);

        if (!reader.reserve(kIn, 1) || !reader.reserve(kConstants, kConstantPages)) return;
        noc_async_read_page(reader.me(), x, get_write_ptr(kIn));
        noc_async_read(matrices, get_write_ptr(kConstants), kConstantPages * 32 * 32);
        noc_async_read_barrier();
        cb_push_back(kIn, 1);
        cb_push_back(kConstants, kConstantPages);
    });
}
