// From dest to a circular buffer.
#pragma once

#include "komorebi/virtual/compute.h"

namespace ckernel {

ALWI void pack_init(uint32_t /*out*/) {
    km::detail::on_pack(km::abi::kPackerMode, km::abi::PackerMode::kTiles);
}

// Fills the reserved pages in order. `page` counts only with kOutOfOrder.
template <bool kOutOfOrder = false, bool kWide = DST_ACCUM_MODE>
ALWI void pack_tile(uint32_t dest, uint32_t out, uint32_t page = 0) {
    km::detail::expect_dest<kWide>();
    km::detail::on_pack(km::abi::kPack, km::abi::PackerMode::kTiles, dest, out,
                        kOutOfOrder ? page : km::abi::kNextPage);
}

template <bool kWide = DST_ACCUM_MODE>
ALWI void pack_block(uint32_t first_dest, uint32_t out, uint32_t tiles) {
    for (uint32_t i = 0; i < tiles; ++i) pack_tile<false, kWide>(first_dest + i, out);
}

// While this is on, the packer adds to what a page holds.
ALWI void pack_reconfig_l1_acc(uint32_t on) { km::detail::on_pack(km::abi::kPackerAdds, on); }

enum class ReluType : uint8_t { NO_RELU, ZERO_RELU, MIN_THRESHOLD_RELU, MAX_THRESHOLD_RELU };

// Thresholds are a bfloat16's bits.
class ReluConfig {
public:
    static constexpr ReluConfig none() { return from_packed(0); }
    static constexpr ReluConfig zero() { return from_packed(1); }
    static constexpr ReluConfig min_threshold(uint32_t bits) { return from_packed(bits << 16 | 2); }
    static constexpr ReluConfig max_threshold(uint32_t bits) { return from_packed(bits << 16 | 3); }
    static constexpr ReluConfig from_packed(uint32_t word) { return ReluConfig(word); }

    constexpr ReluType get_mode() const { return ReluType(word_ & 3); }
    constexpr uint32_t get_threshold() const { return word_ >> 16; }

private:
    constexpr explicit ReluConfig(uint32_t word) : word_(word) {}
    uint32_t word_;
};

ALWI void pack_relu_config(const ReluConfig& config) {
    km::detail::on_pack(km::abi::kPackerRelu, config.get_mode(), config.get_threshold());
}

// The low-level forms, which kernels write inside PACK(()).
ALWI void llk_pack_reconfig_l1_acc(uint32_t on) { pack_reconfig_l1_acc(on); }
ALWI void llk_pack_relu_config(const ReluConfig& config) { pack_relu_config(config); }

// Older spelling.
KM_REMOVED("pack_block")
ALWI void pack_tile_block(uint32_t first_dest, uint32_t out, uint32_t tiles) {
    pack_block(first_dest, out, tiles);
}

}  // namespace ckernel
