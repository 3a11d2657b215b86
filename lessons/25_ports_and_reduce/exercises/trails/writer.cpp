#include "api/dataflow/dataflow_api.h"
#include "stack.h"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto result = TensorAccessor(TensorAccessorArgs<0>(), command.a1);
        const uint32_t form = command.a3;
        const km::Group group = km::group_of(command, writer.me());

        if (group.rank > 0) return km::reduce_emit(writer, command, kArrival, group, form, kSum, 1);

        if (!km::reduce_result(writer, kSum, 1)) return false;
        noc_async_write_page(0, result, get_read_ptr(kSum));
        noc_async_write_barrier();
        cb_pop_front(kSum, 1);
        return true;
    });
}
