#include "api/dataflow/dataflow_api.h"
#include "stack.h"

void kernel_main() {
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto frames = TensorAccessor(TensorAccessorArgs<0>(), command.a0);
        if (!reader.reserve(kFrames, 1)) return;
        noc_async_read_page(km::group_of(command, reader.me()).rank, frames,
                            get_write_ptr(kFrames));
        noc_async_read_barrier();
        cb_push_back(kFrames, 1);
        km::arrive(reader, command, kArrival, 0, 1);
    });
}
