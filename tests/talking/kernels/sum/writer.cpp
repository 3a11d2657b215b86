// a1: where the sum goes. a3: its page there.
#include "komorebi/device/km_port.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const km::Group group = km::group_of(command, writer.me());
        if (!km::reduce_emit(writer, command, km::Arrival{1, SLOTS}, group, command.a2, 16, 1))
            return false;
        if (group.rank != 0) return true;
        if (!km::reduce_result(writer, 16, 1)) return false;
        const auto sums = TensorAccessor(TensorAccessorArgs<0>(), command.a1);
        noc_async_write_page(command.a3, sums, get_read_ptr(16));
        noc_async_write_barrier();
        cb_pop_front(16, 1);
        return true;
    });
}
