// a0: the tiles, one for each rank. a2: the form.
#include "komorebi/device/movement/km_port.hpp"

void kernel_main() {
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const km::Group group = km::group_of(command, reader.me());
        const auto tiles = TensorAccessor(TensorAccessorArgs<0>(), command.a0);
        if (!reader.reserve(0, 1)) return;
        noc_async_read_page(group.rank, tiles, get_write_ptr(0));
        noc_async_read_barrier();
        cb_push_back(0, 1);
        km::reduce_arrive(reader, command, km::Arrival{1, SLOTS}, group, command.a2);
    });
}
