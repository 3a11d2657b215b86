#include "layer.h"

// The packer does ReLU as the values pass through it, so math has only the products left.
void kernel_main() {
    const uint32_t strips = get_arg_val<uint32_t>(0);

    compute_kernel_hw_startup<SrcOrder::Reverse>(kImages, kWeights1, kOut);
    matmul_init(kImages, kWeights1);
    cb_wait_front(kOnes, 1);
    for (uint32_t strip = 0; strip < strips; ++strip) {
        pack_relu_config(ReluConfig::zero());
        layer(kImages, kWeights1, kBias1, kWidth0, kWidth1);
        pack_into(kHidden1, kWidth1);

        layer(kHidden1, kWeights2, kBias2, kWidth1, kWidth2);
        pack_into(kHidden2, kWidth2);

        pack_relu_config(ReluConfig::none());
        layer(kHidden2, kWeights3, kBias3, kWidth2, kWidth3);
        pack_into(kOut, kWidth3);
    }
}
