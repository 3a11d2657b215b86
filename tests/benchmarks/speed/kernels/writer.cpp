#include "api/dataflow/dataflow_api.h"

void kernel_main() {
    const uint32_t outputs = get_arg_val<uint32_t>(0);
    const auto result = TensorAccessor(TensorAccessorArgs<0>(), get_arg_val<uint32_t>(4));
    for (uint32_t tile = 0; tile < outputs; ++tile) {
        cb_wait_front(16, 1);
        noc_async_write_page(tile, result, get_read_ptr(16));
        noc_async_write_barrier();
        cb_pop_front(16, 1);
    }
}
