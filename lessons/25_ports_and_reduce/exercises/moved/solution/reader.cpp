#include "api/dataflow/dataflow_api.h"
#include "stack.h"

void kernel_main() {
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto frames = TensorAccessor(TensorAccessorArgs<0>(), command.a0);
        const km::Group group = km::group_of(command, reader.me());

        if (!reader.reserve(kFrames, 1)) return;
        noc_async_read_page(group.rank, frames, get_write_ptr(kFrames));
        noc_async_read_barrier();
        cb_push_back(kFrames, 1);
        if (group.rank % 2 == 0)
            km::arrive(reader, command, kArrival, /* port */ 0, /* senders */ 1);
    });
}
