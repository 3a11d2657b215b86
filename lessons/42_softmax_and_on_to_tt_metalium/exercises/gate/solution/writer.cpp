#include "api/dataflow/dataflow_api.h"
#include "buffers.h"

void kernel_main() {
    const auto target = TensorAccessor(TensorAccessorArgs<0>(), get_arg_val<uint32_t>(0));
    const uint32_t first = get_arg_val<uint32_t>(1);
    const uint32_t end = get_arg_val<uint32_t>(2);

    for (uint32_t page = first; page < end; ++page) {
        cb_wait_front(kOut, 1);
        noc_async_write_page(page, target, get_read_ptr(kOut));
        noc_async_write_barrier();
        cb_pop_front(kOut, 1);
    }
}
