// From a page's number to where it is.
#pragma once

#include "api/tensor/page.h"
#include "api/tensor/tensor_accessor_args.h"
#include "api/tensor/tensor_binding_token.h"
#include "komorebi/virtual/noc_addresses.h"
#include "komorebi/virtual/placement.h"

template <typename Placement>
struct TensorAccessor {
    using DSpec = Placement;
    static constexpr bool is_dram = Placement::is_dram;

    template <size_t kOffset, size_t kCommonOffset>
    constexpr TensorAccessor(
        const TensorAccessorArgs<kOffset, kCommonOffset>&, uint32_t address,
        uint32_t page_bytes = TensorAccessorArgs<kOffset, kCommonOffset>::AlignedPageSize)
        : bank_base_address(address), page_size(page_bytes) {}

    constexpr TensorAccessor(Placement, uint32_t address, uint32_t page_bytes)
        : bank_base_address(address), page_size(page_bytes) {}

    template <uint32_t kOffset, uint32_t kCommonByte>
    FORCE_INLINE TensorAccessor(tensor_accessor::TensorBindingToken<kOffset, kCommonByte> token)
        : TensorAccessor(token.args, get_common_arg_val<uint32_t>(kCommonByte / 4)) {}
    // For a branch that compiles, but is not taken, when a tensor is absent.
    explicit TensorAccessor(const tensor_accessor::NullTensorBindingToken&) { __builtin_trap(); }

    FORCE_INLINE uint64_t get_noc_addr(uint32_t page, uint32_t offset = 0,
                                       uint8_t /*noc*/ = noc_index) const {
        return km::detail::call_wide(km::abi::kPageAddress, bank_base_address, page, page_size,
                                     Placement::kWord) +
               offset;
    }
    constexpr uint32_t get_aligned_page_size() const { return page_size; }
    constexpr uint32_t get_bank_base_address() const { return bank_base_address; }

    bool is_local_addr(uint64_t address, uint8_t noc = noc_index) const {
        return address >> km::abi::kOffsetBits == ::get_noc_addr(0, noc) >> km::abi::kOffsetBits;
    }
    bool is_local_page(uint32_t page, uint8_t noc = noc_index) const {
        return is_local_addr(get_noc_addr(page), noc);
    }

    // Only a sharded tensor's accessor knows its end, which 0 stands for.
    auto pages(uint32_t first = 0, uint32_t end = 0, uint8_t /*noc*/ = noc_index) const {
        if constexpr (!DSpec::is_interleaved) end = end ? end : DSpec::tensor_volume();
        return km::detail::PageRange<TensorAccessor, false>(*this, first, end);
    }

    // The rest is for sharded tensors.
    constexpr DSpec dspec() const { return {}; }
    FORCE_INLINE uint64_t get_shard_noc_addr(uint32_t shard, uint32_t offset = 0,
                                             uint8_t noc = noc_index) const {
        return get_noc_addr(DSpec::first_page_of(shard), offset, noc);
    }
    bool is_local_shard(uint32_t shard, uint8_t noc = noc_index) const {
        return is_local_addr(get_shard_noc_addr(shard), noc);
    }
    auto shard_pages(uint32_t shard, uint32_t first = 0, uint32_t end = 0,
                     uint8_t /*noc*/ = noc_index) const {
        return km::detail::PageRange<TensorAccessor, true>(
            *this, first, end ? end : DSpec::shard_volume(), shard);
    }

    uint32_t bank_base_address;
    uint32_t page_size;
};

template <size_t kOffset, size_t kCommonOffset, typename... Numbers>
TensorAccessor(const TensorAccessorArgs<kOffset, kCommonOffset>&, Numbers...)
    -> TensorAccessor<km::detail::Placement<kOffset>>;
template <uint32_t kOffset, uint32_t kCommonByte>
TensorAccessor(tensor_accessor::TensorBindingToken<kOffset, kCommonByte>)
    -> TensorAccessor<km::detail::Placement<kOffset>>;
TensorAccessor(const tensor_accessor::NullTensorBindingToken&)
    -> TensorAccessor<km::detail::InDram>;

namespace tensor_accessor {

// For an accessor that is made without compile-time arguments.
template <bool kDram>
constexpr km::detail::InDram make_interleaved_dspec() {
    static_assert(kDram, "interleaved L1 tensors are not on the virtual card");
    return {};
}

}  // namespace tensor_accessor

// An accessor for each of a std::tuple of tokens, without the cost of <tuple> to other kernels.
template <template <typename...> typename Tuple, typename... Tokens>
FORCE_INLINE auto make_tensor_accessors(const Tuple<Tokens...>&) {
    return Tuple<decltype(TensorAccessor(Tokens(binding_details::LLKMetadata{})))...>(
        TensorAccessor(Tokens(binding_details::LLKMetadata{}))...);
}
