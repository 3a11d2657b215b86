#include "api/dataflow/dataflow_api.h"
#include "komorebi/device/km_worker.hpp"
#include "search.h"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto scores = TensorAccessor(TensorAccessorArgs<0>(), command.a2);
        if (!writer.wait_front(kBest, 1)) return false;
        noc_async_write_page(writer.me(), scores, get_read_ptr(kBest));
        noc_async_write_barrier();
        cb_pop_front(kBest, 1);
        return true;
    });
}
