// How a tensor's pages are spread, as an accessor's compile-time arguments say.
#pragma once

#include "api/tensor/tensor_accessor_args.h"

namespace km::detail {

struct InDram {
    static constexpr bool is_dram = true, is_interleaved = true;
    static constexpr bool is_static = false, tensor_shape_static = false,
                          shard_shape_static = false;
    static constexpr uint32_t kWord = 1;  // for abi::kPageAddress
};

// A size for each axis. The host's tensors have one axis of pages, or two.
struct Extents {
    uint32_t rank, sizes[2];

    constexpr uint32_t operator[](size_t axis) const { return sizes[axis]; }
    constexpr size_t size() const { return rank; }
    constexpr uint32_t volume() const { return rank == 1 ? sizes[0] : sizes[0] * sizes[1]; }
    constexpr uint32_t across() const { return rank == 1 ? 1 : sizes[1]; }
    constexpr Extents strides() const { return {rank, {across(), 1}}; }
};

// What tt-metal calls a distribution spec.
template <size_t kOffset>
struct InShards {
    using Arguments = TensorAccessorArgs<kOffset>;
    static constexpr bool is_dram = false, is_interleaved = false;
    static constexpr bool is_static = true, tensor_shape_static = true, shard_shape_static = true;

    static constexpr uint32_t rank() { return Arguments::RankCT; }
    static constexpr uint32_t num_banks() { return Arguments::NumBanksCT; }
    static constexpr Extents tensor_shape() { return {rank(), {word(4), word(5)}}; }
    static constexpr Extents shard_shape() {
        return {rank(), {word(4 + rank()), word(5 + rank())}};
    }
    static constexpr Extents shard_grid() {
        constexpr Extents whole = tensor_shape(), part = shard_shape();
        return {rank(),
                {(whole[0] + part[0] - 1) / part[0],
                 (whole.across() + part.across() - 1) / part.across()}};
    }
    static constexpr Extents tensor_strides() { return tensor_shape().strides(); }
    static constexpr Extents shard_strides() { return shard_shape().strides(); }
    static constexpr Extents shard_grid_strides() { return shard_grid().strides(); }
    static constexpr uint32_t tensor_volume() { return tensor_shape().volume(); }
    static constexpr uint32_t shard_volume() { return shard_shape().volume(); }
    static constexpr uint32_t num_shards() { return shard_grid().volume(); }

    static constexpr uint32_t first_page_of(uint32_t shard) {
        const uint32_t across = shard_grid().across();
        return shard / across * shard_shape()[0] * tensor_shape().across() +
               shard % across * shard_shape().across();
    }

    // The card finds the page by itself, so it checks by this mark that the accessor would find the
    // same. The host makes it too, from all that follows the tensor's first size.
    static constexpr uint32_t kWord = [] {
        uint32_t sum = 0;
        for (uint32_t at = 5; at < Arguments::num_compile_time_args(); ++at) {
            sum = (sum * 31 + compile_arg_or_zero(kOffset + at) % 1021) % 1021;
        }
        return 2 * (sum + 1);
    }();

private:
    static constexpr uint32_t word(uint32_t at) { return compile_arg_or_zero(kOffset + at); }
};

template <bool kSharded, size_t kOffset>
struct PlacementOf {
    using Type = InDram;
};
template <size_t kOffset>
struct PlacementOf<true, kOffset> {
    using Type = InShards<kOffset>;
};
template <size_t kOffset>
using Placement = typename PlacementOf<TensorAccessorArgs<kOffset>::is_sharded, kOffset>::Type;

}  // namespace km::detail
