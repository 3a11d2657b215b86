// A tensor's description, as `tensor.accessor_args()` put it among the compile-time arguments.
#pragma once

#include <stddef.h>

#include "api/compile_time_args.h"

template <size_t kOffset, size_t kCommonOffset = 0>
struct TensorAccessorArgs {
    static constexpr bool is_sharded = km::detail::compile_arg_or_zero(kOffset) == 1;
    static constexpr bool is_dram = km::detail::compile_arg_or_zero(kOffset) == 2;
    static constexpr uint32_t AlignedPageSize = km::detail::compile_arg_or_zero(kOffset + 1);
    // The toolchain knows this text, and turns it into a report.
    static_assert((is_sharded || is_dram) && AlignedPageSize != 0 && AlignedPageSize % 16 == 0,
                  "km:accessor-arguments");

    constexpr TensorAccessorArgs() = default;
    constexpr explicit TensorAccessorArgs(uint32_t common_offset) : common_offset_(common_offset) {}

    constexpr uint32_t get_aligned_page_size() const { return AlignedPageSize; }
    // In L1 there follow the rank, the number of cores, the tensor's and a shard's shapes in pages,
    // and two cores' coordinates to a word.
    static constexpr uint32_t RankCT =
        is_sharded ? km::detail::compile_arg_or_zero(kOffset + 2) : 0;
    static constexpr uint32_t NumBanksCT =
        is_sharded ? km::detail::compile_arg_or_zero(kOffset + 3) : 0;
    constexpr uint32_t get_rank() const { return RankCT; }
    constexpr uint32_t get_num_banks() const { return NumBanksCT; }
    static constexpr uint32_t num_compile_time_args() {
        return is_sharded ? 4 + 2 * RankCT + (NumBanksCT + 1) / 2 : 2;
    }
    static constexpr uint32_t next_compile_time_args_offset() {
        return kOffset + num_compile_time_args();
    }
    constexpr uint32_t num_common_runtime_args() const { return 0; }
    constexpr uint32_t next_common_runtime_args_offset() const { return common_offset_; }

private:
    uint32_t common_offset_ = kCommonOffset;
};
