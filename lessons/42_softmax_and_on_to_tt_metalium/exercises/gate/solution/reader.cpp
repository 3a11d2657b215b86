#include "api/dataflow/dataflow_api.h"
#include "buffers.h"

void kernel_main() {
    const auto gates = TensorAccessor(TensorAccessorArgs<0>(), get_arg_val<uint32_t>(0));
    const auto values = TensorAccessor(TensorAccessorArgs<0>(), get_arg_val<uint32_t>(1));
    const uint32_t first = get_arg_val<uint32_t>(2);
    const uint32_t end = get_arg_val<uint32_t>(3);

    for (uint32_t page = first; page < end; ++page) {
        cb_reserve_back(kGates, 1);
        cb_reserve_back(kValues, 1);
        noc_async_read_page(page, gates, get_write_ptr(kGates));
        noc_async_read_page(page, values, get_write_ptr(kValues));
        noc_async_read_barrier();
        cb_push_back(kGates, 1);
        cb_push_back(kValues, 1);
    }
}
