#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto morning = TensorAccessor(layout, command.a0);
        const auto evening = TensorAccessor(layout, command.a1);
        const uint32_t first_page = command.a3;
        const uint32_t tiles = command.a4;
        for (uint32_t page = first_page; page < first_page + tiles; ++page) {
            if (!reader.reserve(kMorning, 1) || !reader.reserve(kEvening, 1)) return;
            noc_async_read_page(page, morning, get_write_ptr(kMorning));
            noc_async_read_page(page, evening, get_write_ptr(kEvening));
            noc_async_read_barrier();
            cb_push_back(kMorning, 1);
            cb_push_back(kEvening, 1);
        }
    });
}
