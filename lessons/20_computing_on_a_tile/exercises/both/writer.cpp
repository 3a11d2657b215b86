#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto sum = TensorAccessor(layout, command.a2);
        const auto change = TensorAccessor(layout, command.a5);
        const uint32_t page = command.a3;
        if (!writer.wait_front(kOut, 1) || !writer.wait_front(kSecondOut, 1)) return false;
        noc_async_write_page(page, sum, get_read_ptr(kOut));
        noc_async_write_page(page, change, get_read_ptr(kSecondOut));
        noc_async_write_barrier();
        cb_pop_front(kOut, 1);
        cb_pop_front(kSecondOut, 1);
        return true;
    });
}
