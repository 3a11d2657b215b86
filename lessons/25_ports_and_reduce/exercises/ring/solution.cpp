#include "api/dataflow/dataflow_api.h"
#include "stack.h"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const km::Group group = km::group_of(command, writer.me());
        const auto result = TensorAccessor(TensorAccessorArgs<0>(), command.a1);

        const uint32_t next = group.base + (group.rank + 1) % group.size;
        if (!km::emit(writer, command, kArrival, kFrames, 1, next, 0, 0)) return false;
        if (!km::take(writer, kArrival)) return false;
        noc_async_write_page(group.rank, result, get_read_ptr(kArrival.cb));
        noc_async_write_barrier();
        km::untake(kArrival);
        return true;
    });
}
