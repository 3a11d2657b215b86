#include "api/dataflow/dataflow_api.h"
#include "stack.h"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto result = TensorAccessor(TensorAccessorArgs<0>(), command.a1);
        const km::Group group = km::group_of(command, writer.me());

        const uint32_t next = group.base + (group.rank + 1) % group.size;
        const uint32_t port = 0, slot = 0;
        if (!km::emit(writer, command, kArrival, kFrames, 1, next, port, slot)) return false;
        if (!km::take(writer, kArrival)) return false;
        noc_async_write_page(group.rank, result, get_read_ptr(kArrival.cb));
        noc_async_write_barrier();
        km::untake(kArrival);
        return true;
    });
}
