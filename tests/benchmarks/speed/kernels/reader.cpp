// These three are plain TT-Metalium kernels, so that tt-metal can build the very same files.
// An output tile takes one pair to add, or with PRODUCT a row and a column of `depth` tiles.
#include "api/dataflow/dataflow_api.h"

void kernel_main() {
    const uint32_t outputs = get_arg_val<uint32_t>(0), depth = get_arg_val<uint32_t>(1);
    constexpr auto layout = TensorAccessorArgs<0>();
    const auto a = TensorAccessor(layout, get_arg_val<uint32_t>(2));
    const auto b = TensorAccessor(layout, get_arg_val<uint32_t>(3));
    for (uint32_t tile = 0; tile < outputs; ++tile) {
        for (uint32_t k = 0; k < depth; ++k) {
            cb_reserve_back(0, 1);
            cb_reserve_back(1, 1);
            noc_async_read_page(tile / depth * depth + k, a, get_write_ptr(0));
            noc_async_read_page(PRODUCT ? k * depth + tile % depth : tile, b, get_write_ptr(1));
            noc_async_read_barrier();
            cb_push_back(0, 1);
            cb_push_back(1, 1);
        }
    }
}
