// Lets `Noc` read and write a TensorAccessor's pages and shards.
#pragma once

#include "api/dataflow/endpoints.h"
#include "api/dataflow/noc.h"

// Any accessor under one type, so that several fit in an array. It does not copy the accessor.
class AbstractTensorAccessorWrapper {
public:
    AbstractTensorAccessorWrapper() = default;
    template <typename Accessor>
    AbstractTensorAccessorWrapper(const Accessor& accessor)
        : accessor_(&accessor), find_([](const void* erased, uint32_t page, uint32_t offset) {
              return static_cast<const Accessor*>(erased)->get_noc_addr(page, offset);
          }) {}

    uint64_t get_noc_addr(uint32_t page, uint32_t offset = 0, uint8_t /*noc*/ = noc_index) const {
        return find_(accessor_, page, offset);
    }

private:
    const void* accessor_ = nullptr;
    uint64_t (*find_)(const void*, uint32_t, uint32_t) = nullptr;
};

template <typename Accessor>
struct PageView {
    explicit PageView(const Accessor& viewed) : accessor(viewed) {}
    uint64_t get_noc_addr(uint32_t page, uint32_t offset, uint8_t noc = noc_index) const {
        return accessor.get_noc_addr(page, offset, noc);
    }

    const Accessor& accessor;
};

template <typename Accessor>
struct ShardView {
    explicit ShardView(const Accessor& viewed) : accessor(viewed) {}
    uint64_t get_noc_addr(uint32_t shard, uint32_t offset, uint8_t noc = noc_index) const {
        return accessor.get_shard_noc_addr(shard, offset, noc);
    }
    bool is_local_shard(uint32_t shard, uint8_t noc) const {
        return accessor.is_local_shard(shard, noc);
    }

    const Accessor& accessor;
};

namespace km::detail {

struct PageArguments {
    uint32_t page_id{}, offset_bytes{};
};
struct ShardArguments {
    uint32_t shard_id{}, offset_bytes{};
};

// As the near end of a transfer, a part of a tensor must be on this core.
template <Noc::AddressType kType>
FORCE_INLINE uint64_t reachable(uint64_t address) {
    if constexpr (kType == Noc::AddressType::LOCAL_L1) ASSERT(Noc().is_local_addr(address));
    return address;
}

template <typename Arguments>
struct TensorEndpoint : Endpoint<Arguments> {
    template <Noc::AddressType kType, typename Tensor>
    static FORCE_INLINE uint64_t address(const Tensor& tensor, const Arguments& at) {
        const auto [part, offset] = at;
        return reachable<kType>(tensor.get_noc_addr(part, offset));
    }
};

}  // namespace km::detail

template <typename Placement>
struct noc_traits_t<TensorAccessor<Placement>>
    : km::detail::TensorEndpoint<km::detail::PageArguments> {};
template <>
struct noc_traits_t<AbstractTensorAccessorWrapper>
    : km::detail::TensorEndpoint<km::detail::PageArguments> {};
template <typename Accessor>
struct noc_traits_t<PageView<Accessor>> : km::detail::TensorEndpoint<km::detail::PageArguments> {};
template <typename Accessor>
struct noc_traits_t<ShardView<Accessor>> : km::detail::TensorEndpoint<km::detail::ShardArguments> {
};

template <>
struct noc_traits_t<tensor_accessor::Page> : km::detail::Endpoint<km::detail::OffsetArguments> {
    template <Noc::AddressType kType>
    static uint64_t address(const tensor_accessor::Page& page, const src_args_type& at) {
        return km::detail::reachable<kType>(page.noc_addr() + at.offset_bytes);
    }
};
