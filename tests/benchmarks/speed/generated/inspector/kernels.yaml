- kernel:
    watcher_kernel_id: 1
    name: Kernel_Source_Code
    path: /root/.cache/tt-metal-cache/10252206754377374966/kernels/Kernel_Source_Code/7328637796457946962/
    source: // These three are plain TT-Metalium kernels, so that tt-metal can build the very same files.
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

    program_id: 0
- kernel:
    watcher_kernel_id: 3
    name: Kernel_Source_Code
    path: /root/.cache/tt-metal-cache/10252206754377374966/kernels/Kernel_Source_Code/12231023491568282681/
    source: #include "api/dataflow/dataflow_api.h"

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

    program_id: 0
- kernel:
    watcher_kernel_id: 2
    name: Kernel_Source_Code
    path: /root/.cache/tt-metal-cache/10252206754377374966/kernels/Kernel_Source_Code/13198383037153369752/
    source: #include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/eltwise_binary.h"
#include "api/compute/matmul.h"
#include "api/compute/pack.h"
#include "api/compute/reg_api.h"

void kernel_main() {
    const uint32_t outputs = get_arg_val<uint32_t>(0), depth = get_arg_val<uint32_t>(1);
#if PRODUCT
    compute_kernel_hw_startup<SrcOrder::Reverse>(0, 1, 16);
    matmul_init(0, 1);
#else
    compute_kernel_hw_startup(0, 1, 16);
    add_init(0, 1);
#endif
    for (uint32_t tile = 0; tile < outputs; ++tile) {
        tile_regs_acquire();
        for (uint32_t k = 0; k < depth; ++k) {
            cb_wait_front(0, 1);
            cb_wait_front(1, 1);
#if PRODUCT
            matmul_tiles(0, 1, 0, 0, 0);
#else
            add_tiles(0, 1, 0, 0, 0);
#endif
            cb_pop_front(0, 1);
            cb_pop_front(1, 1);
        }
        tile_regs_commit();
        cb_reserve_back(16, 1);
        tile_regs_wait();
        pack_tile(0, 16);
        tile_regs_release();
        cb_push_back(16, 1);
    }
}

    program_id: 0
