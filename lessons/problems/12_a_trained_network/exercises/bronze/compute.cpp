#include "api/compute/eltwise_unary/relu.h"
#include "layer.h"

void kernel_main() {
    const uint32_t strips = get_arg_val<uint32_t>(0);

    compute_kernel_hw_startup<SrcOrder::Reverse>(kImages, kWeights1, kOut);
    matmul_init(kImages, kWeights1);
    relu_tile_init();
    cb_wait_front(kOnes, 1);
    for (uint32_t strip = 0; strip < strips; ++strip) {
        layer(kImages, kWeights1, kBias1, kWidth0, kWidth1);
        for (uint32_t i = 0; i < kWidth1; ++i) relu_tile(i);
        pack_into(kHidden1, kWidth1);

        layer(kHidden1, kWeights2, kBias2, kWidth1, kWidth2);
        for (uint32_t i = 0; i < kWidth2; ++i) relu_tile(i);
        pack_into(kHidden2, kWidth2);

        layer(kHidden2, kWeights3, kBias3, kWidth2, kWidth3);
        pack_into(kOut, kWidth3);
    }
}
