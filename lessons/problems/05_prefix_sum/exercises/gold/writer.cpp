#include "api/dataflow/dataflow_api.h"
#include "buffers.h"
#include "carry.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto out = TensorAccessor(TensorAccessorArgs<0>(), command.a1);
        const uint32_t mailbox = command.a2;

        if (!writer.wait_front(kOut, 1)) return false;
        const uint32_t total = km::l1(get_read_ptr(kOut))[32 * 32 - 1];
        cb_pop_front(kOut, 1);

        cb_reserve_back(kCarry, 1);
        km::l1(get_write_ptr(kCarry))[0] = carry_into(writer.me(), total, mailbox);
        cb_push_back(kCarry, 1);

        if (!writer.wait_front(kOut, 1)) return false;
        noc_async_write_page(writer.me(), out, get_read_ptr(kOut));
        noc_async_write_barrier();
        cb_pop_front(kOut, 1);
        return true;
    });
}
