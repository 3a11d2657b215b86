#include "api/dataflow/dataflow_api.h"
#include "stack.h"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto result = TensorAccessor(TensorAccessorArgs<0>(), command.a1);
        const km::Group group = km::group_of(command, writer.me());

        if (group.rank % 2 == 1) {
            const uint32_t partner = writer.me() - 1;
            const uint32_t port = 0, slot = 0;
            return km::emit(writer, command, kArrival, kFrames, 1, partner, port, slot);
        }
        if (!km::reduce_result(writer, kSum, 1)) return false;
        noc_async_write_page(group.rank / 2, result, get_read_ptr(kSum));
        noc_async_write_barrier();
        cb_pop_front(kSum, 1);
        return true;
    });
}
