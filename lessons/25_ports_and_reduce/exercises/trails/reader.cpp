#include "api/dataflow/dataflow_api.h"
#include "stack.h"

void kernel_main() {
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto frames = TensorAccessor(TensorAccessorArgs<0>(), command.a0);
        const uint32_t each = command.a2;  // exposures for each core
        const uint32_t form = command.a3;
        const km::Group group = km::group_of(command, reader.me());

        for (uint32_t i = 0; i < each; ++i) {
            if (!reader.reserve(kFrames, 1)) return;
            noc_async_read_page(group.rank * each + i, frames, get_write_ptr(kFrames));
            noc_async_read_barrier();
            cb_push_back(kFrames, 1);
        }
        km::reduce_arrive(reader, command, kArrival, group, form);
    });
}
